package standings

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/laps"
)

// The groups into which the field falls, from the front.
const (
	classified = iota
	dropped
	excluded
)

// Standing is a racer's line of the table, as worked out by Order.
type Standing struct {
	*Racer
	Status frame.Status
	// Only Table fills in these.
	Measures
	group int
	// placed says that there is something to order the racer by.
	placed bool
	// progress is in laps from the start line; outside a race it is the best
	// lap, negated. Higher is ahead.
	progress float64
	// here is where a racer that sends its distance was compared.
	here laps.Point
	// newcomer says that it has no sample as early as the rest of the field's.
	newcomer bool
}

// Placed reports whether the racer's position rests on anything it has sent.
func (s *Standing) Placed() bool { return s.placed || s.claim() > 0 }

// Comparable reports whether that position is sure enough for a change in it to be news.
func (s *Standing) Comparable() bool { return s.Placed() && !s.newcomer }

// Order returns the racers from first to last at the race clock now. What it
// returns is valid until the next call.
func (f *Field) Order(now time.Duration) []*Standing {
	instant := f.SharedInstant()
	winner, hasWinner := f.chequered()
	anyClaims := false
	for _, r := range f.order {
		*r = Standing{Racer: r.Racer, Status: f.status(r.Racer, now, winner, hasWinner), progress: math.Inf(-1)}
		switch {
		case r.Status == frame.Disqualified:
			r.group = excluded
		case r.Status == frame.Retired && !hasWinner && !f.rules.ByBestLap:
			r.group = dropped
		}
		f.place(r, instant)
		if hasWinner && winner.laps > 0 && !r.finish.Has() && !r.result().Laps.Has() {
			// A car past the line whose report is still to come has not beaten the winner.
			r.progress = min(r.progress, float64(winner.laps)-2*laps.Slack)
		}
		anyClaims = anyClaims || r.claim() > 0
	}
	// The last order is nearly always still right, which this sort is quick on.
	slices.SortFunc(f.order, f.compare)
	if !anyClaims {
		return f.order
	}
	return f.honourClaims()
}

// SharedInstant is the newest instant for which every racer that is being
// heard has a sample.
func (f *Field) SharedInstant() time.Duration {
	f.judge()
	newest := time.Duration(math.MinInt64 / 2)
	for _, r := range f.racers {
		if r.Laps.HasDist() {
			newest = max(newest, r.Laps.Newest().At)
		}
	}
	instant := newest
	for _, r := range f.racers {
		if r.Laps.HasDist() && r.driving() && r.Laps.Newest().At >= newest-awaitFor {
			instant = min(instant, r.Laps.Newest().At)
		}
	}
	return instant
}

func (f *Field) place(r *Standing, instant time.Duration) {
	if f.rules.ByBestLap {
		if lap, _, ok := r.BestLap(); ok {
			r.progress, r.placed = -float64(lap), true
		}
		return
	}
	dist, ok := f.dist(r.Racer)
	if r.Laps.HasDist() && r.driving() {
		r.here = r.Laps.At(instant)
		dist, r.newcomer = r.here.Dist, r.here.At > instant
	}
	if ok {
		r.progress, r.placed = dist-f.course.Start, true
	}
	if finish, finished := r.finish.Get(); finished && finish.Laps > 0 {
		r.progress = float64(finish.Laps)
	} else if finished {
		// On a course without laps every finisher has gone equally far.
		r.progress, r.placed = endOfStage, true
	}
	if official, ok := r.result().Laps.Get(); ok && (official > 0 || !r.finish.Has()) &&
		(r.finish.Has() || math.Floor(r.progress) != float64(official)) {
		r.progress, r.placed = float64(official), true
	}
}

// endOfStage is the progress of a finisher that completed no lap: behind all
// who did, and ahead of everyone still on the first.
const endOfStage = 1 - 4*laps.Slack

// dist is the racer's newest distance: frozen at its finish, else as sent, else
// that of its last gate.
func (f *Field) dist(r *Racer) (float64, bool) {
	if finish, ok := r.finish.Get(); ok {
		return finish.Dist.Get()
	}
	if r.Laps.HasDist() {
		return r.Laps.Newest().Dist, true
	}
	if x, ok := r.Laps.Last(); ok && (x.Reported || x.Lap > 0) {
		return f.course.Dist(x.Lap, x.Gate), true
	}
	return 0, false
}

func (f *Field) compare(a, b *Standing) int {
	if c := cmp.Or(cmp.Compare(a.group, b.group), cmp.Compare(b.progress, a.progress)); c != 0 {
		return c
	}
	return cmp.Or(cmp.Compare(f.arrival(a), f.arrival(b)), cmp.Compare(a.joined, b.joined))
}

// arrival is when the racer got to where it is ranked, which settles ties.
func (f *Field) arrival(r *Standing) time.Duration {
	switch {
	case !r.placed:
		return 0
	case f.rules.ByBestLap:
		_, at, _ := r.BestLap()
		return at
	case r.finish.Has() || r.result().Finish.Has():
		total, _ := f.FinishTime(r.Racer)
		return total
	}
	dist, _ := f.dist(r.Racer)
	if r.Laps.HasDist() && r.driving() {
		dist = r.here.Dist
	}
	if at, ok := r.history.Reached(dist); ok {
		return at
	}
	last, _ := r.Laps.Last()
	return last.At
}

// claim is the position that the game gives the racer, or 0.
func (r *Racer) claim() int { return r.result().Pos.Or(r.facts.Now.Pos.Value()) }

// honourClaims gives each racer with a position of its own that position, as
// nearly as can be, and fills the rest in natural order.
func (f *Field) honourClaims() []*Standing {
	n := len(f.order)
	f.claimed = slices.Grow(f.claimed[:0], 3*n)[:3*n]
	out, with, without := f.claimed[:0:n], f.claimed[n:n:2*n], f.claimed[2*n:2*n]
	for _, r := range f.order {
		if r.claim() > 0 {
			with = append(with, r)
		} else {
			without = append(without, r)
		}
	}
	weight := func(r *Standing) int {
		if r.result().Pos.Has() {
			return 2*r.claim() - 1
		}
		return 2 * r.claim()
	}
	slices.SortStableFunc(with, func(a, b *Standing) int { return cmp.Compare(weight(a), weight(b)) })
	for len(out) < n {
		// A hole is no place for a retired racer while others are still running.
		if len(with) > 0 && (len(without) == 0 || with[0].claim() <= len(out)+1 || without[0].group > with[0].group) {
			out, with = append(out, with[0]), with[1:]
		} else {
			out, without = append(out, without[0]), without[1:]
		}
	}
	return out
}
