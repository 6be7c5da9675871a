package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/tests/harness"
)

// programAiring names the graphics that the program shows.
const programAiring = `all("[data-graphic].on-air").filter(seen).map((e) => e.dataset.graphic).sort()`

// programFaults names the graphics that cover each other or leave the picture, once all have stopped moving.
const programFaults = `((slots) => slots.some((e) => e.getAnimations().length) ? ["moving"] : slots.flatMap((e, i) => {
	const a = e.getBoundingClientRect();
	const covers = (b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1.5 && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1.5;
	const inside = a.left > -1.5 && a.top > -1.5 && a.right < innerWidth + 1.5 && a.bottom < innerHeight + 1.5 && a.width > 20;
	return [...(inside ? [] : [e]), ...slots.slice(i + 1).filter((other) => covers(other.getBoundingClientRect()))]
		.map((other) => e.dataset.graphic + " " + other.dataset.graphic);
}))(all("[data-graphic]").filter(seen))`

func openProgram(browser context.Context, t *testing.T, d *harness.Daemon) *page {
	t.Helper()
	return open(browser, t, d.URL("/overlay/program"), 1920, 1080)
}

func (p *page) programShows(graphics ...string) {
	p.t.Helper()
	await(p, programAiring, append([]string{}, graphics...))
}

// cueProgram patches the show.
func (g *game) cueProgram(patch fields) {
	g.t.Helper()
	body, err := json.Marshal(patch)
	require.NoError(g.t, err)
	answer := g.Steer(http.MethodPatch, "/v1/show", string(body), "Content-Type", "application/json")
	require.Equal(g.t, http.StatusOK, answer.Status, answer.Body)
}

// switchProgram presses a button, such as "tower/on?rows=3".
func (g *game) switchProgram(buttons ...string) {
	g.t.Helper()
	for _, button := range buttons {
		answer := g.Steer(http.MethodPost, "/v1/show/"+button, "")
		require.Equal(g.t, http.StatusOK, answer.Status, answer.Body)
	}
}

func TestProgramTakesTheUntouchedDemoFromGridToResults(t *testing.T) {
	browser := begin(t)
	p := openProgram(browser, t, harness.Start(t, "demo", "--laps", "1", "--cars", "6", "--speed", "4"))
	// The demo repeats, so a page that opens late sees the next race whole.
	p.run(`window.aired = [];
		new MutationObserver(() => {
			const now = all("[data-graphic].on-air").map((e) => e.dataset.graphic).filter((name) => name !== "banner").sort().join("+");
			if (now && now !== aired.at(-1)) aired.push(now);
		}).observe(one("#program"), {subtree: true, attributeFilter: ["class"]})`)
	for _, story := range []string{`grid`, `grid tower battle\+tower`, `grid tower battle\+tower (tower |battle\+tower )*results`} {
		await(p, fmt.Sprintf(`/%s/.test(aired.join(" ")) ? "" : aired.join(" ") + "…"`, story), "")
	}
}

func TestProgramHasNoOverlapWithEverythingOn(t *testing.T) {
	browser := begin(t)
	var cars []*car
	for i := range 40 {
		cars = append(cars, &car{fmt.Sprint(i), int64(i) * 400, fields{"name": fmt.Sprint("Racer with a long name ", i), "tyre": "soft", "grid": i + 1}})
	}
	g := newGame(t, cars, "--pit-loss", "5s")
	g.runTo(70_000)
	p := openProgram(browser, t, g.Daemon)
	g.switchProgram("tower/on", "battle/on", "driver/on?mode=expanded", "map/on", "strategy/on", "banner/on?text=Welcome")
	p.programShows("banner", "battle", "driver", "map", "strategy", "tower")
	await(p, programFaults, []string{})

	g.switchProgram("grid/on")
	p.programShows("banner", "battle", "driver", "grid", "map", "strategy", "tower")
	await(p, programFaults, []string{})
	g.switchProgram("results/on")
	p.programShows("banner", "battle", "driver", "map", "results", "strategy", "tower")
	await(p, programFaults, []string{})

	g.switchProgram("driver/on?scale=4&place=top-left", "battle/on?place=top-left")
	await(p, `all("[data-place=top-left]").length`, 3)
	await(p, programFaults, []string{})

	small := open(browser, t, g.URL("/overlay/program"), 800, 600)
	small.programShows("banner", "battle", "driver", "map", "results", "strategy", "tower")
	await(small, programFaults, []string{})
}

