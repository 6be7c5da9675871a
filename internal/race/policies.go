package race

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/internal/telemetry"
)

// spinsApart is how long a car must be steady for its next slide to be another spin.
const spinsApart = time.Second

// stepPolicies gives a sample to its racer's policies, and returns the guard's
// verdict if the guard ran.
func (r *run) stepPolicies(e *entry, t time.Duration, dtMillis frame.Opt[float64]) (telemetry.Verdict, bool) {
	rc, motion := e.racer, &e.sample.Motion
	racing := r.racing(rc, t)
	r.stepPenalties(e, t, racing)
	if e.previous.Has() && rc.member.Facts().Recoveries > e.recoveries {
		rc.launch.Invalidate()
		rc.breakGuard()
		r.breakRivalries(rc)
	}
	rc.locate(t, motion)

	rc.launch.Arm(motion)
	if r.start.started && !r.start.countdown {
		rc.launch.Invalidate()
	}
	if !racing {
		rc.guard.Arm(motion)
		rc.breakGuard()
		return telemetry.Verdict{}, false
	}
	rc.launch.Observe(t, motion)

	v, ran := rc.guard.Observe(t, dtMillis, motion)
	if ran {
		rc.verdict = frame.Some(v)
	}
	if v.Risky() {
		if last, slid := rc.slidAt.Get(); !slid || t-last >= spinsApart {
			r.raise(t, state.Event{Type: state.EventSpin, ID: rc.id})
		}
		rc.slidAt = frame.Some(t)
	}
	return v, ran
}

func (r *run) stepPenalties(e *entry, t time.Duration, racing bool) {
	rc := e.racer
	step, usual := t-e.previous.Or(t), rc.step
	if step > 0 {
		rc.step = step
	}
	if charge := rc.member.Laps.Charges.Observe(t, e.sample.Penalty, e.sample.PenaltyCount, racing); charge > 0 {
		r.raise(t, state.Event{Type: state.EventPenalty, ID: rc.id, Ms: state.Ms(charge)})
		if usual > 0 && 2*usual < charge && step >= charge && step-charge <= 2*usual {
			r.series.report(frame.Problemf(frame.ClockJump,
				"racer %q: t_ms jumped by the %d ms that penalty_ms rose, so the penalty counts twice; subtract penalty_ms from t_ms",
				rc.id, state.Ms(charge)))
		}
	}
	if rise := rc.member.Facts().FinishPenalty - e.finishPenalty; rise > 0 && e.previous.Has() && r.start.started {
		r.raise(t, state.Event{Type: state.EventPenalty, ID: rc.id, Ms: state.Ms(rise), AtFinish: true})
	}
}

// announceLaps raises an event for each lap that a frame has completed.
func (r *run) announceLaps() {
	if r.places.reviewedFor.revision == r.field.Revision() {
		return
	}
	for _, rc := range r.racers {
		if rc.announcedBest, _, _ = rc.member.BestLap(); r.field.LapsDriven(rc.member) <= rc.announcedLap {
			continue
		}
		for lap := range rc.member.Laps.TimedFrom(rc.announcedLap) {
			// An untimed first entry is where the racer was found, not a lap.
			if !lap.Line || lap.Lap <= rc.announcedLap || (!lap.Timed && lap.Crossing == rc.member.Laps.Crossings()[0]) {
				continue
			}
			rc.announcedLap = lap.Lap
			event := state.Event{Type: state.EventLap, ID: rc.id, Lap: lap.Lap, Ms: state.Ms(lap.LapTime.Value())}
			r.raise(lap.At, event)
			beats := func(other *racer) bool {
				return other != rc && other.announcedBest > 0 && other.announcedBest <= rc.announcedBest
			}
			if rc.member.Laps.Times().Best.Value().Lap == lap.Lap && !slices.ContainsFunc(r.racers, beats) {
				event.Type = state.EventFastestLap
				r.raise(lap.At, event)
			}
		}
	}
}

// fastest returns who holds the fastest lap: of equal times, the earlier.
func (r *run) fastest() (holder *racer) {
	var best, setAt time.Duration
	for _, rc := range r.racers {
		if lap, at, ok := rc.member.BestLap(); ok && (holder == nil || lap < best || (lap == best && at < setAt)) {
			holder, best, setAt = rc, lap, at
		}
	}
	return holder
}

// interrupt tells a racer's policies that the race has entered a phase.
func (rc *racer) interrupt(phase frame.Phase) {
	if phase == frame.Running {
		return
	}
	rc.launch.Pause()
	rc.breakGuard()
	if rc.rival.Break(); phase != frame.Paused {
		rc.watch(nil)
	}
}

func (rc *racer) breakGuard() {
	rc.guard.Break()
	rc.verdict = frame.Opt[telemetry.Verdict]{}
}

// preview answers a frame that is being held, since a driver cannot wait for
// the next one. It changes nothing, and a break in the clock clears any hold.
func (r *run) preview(f *frame.Frame) *state.Answer {
	if !f.Reply {
		return nil
	}
	var rows []state.AnswerRow
	for i := range f.Samples {
		s := &f.Samples[i]
		var guard telemetry.Guard
		if rc := r.byID[s.ID]; rc != nil {
			guard = rc.guard
			guard.Break()
		}
		if f.T < 0 || (f.Phase != "" && f.Phase != frame.Running) || s.Status.Or(frame.Racing) != frame.Racing {
			continue
		}
		if v, ran := guard.Observe(f.T, f.DTMillis, &s.Motion); ran {
			rows = append(rows, state.AnswerRow{ID: s.ID, Guard: guardState(v)})
		}
	}
	return answer(f, rows)
}

func answer(f *frame.Frame, rows []state.AnswerRow) *state.Answer {
	return &state.Answer{TMs: float64(f.T.Microseconds()) / 1000, Racers: append([]state.AnswerRow{}, rows...)}
}
