package daemon

import (
	"context"
	"fmt"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/run/replay"
	"github.com/racefeedd/racefeedd/internal/state"
)

// errReplayRuling refuses a ruling, which would be gone when the replay stops.
const errReplayRuling = archive.Refusal("a replay cannot keep a ruling, an import or a season; make it on a racefeedd that runs on the race's data folder " +
	"(racefeedd --record DIR), and the replay shows it too. To try rulings out, start the replay with --no-record")

// Replay is the source that plays a recording. The daemon fills in the parts of
// its Config that say where states and warnings go.
type Replay struct {
	replay.Config
	// Path names the recording in messages. File is its first file, or empty for a pipe. Roster may be empty.
	Path, File, Roster string

	replayer *replay.Replayer
}

func (r *Replay) open(ctx context.Context, d *daemon) error {
	o, err := d.newOrigin(r.Roster, "")
	if err != nil {
		return err
	}
	o.openArchive(d, archive.Config{})
	cfg := archive.Config{Log: d.Log}
	if d.Data.Dir != "" {
		cfg.NoRulings = errReplayRuling
	} else {
		o.notKept = noRecord
	}
	beside := races.OpenBeside(r.File, r.Roster != "", cfg)
	d.cleanups = append(d.cleanups, beside.Close)
	r.Epoch, r.Retire, r.Rename, r.Known = d.epoch, d.retire, o.rename, beside.Known
	r.Publish = func(m *state.Message, race *state.Summary) { d.publish(m, race, ingest.Now()) }
	r.Ended = func(race *state.Summary) {
		if race.Timed {
			o.archive.Save(archive.Record{Summary: race})
		}
	}
	r.Note = func(report *frame.Report) {
		// The account is of what arrives now, not of when it was recorded.
		now := *report
		now.At = ingest.Now()
		o.monitor.Note(&now)
	}
	warnings := d.metrics.RecordingWarnings()
	r.Warn = func(text string) {
		warnings.Inc()
		d.Log.Warn(r.Path + ": " + text)
	}
	r.Uncopied = func(err error) {
		d.Log.Warn("the temporary copy of the recording is incomplete, so seeks beyond it read the file from its start", zap.Error(err))
	}
	r.Followed = d.followed
	r.replayer, err = replay.New(ctx, r.Config)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Path, err)
	}
	d.openControl(races.Config{Archive: o.archive, Rulings: beside.Archive, Feeds: r.replayer, Replay: true})
	d.previewTracks(r.Config, o.archive)
	o.inspect, d.routes.Replayer = r.replayer.Inspect, r.replayer
	return nil
}

func (r *Replay) tick(seq int64, _ time.Time) { r.replayer.Tick(seq) }

func (r *Replay) run(ctx context.Context) error {
	if err := r.replayer.Run(ctx); err != nil {
		return fmt.Errorf("%s: %w", r.Path, err)
	}
	return nil
}
