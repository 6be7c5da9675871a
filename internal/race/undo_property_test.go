package race_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racefeedd/racefeedd/internal/state"
)

// night is a random race with all that a game can say of it. A copy, with the
// same luck, goes on the same way.
type night struct {
	pack
	// sent is the game's clock, which runs on through a pause.
	sent float64
	// settings and each racer's extras are fields of the frame, by name.
	settings map[string]string
	extras   []map[string]string
	// reports says how each racer is timed.
	reports []int
	// calm is how many frames must pass before the next change of a setting or a status.
	calm int
}

const (
	byDist = iota
	byLine
	byGates
)

func newNight(t *rapid.T) (night, *rand.Rand) {
	p, luck := newPack(t)
	n := night{pack: p, calm: 60, settings: map[string]string{
		"race_id": `"final"`, "phase": `"running"`, "kind": `"race"`, "start_dist": "0", "gates": "3", "track_status": `"green"`,
		"laps": "4", "duration_ms": "null", "finish": rapid.SampledFrom([]string{`"flag"`, `"distance"`}).Draw(t, "finish"),
	}}
	switch rapid.IntRange(0, 5).Draw(t, "length") {
	case 0:
		n.settings["laps"], n.settings["duration_ms"] = "null", "30000"
	case 1:
		n.settings["kind"], n.settings["duration_ms"] = `"qualifying"`, "30000"
	}
	for range p.cars {
		n.extras = append(n.extras, map[string]string{"status": `"running"`, "tyre": `"soft"`, "gate": "null"})
		n.reports = append(n.reports, rapid.SampledFrom([]int{byDist, byDist, byLine, byGates}).Draw(t, "reports"))
	}
	return n, luck
}

func with(fields map[string]string, name, value string) map[string]string {
	changed := map[string]string{name: value}
	for k, v := range fields {
		if k != name {
			changed[k] = v
		}
	}
	return changed
}

func (n night) setExtra(car int, name, value string) night {
	n.extras = slices.Clone(n.extras)
	n.extras[car] = with(n.extras[car], name, value)
	return n
}

// next moves on by one frame. Now and then the game pauses, or changes a tyre, a
// status or a setting. With spaced set, such changes are over 5 s apart.
func (n night) next(luck *rand.Rand, spaced bool) night {
	pick := func(values ...string) string { return values[luck.IntN(len(values))] }
	n.calm--
	if n.settings["phase"] == `"paused"` {
		if n.sent += 100; n.calm > 0 || luck.IntN(4) > 0 {
			return n
		}
		n.sent, n.settings = n.sent-100, with(n.settings, "phase", `"running"`)
	} else if car := luck.IntN(len(n.cars)); n.calm <= 0 && luck.IntN(12) == 0 {
		if spaced {
			n.calm = 60
		}
		switch luck.IntN(9) {
		case 0:
			n.settings, n.calm = with(n.settings, "phase", `"paused"`), 4
			return n
		case 1:
			n = n.setExtra(car, "status", pick(`"retired"`, `"finished"`, `"disqualified"`, `"running"`))
		case 2:
			n.settings = with(n.settings, "laps", pick("3", "5", "6"))
		case 3:
			if !slices.Contains(n.reports, byGates) && !slices.Contains(n.reports, byLine) {
				n.settings = with(n.settings, "gates", pick("2", "3", "5"))
			}
		case 4:
			n.settings = with(n.settings, "track_status", pick(`"red"`, `"green"`, `"yellow"`))
		case 5:
			n.settings = with(n.settings, "focus", strconv.Itoa(car))
		case 6:
			n = n.setExtra(car, "finish_penalty_ms", pick("0", "3000", "5000"))
		default:
			n = n.setExtra(car, "tyre", pick(`"soft"`, `"hard"`, `"wet"`))
		}
	}
	before := n.pack
	n.pack = before.next(luck)
	step := n.clock - before.clock
	n.sent += step
	for i, c := range n.cars {
		from := before.cars[i].dist
		if mark := int(c.dist * 3); mark > int(from*3) && (n.reports[i] == byGates || (n.reports[i] == byLine && mark%3 == 0)) {
			at := n.sent - step*(c.dist-float64(mark)/3)/(c.dist-from)
			n = n.setExtra(i, "gate", fmt.Sprintf(`{"lap":%d,"n":%d,"t_ms":%.0f}`, (mark+2)/3, (mark+2)%3+1, at))
		}
	}
	return n
}

func fields(named map[string]string) (parts []string) {
	for name, value := range named {
		parts = append(parts, fmt.Sprintf("%q:%s", name, value))
	}
	slices.Sort(parts)
	return parts
}

func (n night) send(g *rig) {
	parts := fields(n.settings)
	for i, c := range n.cars {
		parts = append(parts, car(strconv.Itoa(i), c.dist, append(fields(n.extras[i]), fmt.Sprintf(`"penalty_ms":%d,"pit":%v`, c.penalty, c.pit))...))
	}
	g.at(n.sent, parts...)
}

func played(t *rapid.T, frames []night) *rig {
	g := newRig(t)
	for _, n := range frames {
		n.send(g)
	}
	return g
}

