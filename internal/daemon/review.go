package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/imports"
	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/race/track"
	"github.com/racefeedd/racefeedd/internal/recording/folder"
	"github.com/racefeedd/racefeedd/internal/run/live"
	"github.com/racefeedd/racefeedd/internal/run/replay"
	"github.com/racefeedd/racefeedd/internal/server/api"
	"github.com/racefeedd/racefeedd/internal/state"
)

// reviews joins the archive's races to their recordings, for stewards to watch.
type reviews struct {
	player *replay.Reviews
	origin *origin
	finder *races.Finder
	feeds  *live.Feeds
	// dir is the data folder, even if it cannot be written to.
	dir     string
	pitLoss time.Duration
}

// openReviews lets a live daemon play its folder's races again. Call it after openControl.
func (d *daemon) openReviews(o *origin, feeds *live.Feeds, pitLoss time.Duration) {
	ctx, stop := context.WithCancel(context.Background())
	d.cleanups = append(d.cleanups, stop)
	player := replay.NewReviews(ctx, func(text string) { d.Log.Warn("in a review: " + text) })
	d.routes.Reviews = &reviews{player: player, origin: o, finder: d.routes.Races, feeds: feeds, dir: d.Data.Dir, pitLoss: pitLoss}
}

func (r *reviews) Open(ctx context.Context, q races.Query, fromMs frame.Opt[int64]) (api.Review, error) {
	recorded, err := r.find(ctx, q)
	if err != nil {
		return nil, err
	}
	review, err := r.player.Open(ctx, recorded, fromMs)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, publish func(*state.Message)) {
		defer review.Close()
		// The only error is a bug, which has been logged.
		_ = review.Play(ctx, state.Epoch(rand.Text(), recorded.Feed, 0), func(m *state.Message) { publish(r.finder.PastTick(m, ingest.Now())) })
	}, nil
}

// Track gives the archive's outline if the race's cars are on it, and otherwise learns one from them, which is not stored.
func (r *reviews) Track(ctx context.Context, q races.Query) (track.Report, error) {
	recorded, err := r.find(ctx, q)
	if err != nil {
		return track.Report{}, err
	}
	report := track.Report{Feed: recorded.Feed, Run: recorded.Run}
	var learner track.Learner
	var asked frame.Opt[string]
	err = r.player.Skim(ctx, recorded, limits.TrackPreview, func(m *state.Message) bool {
		report.Track = m.Race.Track
		learner.See(m)
		if asked != frame.Some(report.Track) && track.Located(m) {
			asked = frame.Some(report.Track)
			if stored := r.origin.archive.Track(report.Track); stored != nil {
				learner.Recall(stored, m)
			}
		}
		return !learner.Outline().Whole
	})
	report.Outline = *learner.Outline()
	return report, err
}

// find returns what is needed to play a race, or says why it cannot be played.
func (r *reviews) find(ctx context.Context, q races.Query) (replay.Recorded, error) {
	found, err := r.finder.Find(ctx, q, 0)
	if err != nil {
		return replay.Recorded{}, err
	}
	store := r.origin.archive
	// A race in which nothing has been timed yet is not listed, and is found in the folder by its start.
	listed, _ := store.ByKey(q.Key)
	r.feeds.Flush(found.Feed)
	var paths []string
	if r.dir != "" {
		paths = folder.OfRace(r.dir, listed.Recording, found.Feed, found.Started, found.LastReceived)
	}
	if len(paths) == 0 {
		return replay.Recorded{}, r.whyUnrecorded(found.Summary, listed)
	}
	known := func(feed string, started time.Time) race.Opening {
		opening := store.Recorded(listed.Recording, feed, started)
		// A search needs the recording's races to be numbered in their order.
		opening.Run, opening.NamesInState = 0, true
		return opening
	}
	// A feed that comes from a snapshot has only this to name its racers by.
	rename := known(found.Feed, found.Started).Names
	if rename == nil {
		rename = r.origin.rename
	}
	return replay.Recorded{
		Options: replay.Options{Feed: found.Feed, Rename: rename, Known: known, PitLoss: r.pitLoss},
		Key:     found.Race.Key, Run: found.Race.Run, EndMs: *cmp.Or(found.Race.TMs, new(int64)),
		Paths: paths, Snapshots: r.feeds.Snapshots(found.Feed),
	}, nil
}

func (r *reviews) whyUnrecorded(s *state.Summary, listed archive.Listed) error {
	switch {
	case s.Feed == imports.Feed && listed.Recording == "":
		return replay.NoRecording("this race was imported as a result, so there is no recording of it to review")
	case r.origin.archive.IsSimulated(s.Race.Key):
		return replay.NoRecording("the demo's races are not recorded, so they cannot be reviewed; a game's can")
	case listed.Recording != "":
		return replay.NoRecording("the race's recording, %s, is no longer in the data folder; put it back to review the race", listed.Recording)
	case r.origin.notKept != "":
		return replay.NoRecording("this race has no recording to review, because %s", r.origin.notKept)
	}
	return replay.NoRecording("this race has no recording to review: it was deleted to stay within --keep, or the disk could not take it")
}
