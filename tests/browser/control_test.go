package browser

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/broadcast/show"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
	"github.com/racefeedd/racefeedd/tests/realdata"
)

// openControl opens the control room, and waits until it has the show.
func openControl(p *page) *page {
	await(p, `seen(one("#room")) && one(".tile .switch").hasAttribute("aria-pressed")`, true)
	return p
}

func (p *page) isOnAir(graphic string, want bool) {
	p.t.Helper()
	await(p, fmt.Sprintf(`!!one("[data-graphic=%s].on-air")`, graphic), want)
}

func (p *page) hasSwitch(graphic string, want bool) {
	p.t.Helper()
	await(p, fmt.Sprintf(`one(".tile[data-graphic=%s] .switch").ariaPressed`, graphic), fmt.Sprint(want))
}

func awaitShow(d *harness.Daemon, condition func(show.Document) bool) {
	harness.Await(d, "/v1/show", condition)
}

func startBroker(t *testing.T) string {
	server, err := natsd.NewServer(&natsd.Options{Host: "127.0.0.1", Port: natsd.RANDOM_PORT, NoSigs: true, NoLog: true})
	require.NoError(t, err)
	server.Start()
	t.Cleanup(server.Shutdown)
	require.True(t, server.ReadyForConnections(harness.Patience))
	return server.ClientURL()
}

func TestEverySwitchReachesADelayedPageAnEdgeAndASecondControlRoom(t *testing.T) {
	browser, nats := begin(t), startBroker(t)
	cars := trio()
	for _, c := range cars {
		c.more["tyre"] = "soft"
	}
	g, edge := newGame(t, cars, "--nats", nats), harness.Start(t, "edge", "--nats", nats)
	g.runTo(40_000)
	// The standings show nothing without a season.
	require.Equal(t, http.StatusCreated, g.Steer("PUT", "/v1/seasons/cup", `{"adjustments":[{"driver":"Ada Alder","points":25}],"rounds":[]}`).Status)
	programs := []*page{open(browser, t, g.URL("/overlay/program?delay=2s"), 960, 540), open(browser, t, edge.URL("/overlay/program"), 960, 540)}
	room, second := openControl(open(browser, t, g.KeyLink("/control"), 1400, 900)), openControl(open(browser, t, g.KeyLink("/control"), 820, 1100))
	room.click("#preview-switch")
	second.click("#preview-switch")
	everywhere := func(graphic string, on bool) {
		for _, p := range programs {
			p.isOnAir(graphic, on)
		}
		room.hasSwitch(graphic, on)
		second.hasSwitch(graphic, on)
	}
	everywhere("tower", true)
	room.fill("#announcement", "<b>Back</b> in 5")
	room.click("#announce .primary")
	everywhere("banner", true)
	programs[1].mentions("[data-graphic=banner]", "<b>Back</b> in 5")
	await(second, `one("#announcement").value`, "<b>Back</b> in 5")

	room.click("#auto")
	await(second, `one("#auto").ariaPressed`, "false")
	for _, graphic := range slices.Sorted(maps.Keys(harness.JSON[show.Document](g.Daemon, "/v1/show").Graphics)) {
		on := harness.JSON[show.Document](g.Daemon, "/v1/show").Graphics[graphic].On
		for _, want := range []bool{!on, on} {
			room.click(".tile[data-graphic=" + graphic + "] .switch")
			everywhere(graphic, want)
		}
	}
	second.click("#hand-back")
	everywhere("banner", false)
	edgeRoom := open(browser, t, edge.URL("/control"), 800, 600).excuseOutage()
	edgeRoom.mentions("body", "This is an edge")
}

