package browser

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// openStopped opens a page whose clock stands still until the test moves it with wind.
func (g *game) openStopped(p *page, route string) {
	g.t.Helper()
	p.visit(g.URL(route))
	p.run(`window.stoppedAt = performance.now(); performance.now = () => stoppedAt`)
}

func (p *page) wind(ms int) {
	p.t.Helper()
	p.run(fmt.Sprintf("stoppedAt += %d", ms))
}

// decide makes a ruling, and returns the route that withdraws it.
func (g *game) decide(query string, ruling fields) string {
	g.t.Helper()
	body, err := json.Marshal(ruling)
	require.NoError(g.t, err)
	answer := g.Steer(http.MethodPost, "/v1/rulings"+query, string(body), "Content-Type", "application/json")
	require.Equal(g.t, http.StatusCreated, answer.Status, answer.Body)
	var made struct{ N int }
	require.NoError(g.t, json.Unmarshal([]byte(answer.Body), &made))
	return "/v1/rulings/" + strconv.Itoa(made.N)
}

func (g *game) undecide(route string) {
	g.t.Helper()
	require.Equal(g.t, http.StatusNoContent, g.Steer(http.MethodDelete, route, "").Status)
}

// bigField is cars named "Car 1" and so on, a tenth of a second apart.
func bigField(n int) (cars []*car) {
	for i := range n {
		cars = append(cars, &car{strconv.Itoa(i + 1), int64(i) * 100, fields{"name": fmt.Sprint("Car ", i+1)}})
	}
	return cars
}

// spansRows waits for a page that runs from one id to another.
func (p *page) spansRows(selector, first, last string) {
	p.t.Helper()
	await(p, fmt.Sprintf(`[0, -1].map((i) => all(%q).at(i)?.dataset.id)`, selector), []string{first, last})
}

func TestGridIsStaggeredAndKeepsItsOrderInMidRace(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.cars[0].more["tyre"] = "soft"
	g.clockMs = -3000
	g.send()
	p := open(browser, t, g.URL("/overlay/grid"), 1920, 1080)
	p.shows("#header, .starter", "Starting grid Test Ring · 10 laps", "1 Ada Alder S", "2 Ben Birch", "3 Cy Cedar")
	await(p, `(([a, b, c]) => [a.left === c.left, b.left > a.right, a.top < b.top && b.top < a.bottom && c.top > a.bottom])(
		all(".starter").map((e) => e.getBoundingClientRect()))`, []bool{true, true, true})

	g.runTo(10_000)
	g.cars[2].behindMs = 1000
	g.clockMs += g.stepMs
	g.runTo(15_000)
	require.Equal(t, "c", g.StateAt(15_000).Standings[1].ID)
	p.visit(g.URL("/overlay/grid?title=Round+3"))
	p.shows("#title, .starter", "Round 3", "1 Ada Alder", "2 Ben Birch", "3 Cy Cedar")
}

func TestGridByClassUsesTheGamesPlaces(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	for i, class := range []string{"GT", "LMP", "GT"} {
		g.cars[i].more["class"], g.cars[i].more["grid"] = class, []int{3, 1, 2}[i]
	}
	p := open(browser, t, "about:blank", 1920, 1080)
	g.openStopped(p, "/overlay/grid?group=class")
	g.runTo(5000)
	p.shows("#class, .starter", "LMP", "1 Ben Birch")
	p.wind(7000)
	p.shows("#class, .starter", "GT", "1 Cy Cedar", "2 Ada Alder")

	p.visit(g.URL("/overlay/grid?class=gt"))
	p.shows("#class, .starter", "GT", "1 Cy Cedar", "2 Ada Alder")
	p.visit(g.URL("/overlay/grid"))
	p.shows(".starter", "1 Ben Birch LMP", "2 Cy Cedar GT", "3 Ada Alder GT")
}

func TestGridThatIsNotKnownIsNotMadeUp(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.clockMs = 100_000
	g.runTo(103_000)
	p := open(browser, t, g.URL("/overlay/grid"), 1920, 1080)
	p.shows("#title, .starter", "Running order", "1 Ada Alder", "2 Ben Birch", "3 Cy Cedar")
}

