package race

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/race/timeline"
	"github.com/racefeedd/racefeedd/internal/standings"
	"github.com/racefeedd/racefeedd/internal/state"
)

// announced is what events have said of a racer so far.
type announced struct {
	status   frame.Status
	lap      int
	finished bool
	// bestLap is the number of the last lap that was announced as the racer's best.
	bestLap int
}

// announceAgain forgets what was announced after an instant, so that it is worked out
// afresh. A rewind can undo that like anything else.
func (r *run) announceAgain(after time.Duration) {
	now := r.clock.now
	r.series.events.retract(after, now)
	r.places.Set(now, r.places.At(after))
	r.reviewed = review{}
	for _, rc := range r.racers {
		timeline.Update(&rc.announced, now, rc.announced.At(after))
		r.recountPitStates(rc, after)
		r.forgetLoss(rc, after)
	}
}

// announceLaps raises an event for each lap that a frame has completed.
func (r *run) announceLaps() {
	if r.reviewed.revision == r.field.Revision() {
		return
	}
	r.correctIncidentLaps()
	for _, rc := range r.racers {
		announced, t := rc.announced.Now, rc.member.Laps
		before := rc.announcedBest
		rc.announcedBest, _, _ = rc.member.BestLap()
		if rc.member.LapsDriven() <= announced.lap {
			if rc.announcedBest != before {
				r.announceLateBest(rc)
			}
			continue
		}
		for lap := range t.TimedFrom(announced.lap) {
			// An untimed first entry is where the racer was found, not a lap.
			if !lap.Line || lap.Lap <= announced.lap || lap.Towed || lap.Unseen || (!lap.Timed && lap.Crossing == t.Crossings()[0]) {
				continue
			}
			announced.lap = lap.Lap
			event := state.Event{Type: state.EventLap, ID: rc.id, Lap: lap.Lap, Ms: state.Ms(lap.LapTime.Value())}
			r.raise(lap.At, event)
			if t.Times().Best.Value().Lap == lap.Lap && rc.announcedBest > 0 && r.bestIsKnown(rc) && r.announceBest(rc, lap.At, event) {
				announced.bestLap = lap.Lap
			}
		}
		timeline.Update(&rc.announced, r.clock.now, announced)
		rc.announced.Forget()
	}
}

// announceLateBest is for a game that gives a lap's time, and makes it the racer's best, some time after the line.
func (r *run) announceLateBest(rc *racer) {
	announced := rc.announced.Now
	past, _ := rc.member.Laps.PastLap(announced.lap)
	x, crossed := rc.member.Laps.Crossings().Completing(announced.lap)
	isBest := rc.member.Facts().Result.Value().BestLap.Value() > 0 && past.Time.Value().Round(time.Millisecond) == rc.announcedBest
	event := state.Event{ID: rc.id, Lap: announced.lap, Ms: state.Ms(rc.announcedBest)}
	if crossed && isBest && announced.bestLap != announced.lap && r.announceBest(rc, x.At, event) {
		announced.bestLap = announced.lap
		timeline.Update(&rc.announced, r.clock.now, announced)
	}
}

// announceBest raises a racer's new best lap, and reports true, if it is the fastest of the field or of its class.
func (r *run) announceBest(rc *racer, at time.Duration, event state.Event) bool {
	classes := r.classes()
	event.Type, event.Class = state.EventFastestLap, classes[rc.member]
	for _, other := range r.racers {
		if other != rc && other.announcedBest > 0 && other.announcedBest <= rc.announcedBest {
			event.ClassOnly = true
			if event.Class == "" || classes[other.member] == event.Class {
				return false
			}
		}
	}
	if event.Class != "" {
		_, event.ClassPos = position(r.field.Order(r.clock.now), classes, rc.member)
	}
	r.raise(at, event)
	return true
}

// fastest returns who holds the fastest lap: of equal times, the earlier. A disqualified racer holds none.
func (r *run) fastest() (holder *racer) {
	var best, setAt time.Duration
	for _, rc := range r.racers {
		if rc.member.Facts().Status.Value() == frame.Disqualified {
			continue
		}
		if lap, at, ok := rc.member.BestLap(); ok && (holder == nil || lap < best || (lap == best && at < setAt)) {
			holder, best, setAt = rc, lap, at
		}
	}
	if holder == nil || !r.bestIsKnown(holder) {
		return nil
	}
	return holder
}

