package race

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/laps"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/standings"
	"github.com/racefeedd/racefeedd/internal/state"
)

// resumeStep is the longest step out of a pause that is still race time.
const resumeStep = time.Second

var defaultGates = frame.EqualGates(3)

// run is one race.
type run struct {
	series *Series
	number int
	// id and settings are the series' memory as this race last saw it.
	id       frame.Opt[string]
	settings frame.Settings
	// settingsAt is the sender's clock in the last frame that had any.
	settingsAt  time.Duration
	trackStatus timeline[frame.Opt[frame.TrackStatus]]

	// sent is the sender's clock, which came at arrived. clock is sent less the pauses.
	sent, clock time.Duration
	arrived     time.Time
	pauses      pauses
	phase       frame.Phase
	// endedAt is when the game called the race over.
	endedAt time.Duration
	start   start

	field  standings.Field
	racers []*racer
	byID   map[string]*racer
	places places
	// sendsDist says that some racer has sent its distance.
	sendsDist bool
	// rejudge says that something has happened that may finish a racer.
	rejudge bool
	// stirred says that the frame being applied does more than move some racers
	// up to the present instant, so the whole field needs another look. A large
	// field comes in dozens of datagrams an instant, and most of them do not.
	stirred bool
	// located says that every racer has been placed for the present instant.
	located bool
	// entries is scratch space for the frame being applied.
	entries []entry
}

// entry is a sample with its racer.
type entry struct {
	racer  *racer
	sample *frame.Sample
	// before is the racer's facts until this sample, and previous its time.
	before   facts
	previous frame.Opt[time.Duration]
}

func newRun(s *Series, number int, t time.Duration, at time.Time, regrid bool) *run {
	r := &run{
		series: s, number: number, settingsAt: t, sent: t, clock: t, arrived: at,
		byID: map[string]*racer{},
	}
	r.start.watchedSince = t
	if regrid {
		r.start.regridAt = frame.Some(t)
	}
	r.settings = s.memory.settings
	r.trackStatus.now = r.settings.TrackStatus
	r.configure()
	return r
}

func (r *run) isRace() bool { return r.settings.Kind.Or(frame.Race) == frame.Race }

// apply steps the race by one frame and returns the guard's verdicts, if the
// frame asks for them.
func (r *run) apply(f *frame.Frame, at time.Time, late bool) []state.AnswerRow {
	sent, phase, gone := r.sent, r.phase, r.start.gone
	if !late && f.T >= r.sent {
		r.advance(f)
		r.arrived = at
	}
	t := r.pauses.raceTime(f.T)
	r.takeSettings(f, t)
	r.watchStart(f, t)
	r.stirred = r.stirred || f.T != sent || r.phase != phase || r.start.gone != gone

	// Progress comes first for everyone, because one racer's crossing can
	// finish another, and the policies only run for those still racing.
	r.entries = r.entries[:0]
	for i := range f.Samples {
		if e, ok := r.enter(f, &f.Samples[i], t, late); ok {
			r.progress(&e, t)
			r.entries = append(r.entries, e)
		}
	}
	r.stirred = r.stirred || r.rejudge
	r.settle()
	var rows []state.AnswerRow
	for i := range r.entries {
		e := &r.entries[i]
		if v, ok := r.stepPolicies(e, t, f.DTMillis); ok && f.Reply {
			rows = append(rows, state.AnswerRow{ID: e.racer.id, Guard: guardState(v)})
		}
	}
	r.stepRivals(t)
	if r.stirred || !r.awaitsSamples() {
		r.review()
	}
	r.stirred = false
	clear(r.entries)
	return rows
}

// advance moves the clock and the phase to a frame's.
func (r *run) advance(f *frame.Frame) {
	phase := f.Phase
	if phase == "" {
		if phase = frame.Running; f.T < 0 {
			phase = frame.Countdown
		}
	}
	if step := f.T - r.sent; r.phase == frame.Paused && step > 0 && (phase == frame.Paused || (step > resumeStep && r.sendsDist)) {
		r.pauses.add(r.sent, f.T)
	}
	if phase == frame.Running && !r.start.gone && r.pauses.raceTime(f.T) < 0 && f.T >= 0 {
		// The game counted down through its pause, so its zero is still GO.
		r.pauses = nil
	}
	r.sent, r.clock = f.T, r.pauses.raceTime(f.T)
	if phase != r.phase {
		if phase == frame.Ended {
			r.endedAt = r.clock
		}
		for _, rc := range r.racers {
			rc.interrupt(phase)
		}
	}
	r.phase = phase
}

