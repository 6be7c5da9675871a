package browser

import (
	"net"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

func TestTimingScreenStaysOnItsFeedAndKeepsChoicesInTheURL(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.cars[0].more["class"], g.cars[1].more["class"], g.cars[2].more["class"] = "LMP", "GT", "GT"
	// Two cars share a number, so it finds neither for certain.
	g.cars[0].more["number"], g.cars[1].more["number"], g.cars[2].more["number"] = "5", "7", "5"
	g.runTo(10_000)
	p := open(browser, t, g.URL("/timing"), 1500, 900)
	const picture = `location.search, lines("#feeds [aria-current=true]"), lines("#rows .full"), lines("#laps-title")`
	timingSays(p, picture, "?feed=default", "default", "Ada Alder", "Ben Birch", "Cy Cedar")

	clock := 0
	harness.Until(t, "viewers who name no feed are moved to the other game", func() bool {
		clock += 10
		g.Sendf(`{"t_ms":%d,"feed":"support","track":"Kart Ring","racers":[{"id":"z","dist":0.1}]}`, clock)
		return harness.JSON[state.Message](g.Daemon, "/v1/state").Feed == "support"
	})
	p.mentions("#feeds", "support")
	p.click("#classes button:last-child")
	p.click("#rows [data-id=b]")
	birch := []string{"?feed=default&class=GT&racer=7", "default", "Ben Birch", "Cy Cedar", "Laps of #7 Ben Birch"}
	timingSays(p, picture, birch...)
	p.click("#rows [data-id=c]")
	p.do(chromedp.Reload())
	cedar := []string{"?feed=default&class=GT&racer=CED", "default", "Ben Birch", "Cy Cedar", "Laps of #5 Cy Cedar"}
	timingSays(p, picture, cedar...)

	p.click("#feeds [href*=support]")
	timingSays(p, picture, "?feed=support", "support", "z")
	p.run("history.back()")
	timingSays(p, picture, cedar...)
	p.run("history.back()")
	timingSays(p, picture, birch...)
}

func TestTimingScreenLeavesTheDemoForAGame(t *testing.T) {
	browser := begin(t)
	d := harness.Options{Plain: true}.Start(t, "demo")
	// A request about the demo's race may be on its way as the demo ends.
	p := open(browser, t, d.URL("/timing"), 1500, 900).excuse("status of 404")
	p.shows("#feeds [aria-current=true]", "default Simulated")
	clock := 0
	harness.Until(t, "the page shows the game", func() bool {
		clock += 10
		d.Sendf(`{"t_ms":%d,"feed":"league","racers":[{"id":"z","dist":0.1}]}`, clock)
		return value[string](p, "location.search") == "?feed=league"
	})
	p.shows("#rows .full", "z")
}

func TestTimingScreenOpensArchivedRacesWithNoGameSending(t *testing.T) {
	browser := begin(t)
	folder := t.TempDir()
	g := newGame(t, trio(), "--record", folder)
	g.frame["laps"], g.frame["feed"] = 2, "league"
	g.runTo(65_000)
	g.StateAt(65_000)
	g.clockMs, g.frame["race_id"], g.frame["track"] = 0, 2, "Next Ring"
	g.runTo(65_000)
	g.StateAt(65_000)
	g.Stop(os.Interrupt)

	g = newGame(t, nil, "--record", folder)
	p := open(browser, t, g.URL("/timing"), 1700, 1000)
	p.click("#all-races")
	p.click("#races li:last-child .open")
	p.shows("#track", "Test Ring")
	p.shows("#link", "Archive")
	p.shows("#rows tr",
		"1 Ada Alder FIN 2 1:00.000 10.000 10.000 10.000 30.000 30.000",
		"2 Ben Birch FIN 2 +1.500 +1.500 10.000 10.000 10.000 30.000 30.000",
		"3 Cy Cedar FIN 2 +4.200 +2.700 10.000 10.000 10.000 30.000 30.000")
	p.click("#rows [data-id=b]")
	p.do(chromedp.Reload())
	first := harness.JSON[state.Results](g.Daemon, "/v1/results?feed=league&run=1").Race.Key
	timingSays(p, `location.search, lines("#laps .total"), lines("#events li")[0], String(all(".trace").length)`,
		"?feed=league&race="+first+"&racer=BIR", "30.000", "31.500", "1:04 Cedar finishes P3", "3")

	timingRuling(g, "?feed=league&run=1", `{"id":"a","kind":"time","ms":2000,"reason":"Contact"}`)
	timingRuling(g, "?feed=league&run=1", `{"id":"c","kind":"note"}`)
	p.shows("#rows .col-name", "Ben Birch FIN", "Ada Alder FIN 2 s penalty", "Cy Cedar FIN Under investigation")
	p.mentions("#events", "Stewards on Alder: 2 s penalty (Contact)")

	p.visit(g.URL("/timing?run=2"))
	p.shows("#track", "Next Ring")
	p.excuseOutage().visit(g.URL("/timing?feed=league&run=9"))
	p.mentions("#notice", `run 9 of feed "league" is not kept`)
}

func TestTimingScreenOnAnEdgeSaysThatThereIsNoArchive(t *testing.T) {
	browser := begin(t)
	broker, err := natsd.NewServer(&natsd.Options{Host: "127.0.0.1", Port: natsd.RANDOM_PORT, NoSigs: true, NoLog: true})
	require.NoError(t, err)
	broker.Start()
	t.Cleanup(broker.Shutdown)
	require.True(t, broker.ReadyForConnections(harness.Patience))
	url := "nats://" + broker.Addr().(*net.TCPAddr).String()
	g, edge := newGame(t, trio(), "--nats", url), harness.Start(t, "edge", "--nats", url)
	g.runTo(10_000)

	p := open(browser, t, edge.URL("/timing?racer=BIR"), 1500, 900)
	p.mentions("#edge", "no archive")
	p.shows("#laps-empty", "No lap has been completed yet.")
	// With no lists to ask for, a lap can only have come with the state.
	g.runTo(32_000)
	p.shows("#laps tr", "1 P2 11.500 10.000 10.000 31.500")

	p.visit(edge.URL("/timing?run=7"))
	p.shows("#notice", "This is an edge, which has no archive. Open run 7 on the racefeedd that hears the game.")
}
