package daemon

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/league/archive"
	"github.com/racefeedd/racefeedd/internal/league/pictures"
	"github.com/racefeedd/racefeedd/internal/league/roster"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/run/live"
	"github.com/racefeedd/racefeedd/internal/state"
)

// entrantsWait is how long the list of warnings waits for a feed that is busy or being rebuilt.
const entrantsWait = 250 * time.Millisecond

// origin answers the routes that need the feeds themselves, live or replayed.
type origin struct {
	inspect func(ctx context.Context, name string, look func(*feed.Feed)) bool
	// followed names the feed on show.
	followed func() string
	monitor  *ingest.Monitor
	archive  *archive.Archive
	// roster may be nil, and live and connections are in a replay.
	roster      *roster.Watcher
	live        *live.Feeds
	connections *ingest.Connections
	listening   []string
	// demo is nil unless this is racefeedd demo.
	demo *Demo

	// dir is the data folder, if this daemon writes to it. If not, notKept
	// says why, and keepingFailed that it was not the user's choice.
	dir, notKept  string
	keepingFailed bool
	// shared says that another daemon has taken the folder's lock since.
	shared atomic.Bool
}

// newOrigin makes the daemon an origin, with the roster that was named, or else one that may be at another path. Either may be empty.
func (d *daemon) newOrigin(namedRoster, optionalRoster string) (*origin, error) {
	o := &origin{followed: d.followed, monitor: ingest.NewMonitor(d.Log)}
	d.routes.Source, d.routes.Drivers = o, rosterEditor{origin: o, named: namedRoster != ""}
	d.routes.Pictures = uploads{Store: &pictures.Store{Dir: cmp.Or(d.Overlays, d.Data.path(overlaysDir))}, origin: o, named: d.Overlays != ""}
	d.metrics.WatchIngest(o.account)
	var err error
	if namedRoster != "" {
		o.roster, err = roster.Watch(namedRoster, d.reportRoster)
	} else if optionalRoster != "" {
		o.roster = roster.WatchOptional(optionalRoster, d.reportRoster)
	}
	if err != nil {
		return nil, fmt.Errorf("--roster: %w", err)
	}
	d.cleanups = append(d.cleanups, o.roster.Close)
	if o.roster.Current() != nil || o.roster.Err() != nil {
		d.reportRoster(o.roster.Current(), o.roster.Err())
	}
	return o, nil
}

func (d *daemon) reportRoster(r *roster.Roster, err error) {
	switch {
	case err != nil:
		d.Log.Warn("the roster has a mistake; the last good one stays", zap.Error(err))
	case r == nil:
		d.Log.Info("the roster has been removed")
	default:
		fields := []zap.Field{zap.Int("rows", r.Len())}
		if ignored := r.Ignored(); len(ignored) > 0 {
			fields = append(fields, zap.Strings("columns_ignored", ignored))
		}
		d.Log.Info("read the roster", fields...)
		if r.Warning() != "" {
			d.Log.Warn(r.Warning())
		}
	}
}

func (o *origin) openArchive(d *daemon, cfg archive.Config) {
	cfg.Rename, cfg.Log = o.rename, d.Log
	o.archive = archive.Open(cfg)
	d.cleanups = append(d.cleanups, o.archive.Close)
	d.learnTracks(o.archive)
}

func (o *origin) rename(id *state.Identity) { o.roster.Current().Apply(id) }

func (o *origin) Roster() *roster.Roster { return o.roster.Current() }

func (o *origin) Entrants(ctx context.Context, name string) (racers []state.Identity) {
	o.inspect(ctx, name, func(f *feed.Feed) { racers = f.Entrants() })
	return racers
}

// rosterDoubts warns of the rows that fit several cars of the feed on show.
func (o *origin) rosterDoubts() []string {
	names := o.roster.Current()
	if names == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), entrantsWait)
	defer cancel()
	// A replay answers only once its seek is over, however long that takes.
	entrants := make(chan []state.Identity, 1)
	go func() { entrants <- o.Entrants(ctx, o.followed()) }()
	select {
	case racers := <-entrants:
		return names.Doubts(racers)
	case <-ctx.Done():
		return nil
	}
}

func (o *origin) Ingest() state.Ingest {
	status := o.account()
	status.Listening = append(status.Listening, o.listening...)
	if err := o.roster.Err(); err != nil {
		status.Warnings = append(status.Warnings, fmt.Sprintf("the roster has a mistake, and the last good one stays: %v", err))
	}
	if warning := o.roster.Current().Warning(); warning != "" {
		status.Warnings = append(status.Warnings, warning)
	}
	status.Warnings = append(status.Warnings, o.rosterDoubts()...)
	status.DataFolder, status.NotKept = o.dir, o.notKept
	if o.live == nil {
		return status
	}
	status.Connections = o.connections.Status(ingest.Now())
	for _, c := range status.Connections {
		if c.Problem != "" {
			status.Warnings = append(status.Warnings, c.Problem)
		}
	}
	status.Recordings = o.live.Recordings()
	for _, r := range status.Recordings {
		if r.Error != "" {
			status.Warnings = append(status.Warnings, fmt.Sprintf("feed %q is not being recorded: %s", r.Feed, r.Error))
		}
	}
	status.Warnings = append(status.Warnings, o.live.Warnings(ingest.Now())...)
	if o.keepingFailed {
		status.Warnings = append(status.Warnings, o.notKeptWarning())
	}
	if o.shared.Load() {
		status.Warnings = append(status.Warnings, o.sharedWarning())
	}
	status.ArchiveWarning = o.archive.Warning()
	if status.ArchiveWarning != "" {
		status.Warnings = append(status.Warnings, status.ArchiveWarning)
	}
	if o.demo != nil {
		status.Demo = o.demo.status()
	}
	return status
}

// account is the monitor's, with all that has arrived by now.
func (o *origin) account() state.Ingest {
	if o.live != nil {
		o.live.CatchUp()
	}
	return o.monitor.Status(ingest.Now())
}
