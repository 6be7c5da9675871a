package web

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// folder makes files that each hold their own name, and returns the "pages" folder among them.
func folder(t *testing.T, names ...string) string {
	t.Helper()
	top := t.TempDir()
	for _, name := range names {
		path := filepath.Join(top, filepath.FromSlash(name))
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(name), 0o600))
	}
	return filepath.Join(top, "pages")
}

func TestUserPagesAreServedWithoutAPolicy(t *testing.T) {
	handler := newSite(t, folder(t, "pages/index.html", "pages/my tower.html", "pages/cup/index.html", "pages/cup/main.JS"))
	for route, want := range map[string]string{
		"/custom/":                "pages/index.html",
		"/custom/index.html":      "pages/index.html",
		"/custom/my%20tower.html": "pages/my tower.html",
		"/custom/cup/":            "pages/cup/index.html",
	} {
		response := get(handler, route)
		assert.Equal(t, want, response.Body.String())
		assert.Equal(t, "text/html; charset=utf-8", response.Header().Get("Content-Type"))
		assert.Empty(t, response.Header().Get("Content-Security-Policy"))
	}
	assert.Equal(t, "text/javascript; charset=utf-8", get(handler, "/custom/cup/main.JS").Header().Get("Content-Type"))
	assert.Equal(t, "./cup/?token=x", get(handler, "/custom/cup?token=x").Header().Get("Location"))
	assert.Equal(t, "./custom/", get(handler, "/custom").Header().Get("Location"))
}

func TestNothingHiddenOrOutsideTheFolderIsServed(t *testing.T) {
	handler := newSite(t, folder(t, "secret", "pages/.env", "pages/.git/config", "pages/cup/.key", "pages/cup/page.html"))
	for _, route := range []string{
		"../secret", "%2e%2e/secret", "..%2fsecret", "cup/../../secret", `..%5csecret`, `cup%5c.key`, "/secret",
		".env", "%2eenv", ".git/config", "cup/.key", "cup/", "", "cup/page.html/", "cup/page.html%00",
	} {
		assert.Equal(t, http.StatusNotFound, get(handler, "/custom/"+route).Code, route)
	}
}

func TestLinksAreFollowedOnlyInsideTheFolder(t *testing.T) {
	dir := folder(t, "secret", "pages/page.html")
	for name, target := range map[string]string{"inside": "page.html", "file": "../secret", "up": ".."} {
		if err := os.Symlink(target, filepath.Join(dir, name)); err != nil {
			t.Skipf("skipped: this user cannot make symbolic links: %v", err)
		}
	}
	handler := newSite(t, dir)
	assert.Equal(t, "pages/page.html", get(handler, "/custom/inside").Body.String())
	assert.Equal(t, http.StatusNotFound, get(handler, "/custom/file").Code)
	assert.Equal(t, http.StatusNotFound, get(handler, "/custom/up/secret").Code)
}

func TestARebuiltFolderIsServedAtOnce(t *testing.T) {
	dir := folder(t, "pages/page.html")
	handler := newSite(t, dir)
	etag := get(handler, "/custom/page.html").Header().Get("ETag")
	require.NoError(t, os.RemoveAll(dir))
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "page.html"), []byte("new"), 0o600))
	assert.Equal(t, "new", get(handler, "/custom/page.html", "If-None-Match", etag).Body.String())
}

func TestAFolderThatIsNotThereIsRefusedAtTheStart(t *testing.T) {
	dir := folder(t, "pages/page.html")
	for _, wrong := range []string{"missing", "page.html"} {
		assert.ErrorContains(t, CheckUserDir(filepath.Join(dir, wrong)), wrong)
	}
}

func TestAFileThatAPageCouldNotLoadIsExplained(t *testing.T) {
	dir := UserFiles(folder(t, "pages/logo.png", "pages/teams/red car.png", "pages/.hidden.png", "outside.png"))
	for _, name := range []string{"logo.png", "./logo.png", "/logo.png", "teams/red car.png"} {
		assert.NoError(t, dir.Check(name), name)
	}
	for _, name := range []string{"logo.jpg", ".hidden.png", "../outside.png", `teams\red car.png`, "https://example.com/logo.png"} {
		assert.ErrorContains(t, dir.Check(name), "no such file in "+string(dir), name)
	}
	assert.EqualError(t, dir.Check("teams"), "it is a folder")
	assert.ErrorContains(t, UserFiles("").Check("logo.png"), "--overlays DIR")
}

func TestAPictureCannotRunAsAPageOrAScript(t *testing.T) {
	handler := newSite(t, folder(t, "pages/logos/a.SVG", "pages/b.avif", "pages/c.ttf"))
	for name, media := range map[string]string{"logos/a.SVG": "image/svg+xml", "b.avif": "image/avif", "c.ttf": "font/ttf"} {
		header := get(handler, "/custom/"+name).Header()
		assert.Equal(t, media, header.Get("Content-Type"))
		assert.Equal(t, "nosniff", header.Get("X-Content-Type-Options"))
		assert.Contains(t, header.Get("Content-Security-Policy"), "sandbox; default-src 'none'")
	}
}

func TestOnlyAnSVGThatCannotBeAnUploadMayRunScripts(t *testing.T) {
	for name, confined := range map[string]bool{
		"clock.svg": false, "logos.svg": false, "cup/team-logos/a.svg": false, "graphics/boost/dial.svg": false,
		"photos/a.svg": true, "LOGOS./a.svg": true, "overlays/logos/a.svg": true,
	} {
		response := get(newSite(t, folder(t, "pages/"+name)), "/custom/"+name)
		assert.Equal(t, "image/svg+xml", response.Header().Get("Content-Type"), name)
		assert.Equal(t, confined, response.Header().Get("Content-Security-Policy") != "", name)
	}
}

func TestAHiddenFileIsNotServedUnderItsShortWindowsName(t *testing.T) {
	for name, want := range map[string]int{
		"GAMES~1.JSO": http.StatusNotFound, "contro~1": http.StatusNotFound, "GIT~1/config": http.StatusNotFound,
		"logo~2.png": http.StatusOK, "main~1f2e.js": http.StatusOK,
	} {
		assert.Equal(t, want, get(newSite(t, folder(t, "pages/"+name)), "/custom/"+name).Code, name)
	}
}