// bestIsKnown reports whether a racer's best lap can be compared with every lap
// of the race. After a late join it cannot, unless the game gives best laps or past laps.
func (r *run) bestIsKnown(rc *racer) bool {
	return rc.member.Facts().Result.Value().BestLap.Has() || r.start.regridAt.Has() ||
		!slices.ContainsFunc(r.racers, func(other *racer) bool { return other.member.Laps.MissedLaps() })
}

func (r *run) announceStatus(s *standings.Standing) {
	rc := r.byID[s.ID]
	announced := rc.announced.Now
	if s.Status == announced.status {
		return
	}
	switch finish, _ := s.Finish(); {
	// How a racer stood when it was first seen is not news.
	case s.OnRoad() || s.Since() == r.clock.now:
	case s.Status == frame.Finished && !announced.finished:
		announced.finished = true
		r.raise(finish.At, state.Event{Type: state.EventFinished, ID: rc.id})
	case s.Status == frame.Disqualified:
		r.raise(r.clock.now, state.Event{Type: state.EventRetired, ID: rc.id, Status: string(s.Status)})
	case s.Status == frame.Retired:
		at, over := s.Over()
		if _, finished := s.Finish(); !over || finished {
			at = r.clock.now
		}
		r.raise(at, state.Event{Type: state.EventRetired, ID: rc.id})
	}
	announced.status = s.Status
	rc.announced.Set(r.clock.now, announced)
}

// sameCollision is how close in time two cars' reports of hitting each other are one collision.
const sameCollision = 2 * time.Second

// announceIncidents raises the warnings and collisions that a sample has added to its racer's totals.
func (r *run) announceIncidents(e *entry, t time.Duration) {
	id, facts := e.racer.id, e.racer.member.Facts()
	if facts.Warnings > e.warnings {
		r.raise(t, state.Event{Type: state.EventWarning, ID: id, Reason: e.sample.WarningReason.Value()})
	}
	if facts.Collisions <= e.collisions {
		return
	}
	with := e.sample.CollidedWith.Value()
	for _, announced := range slices.Backward(r.series.events.others) {
		if t-announced.seen > sameCollision {
			break
		}
		if announced.Type == state.EventCollision && ((announced.ID == with && announced.With == id) || (announced.ID == id && announced.With == with)) {
			return
		}
	}
	r.raise(max(0, t-e.sample.CollidedAgo), state.Event{Type: state.EventCollision, ID: id, With: with})
}

// corrected returns events as they stand now. A finish has the place and time
// that it has come to, and what has turned out not to count is left out.
func (r *run) corrected(logged []loggedEvent, t *table) []state.Event {
	events := make([]state.Event, 0, len(logged))
	if len(logged) == 0 {
		return events
	}
	rowOf := make(map[string]int, len(t.rows))
	for i, s := range t.rows {
		rowOf[s.ID] = i
	}
	for i := range logged {
		e, counts := logged[i].Event, true
		row, hasRow := rowOf[e.ID]
		e.Ms = logged[i].ms()
		switch {
		case e.Type == state.EventRaceStart:
			counts = r.isRace()
		case e.AtFinish:
			counts = e.Ms > 0
		case hasRow:
			counts = r.correct(&e, logged[i].at, t, row)
		case r.byID[e.ID] != nil:
			counts = !r.byID[e.ID].member.Outsider()
		}
		if counts {
			events = append(events, e)
		}
	}
	return events
}

// correct brings an event up to date with its racer's row, and reports whether it still counts.
func (r *run) correct(e *state.Event, at time.Duration, t *table, row int) bool {
	s := t.rows[row]
	over, isOver := s.Over()
	switch e.Type {
	case state.EventFinished:
		finish, _ := s.Finish()
		e.TMs, e.Pos, e.ClassPos = state.Ms(finish.At), row+1, t.inClass[row].pos
		if e.ClassPos > 0 {
			e.Class = t.identities[row].Class
		}
		if total, ok := r.finishTime(s.Racer); ok {
			e.Ms = state.Ms(total)
		}
		return s.Status == frame.Finished
	case state.EventRetired:
		e.Reason = s.Facts().StatusReason.Value()
		return s.Status != frame.Finished
	case state.EventLap, state.EventFastestLap:
		past, _ := s.Laps.PastLap(e.Lap)
		if past.Time.Mentioned() {
			e.Ms = state.Ms(past.Time.Value())
		}
		if e.Type == state.EventFastestLap && (past.Invalid.Value() || e.Ms == 0) {
			return false
		}
		return !isOver || e.Lap <= s.LapsDriven()
	case state.EventPenalty:
		until, _ := s.ChargedUntil()
		return !isOver || at < until
	case state.EventPitIn, state.EventPitOut, state.EventSpin:
		return !isOver || at <= over
	}
	return true
}
