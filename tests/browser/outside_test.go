package browser

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/broadcast/show"
	"github.com/racefeedd/racefeedd/tests/harness"
)

const (
	plainManifest = `{"title":"Boost","place":"bottom-left","options":{"label":{"type":"text","default":"BOOST"}}}`
	plainScript   = `export function mount(root, options) {
		return { draw(state) { root.textContent = options.label + " " + state.standings[0].name; return true } }
	}`
)

// overlaysFolder is the path of one, which need not exist.
type overlaysFolder struct {
	t   *testing.T
	dir string
}

// save replaces a file in one step, so that no scan finds half of it.
func (o overlaysFolder) save(graphic, file, text string) {
	o.t.Helper()
	folder := filepath.Join(o.dir, "graphics", graphic)
	require.NoError(o.t, os.MkdirAll(folder, 0o700))
	require.NoError(o.t, os.WriteFile(filepath.Join(folder, ".saving"), []byte(text), 0o600))
	require.NoError(o.t, os.Rename(filepath.Join(folder, ".saving"), filepath.Join(folder, file)))
}

func (o overlaysFolder) add(graphic, manifest, script string) {
	o.t.Helper()
	o.save(graphic, "graphic.js", script)
	o.save(graphic, "graphic.json", manifest)
}

func (o overlaysFolder) remove(graphic string) {
	o.t.Helper()
	require.NoError(o.t, os.RemoveAll(filepath.Join(o.dir, "graphics", graphic)))
}

func TestAFolderAddsAGraphicToPagesThatAreAlreadyOpen(t *testing.T) {
	browser, data := begin(t), t.TempDir()
	overlays := overlaysFolder{t, filepath.Join(data, "overlays")}
	g := newGame(t, trio(), "--record", data)
	g.runTo(10_000)
	program, home := open(browser, t, g.URL("/overlay/program"), 960, 540), open(browser, t, g.URL("/"), 1000, 300)
	room := openControl(open(browser, t, g.KeyLink("/control"), 1400, 900))
	room.click("#preview-switch")
	program.programShows("tower")
	program.run(`window.tower = one(".tower")`)
	home.mentions("#overlays", "Timing tower")

	overlays.add("boost", plainManifest, plainScript)
	room.hasSwitch("boost", false)
	room.do(chromedp.KeyEvent("0"))
	program.shows(".boost", "BOOST Ada Alder")
	await(program, `one("[data-graphic=boost]").dataset.place`, "bottom-left")
	g.switchProgram("boost/on?label=NITRO&place=right")
	program.shows("[data-place=right]", "NITRO Ada Alder")
	await(room, `one("form[data-graphic=boost] [name=label]").value`, "NITRO")
	home.choose("boost", "label", "TURBO")
	home.previews("boost")
	await(home, `one("#card-boost .url").value`, g.URL("/overlay/boost?label=TURBO"))
	alone := open(browser, t, g.URL("/overlay/boost?label=TURBO"), 400, 120)
	alone.shows("#overlay", "TURBO Ada Alder")

	// An edit shows too, even of a script that graphic.js imports.
	overlays.save("boost", "word.js", `export default "first"`)
	overlays.save("boost", "graphic.js", `import word from "./word.js"; export const mount = (root) => ({ draw: () => (root.textContent = word) })`)
	program.shows(".boost", "first")
	overlays.save("boost", "word.js", `export default "second"`)
	overlays.save("boost", "graphic.css", `.boost { color: rgb(1, 2, 3); }`)
	for _, p := range []*page{program, alone} {
		await(p, `[words(one(".boost")), getComputedStyle(one(".boost")).color]`, []string{"second", "rgb(1, 2, 3)"})
	}
	assert.True(t, value[bool](program, "tower.isConnected"), "no other graphic was mounted again")
}

