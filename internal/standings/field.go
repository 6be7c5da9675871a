// Package standings orders a field of racers and measures the gaps between
// them, from each racer's own history. adr/0001-gap-method.md says why.
package standings

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/laps"
)

const (
	// awaitFor is the longest that the field waits for one racer's sample.
	awaitFor = time.Second
	// staleAfter is the silence after which a racer is marked stale.
	staleAfter = 5 * time.Second
)

// Rules say how a race is ordered and how it ends.
type Rules struct {
	// ByBestLap orders by best lap, as outside a race. Nothing else then applies.
	ByBestLap bool
	// Laps and Duration are the length. Zero means no such limit.
	Laps     int
	Duration time.Duration
	// FullDistance has everyone complete Laps, flag or no flag.
	FullDistance bool
}

// Claims are what the game itself says about a racer.
type Claims struct {
	Pos    frame.Opt[int]
	Status frame.Opt[frame.Status]
	Result frame.Opt[frame.Result]
}

// Times are a racer's figures that depend on its penalties.
type Times interface {
	// BestLap returns the best lap and when it was set.
	BestLap() (lap, at time.Duration, ok bool)
	// Added returns the penalties that count towards a finish at an instant.
	Added(finish time.Duration) time.Duration
}

// Racer is one member of a Field.
type Racer struct {
	laps.Tracker
	Claims
	// Number is the racer's place in the order of joining, which settles ties.
	Number  int
	Times   Times
	history History
	// declared is the finish that the game announced, and finish the one in force.
	declared, finish frame.Opt[Finish]
	declaredAt       time.Duration
	// rank is what the newest ordering worked out.
	rank
}

// Field is the racers of one race.
type Field struct {
	Course laps.Course
	rules  Rules
	// racers are in the order of joining, and order in the newest natural order.
	racers, order, claimed []*Racer
	joined                 int
	// opened is when history began.
	opened frame.Opt[time.Duration]
	flag   frame.Opt[flag]
	// closed says that the recording has ended.
	closed bool
}

// Add puts a new racer in the field.
func (f *Field) Add(times Times) *Racer {
	r := &Racer{Number: f.joined, Times: times}
	f.joined++
	f.racers, f.order = append(f.racers, r), append(f.order, r)
	return r
}

// Remove takes a racer out of the field.
func (f *Field) Remove(r *Racer) {
	is := func(other *Racer) bool { return other == r }
	f.racers, f.order = slices.DeleteFunc(f.racers, is), slices.DeleteFunc(f.order, is)
}

// SetCourse changes the course under the racers.
func (f *Field) SetCourse(c laps.Course) {
	old := f.Course
	f.Course = c
	for _, r := range f.racers {
		if !r.finish.Has() || !slices.Equal(old.Gates, c.Gates) {
			r.Recourse(&old, &f.Course)
		}
	}
}

// SetRules changes the rules. Once the flag is out they are fixed, since games
// announce the next race's length while this one's result is still on show.
func (f *Field) SetRules(rules Rules) {
	if !f.flag.Has() {
		f.rules = rules
	}
}

// Rules returns the rules in force.
func (f *Field) Rules() Rules { return f.rules }

// Move takes a racer's distance at an instant after GO. Of two samples for one
// instant, the later stands.
func (f *Field) Move(r *Racer, p laps.Point) {
	if _, racing := r.Settled(); racing && r.Newest().At == p.At {
		if r.Newest().Dist == p.Dist {
			return
		}
		r.resume(r.Retract())
	}
	r.Observe(&f.Course, p, func(p laps.Point) {
		switch {
		case f.opened.Has():
			r.history.Add(p)
		case p.Dist+laps.Slack >= f.Course.Start:
			f.open(p.At)
		}
	})
}

// open starts everyone's history, now that somebody has reached the start line.
func (f *Field) open(at time.Duration) {
	f.opened = frame.Some(at)
	for _, r := range f.racers {
		if p, ok := r.Settled(); ok {
			r.history.Add(p)
		}
	}
}

// resume cuts the history back to the sample from which the racer goes on.
func (r *Racer) resume(p laps.Point, ok bool) {
	if ok {
		r.history.Rewind(p)
	} else {
		r.history = History{}
	}
}

// Rewind undoes everything after an instant. Claims are the caller's to restore.
func (f *Field) Rewind(to time.Duration) {
	unopened := f.opened.Value() > to
	if unopened {
		f.opened = frame.Opt[time.Duration]{}
	}
	if f.flag.Value().at > to {
		f.flag = frame.Opt[flag]{}
	}
	for _, r := range f.racers {
		r.history.unfall(to)
		p, ok := r.Rewind(to, func() (float64, bool) { return r.history.DistAt(to) })
		r.resume(p, ok && !unopened)
		if r.declaredAt > to {
			r.declared = frame.Opt[Finish]{}
		}
		if r.finish.Value().At > to || r.declaredAt > to {
			r.finish = frame.Opt[Finish]{}
		}
	}
}

// sent is the status that the game has given the racer.
func (r *Racer) sent() frame.Status { return r.Status.Or(frame.Racing) }

// Out reports whether the game has retired or disqualified the racer.
func (r *Racer) Out() bool { return r.sent() == frame.Retired || r.sent() == frame.Disqualified }

// Driving reports whether the racer's samples still move it.
func (r *Racer) Driving() bool { return !r.finish.Has() && !r.Out() }
