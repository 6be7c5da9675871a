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

// racer is what a race keeps beside a member of its field: how it is shown,
// when it was heard, and its policies.
type racer struct {
	id      string
	member  *standings.Racer
	display *frame.Display
	grid    int
	// since and newest are the times of its first and latest samples, step is
	// the interval before the latest, and seq is that one's frame's.
	since, newest, step time.Duration
	seq                 int64
	sampled             bool
	unwrap              laps.Unwrapper
	fellAt              frame.Opt[time.Duration]

	launch  telemetry.Launch
	guard   telemetry.Guard
	verdict frame.Opt[telemetry.Verdict]
	slidAt  frame.Opt[time.Duration]
	rivalry

	// These are what events have said so far.
	announced     frame.Status
	announcedLap  int
	announcedBest time.Duration
}

// entry is a sample with its racer.
type entry struct {
	racer  *racer
	sample *frame.Sample
	// previous is the time of the racer's sample before, and the others its totals then.
	previous      frame.Opt[time.Duration]
	finishPenalty time.Duration
	recoveries    int
}

// racing reports whether a racer's sample at t is one of a car in the race.
func (r *run) racing(rc *racer, t time.Duration) bool {
	return r.start.started && t >= 0 && r.clock.phase == frame.Running && r.field.Driving(rc.member)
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
	facts := rc.member.Facts()
	e := entry{racer: rc, sample: s, finishPenalty: facts.FinishPenalty, recoveries: facts.Recoveries}
	if rc.sampled {
		e.previous = frame.Some(rc.newest)
	}
	rc.newest, rc.seq, rc.sampled = t, f.Seq.Value(), true
	rc.display.Merge(&s.Display)
	r.progress(&e, t)
	return e, true
}

func (r *run) add(id string, t time.Duration) *racer {
	switch n, gates := len(r.racers)+1, len(r.field.Course().Gates); {
	case n > limits.Racers:
		r.series.report(frame.Problemf(frame.TooManyRacers, "racer %q: the field is at its limit of %d racers", id, limits.Racers))
		return nil
	case n*gates > limits.RacerGates:
		r.series.report(frame.Problemf(frame.TooManyGates,
			"racer %q: with %d gates the field is at its limit of %d racers times gates; send fewer gates", id, gates, limits.RacerGates))
		return nil
	}
	rc := &racer{id: id, member: r.field.Add(id), display: r.series.memory.display(id), since: t, newest: t, announced: frame.Racing}
	r.racers, r.byID[id] = append(r.racers, rc), rc
	if r.start.started {
		rc.member.Laps.Expect()
	}
	return rc
}

// progress hands a sample's facts, distance and gate to the field.
func (r *run) progress(e *entry, t time.Duration) {
	rc, s := e.racer, e.sample
	step := standings.Step{
		At: t, Facts: *rc.member.Facts(), Gate: s.Gate,
		Started: r.start.started && t >= 0, Ended: r.clock.phase == frame.Ended && t > r.clock.endedAt,
	}
	step.Facts.Merge(s)
	if pit := step.Facts.Pit.Value(); pit != rc.member.Facts().Pit.Value() && e.previous.Has() && r.start.started && r.field.Driving(rc.member) {
		event := state.Event{Type: state.EventPitOut, ID: rc.id}
		if pit {
			event.Type = state.EventPitIn
			step.Facts.Stops++
		}
		r.raise(t, event)
	}
	if dist, ok := r.usableDist(s, t); ok {
		if !step.Started {
			rc.unwrap = laps.Unwrapper{}
		}
		step.Dist = frame.Some(rc.unwrap.Next(r.field.Course(), laps.Point{At: t, Dist: dist}).Dist)
	}
	if gate := s.Gate.Value(); gate.T.Has() {
		gate.T = frame.Some(r.clock.raceTime(gate.T.Value()))
		step.Gate = frame.Some(gate)
	}
	if p := r.field.Take(rc.member, &step); p != nil {
		r.series.report(frame.Problemf(p.Cause, "racer %q: %s", rc.id, p.Text))
	}
}

// rewind undoes a racer's policies, once the field has undone its progress.
func (rc *racer) rewind(course *laps.Course, to time.Duration, status frame.Status) {
	rc.newest, rc.seq, rc.step = min(rc.newest, to), 0, 0
	rc.unwrap, rc.fellAt, rc.slidAt = laps.Unwrapper{}, frame.Opt[time.Duration]{}, frame.Opt[time.Duration]{}
	if p, ok := rc.member.Laps.Settled(); ok {
		rc.unwrap.Next(course, p)
	}
	rc.announced, rc.announcedLap = status, rc.member.Laps.Completed()
	rc.launch.Invalidate()
	rc.breakGuard()
	rc.rivalry = rivalry{}
}
