package browser

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

// cupOfOneRace makes the game's race the only round of a season that pays 10, 6 and 4. Ben carries in 3 points, and Cy 2.
func (g *game) cupOfOneRace() {
	g.t.Helper()
	key := harness.Await(g.Daemon, "/v1/state", func(m state.Message) bool { return m.Race.Key != "" }).Race.Key
	answer := g.Steer(http.MethodPut, "/v1/seasons/cup", fmt.Sprintf(`{"title":"The Cup","points":{"race":[10,6,4]},"rounds":[{"sessions":[{"race":%q}]}],
		"adjustments":[{"driver":"Ben Birch","points":3,"round":0},{"driver":"Cy Cedar","points":2,"round":0}]}`, key), "Content-Type", "application/json")
	require.Equal(g.t, http.StatusCreated, answer.Status, answer.Body)
}

const contenders = `all(".contender").filter(seen).map((row) => [...row.querySelectorAll(".place, .surname, .gain, .points")].map(words).filter(Boolean).join(" "))`

func TestStandingsAreAsItStandsOnlyWhileTheRaceRuns(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.frame["laps"], g.clockMs = 1, -3000
	g.send()
	g.cupOfOneRace()
	g.switchProgram("standings/on", "grid/off", "results/off")
	p := openProgram(browser, t, g.Daemon)
	const header, place = ".standings [data-part=header]", `one("[data-graphic=standings]").dataset.place`
	p.shows(header, "Drivers’ championship The Cup · Before round 1")
	await(p, place, "centre")

	g.runTo(12_000)
	p.shows(header, "Drivers’ championship As it stands")
	await(p, contenders, []string{"1 Alder +10 10", "2 Birch +6 9", "3 Cedar +4 6"})
	p.shows(".moved[data-tone=loss]", "1", "1")
	await(p, place, "right")
	await(p, programFaults, []string{})

	// Without an answer, a table is no longer how things stand.
	p.run(`window.real = {fetch, now: performance.now.bind(performance)};
		window.fetch = async () => { performance.now = () => real.now() + 16000; throw new TypeError("no answer"); }`)
	p.shows(header)
	p.run(`window.fetch = real.fetch.bind(window)`)

	g.runTo(40_000)
	p.shows(header, "Drivers’ championship The Cup · After round 1")
	p.shows(".standings .poster", "Leader Ada Alder 10 points · 1 ahead")

	p.run(`window.asked = 0; window.fetch = async () => { asked++; throw new TypeError("no answer"); }`)
	await(p, "asked >= 2", true)
	await(p, contenders, []string{"1 Alder +10 10", "2 Birch +6 9", "3 Cedar +4 6"})
}

func TestStandingsAndPointsWaitForASeason(t *testing.T) {
	browser := begin(t)
	g := finishedRace(t)
	standings := open(browser, t, g.URL("/overlay/standings"), 1920, 1080)
	results := open(browser, t, g.URL("/overlay/results"), 1920, 1080)
	results.shows("#headings", "Laps Best lap Time")
	standings.shows("#overlay")

	g.cupOfOneRace()
	standings.shows("#title", "Drivers’ championship")
	results.shows(".result .points", "10", "6", "4", "", "")

	void := g.decide("", fields{"kind": "void", "reason": "The lobby crashed"})
	results.shows("#status, #headings", "Void", "Laps Best lap Time")
	g.undecide(void)
	results.shows("#headings", "Laps Best lap Time Pts")
}

func TestRulingsAboutTheWholeRaceNameNobody(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(70_000)
	g.StateAt(70_000)
	banner := open(browser, t, g.URL("/overlay/banner?text=Hello"), 900, 480)
	banner.shows("#message", "Hello")
	g.decide("", fields{"kind": "declare", "lap": 2, "reason": "Rain"})
	banner.mentions("#news .verdict", "lap 2")
	banner.shows("#news .who, #news .reason", "Rain")

	results := open(browser, t, g.URL("/overlay/results?run=1"), 1920, 1080)
	results.shows("#about", "Test Ring · Declared at lap 2")
	results.shows(".decision .surname, .decision .reason", "Rain")
}
