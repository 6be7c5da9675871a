package standings

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/laps"
)

// Finish is where and when a racer's race ended.
type Finish struct {
	Laps int
	// At is on the road, without penalties. Unless Timed, it is only a bound.
	At    time.Duration
	Timed bool
	// Dist is the distance at which the racer is frozen.
	Dist frame.Opt[float64]
}

// flag is the winner's crossing of the line.
type flag struct {
	at   time.Duration
	laps int
}

// Finish returns a racer's finish, once it has one.
func (f *Field) Finish(r *Racer) (Finish, bool) {
	f.judge()
	return r.finish.Get()
}

// Driving reports whether a racer is neither finished nor out.
func (f *Field) Driving(r *Racer) bool {
	f.judge()
	return r.driving()
}

// Flagged reports whether the leader has completed the race's laps or time.
func (f *Field) Flagged() bool {
	f.judge()
	return f.flag.Has()
}

// Close says that no more samples will come.
func (f *Field) Close() { f.closed = true }

func (f *Field) finishAt(x laps.Crossing) Finish {
	return Finish{
		Laps: x.Completed(), At: x.At, Timed: x.Timed && x.Line,
		Dist: frame.Some(f.course.Start + float64(x.Completed())),
	}
}

// declare takes the game's word that a racer has finished: at its last line
// crossing, or at this instant if it has never completed a lap.
func (f *Field) declare(r *Racer, at time.Duration) {
	r.Laps.CompleteLap(at)
	finish := Finish{At: at, Timed: true}
	if r.Laps.Completed() > 0 {
		x, _ := r.Laps.Completing(r.Laps.Completed())
		finish = f.finishAt(x)
	} else if dist, ok := f.dist(r); ok {
		finish.Dist = frame.Some(dist)
	}
	r.declared.Set(at, frame.Some(finish))
	r.finish = r.declared.Now
}

// judge works out the flag and every finish from the racers' logs, unless the
// field is as it was the last time. Whatever reads a finish calls it first.
func (f *Field) judge() {
	if f.judged == f.revision {
		return
	}
	f.judged, f.flag = f.revision, frame.Opt[flag]{}
	for _, r := range f.racers {
		if x, ok := f.winningCrossing(r); ok && (!f.flag.Has() || x.At < f.flag.Value().at) {
			f.flag = frame.Some(flag{x.At, x.Completed()})
		}
	}
	for _, r := range f.racers {
		x, ok := f.finishingCrossing(r)
		if laps := r.declared.Now.Value().Laps; !ok && laps > 0 {
			x, ok = r.Laps.Completing(laps)
		}
		r.finish = r.declared.Now
		if ok {
			finish := f.finishAt(x)
			if laps := f.rules.Laps; laps > 0 && finish.Laps > laps && !f.rules.ByBestLap {
				finish.Laps, finish.Timed, finish.Dist = laps, false, frame.Some(f.course.Start+float64(laps))
			}
			r.finish = frame.Some(finish)
			r.Laps.EndAtLap(finish.Laps)
		}
	}
}

// contends reports whether a racer's crossings can bring out or take the flag.
func (f *Field) contends(r *Racer) bool { return !f.rules.ByBestLap && (!r.out() || r.finish.Has()) }

// fullDistance returns the crossing with which a racer completed the race's laps.
func (f *Field) fullDistance(r *Racer) (laps.Crossing, bool) {
	if f.rules.Laps == 0 {
		return laps.Crossing{}, false
	}
	x, ok := r.Laps.Completing(f.rules.Laps)
	// A car that has finished at GO is only showing the last race's distance.
	return x, ok && (x.Timed || x.At >= time.Second)
}

// linesFrom returns the first line that a racer crossed at or after an instant
// and that meets a condition.
func linesFrom(r *Racer, at time.Duration, meets func(laps.Crossing) bool) (laps.Crossing, bool) {
	for i := r.Laps.CountUntil(at - 1); i < len(r.Laps.Crossings()); i++ {
		// An untimed first entry is where the racer was found, not a crossing.
		if x := r.Laps.Crossings()[i]; x.Line && x.Lap > 0 && (i > 0 || x.Timed) && meets(x) {
			return x, true
		}
	}
	return laps.Crossing{}, false
}

