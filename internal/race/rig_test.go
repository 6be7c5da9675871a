package race_test

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/state"
)

// tester is what *testing.T and *rapid.T share.
type tester interface {
	require.TestingT
	Helper()
}

// rig plays a game: it sends JSON frames to a feed, and reads what viewers get.
type rig struct {
	t tester
	*feed.Feed
	parser feed.Parser
	now    time.Time
	// clock is the t_ms of the last frame that at sent.
	clock  float64
	causes []frame.Cause
	answer string
	// summarizer, if not nil, follows the race, and is checked after each of the first datagrams and then less and less often.
	summarizer *race.Summarizer
	sent       int
}

func newRig(t tester) *rig {
	return &rig{t: t, Feed: feed.New("test", nil), summarizer: new(race.Summarizer), now: time.Unix(1e9, 0)}
}

func (g *rig) wait(ms float64) { g.now = g.now.Add(frame.Millis(ms)) }

// send delivers a datagram with no time passing.
func (g *rig) send(datagram string) {
	g.t.Helper()
	in := g.parser.Parse(frame.Datagram{At: g.now, Data: []byte(datagram)})
	require.NotEmpty(g.t, in.Feed, "%s: %v", datagram, in.Problems)
	require.Empty(g.t, in.Unknown)
	g.answer = string(g.Apply(&in))
	for _, p := range in.Problems {
		g.causes = append(g.causes, p.Cause)
	}
	g.sent++
	if g.summarizer != nil && g.sent%(1+g.sent/16) == 0 {
		want, got := g.Summary(), g.summarizer.Update(g.Series)
		if !reflect.DeepEqual(want, got) {
			require.Equal(g.t, want, got, datagram)
		}
	}
}

// text builds a frame. A part in braces is a racer, and any other a field of the frame.
func text(ms float64, parts ...string) string {
	fields, racers := []string{fmt.Sprintf(`"t_ms":%.3f`, ms)}, []string{}
	for _, part := range parts {
		if strings.HasPrefix(part, "{") {
			racers = append(racers, part)
		} else if part != "" {
			fields = append(fields, part)
		}
	}
	return fmt.Sprintf(`{%s,"racers":[%s]}`, strings.Join(fields, ","), strings.Join(racers, ","))
}

// at sends a frame, as much later than the last as its clock is higher.
func (g *rig) at(ms float64, parts ...string) {
	g.t.Helper()
	g.wait(max(ms-g.clock, 1))
	g.clock = ms
	g.send(text(ms, parts...))
}

// who is a racer with no distance.
func who(id string, fields ...string) string {
	return "{" + strings.Join(append([]string{fmt.Sprintf(`"id":%q`, id)}, fields...), ",") + "}"
}

func car(id string, dist float64, fields ...string) string {
	return who(id, append([]string{fmt.Sprintf(`"dist":%v`, dist)}, fields...)...)
}

// gate is a racer that reports a gate of a lap.
func gate(id string, lap, n int, ms float64, fields ...string) string {
	return who(id, append([]string{fmt.Sprintf(`"gate":{"lap":%d,"n":%d,"t_ms":%v}`, lap, n, ms)}, fields...)...)
}

// mover gives a part of the frame at each instant.
type mover func(ms float64) string

// steady laps in lapMs, and crosses the start line lateMs after GO.
func steady(id string, lapMs, lateMs float64, fields ...string) mover {
	return func(ms float64) string { return car(id, (ms-lateMs)/lapMs, fields...) }
}

func always(part string) mover { return func(float64) string { return part } }

// drive sends a frame every 100 ms, both ends included.
func (g *rig) drive(from, to float64, movers ...mover) {
	g.t.Helper()
	for ms := from; ms <= to; ms += 100 {
		parts := make([]string, len(movers))
		for i, move := range movers {
			parts[i] = move(ms)
		}
		g.at(ms, parts...)
	}
}

func (g *rig) state() *state.Message { return g.StateAt(g.now, race.EventsLinger) }

func (g *rig) row(id string) state.Row {
	g.t.Helper()
	for _, row := range g.state().Standings {
		if row.ID == id {
			return row
		}
	}
	require.Fail(g.t, "no such racer", id)
	return state.Row{}
}

// order is the ids from first to last, with spaces between.
func (g *rig) order() string {
	var ids []string
	for _, row := range g.state().Standings {
		ids = append(ids, row.ID)
	}
	return strings.Join(ids, " ")
}

func (g *rig) events(kind string) (events []state.Event) {
	for _, e := range g.Summary().Events() {
		if e.Type == kind {
			e.N, e.Type, e.At = 0, "", 0
			events = append(events, e)
		}
	}
	return events
}

func (g *rig) result(id string) state.Result {
	g.t.Helper()
	for _, row := range g.Results(g.Run()).Results {
		if row.ID == id {
			return row
		}
	}
	require.Fail(g.t, "no such racer", id)
	return state.Result{}
}

// absent stands for a time that is left out.
const absent = -1_000_000_007

func val(ms *int64) int {
	if ms == nil {
		return absent
	}
	return int(*ms)
}

func (g *rig) gaps(id string) [2]int { row := g.row(id); return [2]int{val(row.GapMs), val(row.IntMs)} }

func (g *rig) lapTimes(id string) (times []int) {
	for _, ms := range g.result(id).LapTimesMs {
		times = append(times, val(ms))
	}
	return times
}

// splits is a racer's latest time for each sector.
func (g *rig) splits(id string) (times []int) {
	for _, sector := range g.row(id).Timing.Sectors {
		times = append(times, val(sector.Ms))
	}
	return times
}

func (g *rig) raceClock() int { return val(g.state().Race.TMs) }
