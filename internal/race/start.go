package race

import (
	"math"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/laps"
	"github.com/racefeedd/racefeedd/internal/state"
)

const (
	// atGoWithin is how soon after GO the field still stands for its grid.
	atGoWithin = time.Second
	// A grid whose front lies between these calls the first crossing lap 1.
	lapOneGridFrom, lapOneGridTo = 0.75, 1.05
	// A field that falls back to within gridReach of the start line, most of it
	// within regridWithin, is lining up for a new race.
	gridReach    = 0.3
	regridWithin = time.Second
)

// start is how a race began.
type start struct {
	watchedSince time.Duration
	// regridAt is set if the race began with the field falling back to the grid.
	regridAt frame.Opt[time.Duration]
	// started says that GO has been given, and countdown that we were there before it.
	started, countdown bool
	// gridAt is the first instant after GO that showed where anyone was.
	gridAt frame.Opt[time.Duration]
	// front is the furthest distance on the grid, and inferredDist what it implies.
	front        frame.Opt[float64]
	inferredDist float64
}

// clockWasReset reports whether zero on the clock is this race's GO.
func (s *start) clockWasReset() bool { return s.regridAt.Value() < atGoWithin }

// onGrid reports whether the field stands on its grid at an instant after GO.
func (s *start) onGrid(t time.Duration) bool {
	if at, ok := s.gridAt.Get(); ok {
		return t == at
	}
	return t < s.regridAt.Value()+atGoWithin
}

func (s *start) noteFront(dist float64) { s.front = frame.Some(max(dist, s.front.Or(dist))) }

// watchStart notices GO, and reads the start line off the grid.
func (r *run) watchStart(f *frame.Frame, t time.Duration) {
	s := &r.start
	if !s.started {
		// A game first heard in a pause or at its end is past GO as well.
		s.started = (r.clock.phase == frame.Running && t >= 0) || (r.clock.phase != frame.Countdown && t > 0 && !s.countdown)
		if !s.started {
			s.countdown = true
			return
		}
		r.giveGo(t)
	}
	if s.onGrid(t) {
		for i := range f.Samples {
			if dist, ok := r.usableDist(&f.Samples[i], t); ok {
				if !s.gridAt.Has() {
					s.gridAt, s.front = frame.Some(t), frame.Opt[float64]{}
				}
				s.noteFront(dist)
			}
		}
	}
	inferred := 0.0
	if front := s.front.Value(); front >= lapOneGridFrom && front <= lapOneGridTo {
		inferred = 1
	}
	if inferred != s.inferredDist {
		s.inferredDist = inferred
		r.configure()
	}
}

func (r *run) giveGo(t time.Duration) {
	if r.start.countdown || r.start.onGrid(t) {
		r.raise(r.start.regridAt.Value(), state.Event{Type: state.EventRaceStart})
	}
	r.noteGrid()
	for _, rc := range r.racers {
		if rc.member.Laps.HasDist() {
			r.start.noteFront(rc.member.Laps.Newest().Dist)
		}
		rc.unwrap = laps.Unwrapper{}
		rc.member.Laps.Expect()
	}
}

// noteGrid takes the present order as the grid.
func (r *run) noteGrid() {
	for i, member := range r.field.Order(r.clock.now) {
		if r.isRace() && member.Placed() {
			r.byID[member.ID].grid = i + 1
		}
	}
}

// usableDist returns a sample's distance, unless it is not finite or is left
// over from the race before, as it is for the last few to fall back to the grid.
func (r *run) usableDist(s *frame.Sample, t time.Duration) (float64, bool) {
	dist, ok := s.Dist.Get()
	if at, regrid := r.start.regridAt.Get(); regrid && t-at < regridWithin && !r.nearStart(dist) {
		return 0, false
	}
	return dist, ok && frame.Finite(dist)
}

func (r *run) nearStart(dist float64) bool {
	near := func(line float64) bool { return math.Abs(dist-line) <= gridReach+laps.Slack }
	if line, ok := r.settings.StartDist.Get(); ok {
		return near(line)
	}
	return near(0) || near(1)
}

// fallsBackToGrid reports whether, with this frame, more than half the field
// has just fallen back to the start: the only sign of a new race from a game
// that neither names its races nor resets its clock.
func (r *run) fallsBackToGrid(f *frame.Frame) bool {
	if f.Kind.Or(r.settings.Kind.Or(frame.Race)) != frame.Race {
		return false
	}
	t, anyFell := r.clock.raceTime(f.T), false
	for i := range f.Samples {
		dist, ok := f.Samples[i].Dist.Get()
		rc := r.byID[f.Samples[i].ID]
		if !ok || rc == nil || !r.nearStart(dist) {
			continue
		}
		trial := rc.unwrap
		last, seen := trial.Last()
		if r.start.started {
			dist = trial.Next(r.field.Course(), laps.Point{At: t, Dist: dist}).Dist
		}
		if seen && last.Dist-dist > laps.JumpDist+laps.Slack {
			rc.fellAt, anyFell = frame.Some(t), true
		}
	}
	if !anyFell {
		return false
	}
	fallen, field := 0, 0
	for _, rc := range r.racers {
		if at, fell := rc.fellAt.Get(); fell && t-at <= regridWithin {
			fallen++
		}
		if rc.member.Laps.HasDist() {
			field++
		}
	}
	return 2*fallen > field
}
