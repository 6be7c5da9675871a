package standings

import (
	"math"
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/race/laps"
)

// Gaps are how far a racer is behind the first of its group, and behind the
// racer one place ahead in it.
type Gaps struct {
	Gap, Interval frame.Opt[time.Duration]
	LapsDown      int
}

// Measures are the figures of a racer's line of the table.
type Measures struct {
	Gaps
	Dist frame.Opt[float64]
	// Lap is the lap being driven or, at the finish, the last one completed.
	// It is 0 while nothing is known.
	Lap   int
	Stale bool
}

// Table is Order with every racer's Measures.
func (f *Field) Table(now time.Duration) []*Standing {
	table := f.Order(now)
	for _, s := range table {
		s.Lap, s.Stale = f.lap(s), s.Status == frame.Racing && f.stale(s.Racer, now)
		if dist, ok := f.dist(s.Racer); ok {
			s.Dist = frame.Some(s.Laps.AsSent(laps.Point{At: now, Dist: dist}))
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
		gaps[i].LapsDown = f.lapsDown(group[i], group[0])
		if f.passedSinceGate(group[i], group[:i]) {
			continue
		}
		gaps[i].Gap = f.behind(group[i], group[0])
		if i == 1 || gaps[i-1].Gap.Has() {
			gaps[i].Interval = f.behind(group[i], group[i-1])
		}
	}
	if f.Rules().IsRace() {
		dropOutOfDate(group, gaps)
	}
	return gaps
}

// dropOutOfDate leaves out the older of any two figures that contradict the order.
func dropOutOfDate(group []*Standing, gaps []Gaps) {
	// rising has the rows so far that keep their gap.
	var rising []int
	for i := range gaps {
		if !gaps[i].Gap.Has() || !group[i].OnRoad() {
			continue
		}
		agree := len(rising)
		for agree > 0 && gaps[rising[agree-1]].Gap.Value() > gaps[i].Gap.Value() {
			agree--
		}
		// Of gaps from one instant, it is the game's position of one racer that is out of date.
		against, at := rising[agree:], group[i].measuredAt()
		if slices.ContainsFunc(against, func(k int) bool {
			return group[k].measuredAt() > at || (group[k].measuredAt() == at && len(against) > 1)
		}) {
			gaps[i].Gap = frame.Opt[time.Duration]{}
			continue
		}
		for _, k := range against {
			gaps[k].Gap = frame.Opt[time.Duration]{}
		}
		rising = append(rising[:agree], i)
	}
	for i := 1; i < len(gaps); i++ {
		// An interval is larger than the gap if the car ahead came by before the leader did, and has been passed since.
		gap, known := gaps[i].Gap.Get()
		if (known && gaps[i].Interval.Value() > gap && group[i].OnRoad()) || (i == 1 && !known) {
			gaps[i].Interval = frame.Opt[time.Duration]{}
		}
	}
}

// measuredAt is the instant that a racer's gaps on the road are from.
func (s *Standing) measuredAt() time.Duration {
	if s.Laps.HasDist() {
		return s.here.At
	}
	last, _ := s.crossings().Last()
	return last.At
}

// passedSinceGate reports whether a racer that is timed at gates alone has lost
// a place since its last one, which puts its gaps out of date.
func (f *Field) passedSinceGate(s *Standing, ahead []*Standing) bool {
	x, crossed := s.crossings().Last()
	if !crossed || s.Laps.HasDist() || !s.OnRoad() || !f.Rules().IsRace() {
		return false
	}
	return slices.ContainsFunc(ahead, func(other *Standing) bool {
		if last, _ := other.crossings().Last(); last.At <= x.At && !other.Laps.HasDist() {
			return false
		}
		at, ok := f.timeAtGate(other, x)
		return ok && at > x.At
	})
}

func (f *Field) behind(s *Standing, ref *Standing) (none frame.Opt[time.Duration]) {
	var gap time.Duration
	var ok bool
	switch {
	case s.Status == frame.Disqualified:
	case !f.Rules().IsRace():
		own, _, timed := s.BestLap()
		best, _, refTimed := ref.BestLap()
		gap, ok = own-best, timed && refTimed
	case s.Status == frame.Finished && !s.OnRoad():
		gap, ok = f.behindAtFinish(s, ref)
	case s.Status == frame.Retired || s.Stale || (s.group == waitingInPit && s.progress > ref.progress):
	case s.Laps.HasDist() && ref.Laps.HasDist():
		gap, ok = f.behindOnRoad(s, ref)
	default:
		if x, crossed := s.crossings().Last(); crossed && (x.Reported || x.Lap > 0) {
			gap, ok = f.behindAtGate(s, x, ref)
		}
	}
	if !ok {
		return none
	}
	return frame.Some(max(0, gap))
}

func (f *Field) behindOnRoad(s, ref *Standing) (time.Duration, bool) {
	_, racing := ref.Laps.Settled()
	if _, begun := ref.history.Furthest(); !begun || !racing {
		return 0, false
	}
	if theirs, _ := f.dist(ref.Racer); s.here.Dist > theirs || (ref.Driving() && s.here.Dist > ref.here.Dist) {
		// Only the game's own order puts a racer behind one that it leads.
		return 0, true
	}
	reached, ok := ref.history.Reached(s.here.Dist)
	// Until the racer ahead has moved at all, this would only be the time since GO.
	ok = ok && (len(ref.history.points) > 1 || reached == s.here.At)
	return s.Behind(reached, s.here.At), ok
}

// behindAtGate compares two racers at a gate, as timing loops do.
func (f *Field) behindAtGate(s *Standing, x laps.Crossing, ref *Standing) (time.Duration, bool) {
	at, ok := f.timeAtGate(ref, x)
	return s.Behind(at, x.At), ok && x.Timed && at <= x.At
}

// timeAtGate is when a racer crossed the gate of another racer's crossing.
func (f *Field) timeAtGate(s *Standing, x laps.Crossing) (time.Duration, bool) {
	if y, ok := s.crossings().Find(x.Lap, x.Gate); ok && y.Timed {
		return y.At, true
	}
	return s.history.Reached(f.course.Dist(x.Lap, x.Gate))
}

func (f *Field) behindAtFinish(s, ref *Standing) (time.Duration, bool) {
	if ref.Status == frame.Finished && !ref.OnRoad() && ref.LapsCompleted() == s.LapsCompleted() {
		own, timed := f.FinishTime(s.Racer)
		other, refTimed := f.FinishTime(ref.Racer)
		ownGap, refGap := s.gapAtLastLap(), ref.gapAtLastLap()
		if ownGap.Has() && refGap.Has() && (!s.result().Finish.Has() || !ref.result().Finish.Has()) {
			// The game's own gaps are better than our times, and need no GO.
			own, other, timed, refTimed = ownGap.Value(), refGap.Value(), true, true
		}
		// A game's result may put a racer behind one that was slower. There is no gap to give then.
		return own - other, timed && refTimed && own >= other
	}
	x, crossed := s.crossings().Find(s.LapsCompleted(), len(f.course.Gates))
	if !crossed || x.Lap == 0 {
		return 0, false
	}
	// In whole milliseconds, as the laps have it, so that a result that is declared from them is the same.
	at, ok := f.timeAtGate(ref, x)
	return s.Behind(at.Round(time.Millisecond), x.At.Round(time.Millisecond)), ok && x.Timed && at <= x.At
}

// gapAtLastLap is how long after the first racer this one completed its last lap, by the game's word.
func (r *Racer) gapAtLastLap() frame.Opt[time.Duration] {
	past, _ := r.Laps.PastLap(r.LapsCompleted())
	return past.Gap
}

func (f *Field) lap(r *Standing) int {
	if r.Status == frame.Finished && !r.OnRoad() {
		return max(1, r.LapsCompleted())
	}
	_, begun := r.crossings().Last()
	lap := r.LapsDriven() + 1
	switch {
	case begun && r.Laps.HasDist() && !r.Laps.AwaitsReports() && !r.counted.Has():
		lap = f.course.Completed(r.Laps.Newest().Dist) + 1
	case !begun && !r.Laps.HasDist():
		return 0
	}
	if rules := f.Rules(); rules.Laps > 0 && rules.IsRace() && rules.Finish != frame.BySender {
		return min(lap, rules.Laps)
	}
	return lap
}

func (f *Field) lapsDown(r, leader *Standing) int {
	x, begun := r.crossings().Last()
	gateOnly := !r.Laps.HasDist() && r.OnRoad()
	if !f.Rules().IsRace() || !begun || !leader.placed || (!r.placed && (!gateOnly || leader.Laps.HasDist())) {
		return 0
	}
	behind := leader.progress - r.progress
	if gateOnly {
		// It is compared with where the leader was when it crossed its gate. But
		// it has not reached its next gate, however far the leader has got since.
		then := 0.0
		if dist, ok := leader.history.DistAt(x.At); ok {
			then = min(dist-f.course.Start, leader.progress)
		} else if y, ok := leader.crossings().Until(x.At).Last(); ok {
			then = f.course.Dist(y.Lap, y.Gate) - f.course.Start
		}
		next := float64(x.Completed()) + f.course.Gates[x.Gate%len(f.course.Gates)]
		behind = max(then-max(0, r.progress), leader.progress-next)
	}
	return max(0, int(math.Floor(behind+laps.Slack)))
}
