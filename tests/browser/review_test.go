package browser

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

// collidedOnAnOval is a recording of 80 s on 30 s laps, in which Ben hits Cy at 0:40.
func collidedOnAnOval() (lines []byte) {
	for ms := 0; ms <= 80_000; ms += 200 {
		racers := ""
		for _, c := range trio() {
			dist, hits := float64(int64(ms)-c.behindMs)/30_000, 0
			if c.id == "b" && ms >= 40_000 {
				hits = 1
			}
			y, x := math.Sincos(2 * math.Pi * dist)
			racers += fmt.Sprintf(`,{"id":%q,"name":%q,"dist":%v,"x":%v,"y":%v,"collisions":%d,"collided_with":"c"}`, c.id, c.more["name"], dist, 300*x, 150*y, hits)
		}
		lines = fmt.Appendf(lines, `{"at_ms":%d,"t_ms":%d,"track":"Oval","racers":[%s]}`+"\n", 1_700_000_000_000+ms, ms, racers[1:])
	}
	return lines
}

func TestAStewardGoesFromAnIncidentToItsReviewAndSteersIt(t *testing.T) {
	browser, dir := begin(t), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "oval.jsonl"), collidedOnAnOval(), 0o600))
	d := harness.Start(t, "serve", "--record", dir)
	key := harness.Await(d, "/v1/races", func(list struct{ Races []state.Race }) bool { return len(list.Races) == 1 }).Races[0].Key

	p := open(browser, t, d.KeyLink("/review")+"&race="+key, 820, 1100)
	timeOfDay := value[string](p, `new Date(1700000040000).toLocaleTimeString()`)
	p.shows("#incidents li", "0:40 Ben Birch: Collision with Cy Cedar Lap 2 at "+timeOfDay)
	p.click("#incidents button")
	await(p, `one("#status").textContent + one("#clock").textContent.slice(0, 3)`, "Playing0:3")
	p.click("#play")
	p.shows("#status", "Paused")
	await(p, `one(".map").dataset.shape`, "circuit")
	const marked = `.filter((e) => getComputedStyle(e).getPropertyValue("--marked")).map((e) => e.dataset.id).sort()`
	await(p, `all(".map .car")`+marked, []string{"b", "c"})
	await(p, `all(".tower .row")`+marked, []string{"b", "c"})

	p.fill("#time", "9:00")
	p.click("#go")
	p.mentions(".toast", "only gets as far as 1:20")
	p.fill("#time", "1:19")
	p.click("#go")
	p.shows("#status", "End of the recording")
	p.click("#back")
	p.shows("#clock, #status", "1:15", "Paused")
	p.click("#again")
	p.shows("#status", "End of the recording")

	p.excuse("404").visit(d.URL("/review?race=unknown"))
	p.mentions("#error", "no race has the key")
}

func TestTheControlRoomLinksEachIncidentToItsReview(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio(), "--record", t.TempDir())
	g.cars[1].more["warnings"] = 0
	g.runTo(35_000)
	g.cars[1].more["warnings"] = 1
	g.step()
	p := openControl(open(browser, t, g.KeyLink("/control"), 1280, 900))
	p.mentions("#incidents", "Ben Birch: Warning Lap 2 at ")
	link := value[string](p, `one("#incidents a").href`)
	assert.Contains(t, link, "from=31000")

	p.visit(link)
	p.mentions("#incidents [aria-current=true]", "Ben Birch: Warning")
	p.shows("#clock", "0:36")
}