func (r *run) takeSettings(f *frame.Frame, t time.Duration) {
	memory := &r.series.memory
	memory.noteID(f.RaceID)
	r.id = memory.id
	if !f.Mentioned() || f.T < r.settingsAt {
		return
	}
	r.settingsAt = f.T
	sent := f.Settings
	if n := len(sent.Gates.Value()); n*len(r.racers) > limits.RacerGates {
		r.series.report(frame.Problemf(frame.TooManyGates,
			"%d gates for %d racers is over the limit of %d racers times gates; send fewer gates", n, len(r.racers), limits.RacerGates))
		sent.Gates = frame.Opt[[]float64]{}
	}
	memory.settings.Merge(&sent)
	r.settings = memory.settings
	if status, was := r.settings.TrackStatus, r.trackStatus.now; status != was {
		r.trackStatus.set(t, status)
		if status.Has() && status.Value() != was.Or(frame.Green) {
			r.raise(t, state.Event{Type: state.EventTrackStatus, Status: string(status.Value())})
		}
	}
	r.configure()
}

// configure hands the settings to the field.
func (r *run) configure() {
	rules := standings.Rules{
		ByBestLap: !r.isRace(), Laps: r.settings.Laps.Value(), Duration: r.settings.Duration.Value(),
		FullDistance: r.settings.Finish.Value() == frame.AtDistance,
	}
	if rules != r.field.Rules() {
		r.field.SetRules(rules)
		r.rejudge = true
	}
	course := laps.Course{
		Start: r.settings.StartDist.Or(r.start.inferredDist), Gates: r.settings.Gates.Or(defaultGates),
		FromGo: r.isRace() && r.start.clockWasReset(), OutLap: !r.isRace(), WatchedSince: r.start.watchedSince,
	}
	old := &r.field.Course
	if course.Start == old.Start && course.FromGo == old.FromGo && course.OutLap == old.OutLap && slices.Equal(course.Gates, old.Gates) {
		old.WatchedSince = course.WatchedSince
		return
	}
	if r.field.Flagged() {
		// These are the next race's settings, sent while this one's result is on show.
		return
	}
	r.field.SetCourse(course)
	r.rejudge = true
	for _, rc := range r.racers {
		rc.sectors.Reset()
	}
}

// settle works out finishes, and brings every changed racer's times up to date.
func (r *run) settle() {
	if !r.rejudge {
		for i := range r.entries {
			r.retime(r.entries[i].racer)
		}
		return
	}
	r.rejudge = false
	r.field.Judge()
	for _, rc := range r.racers {
		r.retime(rc)
	}
}

// rewind undoes everything measured after a time on the sender's clock.
func (r *run) rewind(sent time.Duration) {
	from, to := state.Ms(r.clock), r.pauses.raceTime(sent)
	r.pauses.rewind(sent)
	r.sent, r.clock, r.settingsAt, r.endedAt = sent, to, min(r.settingsAt, sent), min(r.endedAt, to)
	r.start.watchedSince = min(r.start.watchedSince, to)
	r.field.Course.WatchedSince = r.start.watchedSince
	r.trackStatus.rewind(to)
	r.settings.TrackStatus, r.series.memory.settings.TrackStatus = r.trackStatus.now, r.trackStatus.now

	r.racers = slices.DeleteFunc(r.racers, func(rc *racer) bool {
		if rc.since > to {
			r.field.Remove(rc.Racer)
			delete(r.byID, rc.id)
		}
		return rc.since > to
	})
	for _, rc := range r.racers {
		rc.facts.rewind(to)
		rc.Claims = rc.facts.now.Claims
	}
	r.field.Rewind(to)
	r.field.Judge()
	for _, rc := range r.racers {
		rc.rewind(&r.field.Course, to)
	}
	r.field.Order(to)
	for _, rc := range r.racers {
		rc.announced = rc.State()
	}
	r.places, r.stirred = places{}, true
	r.series.events.rewind(to)
	r.raise(to, state.Event{Type: state.EventRewind, FromMs: &from})
}

// close retires whoever is unfinished after the flag.
func (r *run) close() {
	r.field.Close()
	r.review()
}

// timed reports whether anything in the race has been timed.
func (r *run) timed() bool {
	return slices.ContainsFunc(r.racers, func(rc *racer) bool {
		_, finished := r.field.FinishTime(rc.Racer)
		_, _, hasBest := rc.BestLap()
		return rc.sectors.Timed() || finished || hasBest
	})
}
