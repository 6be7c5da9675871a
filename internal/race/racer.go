package race

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/laps"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/standings"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/internal/telemetry"
)

// racer is one member of the field with its policies.
type racer struct {
	*standings.Racer
	id      string
	display *frame.Display
	facts   timeline[facts]
	grid    int
	// since and newest are the times of its first and latest samples, step is
	// the interval before the latest, and seq is that one's frame's.
	since, newest, step time.Duration
	seq                 int64
	sampled             bool
	unwrap              laps.Unwrapper
	fellAt              frame.Opt[time.Duration]

	sectors   telemetry.Sectors
	penalties telemetry.Penalties
	launch    telemetry.Launch
	guard     telemetry.Guard
	verdict   frame.Opt[telemetry.Verdict]
	slidAt    frame.Opt[time.Duration]
	rivalry

	// announced and announcedLap are what events have said so far.
	announced    frame.Status
	announcedLap int
}

// facts are what the game has said of a racer that a rewind takes back.
type facts struct {
	standings.Claims
	pit, invalid      frame.Opt[bool]
	rival             frame.Opt[string]
	finishPenalty     time.Duration
	stops, recoveries int
}

// times gives the field the figures that depend on a racer's penalties.
type times struct{ *racer }

func (t times) BestLap() (lap, at time.Duration, ok bool) {
	best, ok := t.sectors.Best.Get()
	return best.Time, best.At, ok
}

func (t times) Added(finish time.Duration) time.Duration {
	return t.penalties.Before(finish).Time + t.facts.now.finishPenalty
}

// racerOf finds the racer behind a member of the field.
func racerOf(member *standings.Racer) *racer { return member.Times.(times).racer }

// charged is the racer's penalties. Any first seen after its finish are left out.
func (rc *racer) charged() telemetry.Charged {
	if finish, ok := rc.Finished(); ok {
		return rc.penalties.Before(finish.At)
	}
	return rc.penalties.Total()
}

// racing reports whether a racer's sample at t is one of a car in the race.
func (r *run) racing(rc *racer, t time.Duration) bool {
	return r.start.gone && t >= 0 && r.phase == frame.Running && rc.Driving()
}

// enter finds or adds a sample's racer and takes what the sample says of it.
// It reports false for a sample that is out of date or over a limit.
func (r *run) enter(f *frame.Frame, s *frame.Sample, t time.Duration, late bool) (entry, bool) {
	rc := r.byID[s.ID]
	if rc == nil {
		if rc = r.add(s.ID, t); rc == nil {
			return entry{}, false
		}
	}
	if t < rc.newest || (late && t == rc.newest && f.Seq.Value() < rc.seq) {
		return entry{}, false
	}
	e := entry{racer: rc, sample: s, before: rc.facts.now}
	r.stirred = r.stirred || !rc.sampled || !rc.HasDist()
	if rc.sampled {
		e.previous = frame.Some(rc.newest)
	}
	rc.newest, rc.seq, rc.sampled = t, f.Seq.Value(), true
	rc.display.Merge(&s.Display)

	now := e.before
	now.Pos.Merge(s.Pos)
	now.Status.Merge(s.Status)
	now.Result.Merge(s.Result)
	now.pit.Merge(s.Pit)
	now.invalid.Merge(s.Invalid)
	now.rival.Merge(s.Rival)
	now.finishPenalty = s.FinishPenalty.Or(now.finishPenalty).Round(time.Millisecond)
	now.recoveries = s.Recoveries.Or(now.recoveries)
	if now.pit.Value() != e.before.pit.Value() && e.previous.Has() && r.start.gone && rc.Driving() {
		event := state.Event{Type: state.EventPitOut, ID: rc.id}
		if now.pit.Value() {
			event.Type = state.EventPitIn
			now.stops++
		}
		r.raise(t, event)
	}
	if rc.facts.set(t, now) {
		r.stirred = true
	}
	return e, true
}