func TestProgramPutsAGraphicInEachPlace(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(10_000)
	g.switchProgram("tower/off", "battle/off")
	p := openProgram(browser, t, g.Daemon)
	// How far along the spare width and height of the safe area it is, in halves.
	const where = `((r) => [(r.left - 52) / (1816 - r.width), (r.top - 24) / (1032 - r.height)].map((share) => Math.round(200 * share) / 100))(one("[data-graphic=driver]").getBoundingClientRect())`
	for i, place := range []string{"top-left", "top", "top-right", "left", "centre", "right", "bottom-left", "bottom", "bottom-right"} {
		g.switchProgram("driver/on?place=" + place)
		p.programShows("driver")
		await(p, where, []float64{float64(i % 3), float64(i / 3)})
	}
	g.switchProgram("driver/on?scale=2")
	await(p, `Math.round(one("[data-graphic=driver] .card").getBoundingClientRect().width)`, 800)
}

func TestProgramChangesOneGraphicAndLeavesTheRestOnOneConnection(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(10_000)
	p := openProgram(browser, t, g.Daemon)
	g.switchProgram("battle/on", "driver/on", "map/on")
	p.programShows("battle", "driver", "map", "tower")
	assert.Regexp(t, `(?m)^racefeedd_viewers 1$`, g.Get("/metrics").Body)

	p.run(`window.tower = one(".tower"); window.exits = [];
		new MutationObserver((changes) => exits.push(...changes.filter(({target}) => target.matches("[data-graphic]:not(.on-air)")).map(({target}) => target.dataset.graphic)))
			.observe(one("#program"), {subtree: true, attributeFilter: ["class"]})`)
	g.switchProgram("driver/on?racer=cedar")
	p.shows(".driver .surname", "Cedar")
	g.switchProgram("map/off")
	await(p, `one("[data-graphic=map]").childElementCount`, 0)
	assert.True(t, value[bool](p, `tower.isConnected`))
	assert.Equal(t, []string{"map"}, value[[]string](p, `[...new Set(exits)]`))
}

func TestProgramOutlivesAGraphicThatFails(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(10_000)
	p := openProgram(browser, t, g.Daemon)
	p.programShows("tower")
	// Of these graphics, only the map draws SVG.
	p.run(`document.createElementNS = () => { throw new Error("broken"); }`)
	g.switchProgram("map/on", "driver/on?mode=expanded")
	p.awaitComplaint("the map graphic failed")
	g.runTo(20_000)
	p.shows(".driver [data-part=time]", "20.0")
	p.programShows("driver", "tower")
}

func TestProgramShowsOnlyCloseBattlesUnlessAsked(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.cars[1].behindMs = 600
	g.runTo(5000)
	p := openProgram(browser, t, g.Daemon)
	// Everybody is close off the grid.
	p.programShows("tower")
	g.runTo(12_000)
	p.programShows("battle", "tower")
	p.shows(".battle [data-part=interval]", "+0.60")

	g.cars[1].more["pit"] = true
	g.step()
	p.programShows("tower")

	g.cars[1].more["pit"], g.cars[1].behindMs, g.cars[2].behindMs = false, 7000, 20_000
	g.runTo(60_000)
	g.switchProgram("battle/on")
	p.shows(".battle [data-part=interval]", "+7.00")
}

func TestProgramHoldsItsPictureWithoutTheDaemonAndReturns(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(10_000)
	l := newLink(t, g.HTTP)
	p := open(browser, t, l.url("/overlay/program"), 1920, 1080).excuseOutage()
	p.programShows("tower")
	// The hold is long, so the test ends it.
	p.run(`const real = setTimeout; window.setTimeout = (f, ms) => (ms === 15000 ? void (window.endHold = f) : real(f, ms))`)
	l.pointAt("")
	g.Stop(os.Kill)
	await(p, "!!window.endHold", true)
	p.programShows("tower")
	p.run("endHold()")
	p.programShows()

	g = newGame(t, trio()[1:])
	g.runTo(10_000)
	l.pointAt(g.HTTP)
	p.shows(".tower .row .col-name", "Birch", "Cedar")
}