func TestTheOperatorFeaturesADriverSetsOptionsAndUsesTheKeyboard(t *testing.T) {
	browser, roster := begin(t), filepath.Join(t.TempDir(), "roster.csv")
	require.NoError(t, os.WriteFile(roster, []byte("id,team\na,Red\nb,Blue\n<z>,Green\n"), 0o600))
	g := newGame(t, trio(), "--roster", roster)
	g.runTo(10_000)
	room, program := openControl(open(browser, t, g.KeyLink("/control"), 1400, 900)), open(browser, t, g.URL("/overlay/program"), 960, 540)
	room.shows("#unlisted li", "Cy Cedar, id c")
	room.shows("#unused li", "Line 4: id <z>")

	room.fill("form[data-graphic=driver] [name=racer]", "a")
	room.click(".racer[data-id=b]")
	program.mentions("[data-graphic=driver]", "Birch")
	await(room, `one(".racer[data-id=b]").ariaPressed`, "true")
	room.do(chromedp.KeyEvent("]"))
	program.mentions("[data-graphic=driver]", "Cedar")
	room.do(chromedp.KeyEvent("\x1b"))
	program.isOnAir("driver", false)
	room.run(`one("#feed").focus()`)
	room.do(chromedp.KeyEvent("1"))
	program.isOnAir("tower", false)
	room.click(".tile[data-graphic=tower] .hand-back:enabled")
	program.isOnAir("tower", true)

	room.do(chromedp.KeyEvent("b"), chromedp.KeyEvent("Lap 1 a\r"))
	program.mentions("[data-graphic=banner]", "Lap 1 a")
	doc := harness.JSON[show.Document](g.Daemon, "/v1/show")
	assert.True(t, doc.Auto && doc.Graphics["tower"].On, "typing presses no shortcut")

	room.fill("form[data-graphic=tower] [name=title]", "Round 3")
	program.mentions("[data-graphic=tower]", "Round 3")
	room.excuseOutage().fill("form[data-graphic=tower] [name=rows]", "999")
	room.mentions("#toast", "from 1 to 256")
	room.fill("form[data-graphic=tower] [name=place]", "right")
	room.fill("form[data-graphic=look] [name=accent]", "ff0000")
	room.fill("#feed", "")
	awaitShow(g.Daemon, func(d show.Document) bool {
		return d.Graphics["tower"].Place == "right" && d.Look["accent"] == "ff0000"
	})
	room.visit(g.KeyLink("/control"))
	await(room, `["title", "rows", "place"].map((name) => one("form[data-graphic=tower] [name=" + name + "]").value)`, []string{"Round 3", "", "right"})
}

func TestTheControlRoomAsksForItsKeyAndKeepsItOutOfSight(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio(), "--token", "public")
	room := open(browser, t, g.URL("/control?token=public"), 1400, 900).excuseOutage()
	room.mentions("body", "needs its key")
	room.mentions("#lock", "racefeedd key")
	room.fill("#key", "public")
	room.click("#lock button")
	room.mentions("#lock-error", "That key is wrong")

	room.visit(g.KeyLink("/control"))
	openControl(room).click(".tile[data-graphic=map] .switch")
	room.hasSwitch("map", true)
	assert.Equal(t, []string{"?token=public", "?token=public"}, value[[]string](room, `[location.search, one("#preview iframe").contentWindow.location.search]`))
	room.visit(value[string](room, "location.href"))
	openControl(room)
	// An old bookmark must not cost the browser its good key.
	room.visit(g.URL("/control?key=stale"))
	openControl(room)
	room.visit(g.URL("/control"))
	openControl(room)

	g.Stop(os.Kill)
	room.mentions("#link", "not answering")
	again := harness.Start(t, "serve", "--token", "public", "--http", g.HTTP)
	room.mentions("#lock-error", "each start makes a new one")
	room.fill("#key", again.KeyLink("/control"))
	room.click("#lock button")
	room.hasSwitch("map", false)
	room.mentions("#link", "Waiting for a game")
}