func TestGridShowsALongFieldWithinTheCountdown(t *testing.T) {
	browser := begin(t)
	g := newGame(t, bigField(56))
	p := open(browser, t, "about:blank", 1920, 1080)
	g.openStopped(p, "/overlay/grid")
	g.clockMs = -6000
	g.send()
	for _, ids := range [][2]string{{"1", "20"}, {"21", "40"}, {"41", "56"}, {"1", "20"}} {
		p.spansRows(".starter", ids[0], ids[1])
		p.wind(2001)
	}
}

// finishedRace is three laps of the trio, with Dee a lap down and Eve retired.
func finishedRace(t *testing.T, flags ...string) *game {
	t.Helper()
	g := newGame(t, append(trio(), &car{"d", 36_000, fields{"name": "Dee"}}, &car{"e", 5000, fields{"name": "Eve"}}), flags...)
	g.frame["laps"] = 3
	g.runTo(20_000)
	g.cars[4].more["status"] = "retired"
	g.runTo(100_000)
	g.StateAt(100_000)
	return g
}

// outcomes waits for each line of the results to have a surname, any sanction and a time.
func (p *page) outcomes(want ...string) {
	p.t.Helper()
	await(p, `all(".result").filter(seen).map((row) => [...row.querySelectorAll(".surname, .sanction, .time")].map(words).filter(Boolean).join(" "))`, want)
}

func (p *page) podiumIs(want ...string) {
	p.t.Helper()
	await(p, `all(".step").filter(seen).map(words)`, append([]string{}, want...))
}

func TestResultsAreProvisionalUntilTheRaceIsOver(t *testing.T) {
	browser := begin(t)
	g := newGame(t, append(trio(), &car{"d", 36_000, fields{"name": "Dee"}}))
	g.frame["laps"] = 3
	g.runTo(40_000)
	p := open(browser, t, g.URL("/overlay/results"), 1920, 1080)
	p.shows("#header", "Race results Test Ring · Lap 2 / 3 Provisional")
	p.outcomes("Alder LEADER", "Birch +1.5", "Cedar +4.2", "Dee +1 LAP")

	g.cars[1].more["finish_penalty_ms"], g.cars[2].more["status"] = 2000, "retired"
	g.runTo(100_000)
	p.shows("#header", "Race results Test Ring")
	p.outcomes("Alder 1:30.000", "Birch +2 s +3.500", "Dee +1 LAP", "Cedar DNF")
	p.podiumIs("Ada Alder 1 1:30.000", "Ben Birch 2 +3.500", "Dee 3 +1 LAP")
	p.shows(".result .laps", "3", "3", "2", "1")
	p.shows("#fastest", "Fastest lap Alder 30.000")
}

func TestResultsShowRulingsWithTheirReasons(t *testing.T) {
	browser := begin(t)
	g := finishedRace(t)
	p := open(browser, t, g.URL("/overlay/results"), 1920, 1080)
	untouched := []string{"Alder 1:30.000", "Birch +1.500", "Cedar +4.200", "Dee +1 LAP", "Eve DNF"}
	p.outcomes(untouched...)

	note := g.decide("", fields{"id": "a", "kind": "note", "reason": "Turn 1"})
	p.shows(".decision", "Alder Under investigation Turn 1")
	penalty := g.decide("", fields{"id": "a", "kind": "time", "ms": 2500, "reason": "Causing a collision"})
	ban := g.decide("", fields{"id": "c", "kind": "disqualify", "reason": "Underweight"})
	p.outcomes("Birch 1:31.500", "Alder +2.5 s +1.000", "Dee +1 LAP", "Eve DNF", "Cedar DSQ")
	p.shows(".result .laps", "3", "3", "2", "0", "3")
	p.podiumIs("Ben Birch 1 1:31.500", "Ada Alder 2 +1.000", "Dee 3 +1 LAP")
	p.shows(".decision", "Alder Investigated Turn 1", "Alder 2.5 s penalty Causing a collision", "Cedar Disqualified Underweight")

	for _, ruling := range []string{note, penalty, ban} {
		g.undecide(ruling)
	}
	p.outcomes(untouched...)
	p.shows("#rulings")
}