func (f *Field) winningCrossing(r *Racer) (laps.Crossing, bool) {
	if !f.contends(r) {
		return laps.Crossing{}, false
	}
	if f.rules.Duration > 0 {
		if x, ok := linesFrom(r, f.rules.Duration, f.leads); ok && (f.rules.Laps == 0 || x.Lap <= f.rules.Laps) {
			return x, true
		}
	}
	return f.fullDistance(r)
}

// leads reports whether nobody still in the race completed this lap earlier.
func (f *Field) leads(x laps.Crossing) bool {
	for _, other := range f.racers {
		if y, ok := other.Laps.Completing(x.Lap); ok && y.At < x.At && f.contends(other) {
			return false
		}
	}
	return true
}

func (f *Field) finishingCrossing(r *Racer) (laps.Crossing, bool) {
	flag, out := f.flag.Get()
	if !out || !f.contends(r) {
		return laps.Crossing{}, false
	}
	if !f.rules.FullDistance || f.rules.Laps == 0 {
		if x, ok := linesFrom(r, flag.at, func(laps.Crossing) bool { return true }); ok {
			return x, true
		}
	}
	return f.fullDistance(r)
}

// chequered describes the race once its winner is winner.
type chequered struct {
	at   time.Duration
	laps int
	// patience is how long a racer may make no progress before it is retired.
	patience time.Duration
}

func (f *Field) chequered() (c chequered, ok bool) {
	if f.rules.ByBestLap {
		return c, false
	}
	var winner *Racer
	for _, r := range f.racers {
		if finish, finished := r.finish.Get(); finished && (!ok || finish.Laps > c.laps || (finish.Laps == c.laps && finish.At < c.at)) {
			winner, c.at, c.laps, ok = r, finish.At, finish.Laps, true
		}
	}
	if !ok {
		return c, false
	}
	lap := c.at / time.Duration(max(1, c.laps))
	if first := winner.Laps.Crossings(); len(first) > 0 && c.laps > first[0].Completed()+1 && !f.course.FromGo {
		// The clock's zero is not this race's start.
		lap = (c.at - first[0].At) / time.Duration(c.laps-first[0].Completed())
	}
	c.patience = 2 * lap
	return c, true
}

// status is the racer's status, by the game's word and by ours.
func (f *Field) status(r *Racer, now time.Duration, winner chequered, hasWinner bool) frame.Status {
	switch {
	// A finisher that leaves the lobby has still finished.
	case r.out() && (!r.finish.Has() || r.sent() == frame.Disqualified || r.facts.Now.Result.Has()):
		return r.sent()
	case r.finish.Has():
		return frame.Finished
	case !hasWinner:
		return frame.Racing
	}
	last, _ := r.Laps.Last()
	furthest, _ := r.history.Furthest()
	if f.closed || now-max(winner.at, last.At, furthest.At) >= winner.patience {
		return frame.Retired
	}
	return frame.Racing
}

// FinishTime is the racer's race time with all its penalties, in whole milliseconds.
func (f *Field) FinishTime(r *Racer) (time.Duration, bool) {
	if official, ok := r.result().Finish.Get(); ok {
		return official.Round(time.Millisecond), true
	}
	finish, ok := f.Finish(r)
	return finish.At.Round(time.Millisecond) + r.Laps.Charges.Before(finish.At).Time + r.facts.Now.FinishPenalty, ok && finish.Timed && !f.rules.ByBestLap
}

// LapsDriven is our own count of a racer's laps.
func (f *Field) LapsDriven(r *Racer) int {
	if finish, ok := f.Finish(r); ok {
		return finish.Laps
	}
	return r.Laps.Completed()
}

// LapsCompleted is a racer's count of laps, by the game's word or ours.
func (f *Field) LapsCompleted(r *Racer) int { return r.result().Laps.Or(f.LapsDriven(r)) }
