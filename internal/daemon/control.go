package daemon

import (
	"context"
	"time"

	"github.com/racefeedd/racefeedd/internal/broadcast/hub"
	"github.com/racefeedd/racefeedd/internal/broadcast/show"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/state"
)

// refreshEvery is how often the control room's contents are brought up to date.
const refreshEvery = time.Second

// openControl gives an origin its control key, its races and its show.
func (d *daemon) openControl(cfg races.Config) {
	d.settleKey()
	cfg.MaxDelay, cfg.Now = d.MaxDelay, ingest.Now
	cfg.Roster = func(id *state.Identity) { d.routes.Source.Roster().Apply(id) }
	cfg.Followed = func(at time.Time) (string, bool) {
		feed := d.hub.Resolve("", at)
		return feed, d.routes.Director.OnAir().Feed == feed
	}
	finder := races.NewFinder(cfg)
	d.routes.Races = finder
	d.routes.Director = show.NewDirector(show.Config{
		Store: cfg.Archive, Air: d.air, Results: finder.Results, Feed: finder.FeedMeant, MaxDelay: d.MaxDelay, Now: ingest.Now,
		Catalogue: d.graphics.Catalogue(), Seasons: finder,
		State: func() []byte { return d.hub.State(hub.Query{View: state.Tower}, ingest.Now()) },
	})
	d.air(d.routes.Director.OnAir())
	d.routes.Director.Load()
	d.watchGraphics(d.routes.Director.SetCatalogue)
}

// air hands the show to this daemon's viewers and to its edges.
func (d *daemon) air(onAir *show.OnAir) {
	d.hub.SetShow(onAir, ingest.Now())
	if d.relay != nil {
		d.relay.PublishShow(onAir.ForEdges())
	}
}

func (d *daemon) keepControl(ctx context.Context) {
	ticker := time.NewTicker(refreshEvery)
	defer ticker.Stop()
	for ctx.Err() == nil {
		d.routes.Director.Refresh(ctx)
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

// retire forgets a feed that has gone.
func (d *daemon) retire(feed string) {
	d.hub.Retire(feed)
	d.routes.Races.Retire(feed)
}
