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

// Measures are the figures of a racer's line of the table.
type Measures struct {
	Gaps
	Dist frame.Opt[float64]
	// Lap is the lap being driven or, at the finish, the last one completed.
	// It is 0 while nothing is known.
	Lap      int
	LapsDown int
	Stale    bool
}

// Table is Order with every racer's Measures.
func (f *Field) Table(now time.Duration) []*Standing {
	table := f.Order(now)
	for _, s := range table {
		s.Lap, s.LapsDown = f.lap(s), f.lapsDown(s, table[0])
		s.Stale = s.Status == frame.Racing && s.Laps.HasDist() && now-max(0, s.Laps.Newest().At) >= staleAfter
		if dist, ok := f.dist(s.Racer); ok {
			s.Dist = frame.Some(dist)
		}
	}
	for i, gaps := range f.Measure(table) {
		table[i].Gaps = gaps
	}
	return table
}

// Measure gives the gaps within a group, such as a class, of the newest Table.
func (f *Field) Measure(group []*Standing) []Gaps {
	gaps := make([]Gaps, len(group))
	for i := 1; i < len(group); i++ {
		gaps[i].Gap = f.behind(group[i], group[0])
		if i == 1 || gaps[i-1].Gap.Has() {
			gaps[i].Interval = f.behind(group[i], group[i-1])
		}
	}
	return gaps
}

func (f *Field) behind(s *Standing, ref *Standing) (none frame.Opt[time.Duration]) {
	var gap time.Duration
	var ok bool
	switch {
	case s.Status == frame.Disqualified:
	case f.rules.ByBestLap:
		own, _, timed := s.BestLap()
		best, _, refTimed := ref.BestLap()
		gap, ok = own-best, timed && refTimed
	case s.Status == frame.Finished:
		gap, ok = f.behindAtFinish(s, ref)
	case s.Status == frame.Retired || s.Stale:
	case s.Laps.HasDist() && ref.Laps.HasDist():
		gap, ok = behindOnRoad(s.here, ref)
	default:
		if x, crossed := s.Laps.Last(); crossed && (x.Reported || x.Lap > 0) {
			gap, ok = f.behindAtGate(x, ref)
		}
	}
	if !ok {
		return none
	}
	return frame.Some(max(0, gap))
}

func behindOnRoad(here laps.Point, ref *Standing) (time.Duration, bool) {
	settled, racing := ref.Laps.Settled()
	if _, begun := ref.history.Furthest(); !begun || !racing {
		return 0, false
	}
	if ref.driving() && here.Dist > ref.here.Dist || here.Dist > ref.Laps.Newest().Dist {
		// Only the game's own order puts a racer behind one that it leads.
		return 0, true
	}
	reached, ok := ref.history.Reached(here.Dist)
	if !ok && here.Dist > settled.Dist {
		// The reference is on a tow that is not in its history yet.
		reached, ok = laps.TimeAt(settled, ref.Laps.Newest(), here.Dist), true
	}
	return here.At - reached, ok
}

// behindAtGate compares two racers at a gate, as timing loops do.
func (f *Field) behindAtGate(x laps.Crossing, ref *Standing) (time.Duration, bool) {
	y, ok := ref.Laps.Find(x.Lap, x.Gate)
	if !ok || !y.Timed {
		y.At, ok = ref.history.Reached(f.course.Dist(x.Lap, x.Gate))
	}
	return x.At - y.At, ok && x.Timed && y.At <= x.At
}

func (f *Field) behindAtFinish(r, ref *Standing) (time.Duration, bool) {
	if ref.Status == frame.Finished && f.LapsCompleted(ref.Racer) == f.LapsCompleted(r.Racer) {
		own, timed := f.FinishTime(r.Racer)
		other, refTimed := f.FinishTime(ref.Racer)
		return own - other, timed && refTimed
	}
	x, crossed := r.Laps.Find(f.LapsCompleted(r.Racer), len(f.course.Gates))
	if !crossed || x.Lap == 0 {
		return 0, false
	}
	return f.behindAtGate(x, ref)
}

func (f *Field) lap(r *Standing) int {
	if r.Status == frame.Finished {
		return max(1, f.LapsCompleted(r.Racer))
	}
	_, begun := r.Laps.Last()
	lap := r.Laps.Completed() + 1
	switch {
	case begun && r.Laps.HasDist() && !r.Laps.Reporting():
		lap = f.course.Completed(r.Laps.Newest().Dist) + 1
	case !begun && !r.Laps.HasDist():
		return 0
	}
	if f.rules.Laps > 0 && !f.rules.ByBestLap {
		return min(lap, f.rules.Laps)
	}
	return lap
}

func (f *Field) lapsDown(r, leader *Standing) int {
	if _, begun := r.Laps.Last(); f.rules.ByBestLap || !begun || !r.placed || !leader.placed {
		return 0
	}
	ahead := leader.progress
	if x, _ := r.Laps.Last(); !r.Laps.HasDist() && r.Status == frame.Racing {
		// Compared with where the leader was when this racer crossed its gate.
		ahead = 0
		if dist, ok := leader.history.DistAt(x.At); ok {
			ahead = min(dist-f.course.Start, leader.progress)
		} else if n := leader.Laps.CountUntil(x.At); n > 0 {
			y := leader.Laps.Crossings()[n-1]
			ahead = f.course.Dist(y.Lap, y.Gate) - f.course.Start
		}
	}
	return max(0, int(math.Floor(ahead-r.progress+laps.Slack)))
}