func TestResultsPageThroughTheFieldAndItsRulings(t *testing.T) {
	browser := begin(t)
	g := newGame(t, bigField(30))
	p := open(browser, t, "about:blank", 1920, 1080)
	g.openStopped(p, "/overlay/results")
	g.runTo(10_000)
	g.StateAt(10_000)
	for _, id := range []string{"1", "2"} {
		g.decide("", fields{"id": id, "kind": "note", "reason": strings.Repeat("罰", 200)})
	}
	for _, want := range [][4]string{{"1", "15", "1 / 2", "Car 1"}, {"16", "30", "2 / 2", "Car 2"}, {"1", "15", "1 / 2", "Car 1"}} {
		p.spansRows(".result", want[0], want[1])
		p.shows("#page", want[2])
		p.shows(".decision .surname", want[3])
		p.shows(".step .surname", "Car 1", "Car 2", "Car 3")
		assert.True(t, value[bool](p, `one("#rulings").scrollHeight <= one("#rulings").clientHeight`), "the whole reason fits")
		p.wind(10_001)
	}
}

func TestResultsGiveEachClassItsPodium(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.frame["laps"] = 1
	g.cars[0].more["class"], g.cars[1].more["class"], g.cars[2].more["class"] = "LMP", "GT", "GT"
	p := open(browser, t, "about:blank", 1920, 1080)
	g.openStopped(p, "/overlay/results?group=class")
	g.runTo(40_000)
	p.podiumIs("Ada Alder 1 30.000")
	p.wind(10_001)
	p.podiumIs("Ben Birch 1 31.500", "Cy Cedar 2 +2.700")
	p.shows("#class", "GT")

	p.visit(g.URL("/overlay/results?class=GT&run=1"))
	p.outcomes("Birch 31.500", "Cedar +2.700")
	p.visit(g.URL("/overlay/results"))
	p.shows(".result .chip", "LMP · 1", "GT · 1", "GT · 2")
	p.shows("#podium h2, .step", "LMP", "Alder 1 30.000", "GT", "Birch 1 31.500", "Cedar 2 +2.700")
}

func TestQualifyingResultsAreShownWhileTheRaceLoads(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio(), "--record", t.TempDir())
	g.frame["kind"], g.frame["laps"] = "qualifying", 0
	for i, ms := range []int{29_500, 29_250} {
		g.cars[i].more["result"] = fields{"best_lap_ms": ms}
	}
	g.cars[2].more["invalid"] = true
	g.runTo(10_000)
	g.StateAt(10_000)

	// A race that the archive does not have yet is asked for again.
	next := open(browser, t, g.URL("/overlay/results?run=2"), 1920, 1080)
	next.awaitComplaint("404")
	next.shows(".result")

	g.frame, g.cars, g.clockMs = fields{"race_id": 2, "kind": "race", "track": "Next Ring", "laps": 1}, trio(), -3000
	g.runTo(-1000)
	g.StateAt(-1000)
	require.Equal(t, http.StatusOK, g.Steer(http.MethodPost, "/v1/show/results/on?run=1", "").Status)
	single := open(browser, t, g.URL("/overlay/results?run=1"), 1920, 1080)
	program := open(browser, t, g.URL("/overlay/program"), 1920, 1080)
	for _, p := range []*page{single, program} {
		p.shows(".results .sheet-head", "Qualifying results Test Ring")
		p.outcomes("Birch", "Alder +0.250", "Cedar NO TIME")
		p.podiumIs("Ben Birch 1 29.250", "Ada Alder 2 29.500")
	}
	g.decide("?run=1", fields{"id": "b", "kind": "places", "places": 1, "reason": "Impeding"})
	for _, p := range []*page{single, program} {
		p.podiumIs("Ada Alder 1 29.500", "Ben Birch 2 29.250")
		p.shows(".decision", "Birch 1 place Impeding")
	}
	next.mentions("#header", "Next Ring")
}

func TestResultsOfTheRaceInThePictureComeFromThePicture(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(10_000)
	p := open(browser, t, g.URL("/overlay/results?run=1"), 1920, 1080)
	p.outcomes("Alder LEADER", "Birch +1.5", "Cedar +4.2")
	// The archive is ahead of a delayed picture. Here it claims to know the winner already.
	p.run(`window.asked = 0; const real = fetch; window.fetch = async (url, init) => !String(url).includes("v1/results") ? real(url, init) : (asked++, new Response(JSON.stringify(
		{race: {run: 1, phase: "finished"}, results: [{pos: 1, id: "c", name: "Cedar", status: "finished", laps_completed: 10}]})))`)
	await(p, "asked >= 2", true)
	p.outcomes("Alder LEADER", "Birch +1.5", "Cedar +4.2")
}