func (r *run) add(id string, t time.Duration) *racer {
	switch n, gates := len(r.racers)+1, len(r.field.Course.Gates); {
	case n > limits.Racers:
		r.series.report(frame.Problemf(frame.TooManyRacers, "racer %q: the field is at its limit of %d racers", id, limits.Racers))
		return nil
	case n*gates > limits.RacerGates:
		r.series.report(frame.Problemf(frame.TooManyGates,
			"racer %q: with %d gates the field is at its limit of %d racers times gates; send fewer gates", id, gates, limits.RacerGates))
		return nil
	}
	rc := &racer{id: id, display: r.series.memory.display(id), since: t, newest: t, announced: frame.Racing}
	rc.Racer = r.field.Add(times{rc})
	r.racers, r.byID[id] = append(r.racers, rc), rc
	if r.start.gone {
		rc.Expect(&r.field.Course)
	}
	return rc
}

// progress moves a racer by its distance, its gate and its status.
func (r *run) progress(e *entry, t time.Duration) {
	rc, s, course := e.racer, e.sample, &r.field.Course
	lapsBefore, revision, wasDriving := rc.Completed(), rc.Revision(), rc.Driving()
	rc.Claims = rc.facts.now.Claims
	_, finished := rc.Finished()
	gone := r.start.gone && t >= 0
	// A game that calls its race over before any flag has ended it for everyone.
	over := r.phase == frame.Ended && t > r.endedAt && !r.field.Flagged()
	moving := gone && !over && (wasDriving || rc.Driving())
	if moving {
		rc.NoteInvalid(t, rc.facts.now.invalid.Value())
	}

	if dist, ok := r.usableDist(s, t); ok {
		r.sendsDist = true
		if !gone {
			rc.unwrap = laps.Unwrapper{}
		}
		p := rc.unwrap.Next(course, laps.Point{At: t, Dist: dist})
		switch _, underWay := rc.Settled(); {
		case !gone && !underWay:
			rc.Wait(p)
		// A car is often moved to its garage in the very frame that retires it.
		case moving && (!rc.Out() || !underWay || p.Dist >= rc.Newest().Dist):
			r.field.Move(rc.Racer, p)
		}
	}
	if gate, ok := s.Gate.Get(); ok && gone && (moving || over || finished) {
		at := t
		if sent, ok := gate.T.Get(); ok {
			at = r.pauses.raceTime(sent)
		}
		if p := rc.Report(course, gate, at, t, finished); p != nil {
			r.series.report(frame.Problemf(p.Cause, "racer %q: %s", rc.id, p.Text))
		}
	}
	if gone && !finished && !rc.Out() && (rc.Status.Value() == frame.Finished || rc.Result.Value().Finish.Has()) {
		r.field.Declare(rc.Racer, t)
		r.rejudge = true
	}
	if rc.Trim(limits.Crossings / len(r.racers)) {
		r.series.report(frame.Problemf(frame.TooManyCrossings,
			"racer %q: its oldest splits were dropped, at the limit of %d crossings in a race", rc.id, limits.Crossings))
	}
	r.rejudge = r.rejudge || rc.Completed() != lapsBefore || rc.Revision() != revision || rc.Status != e.before.Status
}

// rewind undoes a racer's policies, once the field has undone its progress.
func (rc *racer) rewind(course *laps.Course, to time.Duration) {
	rc.newest, rc.seq, rc.step = min(rc.newest, to), 0, 0
	rc.unwrap, rc.fellAt, rc.slidAt = laps.Unwrapper{}, frame.Opt[time.Duration]{}, frame.Opt[time.Duration]{}
	if p, ok := rc.Settled(); ok {
		rc.unwrap.Next(course, p)
	}
	rc.penalties.Rewind(to)
	rc.sectors.Reset()
	rc.sectors.Update(course, &rc.Log, &rc.penalties, func(telemetry.Timed) {})
	rc.announcedLap = rc.Completed()
	rc.launch.Invalidate()
	rc.breakGuard()
	rc.rivalry = rivalry{}
}