func TestAHalfWrittenRulingStaysWithItsRace(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.frame["laps"] = 1
	g.runTo(36_000)
	room := openControl(open(browser, t, g.KeyLink("/control"), 1400, 900))
	await(room, `one("#racer").length`, 4)
	room.fill("#racer", "a")
	room.fill("#kind", "places")
	room.fill("#reason", "<i>Blocking</i>")
	g.frame["race_id"], g.clockMs = 2, 0
	g.runTo(3000)
	room.shows("#desk-notice", "This is not the present race.")
	room.click("#make")
	room.shows("#rulings li", "Ada Alder: 1 place <i>Blocking</i> Withdraw")
	assert.Equal(t, "b", harness.JSON[state.Results](g.Daemon, "/v1/results?run=1").Results[0].ID)

	program := open(browser, t, g.URL("/overlay/program"), 960, 540)
	open(browser, t, g.KeyLink("/races"), 900, 600).click("[data-race='" + keyOf(g.Daemon, 1) + "'] .on-air")
	room.hasSwitch("results", true)
	program.mentions("[data-graphic=results]", "<i>Blocking</i>")
	room.click("#rulings button")
	room.shows("#rulings li")
	await(program, `words(one("[data-graphic=results]")).includes("Blocking")`, false)

	room.click("#hand-back")
	g.frame["track"] = "Second Ring"
	g.runTo(36_000)
	program.mentions("[data-graphic=results]", "Second Ring")
}

func TestADoubleClickWithdrawsOneRuling(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(5000)
	g.StateAt(5000)
	for _, id := range []string{"a", "b"} {
		g.decide("", fields{"id": id, "kind": "disqualify"})
	}
	room := openControl(open(browser, t, g.KeyLink("/control"), 1400, 900))
	await(room, `all("#rulings li").length`, 2)
	room.run(`for (const withdraw of all("#rulings button")) withdraw.click()`)
	room.shows("#rulings li", "Ben Birch: Disqualified Withdraw")
}

func TestInAReplayAClickGoesToJustBeforeAnIncident(t *testing.T) {
	browser := begin(t)
	d := harness.Options{Plain: true}.Start(t, "replay", realdata.Path(t, "f1game/f1-2020-spa-race.pcap.gz"), "--from", "200s", "--speed", "0.1")
	room := openControl(open(browser, t, d.KeyLink("/control"), 1400, 900))
	await(room, `all("#incidents .watch").length > 1`, true)
	events := harness.JSON[struct{ Events []state.Event }](d, "/v1/events?type=collision,spin,warning,penalty").Events
	first := events[0]
	for _, e := range events {
		if e.TMs < first.TMs {
			first = e
		}
	}
	listed := value[int](room, `all("#incidents li").length`)
	room.run(`all("#incidents .watch").at(-1).click()`)
	harness.Await(d, "/v1/state", func(m state.Message) bool {
		return m.Race.TMs != nil && *m.Race.TMs < first.TMs && *m.Race.TMs >= first.TMs-5500
	})
	room.run(`all("#incidents .button").at(-1).click()`)
	assert.Equal(t, first.ID, value[string](room, `one("#racer").value`))
	assert.GreaterOrEqual(t, value[int](room, `all("#incidents li").length`), listed, "the later ones can still be reached")
}

func TestThePagesSayWhenNothingIsBeingKept(t *testing.T) {
	browser := begin(t)
	dir := t.TempDir()
	keeping := harness.Start(t, "serve", "--record", dir)
	p := open(browser, t, keeping.KeyLink("/control"), 1200, 800).excuseOutage()
	openControl(p).shows("#not-kept, #warnings li")
	for says, flags := range map[string][]string{"--no-record": {"--no-record"}, "another racefeedd is using": {"--record", dir}} {
		d := harness.Start(t, append([]string{"serve"}, flags...)...)
		for _, page := range []string{"/", "/control"} {
			p.visit(d.KeyLink(page))
			p.mentions("body", "othing is being kept")
			p.mentions("body", says)
		}
	}
}

func keyOf(d *harness.Daemon, run int) string {
	return harness.JSON[state.Results](d, fmt.Sprint("/v1/results?run=", run)).Race.Key
}
