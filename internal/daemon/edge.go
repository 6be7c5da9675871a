package daemon

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/broadcast/manifest"
	"github.com/racefeedd/racefeedd/internal/broadcast/show"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Edge is the source that takes its states from NATS.
type Edge struct{}

func (Edge) open(_ context.Context, d *daemon) error {
	d.routes.AskOrigin = d.relay.Ask
	if err := d.receiveShow(); err != nil {
		return err
	}
	if err := d.receiveTracks(); err != nil {
		return err
	}
	return d.relay.Subscribe(func(m *state.Message, full []byte, followed string) {
		began := time.Now()
		d.hub.PassOn(m, full, followed, ingest.Now())
		d.metrics.ObserveTick(time.Since(began))
	})
}

// receiveShow airs the origin's settings with the edge's own graphics, whenever either changes.
func (d *daemon) receiveShow() error {
	var mu sync.Mutex
	latest := &show.OnAir{}
	air := func(received *show.OnAir) {
		mu.Lock()
		defer mu.Unlock()
		latest = cmp.Or(received, latest)
		d.hub.SetShow(latest.With(d.graphics.Catalogue()), ingest.Now())
	}
	air(nil)
	d.watchGraphics(func(manifest.Catalogue) { air(nil) })
	return d.relay.SubscribeToShow(air)
}

func (Edge) tick(int64, time.Time) {}

func (Edge) run(ctx context.Context) error {
	<-ctx.Done()
	return nil
}
