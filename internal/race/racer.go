package race

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race/laps"
	"github.com/racefeedd/racefeedd/internal/race/timeline"
	"github.com/racefeedd/racefeedd/internal/standings"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/internal/telemetry"
)

// goneAfter is how long a racer must be silent to give way to a newcomer when the field is full.
const goneAfter = time.Minute

// racer is what a race keeps beside a member of its field: how it is shown,
// how its distance is fixed, and its policies.
type racer struct {
	id            string
	member        *standings.Racer
	display       *frame.Display
	tyreAndDriver timeline.Log[tyreAndDriver]
	pitState      timeline.Log[pitState]
	extra         extraLog
	// speed is its latest, in m/s, and speedAt is when that was.
	speed      frame.Opt[float64]
	speedAt    time.Duration
	stintCache stintCache
	visit      timeline.Log[visit]
	// step is the interval before its latest sample, and seq is that one's frame's.
	step    time.Duration
	seq     int64
	sampled bool

	// sentDist is its latest distance as sent, and slot the one on the grid.
	sentDist, slot frame.Opt[float64]
	grid           int
	// distUnknown says that it has sent a distance that was not finite.
	distUnknown bool
	// firstDistAt is when it first sent a distance, and distMoved says that it has sent another.
	// distStuck says that it has passed a gate before that, so that its distance is of no use.
	firstDistAt          time.Duration
	distMoved, distStuck bool
	// behindLine says that it started short of the line with a reading just under
	// 1, on a grid that had others just over 0, and that the reading has yet to wrap.
	behindLine timeline.Log[bool]
	unwrap     laps.Unwrapper
	lapNumber  lapNumber
	fellAt     frame.Opt[time.Duration]
	// towedAt is its latest sample at which it was, or had just been, on a tow.
	towedAt frame.Opt[time.Duration]

	launch  telemetry.Launch
	guard   telemetry.Guard
	verdict frame.Opt[telemetry.Verdict]
	slidAt  frame.Opt[time.Duration]
	// clamped says that a control out of range has been reported.
	clamped bool
	// interrupted is set while one instant of a pause may yet turn out to be a stray.
	interrupted *interruption
	rivalry

	announced timeline.Log[announced]
	// announcedBest is its best lap when laps were last announced.
	announcedBest time.Duration
}

// tyreAndDriver is the display fields that change during a race, and go back with a rewind.
type tyreAndDriver struct{ tyre, driver frame.Opt[string] }

// entry is a sample with its racer.
type entry struct {
	racer  *racer
	sample *frame.Sample
	// previous is the time of the racer's sample before, and the others its totals then.
	previous                         frame.Opt[time.Duration]
	finishPenalty                    time.Duration
	recoveries, warnings, collisions int
	// moved says that the sample has a new distance.
	moved bool
}

// admit adds a racer that is not in the field yet, if there is room.
func (r *run) admit(id string, t time.Duration) {
	if r.byID[id] != nil {
		return
	}
	gates := len(r.field.Course().Gates)
	if n := len(r.racers) + 1; n > limits.Racers || n*gates > limits.RacerGates {
		gone := r.field.WorstPlaced(r.clock.now, t-goneAfter)
		switch {
		case gone != nil:
			r.remove(r.byID[gone.ID])
		case n > limits.Racers:
			r.series.report(frame.Problemf(frame.TooManyRacers, "racer %q: the field is at its limit of %d racers", id, limits.Racers))
			return
		default:
			r.series.report(frame.Problemf(frame.TooManyGates,
				"racer %q: with %d gates the field is at its limit of %d racers times gates; send fewer gates", id, gates, limits.RacerGates))
			return
		}
	}
	rc := &racer{id: id, member: r.field.Add(id, t), display: r.series.memory.display(id)}
	rc.tyreAndDriver.Now, rc.announced.Now.status = tyreAndDriver{rc.display.Tyre, rc.display.Driver}, frame.Racing
	r.racers, r.byID[id] = append(r.racers, rc), rc
	if r.start.started {
		r.field.Expect(rc.member)
	}
}

func (r *run) remove(gone *racer) {
	r.field.Remove(gone.member)
	delete(r.byID, gone.id)
	r.racers = slices.DeleteFunc(r.racers, func(rc *racer) bool { return rc == gone })
	for _, rc := range r.racers {
		if rc.watching == gone {
			rc.watch(nil)
		}
	}
}

