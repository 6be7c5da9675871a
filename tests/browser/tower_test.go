package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTowerRowsAndGapsMatchTheFeed(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(20_000)
	feed := g.StateAt(20_000).Standings
	require.Equal(t, []int64{1500, 4200, 2700}, []int64{*feed[1].GapMs, *feed[2].GapMs, *feed[2].IntMs})

	p := open(browser, t, g.URL("/overlay/tower?columns=name,gap,interval&precision=3"), 660, 500)
	p.shows(".row", "1 Alder LEADER LEADER", "2 Birch +1.500 +1.500", "3 Cedar +4.200 +2.700")
	p.shows("#header", "Test Ring Lap 1 / 10")
	assert.Equal(t, "rgb(255, 0, 0)", value[string](p, `getComputedStyle(one(".row .stripe")).backgroundColor`))
	assert.Equal(t, []string{"rgba(0, 0, 0, 0)", "rgba(0, 0, 0, 0)"},
		value[[]string](p, `all("html, body").map((e) => getComputedStyle(e).backgroundColor)`))

	p.visit(g.URL("/overlay/tower?cycle=1"))
	p.shows("#headings, .row", "interval", "1 Alder LEADER", "2 Birch +1.5", "3 Cedar +2.7")
	p.shows("#headings, .row", "gap", "1 Alder LEADER", "2 Birch +1.5", "3 Cedar +4.2")
}

func TestOvertakeSlidesTheRows(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(10_000)
	p := open(browser, t, g.URL("/overlay/tower?columns=code"), 660, 500)
	p.shows(".row", "1 ALD", "2 BIR", "3 CED")
	p.run(`window.slid = new Set(); window.marked = {};
		addEventListener("transitionrun", (e) => e.propertyName === "transform" && e.target.matches(".row") && slid.add(e.target.dataset.id));
		new MutationObserver(() => all("[data-move]").forEach((e) => marked[e.dataset.id] = e.dataset.move))
			.observe(one("#rows"), {subtree: true, attributeFilter: ["data-move"]});`)

	g.cars[2].behindMs = 1000
	g.clockMs += g.stepMs
	g.runTo(15_000)
	p.shows(".row", "1 ALD", "2 CED", "3 BIR")
	await(p, "[...slid].sort()", []string{"b", "c"})
	await(p, "marked", map[string]string{"c": "up", "b": "down"})
}

func TestTowerFollowsARaceFromGridToResult(t *testing.T) {
	browser := begin(t)
	g := newGame(t, append(trio(), &car{"d", 36_000, fields{"name": "Dee", "tyre": "soft"}}))
	g.frame["laps"] = 3
	p := open(browser, t, g.URL("/overlay/tower?columns=name,tyre,gap"), 660, 500)

	g.clockMs = -3000
	g.send()
	p.shows("#header, .row", "Test Ring Starting grid", "1 Alder", "2 Birch", "3 Cedar", "4 Dee S")

	g.runTo(44_000)
	g.frame["track_status"], g.cars[1].more["pit"], g.cars[2].more["status"] = "safety_car", true, "retired"
	g.step()
	p.shows("#header, .row", "Safety car Lap 2 / 3", "1 Alder LEADER", "2 Birch PIT", "3 Dee S +1 LAP", "4 Cedar OUT")
	assert.Equal(t, []string{"a"}, value[[]string](p, `all(".row .stopwatch").filter(seen).map((e) => e.closest(".row").dataset.id)`))

	g.frame["track_status"], g.cars[1].more["pit"] = "green", false
	g.runTo(70_000)
	p.shows("#header", "Final lap Lap 3 / 3")
	g.runTo(91_000)
	p.shows("#header", "Chequered flag Lap 3 / 3")
	await(p, `all(".chequer").filter(seen).map((e) => e.closest(".row").dataset.id)`, []string{"a"})
	g.runTo(98_000)
	p.shows("#progress, .row", "Result", "1 Alder 1:30.000", "2 Birch +1.500", "3 Dee S +1 LAP", "4 Cedar OUT")
}

func TestQualifyingLapJustUnderAMinutePrintsAsOneMinute(t *testing.T) {
	browser := begin(t)
	g := newGame(t, nil)
	const frame = `{"t_ms":%d,"kind":"qualifying","duration_ms":600000,"gates":1,"racers":[%s]}`
	g.Sendf(frame, 1000, `{"id":"a","gate":{"n":1,"t_ms":100}},{"id":"b","gate":{"n":1,"t_ms":200}},{"id":"c"}`)
	g.Sendf(frame, 60_500, `{"id":"a","gate":{"n":1,"t_ms":60099.6}},{"id":"b","gate":{"n":1,"t_ms":60450}}`)
	p := open(browser, t, g.URL("/overlay/tower"), 660, 500)
	p.shows(".progress, .row", "Qualifying 9:00", "1 a 1:00.000", "2 b +0.250", "3 c NO TIME")
}

