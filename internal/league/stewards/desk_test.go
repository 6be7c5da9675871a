package stewards

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/state"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

func made(n int64, r state.Ruling, afterEvent int64) archive.Ruling {
	r.N = n
	return archive.Ruling{Ruling: r, Made: archive.Moment{At: noon, AfterEvent: afterEvent}}
}

func summaryWith(run int, events ...int64) *state.Summary {
	return &state.Summary{Feed: "f", Race: state.Race{Run: run}, LapEvents: state.ListOf(tickWith(run, events...).Events...)}
}

func tickWith(run int, events ...int64) *state.Message {
	m := finish(finisher("a", 100_000), finisher("b", 101_000))
	m.Feed, m.Epoch, m.Race.Run = "f", "e", run
	for _, n := range events {
		m.Events = append(m.Events, state.Event{N: n, Type: state.EventLap})
	}
	return m
}

// numbers has a minus for the event of a ruling.
func numbers(events []state.Event) (all []int64) {
	for _, e := range events {
		if all = append(all, e.N); e.Type == state.EventRuling {
			all[len(all)-1] = -e.N
		}
	}
	return all
}

func TestEventNumbersOnlyRiseAndNeverChange(t *testing.T) {
	d, later := new(Desk), noon.Add(time.Minute)
	assert.Equal(t, []int64{1, 2, 3}, numbers(d.Tick(tickWith(1, 1, 2, 3), nil, nil, noon).Events))
	// Event 3 went out while the ruling was being stored.
	rulings := []archive.Ruling{made(1, addMs("a", 5000), 2)}
	assert.Equal(t, []int64{3, -4, 5}, numbers(d.Tick(tickWith(1, 3, 4), nil, rulings, noon).Events))
	rulings[0].Withdrawn = &archive.Moment{At: later, AfterEvent: 4}
	assert.Equal(t, []int64{5, -6, 7}, numbers(d.Tick(tickWith(1, 4, 5), nil, rulings, later).Events))
	assert.Equal(t, []int64{3, 3, 4, 4, 5}, []int64{d.OwnNumber("f", 3), d.OwnNumber("f", 4), d.OwnNumber("f", 5), d.OwnNumber("f", 6), d.OwnNumber("f", 7)})

	assert.Equal(t, []int64{8}, numbers(d.Tick(tickWith(2, 6), nil, nil, later).Events))
	rulings = append(rulings, made(2, exclude("a"), 5))
	assert.Equal(t, []int64{1, 2, 3, -4, 5, -6, 7, -8}, numbers(d.Events(summaryWith(1, 1, 2, 3, 4, 5), rulings)))
	assert.Equal(t, []int64{8, 9}, numbers(d.Tick(tickWith(2, 6, 7), nil, nil, later).Events), "a ruling on the last race moves nothing in this one")
	assert.Equal(t, []int64{8, 9}, numbers(d.Events(summaryWith(2, 6, 7), nil)))
}

func TestATickFromBeforeARestartHasTheRulingsOfItsTime(t *testing.T) {
	rulings := []archive.Ruling{made(1, addMs("a", 5000), 0)}
	rulings[0].Withdrawn = &archive.Moment{At: noon.Add(time.Minute)}
	for after, winner := range map[time.Duration]string{-time.Second: "a", time.Second: "b", time.Hour: "a"} {
		at := noon.Add(after)
		assert.Equal(t, winner, PastTick(tickWith(1), nil, AsOf(rulings, at, noon.Add(2*time.Hour)), at).Standings[0].ID, after)
	}
}

func TestARulingFromBeforeTheClockWasSetBackStandsAtAnyDelay(t *testing.T) {
	rulings := []archive.Ruling{made(1, exclude("a"), 0)}
	assert.Equal(t, rulings, AsOf(rulings, noon.Add(-time.Hour), noon.Add(-time.Hour+time.Minute)))
}

func TestAReplayThatGoesBackLeavesARulingsEventAheadOfIt(t *testing.T) {
	d, rulings := new(Desk), []archive.Ruling{made(1, addMs("a", 5000), 3)}
	d.Tick(tickWith(1, 1, 2, 3), nil, nil, noon)
	back := tickWith(1, 1)
	back.Epoch = "after a seek"
	tick := d.Tick(back, nil, rulings, noon.Add(time.Second))
	assert.Equal(t, []int64{1}, numbers(tick.Events))
	assert.Equal(t, "b", tick.Standings[0].ID)
	assert.Equal(t, []int64{1}, numbers(d.Events(summaryWith(1, 1), rulings)))
	assert.Equal(t, []int64{1, 2, 3, -4, 5}, numbers(d.Events(summaryWith(1, 1, 2, 3, 4), rulings)))
}
