package laps

import (
	"slices"
	"sort"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/timeline"
)

// Crossing is one accepted gate. The start line is the line of lap 0.
type Crossing struct {
	Lap, Gate int
	// At is when the gate was crossed or, if it is not Timed, a time by which
	// it had been: after a late join, a tow or an outage.
	At time.Duration
	// official holds the game's own times. Few senders have any, and a long
	// race has a great many crossings.
	official *official
	Line     bool
	Timed    bool
	// Reported says that the game sent it, where we would have interpolated.
	Reported bool
	// NoSplit says that the gates changed, so the sector it ends is not one of today's.
	NoSplit bool
	// SectorVoid and LapVoid say that what this crossing ends sets no best.
	SectorVoid, LapVoid bool
}

type official struct{ sector, lap frame.Opt[time.Duration] }

// Official returns the game's own times for the sector and lap that end here.
func (x Crossing) Official() (sector, lap frame.Opt[time.Duration]) {
	if x.official == nil {
		return sector, lap
	}
	return x.official.sector, x.official.lap
}

// Completed is the number of laps behind the racer once it has crossed.
func (x Crossing) Completed() int {
	if x.Line {
		return max(0, x.Lap)
	}
	return max(0, x.Lap-1)
}

// Log is a racer's crossings, in order. It is appended to or cut back, and all
// times and bests are derived from it.
type Log struct {
	crossings []Crossing
	revision  int
	// invalid is when the sender called the lap invalid, and jumps is when the
	// racer was towed or fell back.
	invalid, jumps timeline.Spans
	// invalidAt is the newest sample, if the lap was invalid in it.
	invalidAt frame.Opt[time.Duration]
}

// Crossings returns the log. The caller must not change it.
func (l *Log) Crossings() []Crossing { return l.crossings }

// Revision changes whenever the log changes other than by an append.
func (l *Log) Revision() int { return l.revision }

// Last returns the newest crossing.
func (l *Log) Last() (Crossing, bool) {
	if len(l.crossings) == 0 {
		return Crossing{}, false
	}
	return l.crossings[len(l.crossings)-1], true
}

// Completed is the number of laps that the racer has completed.
func (l *Log) Completed() int {
	last, _ := l.Last()
	return last.Completed()
}

// Find returns the crossing of a gate on a lap.
func (l *Log) Find(lap, gate int) (Crossing, bool) {
	i := sort.Search(len(l.crossings), func(i int) bool {
		x := &l.crossings[i]
		return x.Lap > lap || (x.Lap == lap && x.Gate >= gate)
	})
	if i < len(l.crossings) && l.crossings[i].Lap == lap && l.crossings[i].Gate == gate {
		return l.crossings[i], true
	}
	return Crossing{}, false
}

// Completing returns the first crossing with that many laps behind it.
func (l *Log) Completing(laps int) (Crossing, bool) {
	if i := l.countBefore(laps); i < len(l.crossings) {
		return l.crossings[i], true
	}
	return Crossing{}, false
}

// countBefore is how many crossings have fewer laps behind them.
func (l *Log) countBefore(laps int) int {
	return sort.Search(len(l.crossings), func(i int) bool { return l.crossings[i].Completed() >= laps })
}

// CountUntil is how many crossings lie at or before an instant.
func (l *Log) CountUntil(at time.Duration) int {
	return sort.Search(len(l.crossings), func(i int) bool { return l.crossings[i].At > at })
}

// EndAtLap drops what was crossed after the line of a lap.
func (l *Log) EndAtLap(lap int) { l.keep(l.countBefore(lap) + 1) }

// NoteInvalid takes what the sender says of the lap at a sample.
func (l *Log) NoteInvalid(at time.Duration, invalid bool) {
	from := min(l.invalidAt.Or(at), at)
	if l.invalidAt = (frame.Opt[time.Duration]{}); invalid {
		l.invalid.Add(from, at)
		l.invalidAt = frame.Some(at)
	}
}

// Trim keeps the log within a number of crossings, and reports whether it had
// to drop any. Old splits go first, since results need the laps.
func (l *Log) Trim(most int) bool {
	if len(l.crossings) <= most {
		return false
	}
	recent := l.crossings[len(l.crossings)-most/2].At
	l.crossings = slices.DeleteFunc(l.crossings, func(x Crossing) bool { return !x.Line && x.At < recent })
	l.crossings = slices.Delete(l.crossings, 0, max(0, len(l.crossings)-most*3/4))
	l.revision++
	return true
}

func (l *Log) keep(n int) {
	if n < len(l.crossings) {
		l.crossings = l.crossings[:n]
		l.revision++
	}
}

// add appends a crossing, and decides whether the sector and lap that it ends
// may set a best. With gateOnly set, an invalid flag first sent at this very
// instant counts, since a sender of gates alone has no earlier sample for it.
func (l *Log) add(x Crossing, gateOnly bool) {
	until := x.At
	if gateOnly {
		until++
	}
	void := func(since time.Duration, official bool) bool {
		return l.invalid.Touch(since, until) || (!official && l.jumps.Touch(since, until))
	}
	sector, lap := x.Official()
	previous, ok := l.Last()
	if !ok {
		previous.At = -limits.Clock
	}
	x.SectorVoid = void(previous.At, sector.Has())
	if x.Line {
		start, ok := l.Find(x.Lap-1, x.Gate)
		if !ok {
			start.At = -limits.Clock
		}
		x.LapVoid = void(start.At, lap.Has())
	}
	l.crossings = append(l.crossings, x)
}
