package race

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/race/forecast"
	"github.com/racefeedd/racefeedd/internal/race/timeline"
	"github.com/racefeedd/racefeedd/internal/standings"
	"github.com/racefeedd/racefeedd/internal/state"
)

// run is one race.
type run struct {
	series   *Series
	opening  Opening
	settings settings
	clock    clock
	start    start
	extra    extraLog

	field  *standings.Field
	racers []*racer
	byID   map[string]*racer
	places timeline.Log[places]
	// battles are those of the present round.
	battles round
	// reviewed is what the last review of the order saw.
	reviewed review
	// locatedFor is when every racer's position was last worked out for choosing rivals.
	locatedFor moment
	// candidates has those positions, in the order of racers.
	candidates []candidate
	// entries is scratch space for the frame being applied.
	entries []entry
}

// moment stays the same for as long as frames only move some racers up to the
// present instant. A large field comes in dozens of datagrams an instant, and
// comparing moments saves a look at the whole field for most of them.
type moment struct {
	t        time.Duration
	phase    frame.Phase
	started  bool
	revision int
}

func (r *run) momentAt(t time.Duration) moment {
	return moment{t, r.clock.phase, r.start.started, r.field.Revision()}
}

func newRun(s *Series, opening Opening, t time.Duration, at time.Time, regrid bool) *run {
	r := &run{
		series: s, opening: opening, byID: map[string]*racer{},
		settings: settings{Settings: s.memory.settings, sentAt: t},
		clock:    clock{sent: t, now: t, arrived: at}, start: start{watchedSince: t},
	}
	if regrid {
		r.start.regridAt = frame.Some(t)
	}
	r.settings.flags.Now = flags{status: r.settings.TrackStatus, focus: r.settings.Focus}
	r.field = standings.NewField(t, r.rules(), r.course())
	return r
}

// apply steps the race by one frame and returns the guard's verdicts, if the
// frame asks for them.
func (r *run) apply(f *frame.Frame, at time.Time, late bool) (rows []state.AnswerRow) {
	if !late && f.T >= r.clock.sent {
		r.advance(f, at)
		r.extra.take(r.clock.now, f.Extra)
	}
	t := r.clock.raceTime(f.T)
	r.takeSettings(f, t)
	// Series.Apply did this too, but the race, its clock or its course may have changed since.
	r.addDists(f)
	r.watchStart(t)
	for i := range f.Samples {
		if s := &f.Samples[i]; !s.Withdrawn {
			r.admit(s.ID, t)
		} else if gone := r.byID[s.ID]; gone != nil {
			r.remove(gone)
		}
	}
	r.readGrid(f, t)

	// Progress comes first for everyone, because one racer's crossing can
	// finish another, and the policies only run for those still racing.
	r.entries = r.entries[:0]
	// They point into the frame, which is used again, even after a panic.
	defer func() { clear(r.entries) }()
	for i := range f.Samples {
		if e, ok := r.enter(f, &f.Samples[i], t, late); ok {
			r.entries = append(r.entries, e)
		}
	}
	if since, ok := r.field.TakenBack(); ok {
		r.announceAgain(since - 1)
	}
	r.announceLaps()
	for i := range r.entries {
		e := &r.entries[i]
		if v, ok := r.stepPolicies(e, t, f.DTMillis); ok && f.Reply {
			rows = append(rows, state.AnswerRow{ID: e.racer.id, Guard: guardState(v)})
		}
	}
	r.stepRivals(t)
	if now := r.momentAt(t); now != r.reviewed.moment || !r.awaitsSamples() {
		r.review()
		r.reviewed.moment = now
		r.chooseBattles()
	}
	return rows
}

// rewind takes the race back to a time on the sender's clock, as a flashback does.
func (r *run) rewind(sent time.Duration) {
	from := state.Ms(r.clock.now)
	r.undo(sent)
	for _, rc := range r.racers {
		rc.launch.Invalidate()
	}
	r.raise(r.clock.now, state.Event{Type: state.EventRewind, FromMs: &from})
}

// undo forgets everything measured after a time on the sender's clock.
func (r *run) undo(sent time.Duration) {
	r.clock.rewind(sent)
	to := r.clock.now
	for _, rc := range slices.Clone(r.racers) {
		if rc.member.Since() > to {
			r.remove(rc)
		}
	}
	r.field.Rewind(to)
	r.field.End(r.clock.end.Now.at)
	r.field.TakenBack()
	r.rewindSettings()
	r.extra.rewind(to)
	for _, rc := range r.racers {
		rc.rewind(r.field.Course(), to)
	}
	r.places.Rewind(to)
	r.battles = round{}
	r.reviewed = review{}
	r.series.events.rewind(to)
}

// close ends the race where it stands, since no more frames will come.
func (r *run) close() {
	r.field.SetStopped(true)
	r.review()
}

// quitAfter is the shortest silence after which a game is taken to have quit in mid-race.
// After the flag it is shorter, since many games stop sending there.
const quitAfter = 10 * time.Second

// noteSilence takes the game to have stopped, if it has sent nothing for long
// enough. That only changes how the race is shown, and the next frame undoes it.
func (r *run) noteSilence(silence time.Duration) {
	if silence < timeline.LiveFor || (silence < quitAfter && !r.field.Chequered()) || r.clock.phase != frame.Running || len(r.racers) == 0 {
		return
	}
	// Timing loops and slow senders are silent most of the time.
	steps := make([]time.Duration, len(r.racers))
	for i, rc := range r.racers {
		steps[i] = rc.step
	}
	if silence >= 3*forecast.Median(steps) {
		r.field.SetStopped(true)
	}
}

func (r *run) sendsDist() bool {
	return slices.ContainsFunc(r.racers, func(rc *racer) bool { return rc.member.Laps.HasDist() })
}

// timed reports whether anything in the race has been timed.
func (r *run) timed() bool {
	return slices.ContainsFunc(r.racers, func(rc *racer) bool {
		_, finished := r.field.FinishTime(rc.member)
		_, _, hasBest := rc.member.BestLap()
		return !rc.member.Outsider() && (rc.member.Laps.Times().Timed() || finished || hasBest)
	})
}
