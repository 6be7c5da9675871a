package race

import (
	"cmp"
	"math"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race/laps"
	"github.com/racefeedd/racefeedd/internal/state"
)

// reportedLate is how long after a pit exit a game may still be telling of that stop.
const reportedLate = 10 * time.Second

// pitState is the part of a racer's state that divides its race into stints.
type pitState struct {
	tyreAndDriver
	// flagsPit says that the game has sent a pit flag at all.
	inPit, flagsPit bool
	// stood says that the racer stood still in its latest visit, or may have.
	stood bool
	// stops is the game's own count.
	stops frame.Opt[int]
	// lap is the one that begins at the nearest line, and so is the first of a
	// stint that begins here. driving is the lap that the racer is on.
	lap, driving int
	// counted is our own count of its stops so far, which outlasts the oldest entries of the log.
	counted int
	// course is the one on which those laps were counted.
	course *laps.Course
	// waiting says that it has yet to set off, so that leaving the pit lane is no stop.
	waiting bool
}

// notePitState logs a racer's pit state, if its latest sample has changed it.
func (r *run) notePitState(rc *racer, t time.Duration) {
	facts, was := rc.member.Facts(), rc.pitState.Now
	now := was
	now.tyreAndDriver, now.inPit, now.flagsPit, now.stops = rc.tyreAndDriver.Now, facts.InPit, facts.Pit.Has(), facts.Stops
	now.stood = facts.PitStood
	// After a late join, the racer's lap is unknown until it has been placed.
	if (now == was && was.lap > 0) || !rc.member.Followed(t) || (r.start.started && len(rc.member.Laps.Whole()) == 0) {
		return
	}
	now.waiting = !r.start.started || was.lap == 0 || (was.waiting && was.inPit)
	r.countLaps(&now, rc, rc.member.Laps.Whole(), t)
	rc.pitState.Set(t, now)
	rc.pitState.Now.counted = rc.readStints(t, false).stops()
	rc.stintCache = stintCache{}
	r.noteVisit(rc, &was, t)
}

// countLaps fills in the laps of a pit state that a racer had at an instant, given its crossings until then.
func (r *run) countLaps(s *pitState, rc *racer, crossings laps.Crossings, t time.Duration) {
	s.course, s.driving = r.field.Course(), crossings.Completed()+1
	s.lap = s.driving
	if !s.waiting && r.pastHalfLap(rc, crossings, t) {
		s.lap++
	}
}

func (r *run) pastHalfLap(rc *racer, crossings laps.Crossings, t time.Duration) bool {
	tracker, course := rc.member.Laps, r.field.Course()
	if tracker.HasDist() {
		here := tracker.Newest()
		if here.At > t {
			here, _ = r.field.LastSeen(rc.member, t)
		}
		return here.Dist-course.Start-float64(crossings.Completed()) > 0.5
	}
	x, _ := crossings.Last()
	if len(course.Gates) > 1 {
		return x.Gate > 0 && !x.Line
	}
	return 2*(t-x.At) > tracker.Times().LastLap.Value()
}

// recountPitStates corrects the laps of the pit states after an instant that were counted on a course since taken back.
func (r *run) recountPitStates(rc *racer, after time.Duration) {
	logged := rc.pitState
	rc.pitState.Rewind(after)
	for t, s := range logged.All() {
		if t <= after {
			continue
		}
		now := *s
		if now.course != r.field.Course() {
			r.countLaps(&now, rc, rc.member.Laps.Whole().Until(t), t)
		}
		rc.pitState.Set(t, now)
		rc.stintCache = stintCache{}
	}
}

// stint is the laps between two stops, or two changes of tyre or driver.
type stint struct {
	tyreAndDriver
	from int
	// in and out are the times of the pit visit that began it, if one did.
	in, out frame.Opt[time.Duration]
}

// stintLog is what a racer's log of pit states says.
type stintLog struct {
	stints []stint
	// stopping says that a stop has ended the last stint, and the next has not begun.
	stopping bool
	// forgotten is the number of stops before the first of these stints that the log no longer has.
	forgotten int
	// These, if asked for, have the laps on which it entered the pit lane, made a stop there, and left it.
	pitIn, pitStop, pitOut map[int]bool
}

// stintCache keeps the stints that were read from a log of pit states up to an instant,
// so that a long race is not read again at every tick. It is dropped when the log changes.
type stintCache struct {
	until frame.Opt[time.Duration]
	log   stintLog
}

// stintLogOf divides a racer's race into stints, which the caller must not change.
func (rc *racer) stintLogOf(withLaps bool) stintLog {
	until, over := rc.member.Over()
	if !over {
		until = math.MaxInt64
	}
	if withLaps {
		return rc.withEarlierStints(rc.readStints(until, true))
	}
	if rc.stintCache.until != frame.Some(until) {
		rc.stintCache = stintCache{frame.Some(until), rc.readStints(until, false)}
	}
	return rc.withEarlierStints(rc.stintCache.log)
}

