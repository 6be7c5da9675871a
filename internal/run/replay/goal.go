package replay

import (
	"errors"
	"fmt"
	"math"
)

// unit is what a goal is counted in, named as in a request.
type unit string

const (
	byClock unit = "t_ms"
	byLap   unit = "lap"
	byEvent unit = "event"
	// byRun is the start of a race, and has no value.
	byRun unit = "run"
)

// goal is a target that only playing can find. It lies at the first datagram
// after which the feed is at the value or past it.
type goal struct {
	unit  unit
	value int64
	// feed is empty for the recording's first.
	feed string
	// run does not apply to an event, whose number goes on from race to race.
	run int
	// key, if set, names the race. Its run is then unknownRun until the search comes to it.
	key string
}

// unknownRun lies after every race of a recording.
const unknownRun = math.MaxInt

// measure returns how far a milestone is in the goal's unit, if it can tell.
func (g goal) measure(m milestone) (int64, bool) {
	switch g.unit {
	case byEvent:
		return m.event, m.event > 0
	case byLap:
		return int64(m.lap), m.run == g.run
	case byClock:
		return m.clockMs, m.run == g.run
	}
	return 0, m.run == g.run
}

func (g goal) reached(m milestone) bool {
	v, ok := g.measure(m)
	return ok && v >= g.value
}

// ahead reports whether a milestone shows that the goal is still to come.
func (g goal) ahead(m milestone) bool {
	v, ok := g.measure(m)
	return (ok && v < g.value) || (g.unit != byEvent && m.run < g.run)
}

// over reports whether a milestone shows that the goal's race has ended.
func (g goal) over(m milestone) bool { return g.unit != byEvent && m.run > g.run }

// missed explains a goal that is never reached, given the milestone that came nearest.
func (g goal) missed(nearest milestone) error {
	v, ok := g.measure(nearest)
	switch {
	case g.unit == byEvent && ok:
		return fmt.Errorf("the recording never reaches event %d; its last is %d", g.value, v)
	case g.unit == byEvent:
		return fmt.Errorf("the recording never reaches event %d; it has no events", g.value)
	case ok && g.key != "":
		return Beyond{fmt.Errorf("the race's recording stops at t_ms %d, before the race did; use an earlier from", v)}
	case g.key != "":
		return Unrecorded{errors.New("the race is no longer in its recording, which has been changed or damaged")}
	case ok:
		return fmt.Errorf("run %d never reaches %s %d; it gets as far as %d", g.run, g.unit, g.value, v)
	case nearest.run == 0:
		return fmt.Errorf("the recording never reaches run %d; it holds no race", g.run)
	}
	return fmt.Errorf("the recording never reaches run %d; its last is %d", g.run, nearest.run)
}
