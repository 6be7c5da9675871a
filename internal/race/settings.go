package race

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/laps"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/standings"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/internal/timeline"
)

var defaultGates = frame.EqualGates(3)

// settings are the series' memory as this race last saw it.
type settings struct {
	frame.Settings
	id frame.Opt[string]
	// sentAt is the sender's clock in the last frame that had any.
	sentAt time.Duration
	flags  timeline.Log[frame.Opt[frame.TrackStatus]]
}

func (r *run) isRace() bool { return r.settings.Kind.Or(frame.Race) == frame.Race }

func (r *run) takeSettings(f *frame.Frame, t time.Duration) {
	memory, s := &r.series.memory, &r.settings
	memory.noteID(f.RaceID)
	s.id = memory.id
	if !f.Mentioned() || f.T < s.sentAt {
		return
	}
	sent := f.Settings
	if n := len(sent.Gates.Value()); n*len(r.racers) > limits.RacerGates {
		r.series.report(frame.Problemf(frame.TooManyGates,
			"%d gates for %d racers is over the limit of %d racers times gates; send fewer gates", n, len(r.racers), limits.RacerGates))
		sent.Gates = frame.Opt[[]float64]{}
	}
	memory.settings.Merge(&sent)
	s.Settings, s.sentAt = memory.settings, f.T
	was := s.flags.Now.Or(frame.Green)
	if timeline.Update(&s.flags, t, s.TrackStatus) && s.TrackStatus.Or(was) != was {
		r.raise(t, state.Event{Type: state.EventTrackStatus, Status: string(s.TrackStatus.Value())})
	}
	r.configure()
}

// configure hands the settings to the field.
func (r *run) configure() {
	s := &r.settings
	r.field.Configure(standings.Rules{
		ByBestLap: !r.isRace(), Laps: s.Laps.Value(), Duration: s.Duration.Value(), FullDistance: s.Finish.Value() == frame.AtDistance,
	}, laps.Course{
		Start: s.StartDist.Or(r.start.inferredDist), Gates: s.Gates.Or(defaultGates), GatesUnknown: s.GatesUnknown.Value(),
		FromGo: r.isRace() && r.start.clockWasReset(), OutLap: !r.isRace(), WatchedSince: r.start.watchedSince,
	})
}

func (r *run) rewindSettings() {
	s := &r.settings
	s.flags.Rewind(r.clock.now)
	s.sentAt, s.TrackStatus, r.series.memory.settings.TrackStatus = min(s.sentAt, r.clock.sent), s.flags.Now, s.flags.Now
	r.start.watchedSince = min(r.start.watchedSince, r.clock.now)
	r.configure()
}
