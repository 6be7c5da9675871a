package capture

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
)

const (
	// A clock that has been left for over settleLines and settleTime was truly
	// rewound, and is not resumed.
	settleLines = 10
	settleTime  = time.Second
)

var epoch = time.Unix(0, 0).UTC()

// timeline derives arrival times from a race clock that can step back.
//
// A step back is a late line or a rewind, and only what follows can tell. So
// the interrupted clock is kept, and each later line is timed from whichever
// clock puts it nearest to the present.
type timeline struct {
	now     time.Time
	stated  bool // some line has had an at_ms
	lines   int
	current frame.Opt[mark]
	earlier []mark
}

// mark ties a reading of the race clock to an arrival time.
type mark struct {
	t    time.Duration
	at   time.Time
	line int
}

func (m mark) arrivalOf(t time.Duration) time.Time { return m.at.Add(t - m.t) }

// arrival is the arrival time of the latest line.
func (l *timeline) arrival() time.Time { return l.now.Truncate(time.Microsecond) }

// plausible reports whether a line's own arrival time can be believed.
func (l *timeline) plausible(at time.Duration) bool {
	return !l.stated || epoch.Add(at).Sub(l.now) <= limits.Clock
}

// set takes a line that states its arrival time. Only the file's first line
// may lie before the epoch.
func (l *timeline) set(at time.Duration, t frame.Opt[time.Duration], first bool) {
	if arrival := epoch.Add(at); first || arrival.After(l.now) {
		l.now = arrival
	}
	l.stated = true
	if t, ok := t.Get(); ok {
		l.current, l.earlier = frame.Some(mark{t, l.now, l.lines}), nil
	}
}

// step is how far t lies ahead of the clock that it would be timed from.
func (l *timeline) step(t time.Duration) time.Duration {
	from, _ := l.origin(t)
	return t - from.t
}

// advance takes a line that has only a race clock.
func (l *timeline) advance(t time.Duration) {
	l.lines++
	from, keep := l.origin(t)
	l.earlier = slices.DeleteFunc(l.earlier[:keep], func(m mark) bool {
		return m.t <= t || l.lines-m.line > settleLines && l.now.Sub(m.at) > settleTime
	})
	at := l.now
	if t < from.t {
		l.earlier = append(l.earlier[max(0, len(l.earlier)+1-limits.InterruptedClocks):], from)
	} else {
		at = from.arrivalOf(t)
	}
	l.current = frame.Some(mark{t, at, l.lines})
	if at.After(l.now) {
		l.now = at
	}
}

// origin returns the clock to time t from, and how many of the earlier ones
// are older than it.
func (l *timeline) origin(t time.Duration) (from mark, older int) {
	from, older = l.current.Or(mark{t: t, at: l.now}), len(l.earlier)
	distance := func(m mark) time.Duration { return m.arrivalOf(t).Sub(l.now).Abs() }
	for i, m := range l.earlier {
		if m.t <= t && distance(m) < distance(from) {
			from, older = m, i
		}
	}
	return from, older
}