// readStints finds no stints if the game says nothing of pit stops, tyres or
// drivers, since one long stint would be a guess.
func (rc *racer) readStints(until time.Duration, withLaps bool) (h stintLog) {
	if last := rc.pitState.At(until); !last.flagsPit && !last.stops.Has() && last.tyreAndDriver == (tyreAndDriver{}) {
		return h
	}
	if withLaps {
		h.pitIn, h.pitStop, h.pitOut = map[int]bool{}, map[int]bool{}, map[int]bool{}
	}
	// next is the stint that the latest pit visit would begin, and began says that it has.
	var next stint
	var began bool
	var was, atEntry *pitState
	for at, s := range rc.pitState.All() {
		if at > until {
			break
		}
		switch {
		case was == nil:
			h.stints = append(h.stints, stint{tyreAndDriver: s.tyreAndDriver, from: s.driving})
			h.forgotten = s.counted
		case s.waiting:
			h.stints[0].tyreAndDriver = s.tyreAndDriver
		case s.inPit && !was.inPit:
			next, began, atEntry = (stint{from: s.lap, in: frame.Some(at)}), false, was
			if withLaps {
				h.pitIn[s.driving] = true
			}
		case s.inPit:
		case atEntry != nil && (was.inPit || at-next.out.Value() <= reportedLate):
			if was.inPit {
				next.out = frame.Some(at)
				if withLaps {
					h.pitOut[s.driving] = true
				}
			}
			if !began && s.stoppedSince(atEntry) {
				h.stints, began = append(h.stints, next), true
			}
			if began {
				h.stints[len(h.stints)-1].tyreAndDriver = s.tyreAndDriver
			}
		case (s.changedFrom(was.tyreAndDriver) || s.stops.Value() > was.stops.Or(math.MaxInt)) && s.lap > h.stints[len(h.stints)-1].from:
			// Of a stint that began and ended in an outage, nothing is known but that there was one.
			for range min(s.stops.Value()-was.stops.Or(math.MaxInt32), limits.StintsPerState) - 1 {
				h.stints = append(h.stints, stint{from: s.lap})
			}
			h.stints = append(h.stints, stint{tyreAndDriver: s.tyreAndDriver, from: s.lap})
		default:
			h.stints[len(h.stints)-1].tyreAndDriver = s.tyreAndDriver
		}
		if withLaps && s.inPit && atEntry != nil && s.stoppedSince(atEntry) && (was == atEntry || !was.stoppedSince(atEntry)) {
			h.pitStop[s.driving] = true
		}
		was = s
	}
	h.stopping = was != nil && was.inPit && atEntry != nil && was.stoppedSince(atEntry)
	return h
}

// stops is the game's count of the racer's stops, or else ours: one for each stint that has ended.
func (rc *racer) stops() int {
	if sent, ok := rc.member.Facts().Stops.Get(); ok {
		return sent
	}
	return rc.stintLogOf(false).stops()
}

func (h stintLog) stops() int {
	if h.stopping {
		return h.forgotten + len(h.stints)
	}
	return h.forgotten + max(0, len(h.stints)-1)
}

// stoppedSince reports whether a pit visit was a stop, and not a drive through the lane. A game that counts stops decides that.
func (s *pitState) stoppedSince(entry *pitState) bool {
	return (s.stood && !s.stops.Has()) || s.stops.Value() > entry.stops.Value() || s.changedFrom(entry.tyreAndDriver)
}

// changedFrom leaves out a tyre or driver that has only now become known.
func (c tyreAndDriver) changedFrom(was tyreAndDriver) bool {
	differs := func(a, b frame.Opt[string]) bool { return a.Has() && b.Has() && a.Value() != b.Value() }
	return differs(c.tyre, was.tyre) || differs(c.driver, was.driver)
}

// described returns the last stints, up to a number of them.
func (h *stintLog) described(completed, most int) []state.Stint {
	if len(h.stints) == 0 {
		return nil
	}
	stints := h.stints[max(0, len(h.stints)-most):]
	list := make([]state.Stint, len(stints))
	for i, s := range stints {
		until := completed + 1
		if i+1 < len(stints) {
			until = min(until, stints[i+1].from)
		}
		list[i] = state.Stint{FromLap: s.from, Laps: max(0, until-s.from), Tyre: s.tyre.Value(), Driver: s.driver.Value(), PitMs: s.pitMs()}
	}
	return list
}

func (s *stint) pitMs() int64 { return state.Ms(s.out.Value() - s.in.Value()) }

// tyreLaps counts the laps since the tyre last changed, if that or the start was seen.
func (h *stintLog) tyreLaps(completed int, now frame.Opt[string]) *int {
	i := len(h.stints) - 1
	if i < 0 || !now.Has() {
		return nil
	}
	if h.stints[i].tyre.Value() != now.Value() {
		// It is still in the pit lane.
		return new(0)
	}
	for i > 0 && h.stints[i-1].tyre.Value() == now.Value() {
		i--
	}
	if i == 0 && h.stints[0].from > 1 {
		return nil
	}
	return new(max(0, completed+1-h.stints[i].from))
}

// fillStints adds what follows from a racer's stints to its row.
func (rc *racer) fillStints(row *state.Row) {
	h, completed := rc.stintLogOf(false), rc.member.LapsCompleted()
	row.Stints = h.described(completed, limits.StintsPerState)
	if row.TyreLaps == nil {
		row.TyreLaps = h.tyreLaps(completed, rc.tyreAndDriver.Now.tyre)
	}
	for _, s := range row.Stints {
		if s.PitMs > 0 {
			row.LastPitMs = s.PitMs
		}
	}
}

// markLaps gives each lap its tyre, driver and pit marks.
func (rc *racer) markLaps(list []state.Lap) {
	h, n := rc.stintLogOf(true), 0
	for i := range list {
		lap := &list[i]
		for n+1 < len(h.stints) && h.stints[n+1].from <= lap.Lap {
			n++
		}
		if n < len(h.stints) && h.stints[n].from <= lap.Lap {
			lap.Tyre, lap.Driver = cmp.Or(lap.Tyre, h.stints[n].tyre.Value()), h.stints[n].driver.Value()
		}
		lap.PitIn, lap.PitStop, lap.PitOut = h.pitIn[lap.Lap], h.pitStop[lap.Lap], h.pitOut[lap.Lap]
	}
}