func TestLeaguesLookReachesEveryPageUnderItsOwnOptions(t *testing.T) {
	browser := begin(t)
	dir := t.TempDir()
	for name, text := range map[string]string{
		"league.css": ":root { --name-case: lowercase; }",
		"league.svg": `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"/>`,
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	g := newGame(t, trio(), "--overlays", dir)
	g.runTo(10_000)
	g.switchProgram("battle/on", "strategy/on?accent=00ff00&theme=dark")
	program := openProgram(browser, t, g.Daemon)
	single := open(browser, t, g.URL("/overlay/battle"), 960, 180)
	own := open(browser, t, g.URL("/overlay/battle?accent=0000ff&theme=dark"), 960, 180)
	const look = `[getComputedStyle(one(".battle .tab")).backgroundColor, ...["color", "textTransform"].map((name) => getComputedStyle(one(".battle .surname"))[name])]`
	plain := []string{"rgb(31, 79, 232)", "rgb(255, 255, 255)", "uppercase"}
	await(single, look, plain)

	g.cueProgram(fields{"look": fields{"accent": "ff0000", "theme": "light", "css": "league.css", "logo": "league.svg"}})
	league := []string{"rgb(255, 0, 0)", "rgb(11, 13, 18)", "lowercase"}
	await(program, look, league)
	await(single, look, league)
	single.shows("#interval", "+1.50")
	await(own, look, []string{"rgb(0, 0, 255)", "rgb(255, 255, 255)", "lowercase"})
	await(program, `["backgroundColor", "color"].map((name, i) => getComputedStyle(one([".strategy .tab", ".strategy"][i]))[name])`, []string{"rgb(0, 255, 0)", "rgb(255, 255, 255)"})
	await(program, `all(".tower img").filter(seen).map((logo) => logo.naturalWidth)`, []int{40})

	g.cueProgram(fields{"look": nil})
	await(program, look, plain)
	await(single, look, plain)
}

func TestRacerOptionMeansTheRaceNumberFirst(t *testing.T) {
	browser := begin(t)
	g := newGame(t, []*car{
		{"0", 0, fields{"name": "Ada Alder", "code": "ALD", "number": "14"}},
		{"14", 1500, fields{"name": "Ben Pérez", "code": "PER", "number": "52"}},
		{"3", 3000, fields{"name": "Cy Cedar", "code": "CED", "number": "7"}},
		{"9", 4500, fields{"name": "Di Cedar", "code": "CEA", "number": "3"}},
	})
	g.frame["focus"] = "14"
	g.runTo(10_000)
	p := open(browser, t, "about:blank", 440, 200)
	for racer, number := range map[string]string{
		"": "#52", "14": "#14", "%233": "#3", "id:9": "#3", "id:14": "#52", "PEREZ": "#52", "D.%20Cedar": "#3", "ced": "#7",
	} {
		p.visit(g.URL("/overlay/driver?racer=" + racer))
		p.shows(".number", number)
	}

	program := openProgram(browser, t, g.Daemon)
	g.switchProgram("driver/on")
	program.shows(".driver .number, .tower .focus .col-name", "Pérez", "#52")
	g.cueProgram(fields{"racer": "14"})
	program.shows(".driver .number, .tower .focus .col-name", "Alder", "#14")
}

func TestBattlesIntervalHoldsStillUntilItReallyChanges(t *testing.T) {
	browser := begin(t)
	p := openProgram(browser, t, newGame(t, nil).Daemon)
	figures := value[[]string](p, `await Promise.all([import("/assets/battle/graphic.js"), optionsOf("battle", "")]).then(([{mount}, options]) => {
		const root = document.createElement("div");
		const battle = mount(root, options, {program: false, auto: false});
		return Array.from({length: 102}, (_, seq) => {
			const int_ms = seq > 100 ? 3000 : 800 + 37 * (seq % 3);
			const standings = [{id: "a", name: "A", pos: 1, status: "running"}, {id: "b", name: "B", pos: 2, status: "running", gap_ms: int_ms, int_ms}];
			const battles = [{ahead: "a", behind: "b", int_ms, ranked_ms: 800}];
			battle.draw({seq, race: {phase: "running"}, standings, battles, events: []}, seq === 0);
			return root.querySelector("[data-part=interval]").textContent;
		});
	})`)
	changes := 0
	for i := range 100 {
		if figures[i] != figures[i+1] {
			changes++
		}
	}
	assert.LessOrEqual(t, changes, 12)
	assert.Equal(t, "+3.00", figures[101])
}

func TestDriversNoticesEndWithTheirSession(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio()[:1])
	g.runTo(10_000)
	p := open(browser, t, g.URL("/overlay/driver?mode=expanded"), 440, 600)
	ada := g.cars[0].more
	g.stepMs, ada["speed_mps"], ada["fwd_mps"], ada["lat_mps"], ada["yaw_rad_s"] = 100, 30, 26, 15, 2.5
	g.step()
	p.shows("#spin", "Spin warning")
	ada["status"] = "retired"
	g.step()
	p.shows("#lap, #spin", "OUT")
}
