// Package daemon wires a running racefeedd: a source of states (live games, a
// replay or NATS) and the side that serves them to viewers.
package daemon

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"slices"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/broadcast/hub"
	"github.com/racefeedd/racefeedd/internal/broadcast/outlines"
	"github.com/racefeedd/racefeedd/internal/broadcast/relay"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/ingest/listen"
	"github.com/racefeedd/racefeedd/internal/server/api"
	"github.com/racefeedd/racefeedd/internal/server/metrics"
	"github.com/racefeedd/racefeedd/internal/server/web"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/internal/ws"
)

// shutdownWithin is how long viewers have to take their close frames.
const shutdownWithin = 3 * time.Second

// Config is what every kind of daemon needs.
type Config struct {
	Version string
	Log     *zap.Logger
	HTTP    listen.Address
	// Cert and Key are the files for HTTPS, and Overlays a folder of the user's own pages.
	Cert, Key, Overlays string
	Access              api.Access
	Viewers             ws.Options
	MaxDelay            time.Duration
	// NATS is not used if its URL is empty.
	NATS relay.Config
	Data Data
	// Ready is called once the daemon listens.
	Ready func(Started)
}

// Started is what the user should know of a daemon that has started.
type Started struct {
	HTTP      listen.Address
	Key       string
	KeySource KeySource
	// DataFolder is where races are kept, and NotKept why they are not. Both are empty unless games send to this daemon.
	DataFolder, NotKept string
}

// Source is where a daemon's states come from: a Live, a Replay or an Edge.
type Source interface {
	// open starts what the source needs, and leaves the clean-up with the daemon.
	open(ctx context.Context, d *daemon) error
	// tick is called five times a second, and must not block.
	tick(seq int64, now time.Time)
	// run works until ctx ends. If it returns sooner, the daemon stops.
	run(ctx context.Context) error
}

type daemon struct {
	Config
	epoch    string
	hub      *hub.Hub[*ws.Channel]
	metrics  *metrics.Metrics
	graphics *web.Graphics
	// relay is nil without --nats.
	relay *relay.Relay
	// mapper learns from what publish is given.
	mapper *outlines.Mapper
	// routes is completed by the source.
	routes  api.Config
	started Started
	// cleanups run last first, before the viewers are closed.
	cleanups []func()
}

// Run serves a source's states until ctx ends.
func Run(ctx context.Context, cfg Config, source Source) error {
	defer func() { _ = cfg.Log.Sync() }()
	var certificate *tls.Certificate
	if cfg.Cert != "" {
		pair, err := tls.LoadX509KeyPair(cfg.Cert, cfg.Key)
		if err != nil {
			return fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		certificate = &pair
	}
	if cfg.Overlays != "" {
		if err := web.CheckUserDir(cfg.Overlays); err != nil {
			return fmt.Errorf("--overlays: %w", err)
		}
	}
	userFiles := web.UserFiles(cmp.Or(cfg.Overlays, cfg.Data.path(overlaysDir)))
	graphics, err := web.FindGraphics(userFiles)
	if err != nil {
		return err
	}
	pages, err := web.New(userFiles, graphics.Catalogue)
	if err != nil {
		return err
	}
	viewers := ws.NewServer(cfg.Viewers)
	d := &daemon{Config: cfg, epoch: rand.Text(), metrics: metrics.New(), graphics: graphics}
	d.hub = hub.New(hub.Config{Epoch: d.epoch, MaxDelay: cfg.MaxDelay}, viewers.NewChannel)
	d.routes = api.Config{
		Hub: d.hub, Viewers: viewers, Pages: pages, Metrics: d.metrics.Handler(), Access: cfg.Access, Version: cfg.Version, Now: ingest.Now, Log: cfg.Log,
	}
	d.routes.Tracks, d.routes.CheckFile, d.routes.Graphics = new(outlines.Recent), userFiles.Check, graphics.Catalogue
	if cfg.NATS.URL != "" {
		cfg.NATS.Now = ingest.Now
		d.relay, err = relay.Connect(cfg.NATS, cfg.Log)
		if err != nil {
			return err
		}
		defer d.relay.Close()
		d.metrics.WatchRelay(d.relay)
	}
	defer func() {
		for _, cleanup := range slices.Backward(d.cleanups) {
			cleanup()
		}
	}()
	if err := source.open(ctx, d); err != nil {
		return err
	}
	server, err := api.Listen(cfg.HTTP, certificate, cfg.Log)
	if err != nil {
		return err
	}
	d.cleanups = slices.Insert(d.cleanups, 0, func() {
		ctx, cancel := context.WithTimeout(context.Background(), shutdownWithin)
		defer cancel()
		// Viewers that are still there at the deadline are cut off, which is no failure of ours.
		_ = viewers.Shutdown(ctx)
		server.Shutdown(ctx)
	})
	return d.serve(ctx, server, source)
}

// followed is the feed of viewers who name none.
func (d *daemon) followed() string { return d.hub.Resolve("", ingest.Now()) }

// publish hands a tick to this daemon's viewers and to its edges.
func (d *daemon) publish(m *state.Message, race *state.Summary, at time.Time) {
	m = d.routes.Races.Tick(m, race, at)
	full, err := d.hub.Publish(m, at)
	if err != nil {
		d.Log.Error("a state could not be encoded", zap.String("feed", m.Feed), zap.Error(err))
	} else if d.relay != nil {
		d.relay.Publish(m, full, d.followed)
	}
	d.mapper.See(m, at)
}

func (d *daemon) serve(ctx context.Context, server *api.Server, source Source) error {
	d.routes.Access.Loopback = server.Address.Loopback()
	handler := api.New(d.routes)
	d.metrics.WatchViewers(d.routes.Viewers.Stats, d.hub.Stats, handler, server)

	if d.relay != nil && d.routes.Source != nil {
		if err := d.relay.Answer(ctx, handler.AnswerEdge); err != nil {
			return err
		}
	}

	ctx, stop := context.WithCancel(ctx)
	var running sync.WaitGroup
	var sourceErr error
	running.Go(func() {
		sourceErr = source.run(ctx)
		stop()
	})
	running.Go(func() {
		everyTick(ctx, func(seq int64, now time.Time) {
			// A feed's first tick must not share its number with the last state of waiting.
			source.tick(seq+1, now)
			d.hub.Beat(seq, now)
		})
	})
	if d.routes.Director != nil {
		running.Go(func() { d.keepControl(ctx) })
	}
	d.started.HTTP, d.started.Key = server.Address, d.routes.Access.Key
	d.Ready(d.started)
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(handler) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	stop()
	running.Wait()
	return cmp.Or(err, sourceErr)
}

// everyTick numbers ticks by the time that has passed, so that one missed
// under load shows as a hole in seq.
func everyTick(ctx context.Context, tick func(seq int64, now time.Time)) {
	start := time.Now()
	ticker := time.NewTicker(state.Tick)
	defer ticker.Stop()
	for seq := int64(0); ctx.Err() == nil; {
		tick(seq, ingest.Now())
		select {
		case at := <-ticker.C:
			seq = max(seq+1, int64(at.Sub(start).Round(state.Tick)/state.Tick))
		case <-ctx.Done():
		}
	}
}
