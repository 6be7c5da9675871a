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

// Finished returns the racer's finish, once it has one.
func (r *Racer) Finished() (Finish, bool) { return r.finish.Get() }

// Flagged reports whether the leader has completed the race's laps or time.
func (f *Field) Flagged() bool { return f.flag.Has() }

// Close says that no more samples will come.
func (f *Field) Close() { f.closed = true }

func (f *Field) finishAt(x laps.Crossing) Finish {
	return Finish{
		Laps: x.Completed(), At: x.At, Timed: x.Timed && x.Line,
		Dist: frame.Some(f.Course.Start + float64(x.Completed())),
	}
}

// Declare takes the game's word that a racer has finished: at its last line
// crossing, or at this instant if it has never completed a lap.
func (f *Field) Declare(r *Racer, at time.Duration) {
	if r.finish.Has() {
		return
	}
	r.CompleteLap(&f.Course, at)
	finish := Finish{At: at, Timed: true}
	if r.Completed() > 0 {
		x, _ := r.Completing(r.Completed())
		finish = f.finishAt(x)
	} else if dist, ok := f.dist(r); ok {
		finish.Dist = frame.Some(dist)
	}
	r.declared, r.declaredAt, r.finish = frame.Some(finish), at, frame.Some(finish)
}

// Judge works out the flag and every finish from the racers' logs. Call it
// after a frame in which a lap was completed, or a status or rule changed.
// Deriving it all afresh makes it the same whichever datagram came first.
func (f *Field) Judge() {
	f.flag = frame.Opt[flag]{}
	for _, r := range f.racers {
		if x, ok := f.winningCrossing(r); ok && (!f.flag.Has() || x.At < f.flag.Value().at) {
			f.flag = frame.Some(flag{x.At, x.Completed()})
		}
	}
	for _, r := range f.racers {
		x, ok := f.finishingCrossing(r)
		if laps := r.declared.Value().Laps; !ok && laps > 0 {
			x, ok = r.Completing(laps)
		}
		r.finish = r.declared
		if ok {
			finish := f.finishAt(x)
			if laps := f.rules.Laps; laps > 0 && finish.Laps > laps && !f.rules.ByBestLap {
				finish.Laps, finish.Timed, finish.Dist = laps, false, frame.Some(f.Course.Start+float64(laps))
			}
			r.finish = frame.Some(finish)
			r.EndAtLap(finish.Laps)
		}
	}
}

// contends reports whether a racer's crossings can bring out or take the flag.
func (f *Field) contends(r *Racer) bool { return !f.rules.ByBestLap && (!r.Out() || r.finish.Has()) }

// fullDistance returns the crossing with which a racer completed the race's laps.
func (f *Field) fullDistance(r *Racer) (laps.Crossing, bool) {
	if f.rules.Laps == 0 {
		return laps.Crossing{}, false
	}
	x, ok := r.Completing(f.rules.Laps)
	// A car that is home at GO is only showing the last race's distance.
	return x, ok && (x.Timed || x.At >= time.Second)
}

// linesFrom returns the first line that a racer crossed at or after an instant
// and that meets a condition.
func linesFrom(r *Racer, at time.Duration, meets func(laps.Crossing) bool) (laps.Crossing, bool) {
	for i := r.CountUntil(at - 1); i < len(r.Crossings()); i++ {
		// An untimed first entry is where the racer was found, not a crossing.
		if x := r.Crossings()[i]; x.Line && x.Lap > 0 && (i > 0 || x.Timed) && meets(x) {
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
		if y, ok := other.Completing(x.Lap); ok && y.At < x.At && f.contends(other) {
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

// chequered describes the race once its winner is home.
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
		if finish, home := r.finish.Get(); home && (!ok || finish.Laps > c.laps || (finish.Laps == c.laps && finish.At < c.at)) {
			winner, c.at, c.laps, ok = r, finish.At, finish.Laps, true
		}
	}
	if !ok {
		return c, false
	}
	lap := c.at / time.Duration(max(1, c.laps))
	if first := winner.Crossings(); len(first) > 0 && c.laps > first[0].Completed()+1 && !f.Course.FromGo {
		// The clock's zero is not this race's start.
		lap = (c.at - first[0].At) / time.Duration(c.laps-first[0].Completed())
	}
	c.patience = 2 * lap
	return c, true
}

// status is the racer's status, by the game's word and by ours.
func (f *Field) status(r *Racer, now time.Duration, home chequered, isHome bool) frame.Status {
	switch {
	// A finisher that leaves the lobby has still finished.
	case r.Out() && (!r.finish.Has() || r.sent() == frame.Disqualified || r.Result.Has()):
		return r.sent()
	case r.finish.Has():
		return frame.Finished
	case !isHome:
		return frame.Racing
	}
	last, _ := r.Last()
	furthest, _ := r.history.Furthest()
	if f.closed || now-max(home.at, last.At, furthest.At) >= home.patience {
		return frame.Retired
	}
	return frame.Racing
}

// FinishTime is the racer's race time with all its penalties, in whole milliseconds.
func (f *Field) FinishTime(r *Racer) (time.Duration, bool) {
	if official, ok := r.Result.Value().Finish.Get(); ok {
		return official.Round(time.Millisecond), true
	}
	finish, ok := r.finish.Get()
	return finish.At.Round(time.Millisecond) + r.Times.Added(finish.At), ok && finish.Timed && !f.rules.ByBestLap
}

// LapsCompleted is the racer's count of laps, by the game's word or ours.
func (r *Racer) LapsCompleted() int {
	if finish, ok := r.finish.Get(); ok {
		return r.Result.Value().Laps.Or(finish.Laps)
	}
	return r.Result.Value().Laps.Or(r.Completed())
}

// BestLap is the racer's best lap, by the game's word or ours, and when it was set.
func (r *Racer) BestLap() (lap, at time.Duration, ok bool) {
	lap, at, ok = r.Times.BestLap()
	if official, has := r.Result.Value().BestLap.Get(); has {
		return official.Round(time.Millisecond), at, true
	}
	return lap, at, ok
}
