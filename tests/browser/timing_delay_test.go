package browser

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

// timingSays waits until some expressions, each a text or a list of them, have these values at one instant.
func timingSays(p *page, expressions string, want ...string) {
	p.t.Helper()
	await(p, "["+expressions+"].flat()", want)
}

// timingFilm has the page note each value that some expressions take, since a delayed picture does not wait for the test.
// It returns a function that waits for a value, and gives those before it.
func timingFilm(p *page, expressions string) (until func(last string) []string) {
	p.t.Helper()
	p.run(`window.film = [];
		const note = () => {
			const frame = [` + expressions + `].flat().join(" | ");
			if (frame !== film.at(-1)) film.push(frame);
		};
		new MutationObserver(note).observe(document.body, {subtree: true, childList: true, attributes: true});
		note();`)
	return func(last string) []string {
		p.t.Helper()
		await(p, "film.at(-1)", last)
		film := value[[]string](p, "film")
		return film[:slices.Index(film, last)]
	}
}

// standFor waits until the race has been as it is for a time, which is how long a delayed picture will show it so.
func (g *game) standFor(span time.Duration) {
	g.t.Helper()
	now := g.StateAt(g.clockMs)
	harness.Await(g.Daemon, "/v1/state?delay="+span.String(), func(m state.Message) bool { return m.Race.Run == now.Race.Run && m.Seq >= now.Seq })
}

// timingJoins opens the screen with the delay that puts its picture at an instant, and returns its film up to a last value.
// A slow machine may load the page only after what is to be seen has passed, so it tries again.
func timingJoins(p *page, url string, at time.Time, expressions, want, last string) (film []string) {
	p.t.Helper()
	for range 4 {
		p.visit(fmt.Sprintf("%s&delay=%dms", url, time.Since(at).Milliseconds()))
		if film = timingFilm(p, expressions)(last); slices.Contains(film, want) {
			break
		}
	}
	assert.Contains(p.t, film, want)
	return film
}

// timingHides checks that no frame of a film has both a mark of its moment and any of some later things.
func timingHides(t *testing.T, film []string, moment string, later ...string) {
	t.Helper()
	for _, frame := range film {
		for _, text := range later {
			assert.False(t, strings.Contains(frame, moment) && strings.Contains(frame, text), "%q is in %q", text, frame)
		}
	}
}

func timingRuling(g *game, query, body string) {
	g.t.Helper()
	answer := g.Steer(http.MethodPost, "/v1/rulings"+query, body, "Content-Type", "application/json")
	require.Less(g.t, answer.Status, 300, answer.Body)
}

func TestDelayedTimingScreenKeepsAFlashbackToItself(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	p := open(browser, t, g.URL("/timing?delay=12s&racer=BIR"), 1500, 900)
	const picture = `lines("#kind"), lines("#laps .total"), lines("#events li").filter((line) => /Flashback|pits|penalty/.test(line)), all(".trace").length`
	until := timingFilm(p, picture)
	g.runTo(36_000)
	g.StateAt(36_000)
	g.cars[2].more["penalty_ms"] = 5000
	g.step()
	g.runTo(66_000)
	g.StateAt(66_000)
	stood := time.Now()
	g.standFor(10 * time.Second)
	g.clockMs, g.cars[2].more["penalty_ms"] = 35_000, 0
	g.runTo(36_000)
	g.cars[1].behindMs, g.cars[1].more["pit"] = 2000, true
	g.step()
	g.runTo(67_000)

	const before = "Race · 1:06 | 30.000 | 31.500 | 0:37 Cedar gets a 5.0 s penalty | 3"
	const after = "Race · 1:07 | 30.500 | 31.500 | 0:37 Birch pits | 0:35 Flashback from 1:06 | 3"
	film := until(after)
	assert.Contains(t, film, before)
	// A page that opens now has only the daemon's lists, in which the flashback has happened.
	film = append(film, timingJoins(p, g.URL("/timing?racer=BIR"), stood, picture, before, after)...)
	for _, frame := range film {
		if !strings.Contains(frame, "Flashback") {
			timingHides(t, []string{frame}, "", "30.500", "pits")
		}
	}
	timingHides(t, film, "penalty", "Flashback")
}

func TestDelayedTimingScreenFinishesItsRaceBeforeShowingTheNext(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.frame["laps"] = 3
	g.runTo(66_000)
	p := open(browser, t, g.URL("/timing?delay=12s&racer=CED"), 1500, 900)
	until := timingFilm(p, `lines("#kind"), lines("#laps .number").join(), one(".trace.selected")?.getAttribute("d").split("L").length, lines("#track")`)
	until("Race · 1:06 | 2,1 | 2 | Test Ring")

	g.runTo(95_000)
	g.standFor(8 * time.Second)
	g.clockMs, g.frame["race_id"], g.frame["track"] = 0, 2, "Next Ring"
	g.runTo(37_000)
	film := until("Race · 0:37 | 1 |  | Next Ring")
	assert.Contains(t, film, "Race · 1:35 | 3,2,1 | 3 | Test Ring")
	timingHides(t, film, "Race · 1:06", "3,2,1")
	timingHides(t, film, "Race · 1:", "Next Ring")
	p.click("#all-races")
	p.shows("#races .open, #races .mark", "Next Ring · Race", "Provisional", "Test Ring · Race")
	assert.Contains(t, value[string](p, `one("#races [href*=csv]").href`), "delay=12s")
	p.visit(g.URL("/races?delay=5m"))
	p.shows("#no-races", "There has been no race yet.")

	p.visit(g.URL("/timing?delay=5m&run=2"))
	p.mentions("#notice", "has not reached run 2")
	p.shows("#rows tr")
	p.visit(g.URL("/timing?delay=5m"))
	p.shows("#link, #notice", "Waiting", "Waiting for the delay: the game is being heard, and shows here 300 s later.")
}

func TestDelayedTimingScreenHoldsBackARulingMadeOnceTheClockHasStopped(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	p := open(browser, t, "about:blank", 1500, 900)
	g.frame["laps"] = 1
	g.runTo(35_000)
	g.StateAt(35_000)
	// By then the state has no events to say how far the picture has come.
	g.standFor(4 * time.Second)
	quiet := time.Now()
	g.standFor(10 * time.Second)
	timingRuling(g, "", `{"id":"a","kind":"time","ms":5000,"reason":"Contact"}`)

	film := timingJoins(p, g.URL("/timing?feed=default"), quiet,
		`lines("#rows .col-name")[0], lines("#events li").filter((line) => /Stewards|Alder finishes/.test(line))`,
		"Ada Alder FIN | 0:30 Alder finishes P1",
		"Ben Birch FIN | 0:35 Stewards on Alder: 5 s penalty (Contact) | 0:30 Alder finishes P3")
	timingHides(t, film, "Ada Alder FIN", "Stewards", "P3")
}

func TestLinksBetweenPagesKeepTheDelay(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(10_000)
	p := open(browser, t, g.URL("/?delay=20s"), 1200, 800)
	await(p, `[one("#timing").href, one("#control").href, one("#card-program .url").value]`,
		[]string{g.URL("/timing?delay=20s"), g.URL("/control?delay=20s"), g.URL("/overlay/program?delay=20s")})
	p.visit(g.URL("/timing?delay=20s"))
	await(p, `one("#home").href`, g.URL("/?delay=20s"))
}
