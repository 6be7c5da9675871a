package web

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// overlays is an overlays folder that does not exist until a file is saved in it.
type overlays struct {
	*Graphics
	t *testing.T
}

func newOverlays(t *testing.T) overlays {
	g, err := FindGraphics(UserFiles(filepath.Join(t.TempDir(), "overlays")))
	require.NoError(t, err)
	return overlays{g, t}
}

func (o overlays) path(name string) string {
	return filepath.Join(string(o.userFiles), graphicsDir, filepath.FromSlash(name))
}

func (o overlays) save(name, text string) {
	require.NoError(o.t, os.MkdirAll(filepath.Dir(o.path(name)), 0o700))
	require.NoError(o.t, os.WriteFile(o.path(name), []byte(text), 0o600))
}

func (o overlays) add(name, manifest string) {
	o.save(name+"/graphic.json", manifest)
	o.save(name+"/graphic.js", "// "+name)
}

func TestOurGraphicsAreFoundInTheOrderOfTheirKeys(t *testing.T) {
	c := newOverlays(t).Catalogue()
	var names []string
	for _, m := range c.Graphics {
		names = append(names, m.Name)
		assert.True(t, m.Styled && !m.Outside, m.Name)
	}
	assert.Equal(t, "tower battle strategy driver map grid results banner standings", strings.Join(names, " "))
	assert.Empty(t, c.Version)
	assert.Empty(t, c.Problems)
}

func TestAFolderThatAppearsGetsAPageAndLosesItWhenRemoved(t *testing.T) {
	o := newOverlays(t)
	handler, err := New(o.userFiles, o.Catalogue)
	require.NoError(t, err)
	assert.Equal(t, http.StatusNotFound, get(handler, "/overlay/boost").Code)

	o.add("boost", `{"title":"Boost"}`)
	c := o.Rescan()
	boost := c.Graphics[len(c.Graphics)-1]
	assert.Equal(t, []any{"boost", true, false}, []any{boost.Name, boost.Outside, boost.Styled})
	assert.Equal(t, http.StatusOK, get(handler, "/overlay/boost").Code)
	assert.Equal(t, "// boost", get(handler, "/"+boost.Folder+"graphic.js").Body.String())
	assert.Contains(t, get(handler, "/graphics.json").Body.String(), `"title":"Boost"`)

	require.NoError(t, os.RemoveAll(o.path("boost")))
	assert.Empty(t, o.Rescan().Version)
	assert.Equal(t, http.StatusNotFound, get(handler, "/overlay/boost").Code)
}

func TestTheVersionFollowsScriptsAndStylesButNotOtherFiles(t *testing.T) {
	o := newOverlays(t)
	o.add("boost", `{"title":"Boost"}`)
	for file, counts := range map[string]bool{"graphic.js": true, "graphic.css": true, "lib/bar.js": true, "scores.json": false, ".swap.js": false} {
		before := o.Rescan().Version
		o.save("boost/"+file, "/* edited */")
		assert.Equal(t, counts, o.Rescan().Version != before, file)
	}
}

func TestAManifestOpensHoweverNotepadSavedIt(t *testing.T) {
	const text = "{\r\n\"title\": \"Énergie\"\r\n}"
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	ansi, _ := charmap.Windows1252.NewEncoder().String(text)
	o := newOverlays(t)
	for name, saved := range map[string]string{"bom": "\ufeff" + text, "little": little, "big": big, "ansi": ansi} {
		o.add(name, saved)
		m, _ := o.Rescan().Find(name)
		assert.Equal(t, "Énergie", m.Title, name)
	}
}

func TestAFolderThatGivesNoGraphicSaysWhyAndHarmsNoOther(t *testing.T) {
	o := newOverlays(t)
	for _, name := range []string{"good", "tower", "program", "My Boost", ".hidden"} {
		o.add(name, `{"title":"Mine"}`)
	}
	o.add("comma", "{\"title\": \"T\",\n}")
	o.add("huge", `{"title":"T"}`+strings.Repeat(" ", limits.ManifestBytes))
	o.save("no-script/graphic.json", `{"title":"T"}`)
	o.save("notepad/graphic.js", "")
	o.save("notepad/graphic.json.txt", `{"title":"T"}`)
	o.save("pictures/logo.png", "")
	o.save("notes.txt", "")
	c := o.Rescan()
	assert.Equal(t, []string{
		`the graphic "My Boost" is left out: rename its folder, with up to 32 small letters, digits, - and _`,
		`the graphic "huge" is left out: graphic.json: it is over the limit of 32768 bytes`,
		`the graphic "no-script" is left out: its folder has no graphic.js`,
		`the graphic "notepad" is left out: its folder has no graphic.json`,
		`the graphic "program" is left out: racefeedd uses that name for something else; rename the folder`,
		`the graphic "tower" is left out: racefeedd has a graphic of that name; rename the folder`,
	}, append(c.Problems[:1:1], c.Problems[2:]...))
	assert.Contains(t, c.Problems[1], `the graphic "comma" is left out: graphic.json: line 2 is not JSON`)
	assert.Equal(t, []string{"banner", "battle", "driver", "good", "grid", "map", "results", "standings", "strategy", "tower"}, c.Names())
	tower, _ := c.Find("tower")
	assert.False(t, tower.Outside)
}

func TestAtTheLimitItIsTheNewestGraphicThatIsLeftOut(t *testing.T) {
	o := newOverlays(t)
	for i := range limits.Graphics {
		o.add(fmt.Sprint("g", i), `{"title":"T"}`)
	}
	before := o.Rescan()
	assert.Empty(t, before.Problems)
	o.add("a", `{"title":"T"}`)
	after := o.Rescan()
	assert.Equal(t, []string{`the graphic "a" is left out: the folder is over its limit of 32 graphics; remove one`}, after.Problems)
	assert.Equal(t, before.Graphics, after.Graphics)
}