// enter takes what a sample says of its racer. It reports false for a sample
// that is out of date, or of a racer for whom there was no room.
func (r *run) enter(f *frame.Frame, s *frame.Sample, t time.Duration, late bool) (entry, bool) {
	rc := r.byID[s.ID]
	if rc == nil || t < rc.member.ReceivedAt() || (late && t == rc.member.ReceivedAt() && f.Seq.Value() < rc.seq) {
		return entry{}, false
	}
	facts := rc.member.Facts()
	e := entry{
		racer: rc, sample: s, finishPenalty: facts.FinishPenalty, recoveries: facts.Recoveries,
		warnings: facts.Warnings, collisions: facts.Collisions, moved: s.Dist.Has() && s.Dist != rc.sentDist,
	}
	if rc.sampled {
		e.previous = frame.Some(rc.member.ReceivedAt())
	}
	rc.display.Merge(&s.Display)
	timeline.Update(&rc.tyreAndDriver, t, tyreAndDriver{rc.display.Tyre, rc.display.Driver})

	wasInPit := facts.InPit
	_, wasTowed := rc.member.Laps.Towed()
	rc.extra.take(t, s.Extra)
	if s.Speed.Has() {
		rc.speed, rc.speedAt = s.Speed, t
	}
	from := rc.sentDist
	r.progress(rc, s, t)
	r.findLine(rc, s, from, t)
	if _, towed := rc.member.Laps.Towed(); towed || wasTowed {
		rc.towedAt = frame.Some(t)
	}
	if inPit := facts.InPit; inPit != wasInPit && rc.sampled && r.start.started && rc.member.Followed(t) {
		event := state.Event{Type: state.EventPitOut, ID: rc.id}
		if inPit {
			event.Type = state.EventPitIn
		}
		r.raise(t, event)
	}
	r.notePitState(rc, t)
	r.measureLoss(rc, t)
	rc.seq, rc.sampled = f.Seq.Value(), true
	return e, true
}

// progress hands a sample to the field, with its distance fixed and its gate on the race clock.
func (r *run) progress(rc *racer, s *frame.Sample, t time.Duration) {
	step := standings.Step{
		At: t, Sample: s, Gate: s.Gate, First: !rc.sampled,
		Started: r.start.started && t >= 0, OnGrid: r.start.onGrid(t) && (!r.start.started || !rc.sampled), Idle: r.clock.idle > timeline.TakeBackWithin,
	}
	r.checkDistMoves(rc, s, t)
	if dist, ok := r.usableDist(s, t); ok && !rc.distStuck {
		if rc.behindLine.Now && dist < rc.sentDist.Value()-0.5 {
			rc.behindLine.Set(t, false)
		}
		rc.sentDist = s.Dist
		if rc.behindLine.Now {
			dist--
		}
		if !step.Started {
			rc.unwrap = laps.Unwrapper{}
		}
		step.Dist = frame.Some(rc.unwrap.Next(r.field.Course(), laps.Point{At: t, Dist: dist}).Dist)
	} else if s.Dist.Has() && !rc.distStuck {
		rc.distUnknown = true
	}
	if gate := s.Gate.Value(); gate.T.Has() {
		gate.T = frame.Some(r.clock.raceTime(gate.T.Value()))
		step.Gate = frame.Some(gate)
	}
	if p := r.field.Take(rc.member, &step); p != nil {
		r.series.report(frame.Problemf(p.Cause, "racer %q: %s", rc.id, p.Text))
	}
}

// checkDistMoves has a racer timed at its gates alone while it sends a distance that never changes, as on a track without a racing line.
func (r *run) checkDistMoves(rc *racer, s *frame.Sample, t time.Duration) {
	switch gate, crossed := s.Gate.Get(); {
	case rc.distMoved:
	case !rc.sentDist.Has():
		rc.firstDistAt = t
	case s.Dist.Has() && s.Dist != rc.sentDist:
		rc.distMoved, rc.distStuck = true, false
	case crossed && s.Dist.Has() && !rc.distStuck && r.clock.raceTime(gate.T.Or(r.clock.sent)) > max(0, rc.firstDistAt)+timeline.StaleAfter:
		rc.distStuck = true
		charges := rc.member.Laps.Charges
		r.field.Clear(rc.member)
		r.field.Expect(rc.member)
		rc.member.Laps.Charges = charges
	}
}

// placeAgain starts a racer afresh from its latest distance, now that the grid
// has shown on which side of the line that is.
func (r *run) placeAgain(rc *racer) {
	if rc.member.Laps.HasDist() {
		r.field.Clear(rc.member)
		rc.unwrap = laps.Unwrapper{}
		r.progress(rc, &frame.Sample{Dist: rc.sentDist}, rc.member.ReceivedAt())
	}
}

// rewind undoes a racer's policies, once the field has undone its progress.
func (rc *racer) rewind(course *laps.Course, to time.Duration) {
	var never frame.Opt[time.Duration]
	rc.seq, rc.step, rc.interrupted = 0, 0, nil
	rc.unwrap, rc.fellAt, rc.slidAt, rc.towedAt = laps.Unwrapper{}, never, never, never
	rc.tyreAndDriver.Rewind(to)
	rc.extra.rewind(to)
	rc.speed, rc.lapNumber = frame.Opt[float64]{}, lapNumber{}
	rc.pitState.Rewind(to)
	rc.stintCache = stintCache{}
	rc.visit.Rewind(to)
	rc.announced.Rewind(to)
	// The log may not reach back that far.
	// A racer that the game finished just short of the line has driven one lap more than its log has.
	rc.announced.Now.lap = min(rc.announced.Now.lap, max(rc.member.Laps.Whole().Completed(), rc.member.LapsDriven()))
	rc.behindLine.Rewind(to)
	rc.display.Tyre, rc.display.Driver = rc.tyreAndDriver.Now.tyre, rc.tyreAndDriver.Now.driver
	if p, ok := rc.member.Laps.Settled(); ok {
		p.Dist = rc.member.Laps.AsSent(p)
		rc.unwrap.Next(course, p)
		if rc.behindLine.Now {
			p.Dist++
		}
		rc.sentDist = frame.Some(p.Dist)
	}
	rc.breakGuard()
	rc.rivalry = rivalry{}
}