func TestAGraphicThatFailsIsReportedAndHarmsNoOther(t *testing.T) {
	browser, overlays := begin(t), overlaysFolder{t, t.TempDir()}
	failing := map[string]struct{ script, says string }{
		"syntax":   {`export function mount( {`, "while loading: SyntaxError"},
		"import":   {`throw new Error("<b>early</b>")`, "while loading, at graphic.js:1: Error: <b>early</b>"},
		"no-mount": {`export const draw = 1`, "while loading: TypeError: graphic.js must export a function named mount"},
		"mount":    {"export function mount() {\nthrow new RangeError('no room') }", "in mount, at graphic.js:2: RangeError: no room"},
		"no-draw":  {`export function mount() {}`, "in mount: TypeError: mount must return an object that has a draw function"},
		"draw":     {`export const mount = () => ({ draw() { throw "out of ink" } })`, "in draw: out of ink"},
		"timer":    {`export const mount = () => (setTimeout(() => { throw new Error("late") }), { draw() {} })`, "in the background, at graphic.js:1: Error: late"},
	}
	for name, graphic := range failing {
		overlays.add(name, plainManifest, graphic.script)
	}
	overlays.add("bad", `{"title":"Bad","place":"<i>middle</i>"}`, plainScript)
	overlays.add("hangs", plainManifest, `await new Promise(() => {})`)
	overlays.add("meddles", `{"title":"Meddles","room":0}`, `export const mount = () => ({ draw: (state) => void state.standings.reverse() })`)
	overlays.save("meddles", "graphic.css", `@import "more.css"; @media screen { .row, div::before { display: none !important; } }`)
	overlays.save("meddles", "more.css", `:root { --name-case: lowercase; } * { opacity: 0 !important; }`)
	overlays.add("sound", plainManifest, plainScript)
	g := newGame(t, trio(), "--overlays", overlays.dir)
	g.runTo(10_000)
	// The room has no preview, so what it learns is from the program.
	room := openControl(open(browser, t, g.KeyLink("/control"), 1400, 900)).excuse("graphic failed")
	// Warnings move the button as they come, so a click at its position could miss.
	room.run(`one("#preview-switch").click()`)
	await(room, `all("iframe").length`, 0)
	program := open(browser, t, g.URL("/overlay/program"), 960, 540).excuse("graphic failed", "late")
	g.switchProgram("hangs/on", "meddles/on", "sound/on")
	for name := range failing {
		g.switchProgram(name + "/on")
	}
	for name, graphic := range failing {
		room.mentions("#warnings", fmt.Sprintf("the graphic %q failed: %s", name, graphic.says))
	}
	room.mentions("#warnings", `the graphic "bad" is left out: graphic.json: place is "<i>middle</i>"`)
	assert.Equal(t, http.StatusNotFound, g.Steer(http.MethodPost, "/v1/show/bad/on", "").Status)

	await(program, `getComputedStyle(one(".meddles")).opacity + getComputedStyle(one(".meddles")).getPropertyValue("--name-case").trim()`, "0lowercase")
	await(program, `["opacity", "textTransform"].map((name) => getComputedStyle(one(".tower .row .col-name"))[name])`, []string{"1", "uppercase"})
	g.cars[0].more["name"] = "Ada Aldous"
	g.step()
	program.shows(".tower .row .col-name, .sound", "Aldous", "Birch", "Cedar", "BOOST Ada Aldous")
	program.programShows("sound", "tower")

	overlays.save("syntax", "graphic.js", plainScript)
	overlays.save("bad", "graphic.json", plainManifest)
	program.programShows("sound", "syntax", "tower")
	await(room, `/"syntax"|"bad"/.test(words(one("#warnings")))`, false)
}

func TestAGraphicsSettingOutlastsItsFolderAndARestart(t *testing.T) {
	browser, nats, data := begin(t), startBroker(t), t.TempDir()
	overlays, edges := overlaysFolder{t, filepath.Join(data, "overlays")}, overlaysFolder{t, t.TempDir()}
	const script = `export const mount = (root, options) => ({ draw: () => (root.textContent = options.label) })`
	overlays.add("boost", plainManifest, script)
	g, edge := newGame(t, nil, "--record", data, "--nats", nats), harness.Start(t, "edge", "--nats", nats, "--overlays", edges.dir)
	g.switchProgram("boost/on?label=NITRO")
	l := newLink(t, g.HTTP)
	programs := []*page{open(browser, t, l.url("/overlay/program"), 960, 540).excuseOutage(), open(browser, t, edge.URL("/overlay/program"), 960, 540)}
	everywhere := func(want ...string) {
		for _, p := range programs {
			p.shows(".boost", want...)
		}
	}
	programs[0].shows(".boost", "NITRO")
	edges.add("boost", plainManifest, script)
	everywhere("NITRO")

	overlays.save("boost", "graphic.json", `{"title":`)
	everywhere()
	overlays.remove("boost")
	l.pointAt("")
	g.Stop(os.Kill)
	g = newGame(t, nil, "--record", data, "--nats", nats)
	l.pointAt(g.HTTP)
	room := openControl(open(browser, t, g.KeyLink("/control"), 1400, 900))
	room.click("#preview-switch")
	room.mentions(".tile[data-graphic=boost]", "Missing or broken")
	overlays.add("boost", plainManifest, script)
	everywhere("NITRO")
	room.hasSwitch("boost", true)

	overlays.remove("boost")
	everywhere()
	await(room, `(one(".tile.missing button").click(), true)`, true)
	room.shows(".tile[data-graphic=boost]")
	overlays.add("boost", plainManifest, script)
	awaitShow(g.Daemon, func(d show.Document) bool { return d.Graphics["boost"].Options["label"] == "NITRO" })
	room.hasSwitch("boost", false)
}

