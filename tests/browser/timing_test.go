package browser

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/tests/harness"
)

func TestTimingScreenShowsLapsEventsAndResults(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.cars[1].more["stops"] = 0
	g.runTo(19_000)
	g.cars[1].more["pit"] = true
	g.step()
	g.cars[1].more["pit"], g.cars[1].more["stops"] = false, 1
	g.step()
	g.runTo(36_000)
	p := open(browser, t, g.URL("/timing"), 1900, 1000)
	p.shows("#rows tr",
		"1 Ada Alder 2 LEADER 10.000 10.000 10.000 30.000 30.000",
		"2 Ben Birch 2 +1.5 +1.5 11.500 10.000 10.000 31.500 31.500 1 1",
		"3 Cy Cedar 2 +4.2 +2.7 14.200 10.000 10.000 34.200 34.200")
	assert.Equal(t, []string{"overall", "personal", "personal"}, value[[]string](p, `all("#rows .sectors :first-child").map((e) => e.dataset.tone)`))
	past := []string{"0:30 Alder sets the fastest lap, 30.000", "0:21 Birch leaves the pits", "0:20 Birch pits", "0:00 The race is under way"}
	p.shows("#events li", past...)

	g.cars[2].more["penalty_ms"] = 5000
	g.step()
	g.runTo(66_000)
	p.mentions("#events", "0:37 Cedar gets a 5.0 s penalty")
	p.mentions("#rows [data-id=c]", "+5 s")

	// Each trace has a point for each lap, as far down as the racer was behind.
	await(p, `((ys) => ys.map((trace) => trace.map((y) => Math.round(42 * (y - ys[0][0]) / (ys[2][0] - ys[0][0])))))(
		["a", "b", "c"].map((id) => [...one(".trace[data-id=" + id + "]").getAttribute("d").matchAll(/ ([\d.]+)/g)].map((m) => +m[1])))`,
		[][]int{{0, 0}, {15, 15}, {42, 42}})

	p.click("#rows [data-id=b]")
	p.shows("#laps tr", "2 P2 10.000 10.000 10.000 30.000", "1 P2 IN OUT 11.500 10.000 10.000 31.500")
	assert.Equal(t, "b", value[string](p, `one(".trace.selected").dataset.id`))

	// A flashback takes its events with it.
	g.clockMs, g.cars[2].more["penalty_ms"] = 35_000, 0
	g.runTo(36_000)
	p.mentions("#events", "Flashback from 1:06")
	assert.NotContains(t, value[string](p, `words(one("#events"))`), "penalty")
	p.shows("#laps tr", "1 P2 IN OUT 11.500 10.000 10.000 31.500")
}

func TestTimingScreenFiltersByClass(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.cars[0].more["class"], g.cars[1].more["class"], g.cars[2].more["class"] = "LMP", "GT", "GT"
	g.runTo(10_000)
	p := open(browser, t, g.URL("/timing"), 400, 700)
	p.shows("#classes button", "All", "LMP", "GT")
	p.click("#classes button:last-child")
	p.shows("#rows .col-name, #rows .col-gap", "Birch", "LEADER", "Cedar", "+2.7")
}

func TestPagesFollowTheirFeedAndDelay(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(10_000)
	g.StateAt(10_000)
	g.Send(`{"t_ms":1000,"feed":"support","racers":[{"id":"z","dist":0.1}]}`)
	p := open(browser, t, g.URL("/overlay/tower?feed=support&columns=name"), 660, 500)
	p.shows(".row", "1 z")
	p.visit(g.URL("/timing?delay=5m"))
	p.mentions("#notice", "Waiting for the delay")

	p.excuseOutage()
	p.visit(g.URL("/timing?delay=1h"))
	p.mentions("#notice", "--max-delay")
}

func TestEveryPageRunsCleanlyOnTheDemo(t *testing.T) {
	browser := begin(t)
	d := harness.Options{Plain: true}.Start(t, "demo", "--speed", "5", "--laps", "200")
	p := open(browser, t, "about:blank", 1000, 700)
	for _, place := range [][2]string{
		{"/overlay/tower?columns=class,number,code,name,fullname,team,change,tyre,age,stops,pit,both,gap,interval,last,best", ".row"},
		{"/overlay/battle", "#interval"},
		{"/overlay/strategy", ".answer"},
		{"/overlay/map?label=code", ".dot"},
		{"/overlay/driver?mode=expanded", "[data-fact=split]"},
		{"/timing?theme=light", ".trace"},
		{"/", "#senders tr"},
	} {
		p.visit(d.URL(place[0]))
		await(p, "all(`"+place[1]+"`).some(seen)", true)
		assert.Empty(t, value[[]string](p, `performance.getEntriesByType("resource").map((r) => r.name).filter((url) => !url.startsWith(location.origin))`))
		assert.NotRegexp(t, `undefined|NaN|null|Infinity`, value[string](p, "words(document.body)"), place[0])
	}

	// The policy is in force, and a breach of it would have been noticed.
	p.run(`document.body.append(Object.assign(document.createElement("script"), {textContent: "window.ran = true"}))`)
	p.awaitComplaint("Content Security Policy")
	assert.False(t, value[bool](p, "!!window.ran"))
}
