package standings

import (
	"math"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/laps"
)

// Gaps are a racer's times behind the first of its group and behind the racer
// one place ahead in it.
type Gaps struct {
	Gap, Interval frame.Opt[time.Duration]
}

// Standing is a racer's line of the table.
type Standing struct {
	*Racer
	Gaps
	Dist frame.Opt[float64]
	// Lap is the lap being driven or, at the finish, the last one completed.
	// It is 0 while nothing is known.
	Lap      int
	LapsDown int
	Stale    bool
}

// Table orders the field at the race clock now and measures it.
func (f *Field) Table(now time.Duration) []Standing {
	order := f.Order(now)
	table := make([]Standing, len(order))
	all := make([]*Standing, len(order))
	for i, r := range order {
		s := &table[i]
		*s = Standing{Racer: r, Lap: f.lap(r), LapsDown: f.lapsDown(r, order[0])}
		s.Stale = r.status == frame.Racing && r.HasDist() && now-max(0, r.Newest().At) >= staleAfter
		if dist, ok := f.dist(r); ok {
			s.Dist = frame.Some(dist)
		}
		all[i] = s
	}
	for i, gaps := range f.Measure(all) {
		table[i].Gaps = gaps
	}
	return table
}

// Measure gives the gaps within a group, such as a class, of the newest Table.
func (f *Field) Measure(group []*Standing) []Gaps {
	gaps := make([]Gaps, len(group))
	for i := 1; i < len(group); i++ {
		gaps[i].Gap = f.behind(group[i], group[0].Racer)
		if i == 1 || gaps[i-1].Gap.Has() {
			gaps[i].Interval = f.behind(group[i], group[i-1].Racer)
		}
	}
	return gaps
}

func (f *Field) behind(s *Standing, ref *Racer) (none frame.Opt[time.Duration]) {
	var gap time.Duration
	var ok bool
	switch {
	case s.status == frame.Disqualified:
	case f.rules.ByBestLap:
		own, _, timed := s.BestLap()
		best, _, refTimed := ref.BestLap()
		gap, ok = own-best, timed && refTimed
	case s.status == frame.Finished:
		gap, ok = f.behindAtFinish(s.Racer, ref)
	case s.status == frame.Retired || s.Stale:
	case s.HasDist() && ref.HasDist():
		gap, ok = behindOnRoad(s.here, ref)
	default:
		if x, crossed := s.Last(); crossed && (x.Reported || x.Lap > 0) {
			gap, ok = f.behindAtGate(x, ref)
		}
	}
	if !ok {
		return none
	}
	return frame.Some(max(0, gap))
}

func behindOnRoad(here laps.Point, ref *Racer) (time.Duration, bool) {
	settled, racing := ref.Settled()
	if _, begun := ref.history.Furthest(); !begun || !racing {
		return 0, false
	}
	if ref.Driving() && here.Dist > ref.here.Dist || here.Dist > ref.Newest().Dist {
		// Only the game's own order puts a racer behind one that it leads.
		return 0, true
	}
	reached, ok := ref.history.Reached(here.Dist)
	if !ok && here.Dist > settled.Dist {
		// The reference is on a tow that is not in its history yet.
		reached, ok = laps.TimeAt(settled, ref.Newest(), here.Dist), true
	}
	return here.At - reached, ok
}

// behindAtGate compares two racers at a gate, as timing loops do.
func (f *Field) behindAtGate(x laps.Crossing, ref *Racer) (time.Duration, bool) {
	y, ok := ref.Find(x.Lap, x.Gate)
	if !ok || !y.Timed {
		y.At, ok = ref.history.Reached(f.Course.Dist(x.Lap, x.Gate))
	}
	return x.At - y.At, ok && x.Timed && y.At <= x.At
}

func (f *Field) behindAtFinish(r, ref *Racer) (time.Duration, bool) {
	if ref.status == frame.Finished && ref.LapsCompleted() == r.LapsCompleted() {
		own, timed := f.FinishTime(r)
		other, refTimed := f.FinishTime(ref)
		return own - other, timed && refTimed
	}
	x, crossed := r.Find(r.LapsCompleted(), len(f.Course.Gates))
	if !crossed || x.Lap == 0 {
		return 0, false
	}
	return f.behindAtGate(x, ref)
}

func (f *Field) lap(r *Racer) int {
	if r.status == frame.Finished {
		return max(1, r.LapsCompleted())
	}
	_, begun := r.Last()
	lap := r.Completed() + 1
	switch {
	case begun && r.HasDist() && !r.Reporting():
		lap = f.Course.Completed(r.Newest().Dist) + 1
	case !begun && !r.HasDist():
		return 0
	}
	if f.rules.Laps > 0 && !f.rules.ByBestLap {
		return min(lap, f.rules.Laps)
	}
	return lap
}

func (f *Field) lapsDown(r, leader *Racer) int {
	if _, begun := r.Last(); f.rules.ByBestLap || !begun || !r.placed || !leader.placed {
		return 0
	}
	ahead := leader.progress
	if x, _ := r.Last(); !r.HasDist() && r.status == frame.Racing {
		// Compared with where the leader was when this racer crossed its gate.
		ahead = 0
		if dist, ok := leader.history.DistAt(x.At); ok {
			ahead = min(dist-f.Course.Start, leader.progress)
		} else if n := leader.CountUntil(x.At); n > 0 {
			y := leader.Crossings()[n-1]
			ahead = f.Course.Dist(y.Lap, y.Gate) - f.Course.Start
		}
	}
	return max(0, int(math.Floor(ahead-r.progress+laps.Slack)))
}
