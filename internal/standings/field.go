// Package standings orders a field of racers and measures the gaps between
// them, from each racer's own history. adr/0001-gap-method.md says why.
package standings

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/laps"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/timeline"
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

// Field is the racers of one race.
type Field struct {
	course *laps.Course
	rules  Rules
	// racers are in the order of joining.
	racers []*Racer
	joined int
	// opened is when history began.
	opened frame.Opt[time.Duration]
	// closed says that the recording has ended.
	closed bool
	// revision counts the changes that are more than a racer driving on.
	revision int

	// These are caches: see judge and Order.
	judged         int
	flag           frame.Opt[flag]
	order, claimed []*Standing
}

// NewField returns a field with no racers.
func NewField() *Field { return &Field{course: &laps.Course{}} }

// Revision changes when anything but a racer's distance may have changed the order.
func (f *Field) Revision() int { return f.revision }

// Course returns the course in force. The caller must not change it.
func (f *Field) Course() *laps.Course { return f.course }

// Rules returns the rules in force.
func (f *Field) Rules() Rules { return f.rules }

// Add puts a new racer in the field.
func (f *Field) Add(id string) *Racer {
	r := &Racer{ID: id, Laps: laps.NewTracker(f.course), joined: f.joined}
	f.joined++
	f.revision++
	f.racers, f.order = append(f.racers, r), append(f.order, &Standing{Racer: r})
	return r
}

// Remove takes a racer out of the field.
func (f *Field) Remove(r *Racer) {
	f.revision++
	f.racers = slices.DeleteFunc(f.racers, func(other *Racer) bool { return other == r })
	f.order = slices.DeleteFunc(f.order, func(s *Standing) bool { return s.Racer == r })
}

// Configure sets the rules and the course. Once the flag is out they are fixed,
// since games announce the next race's while this one's result is still on show.
func (f *Field) Configure(rules Rules, course laps.Course) {
	f.course.WatchedSince = course.WatchedSince
	old := *f.course
	moved := !old.Equal(&course)
	if (rules == f.rules && !moved) || f.Flagged() {
		return
	}
	f.revision++
	f.rules, *f.course = rules, course
	for _, r := range f.racers {
		if moved && (!r.finish.Has() || !slices.Equal(old.Gates, course.Gates)) {
			r.Laps.ChangeCourse(&old)
		}
	}
}

// Step is what one sample says of a racer.
type Step struct {
	At    time.Duration
	Facts Facts
	Dist  frame.Opt[float64]
	// Gate has its time on the race clock.
	Gate frame.Opt[frame.Gate]
	// Started says that GO has been given, and Ended that the game has since called the race over.
	Started, Ended bool
}

// Take applies a racer's next sample, and returns what was wrong with its gate.
func (f *Field) Take(r *Racer, s *Step) (problem *frame.Problem) {
	f.judge()
	if r.driving() {
		r.drivingAt = frame.Some(s.At)
	}
	completed, cuts, wasDriving, finished := r.Laps.Completed(), r.Laps.Revision(), r.drivingAt == frame.Some(s.At), r.finish.Has()
	changed := timeline.Update(&r.facts, s.At, s.Facts) || !r.Laps.HasDist()
	// A game that calls its race over before any flag has ended it for everyone.
	over := s.Ended && !f.flag.Has()
	moving := s.Started && !over && (wasDriving || r.driving())
	if moving {
		r.Laps.NoteInvalid(s.At, s.Facts.Invalid.Value())
	}
	if dist, ok := s.Dist.Get(); ok {
		switch _, underWay := r.Laps.Settled(); {
		case !s.Started && !underWay:
			r.Laps.Wait(laps.Point{At: s.At, Dist: dist})
		// A car is often moved to its garage in the very frame that retires it.
		case moving && (!r.out() || !underWay || dist >= r.Laps.Newest().Dist):
			f.move(r, laps.Point{At: s.At, Dist: dist})
		}
	}
	if gate, ok := s.Gate.Get(); ok && s.Started && (moving || over || finished) {
		problem = r.Laps.Report(gate, s.At, finished)
	}
	if s.Started && !finished && !r.out() && (r.sent() == frame.Finished || r.result().Finish.Has()) {
		f.declare(r, s.At)
		changed = true
	}
	if r.Laps.Trim(limits.Crossings / len(f.racers)) {
		problem = frame.Problemf(frame.TooManyCrossings, "its oldest splits were dropped, at the limit of %d crossings in a race", limits.Crossings)
	}
	if changed || r.Laps.Completed() != completed || r.Laps.Revision() != cuts {
		f.revision++
	}
	return problem
}

// move takes a racer's distance at an instant after GO. Of two samples for one
// instant, the later stands.
func (f *Field) move(r *Racer, p laps.Point) {
	if _, racing := r.Laps.Settled(); racing && r.Laps.Newest().At == p.At {
		if r.Laps.Newest().Dist == p.Dist {
			return
		}
		r.resume(r.Laps.Retract())
	}
	r.Laps.Observe(p, func(p laps.Point) {
		switch {
		case f.opened.Has():
			r.history.Add(p)
		case p.Dist+laps.Slack >= f.course.Start:
			f.open(p.At)
		}
	})
}

// open starts everyone's history, now that somebody has reached the start line.
func (f *Field) open(at time.Duration) {
	f.opened = frame.Some(at)
	for _, r := range f.racers {
		if p, ok := r.Laps.Settled(); ok {
			r.history.Add(p)
		}
	}
}

// Rewind undoes everything after an instant.
func (f *Field) Rewind(to time.Duration) {
	f.revision++
	unopened := f.opened.Value() > to
	if unopened {
		f.opened = frame.Opt[time.Duration]{}
	}
	for _, r := range f.racers {
		r.facts.Rewind(to)
		r.history.undoFalls(to)
		p, ok := r.Laps.Rewind(to, func() (float64, bool) { return r.history.DistAt(to) })
		r.resume(p, ok && !unopened)
		declared := r.declared.Now
		if r.declared.Rewind(to); r.finish.Value().At > to || r.declared.Now != declared {
			r.finish = frame.Opt[Finish]{}
		}
	}
}