func TestGridResultsAndBannerKeepMarkupAsTextAndFitThePicture(t *testing.T) {
	browser := begin(t)
	const markup = `<u id="injected">x</u>`
	folder := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "league.svg"), []byte(`<svg xmlns="http://www.w3.org/2000/svg" width="900" height="90"/>`), 0o600))
	g := newGame(t, bigField(24), "--overlays", folder)
	long := strings.Repeat("W", 60)
	g.frame["track"], g.frame["name"] = markup, long
	g.cars[0].more = fields{"name": markup, "team": markup + ".", "class": markup, "number": markup}
	g.cars[1].more = fields{"name": long, "team": long, "class": long, "number": long}
	g.cars[2].more["name"] = "محمد بن سليم"
	g.runTo(35_000)
	g.StateAt(35_000)
	g.decide("", fields{"id": "1", "kind": "note", "reason": markup})

	p := open(browser, t, "about:blank", 1920, 1080)
	query := "?logo=league.svg&cycle=600&text=" + url.QueryEscape(markup) + "&title=" + url.QueryEscape(markup+long+long)
	for graphic, parts := range map[string][]string{
		"grid":    {"#title", "#about", ".surname", ".team"},
		"results": {"#title", ".step .surname", ".result .surname", ".result .team", ".decision .reason"},
		"banner":  {".source", ".message"},
	} {
		p.visit(g.URL("/overlay/" + graphic + query))
		for _, part := range parts {
			p.mentions(part, markup)
		}
		await(p, `all("img").filter(seen).length`, 1)
		assert.False(t, value[bool](p, `!!one("#injected")`), graphic)
		assert.Empty(t, value[string](p, `one("#overlay").style.transform`), "%s fits without being shrunk", graphic)
		await(p, `all(".sheet-head, .starter, .result, .step, .strap").flatMap((box) => [...box.querySelectorAll("*")].filter(seen).filter((e) => {
			const [b, r] = [box.getBoundingClientRect(), e.getBoundingClientRect()];
			return r.left < b.left - 1 || r.right > b.right + 1 || r.top < b.top - 1 || r.bottom > b.bottom + 1;
		})).map((e) => e.className)`, []string{})

		p.visit(g.URL("/overlay/" + graphic + "?text=Hello&logo=missing.png"))
		p.excuse("404")
		await(p, `one("#overlay.on-air img[src]").complete`, true)
		assert.Zero(t, value[int](p, `all("img").filter(seen).length`), graphic)
	}
}

func TestNamesFitInALeaguesWiderFont(t *testing.T) {
	browser, folder := begin(t), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(folder, "league.css"), []byte(`:root { --font: "Noto Serif", serif; }`), 0o600))
	g := newGame(t, trio(), "--overlays", folder)
	g.cars[0].more = fields{"name": "Alexandra Marchwell", "code": "MAR"}
	g.frame["laps"] = 2
	g.runTo(35_000)
	battle := open(browser, t, g.URL("/overlay/battle?css=league.css&within=5"), 1920, 1080)
	await(battle, `all(".plate .given").map((name) => name.getBoundingClientRect().top < name.parentElement.getBoundingClientRect().bottom)`, []bool{false, true})

	g.runTo(70_000)
	p := open(browser, t, g.URL("/overlay/results?css=league.css"), 1920, 1080)
	await(p, `getComputedStyle(document.body).fontFamily.includes("Noto Serif") && all(".step .surname").filter(
		(name) => name.offsetHeight < 1.5 * parseFloat(getComputedStyle(name).fontSize)).length === 3`, true)
}

func TestGridResultsAndBannerRestWhenNothingChanges(t *testing.T) {
	browser := begin(t)
	g := finishedRace(t)
	g.decide("", fields{"id": "a", "kind": "time", "ms": 1000, "reason": "Track limits"})
	p := open(browser, t, "about:blank", 1920, 1080)
	for _, graphic := range []string{"grid", "results", "banner"} {
		g.openStopped(p, "/overlay/"+graphic+"?text=Hello")
		await(p, `!!one("#overlay.on-air") && document.getAnimations().length === 0`, true)
		p.run(`window.writes = 0; window.draws = 0;
			new MutationObserver((all) => writes += all.length).observe(document.body, {subtree: true, childList: true, attributes: true, characterData: true});
			performance.now = () => (draws++, stoppedAt);`)
		await(p, "draws >= 20", true)
		assert.Zero(t, value[int](p, "writes"), graphic)
	}
}
