package browser

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

// previews scrolls the home page to a card, and waits for its overlay to be on air.
func (p *page) previews(name string) {
	p.t.Helper()
	await(p, fmt.Sprintf(`(one("#card-%[1]s").scrollIntoView(), !!one("#card-%[1]s iframe").contentDocument.querySelector(".on-air"))`, name), true)
}

// choose scrolls the home page to a card, and sets one of its options.
func (p *page) choose(name, option, to string) {
	p.t.Helper()
	await(p, fmt.Sprintf(`(one("#card-%s").scrollIntoView(), true)`, name), true)
	p.fill(fmt.Sprintf("#card-%s [name=%s]", name, option), to)
}

func TestHomeSaysWhetherTheGameIsHeard(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	p := open(browser, t, g.URL("/"), 800, 600)
	p.shows("#verdict", "No game heard yet")
	p.mentions("#detail", g.UDP)
	p.mentions("#checks", "--lan")
	p.mentions("#checks", "turn UDP Broadcast Mode off")

	g.Send(`{"t_ms":`)
	p.shows("#verdict", "Data is being refused")
	p.mentions("#problems", "Sender "+g.Game().LocalAddr().String())

	require.Equal(t, http.StatusForbidden, g.Get("/v1/state", "Origin", "https://example.com").Status)
	p.mentions("#problems", "--allow-origin https://example.com")

	g.stepMs = 20
	harness.Until(t, "the page says that the game is heard", func() bool {
		g.step()
		return value[string](p, `words(one("#status"))`) == "Hearing the game Test Ring · 3 racers · running"
	})
	p.shows("#verdict", "The game has gone quiet")

	p.excuseOutage()
	g.Stop(os.Kill)
	p.shows("#verdict", "racefeedd is not answering")
}

func TestHomeBuildsAnOverlaysURLAndPreviewsIt(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.cars[0].more["tyre"] = "soft"
	g.runTo(10_000)
	p := open(browser, t, g.URL("/"), 1000, 900)
	var urls []string
	for _, name := range strings.Fields("program tower battle strategy driver map grid results banner standings") {
		urls = append(urls, g.URL("/overlay/"+name))
	}
	await(p, `all(".card .url").map((input) => input.value)`, urls)
	p.shows("#card-program .size", "Source: 1920 × 1080")
	await(p, `all("#card-program [name]").map((input) => input.name)`, []string{"feed", "delay"})
	await(p, `decodeURIComponent(one("#card-program [download]").href).includes(JSON.stringify(one("#card-program .url").value))`, true)
	await(p, `one("#control").href`, g.URL("/control"))
	for _, name := range strings.Fields("tower battle strategy driver map") {
		p.previews(name)
	}

	p.fill("#card-tower [name=title]", "Cup & Co")
	p.previews("tower")
	await(p, `one("#card-tower .url").value`, g.URL("/overlay/tower?title=Cup+%26+Co"))
	await(p, `one("#card-tower iframe").contentDocument.querySelector("#title").textContent`, "Cup & Co")

	p.run(`navigator.clipboard.writeText = async (text) => { window.copied = text; }`)
	p.click("#card-battle .copy .primary")
	await(p, "window.copied", g.URL("/overlay/battle"))

	p.excuseOutage()
	p.choose("map", "delay", "1h")
	p.mentions("#card-map .error", "--max-delay")
}

func TestPagesPassTheTokenOn(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio(), "--token", "a b&c")
	g.cars[0].more["tyre"] = "soft"
	g.runTo(10_000)
	stranger := open(browser, t, g.URL("/"), 800, 600).excuse("401")
	stranger.shows("#verdict", "A token is needed")
	stranger.fill("[name=token]", "a b&c")
	stranger.click("#token-form button")
	stranger.mentions("#feeds", "Test Ring")
	home := value[string](stranger, "location.href")
	stranger.visit("about:blank")

	// This page has no excuses, so any request without the token fails the test.
	p := open(browser, t, home, 1100, 800)
	for _, name := range strings.Fields("program tower battle strategy driver map") {
		p.previews(name)
	}
	p.click("#timing")
	p.shows("#rows .col-name", "Ada Alder", "Ben Birch", "Cy Cedar")
	assert.Equal(t, home, value[string](p, `one("#home").href`))
	p.click("#all-races")
	await(p, `(await fetch(one("#races a[download]").href)).status`, http.StatusOK)
}

func TestHomeControlsAReplay(t *testing.T) {
	browser := begin(t)
	var frames strings.Builder
	for s := range 3601 {
		fmt.Fprintf(&frames, `{"t_ms":%d,"racers":[{"id":"a","dist":%g}]}`+"\n", 1000*s, float64(s)/100)
	}
	path := filepath.Join(t.TempDir(), "hour.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(frames.String()), 0o600))
	d := harness.Start(t, "replay", path)
	p := open(browser, t, d.URL("/"), 800, 400)
	p.mentions("#lock", "racefeedd key")
	p.fill("#key", d.Key())
	p.click("#lock button")
	p.shows("#lock")
	p.shows("#verdict, #play", "Replaying hour.jsonl", "Pause")
	p.shows("#duration", "1:00:00")

	p.click("#play")
	p.shows("#play", "Play")
	assert.True(t, harness.JSON[state.Replay](d, "/v1/replay").Paused)

	p.fill("#seek", "600000")
	d.StateAt(600_000)
	p.shows("#position", "10:00")

	p.fill("#speed", "5")
	p.click("#play")
	harness.Await(d, "/v1/replay", func(r state.Replay) bool { return r.Speed == 5 && !r.Paused && r.PositionMs > 600_000 })

	p.fill("#seek", "3600000")
	p.shows("#play", "Restart")
	p.click("#play")
	harness.Await(d, "/v1/replay", func(r state.Replay) bool { return !r.Ended && r.PositionMs < 600_000 })
}