func TestEachTypeOfOptionGetsItsControlAndAManifestsTextStaysText(t *testing.T) {
	browser, overlays := begin(t), overlaysFolder{t, t.TempDir()}
	overlays.add("all-types", `{"title":"<i>Title</i>","about":"<i>About</i>","options":{
		"run":{"label":"<i>Label</i>","default":"<i>x</i>"}, "n":{"type":"number","default":2}, "tint":{"type":"color"},
		"side":{"type":"choice","choices":["Right","<i>Far left</i>"]}, "parts":{"type":"list","choices":["a","b"],"default":"b"}}}`,
		`export const mount = (root, {run, n, tint, side, parts}) => ({ draw: () => (root.textContent = JSON.stringify([run, n, tint, side, parts])) })`)
	g := newGame(t, nil, "--overlays", overlays.dir)
	program, room := open(browser, t, g.URL("/overlay/program"), 960, 540), openControl(open(browser, t, g.KeyLink("/control"), 1400, 1400))
	room.click("#preview-switch")
	room.click(".tile[data-graphic=all-types] .switch")
	program.shows(".all-types", `["<i>x</i>",2,null,"Right",["b"]]`)
	const form = "form[data-graphic=all-types] "
	room.click(".tabs [data-graphic=all-types]")
	room.click(form + "[value=a] + span")
	for name, text := range map[string]string{"run": "fast", "n": "-0.5", "tint": "teal", "side": "<i>Far left</i>"} {
		room.fill(form+"[name="+name+"]", text)
	}
	program.shows(".all-types", `["fast",-0.5,"teal","<i>Far left</i>",["a","b"]]`)
	room.mentions(".tile[data-graphic=all-types]", "<i>Title</i>")
	room.mentions(form, "<i>About</i>")
	room.mentions(form, "<i>Label</i>")
	room.visit(g.URL("/"))
	room.mentions("#card-all-types", "<i>Title</i> Source: 960 × 540 <i>About</i>")
}

func TestTheProgramStartsAfreshIfOneOfOurGraphicsFailedToLoad(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(10_000)
	daemon, err := url.Parse(g.URL(""))
	require.NoError(t, err)
	var failed atomic.Bool
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/assets/tower/row.js" && !failed.Swap(true) {
			http.Error(w, "away", http.StatusBadGateway)
			return
		}
		httputil.NewSingleHostReverseProxy(daemon).ServeHTTP(w, r)
	}))
	t.Cleanup(proxy.Close)
	open(browser, t, proxy.URL+"/overlay/program", 960, 540).excuseOutage().programShows("tower")
	assert.True(t, failed.Load())
}

func TestACardGivesTheSizeThatItsOptionsNeed(t *testing.T) {
	browser := begin(t)
	p := open(browser, t, newGame(t, nil).URL("/"), 1000, 500)
	for _, c := range []struct{ card, before, option, value, after string }{
		{"driver", "440 × 200", "mode", "expanded", "440 × 600"},
		{"strategy", "760 × 980", "show", "window", "760 × 190"},
		{"tower", "660 × 1080", "extra", "boost", "780 × 1080"},
		{"map", "520 × 560", "scale", "2", "1040 × 1120"},
	} {
		p.shows("#card-"+c.card+" .size", "Source: "+c.before)
		p.choose(c.card, c.option, c.value)
		p.shows("#card-"+c.card+" .size", "Source: "+c.after)
	}
}