func TestSixtyCarsPageWhileTheTopStays(t *testing.T) {
	browser := begin(t)
	var cars []*car
	for i := range 60 {
		cars = append(cars, &car{"car" + strconv.Itoa(i+1), int64(i) * 100, nil})
	}
	g := newGame(t, cars)
	g.runTo(8000)
	p := open(browser, t, g.URL("/overlay/tower?columns=name&cycle=2"), 330, 540)
	for _, first := range []int{25, 39, 47, 11} {
		var want []string
		for slot := range 24 {
			pos := slot + 1
			if slot >= 10 {
				pos = first + slot - 10
			}
			want = append(want, fmt.Sprintf("%d car%[1]d", pos))
		}
		p.shows(".row", want...)
	}
	assert.True(t, value[bool](p, `one("#overlay").getBoundingClientRect().bottom <= innerHeight + 1`), "the tower shrinks into a small source")
}

func TestTowerShowsClasses(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.cars[0].more["class"], g.cars[1].more["class"], g.cars[2].more["class"] = "LMP", "GT", "GT"
	g.runTo(10_000)
	p := open(browser, t, g.URL("/overlay/tower?columns=class,code,gap"), 660, 500)
	p.shows(".row", "1 LMP · 1 ALD LEADER", "2 GT · 1 BIR +1.5", "3 GT · 2 CED +4.2")
	p.visit(g.URL("/overlay/tower?columns=class,code,gap&class=gt"))
	p.shows("#title, .row", "GT · Test Ring", "1 BIR LEADER", "2 CED +2.7")
}

func TestLookFollowsOptionsAndStyleSheets(t *testing.T) {
	browser := begin(t)
	own := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(own, "league.css"), []byte(":root { --text: rgb(1, 2, 3) }"), 0o600))
	g := newGame(t, trio(), "--overlays", own)
	g.runTo(10_000)
	p := open(browser, t, g.URL("/overlay/tower?title=Cup&scale=1.5&theme=light&accent=00ff00&css=league.css&rows=x&columns=none"), 990, 600)
	p.shows("#title, .row .col-name", "Cup", "Alder", "Birch", "Cedar")
	assert.Equal(t, 54, value[int](p, `one(".row").offsetHeight`))
	await(p, `getComputedStyle(one(".strip")).backgroundColor`, "rgb(0, 255, 0)")
	await(p, `getComputedStyle(one(".row")).color`, "rgb(1, 2, 3)")
	assert.Contains(t, value[string](p, `getComputedStyle(one(".row")).backgroundColor`), "250, 251, 253")

	// OBS applies a source's Custom CSS as a style element.
	p.run(`document.head.append(Object.assign(document.createElement("style"), {textContent: ":root { --panel: rgb(4, 5, 6) }"}))`)
	await(p, `getComputedStyle(one(".row")).backgroundColor`, "rgb(4, 5, 6)")

	widths := value[[]float64](p, `await (async () => {
		await document.fonts.ready;
		const cell = one(".row .col-both span");
		return [..."0123456789"].map((digit) => { cell.textContent = digit.repeat(5); return cell.getBoundingClientRect().width; });
	})()`)
	for digit, width := range widths {
		assert.InDelta(t, widths[0], width, 0.01, "the width of %d", digit)
	}
	assert.True(t, value[bool](p, `[...document.fonts].some((font) => font.status === "loaded")`))
}

func TestACarPassedBetweenGatesShowsNoGap(t *testing.T) {
	browser := begin(t)
	g := newGame(t, nil)
	cross := func(id string, gate, ms int) {
		g.Send(fmt.Sprintf(`{"t_ms":%d,"gates":3,"racers":[{"id":%q,"gate":{"n":%d,"t_ms":%[1]d}}]}`, ms, id, gate))
	}
	cross("a", 1, 10_000)
	cross("b", 1, 11_000)
	cross("c", 1, 12_000)
	p := open(browser, t, g.URL("/overlay/tower?columns=name,gap"), 660, 500)
	p.shows(".row", "1 a LEADER", "2 b +1.0", "3 c +2.0")
	cross("a", 2, 20_000)
	cross("c", 2, 22_500)
	p.shows(".row", "1 a LEADER", "2 c +2.5", "3 b")
	cross("b", 2, 29_000)
	p.shows(".row", "1 a LEADER", "2 c +2.5", "3 b +9.0")

	cross("a", 3, 30_000)
	cross("d", 1, 31_000)
	cross("d", 2, 38_000)
	cross("d", 3, 45_000)
	p.shows(".row", "1 a LEADER", "2 d +15.0", "3 c", "4 b")
}

func TestTeamsWithoutColoursEachGetTheirOwn(t *testing.T) {
	browser := begin(t)
	var cars []*car
	for i := range 24 {
		cars = append(cars, &car{strconv.Itoa(i), int64(100 * i), fields{"team": fmt.Sprint("Team ", i/2)}})
	}
	g := newGame(t, cars)
	g.runTo(5000)
	p := open(browser, t, g.URL("/overlay/tower"), 660, 1080)
	await(p, `new Set(all(".row .stripe").map((e) => getComputedStyle(e).backgroundColor)).size`, 12)
}