// story is the events of a race, whatever their numbers and times of day.
func story(g *rig) (events []string) {
	for _, e := range g.Summary().Events() {
		if e.N, e.At = 0, 0; e.Type != state.EventRewind {
			events = append(events, fmt.Sprintf("%+v", e))
		}
	}
	slices.Sort(events)
	return events
}

func TestARaceWithRewindsEndsAsIfTheUndonePartsNeverHappened(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, luck := newNight(t)
		rewound, kept := newRig(t), []night{n}
		n.send(rewound)
		play := func(frames int) {
			for range frames {
				n = n.next(luck, false)
				kept = append(kept, n)
				n.send(rewound)
			}
		}
		play(25)
		for range rapid.IntRange(1, 4).Draw(t, "rewinds") {
			play(rapid.IntRange(25, 300).Draw(t, "frames"))
			kept = kept[:len(kept)-rapid.IntRange(22, min(140, len(kept)-25)).Draw(t, "undone")]
			// The game shows the moment that it went back to, and goes on from there.
			for kept[len(kept)-1].settings["phase"] == `"paused"` || kept[len(kept)-1].sent > n.sent-1100 {
				kept = kept[:len(kept)-1]
			}
			n = kept[len(kept)-1]
			rewound.wait(1500)
			n.send(rewound)
			play(2)
		}
		play(rapid.IntRange(0, 400).Draw(t, "frames to the end"))

		straight := played(t, kept)
		// Two histories may be thinned at different points, which moves what is read from them by a few milliseconds.
		wantRace, gotRace := straight.state().Race, rewound.state().Race
		require.InDelta(t, wantRace.PitLossMs, gotRace.PitLossMs, 16)
		gotRace.PitLossMs = wantRace.PitLossMs
		require.Equal(t, wantRace, gotRace)
		require.Equal(t, straight.Summary().Laps().Racers, rewound.Summary().Laps().Racers)
		want, got := straight.state().Standings, rewound.state().Standings
		for i := range want {
			for _, pair := range [][2]*int64{{want[i].GapMs, got[i].GapMs}, {want[i].IntMs, got[i].IntMs}} {
				if pair[0] != nil && pair[1] != nil && max(*pair[0]-*pair[1], *pair[1]-*pair[0]) <= 8 && want[i].Status != "finished" {
					*pair[1] = *pair[0]
				}
			}
		}
		require.Equal(t, want, got)
		require.Equal(t, story(straight), story(rewound))
	})
}

var strays = map[string][]string{
	"laps": {"1", "2", "9", "null"}, "duration_ms": {"1", "12000", "null"}, "finish": {`"flag"`, `"distance"`, `"sender"`},
	"start_dist": {"1", "-0.5", "0.2"}, "gates": {"1", "7", "[0.1,1]"}, "kind": {`"race"`, `"practice"`, `"time_attack"`},
	"phase": {`"finished"`, `"paused"`, `"countdown"`, `"running"`}, "race_id": {`"test"`, "null"},
	"status": {`"finished"`, `"retired"`, `"disqualified"`, `"running"`},
}

func TestOneStrayFrameLeavesTheResultAsItWas(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, luck := newNight(t)
		frames := []night{n}
		for range 400 {
			n = n.next(luck, true)
			frames = append(frames, n)
		}
		want := played(t, frames).Results(0)
		for range 3 {
			name := rapid.SampledFrom([]string{"laps", "duration_ms", "finish", "start_dist", "gates", "kind", "phase", "race_id", "status"}).Draw(t, "field")
			value, i := rapid.SampledFrom(strays[name]).Draw(t, "value"), rapid.IntRange(0, len(frames)-3).Draw(t, "frame")
			car := rapid.IntRange(0, len(n.cars)-1).Draw(t, "car")
			// Beside a real change, nobody can tell which frame was the stray.
			near := frames[max(0, i-2) : i+3]
			if (i == 0 && name == "race_id") || slices.ContainsFunc(near, func(o night) bool {
				return o.settings[name] != near[0].settings[name] || (name == "status" && o.extras[car][name] != near[0].extras[car][name])
			}) {
				continue
			}
			// While every car stands still, a frame that is not running looks just like a real, short pause.
			if name == "phase" && i > 0 && frames[i].settings[name] == `"running"` &&
				slices.EqualFunc(frames[i-1].cars, frames[i].cars, func(a, b runner) bool { return a.dist == b.dist }) {
				continue
			}
			changed := slices.Clone(frames)
			if name == "status" {
				changed[i] = frames[i].setExtra(car, name, value)
			} else {
				changed[i].settings = with(frames[i].settings, name, value)
			}
			got, stray := played(t, changed).Results(0), fmt.Sprintf("%s was %s at %v ms", name, value, frames[i].sent)
			// A stop that is measured again, a frame later, may be read from a thinner history.
			require.InDelta(t, want.Race.PitLossMs, got.Race.PitLossMs, 16, stray)
			got.Race.PitLossMs = want.Race.PitLossMs
			require.Equal(t, want, got, stray)
		}
	})
}
