package main

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/spf13/pflag"
	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/api"
	"github.com/racefeedd/racefeedd/internal/hub"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/listen"
	"github.com/racefeedd/racefeedd/internal/metrics"
	"github.com/racefeedd/racefeedd/internal/relay"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/internal/web"
	"github.com/racefeedd/racefeedd/internal/ws"
)

// shutdownWithin is how long viewers have to take their close frames.
const shutdownWithin = 3 * time.Second

// frontFlags are the flags of every command that has viewers.
type frontFlags struct {
	logFlags
	http               listen.Address
	lan, noCompression bool
	token, overlays    string
	origins            []string
	cert, key          string
	maxClients         int
	maxDelay           time.Duration
	nats               relay.Config
}

func (f *frontFlags) declare(flags *pflag.FlagSet, natsHelp string) {
	addressFlag(flags, &f.http, "http", api.DefaultPort, "where viewers connect: a port on this machine, or HOST:PORT")
	flags.BoolVar(&f.lan, "lan", false, "listen on all interfaces, for a console, a second PC or a phone")
	flags.StringVar(&f.token, "token", "", "a `SECRET` that viewers must give for any race data")
	listFlag(flags, &f.origins, "allow-origin", "ORIGIN", api.ParseOrigin, "a website whose pages may connect")
	flags.StringVar(&f.overlays, "overlays", "", "serve your own pages from `DIR`")
	flags.StringVar(&f.cert, "tls-cert", "", "serve HTTPS with this certificate `FILE`")
	flags.StringVar(&f.key, "tls-key", "", "the certificate's key `FILE`")
	flags.IntVar(&f.maxClients, "max-clients", limits.Clients, "the most viewers at once")
	durationFlag(flags, &f.maxDelay, "max-delay", limits.Delay.String(), "the longest delay that a viewer may ask for")
	flags.BoolVar(&f.noCompression, "no-compression", false, "send WebSocket messages uncompressed")
	declareNATS(flags, &f.nats, natsHelp)
	f.logFlags.declare(flags)
}

// front is the side of the daemon that faces viewers.
type front struct {
	flags   *frontFlags
	log     *zap.Logger
	epoch   string
	viewers *ws.Server
	hub     *hub.Hub[*ws.Channel]
	pages   http.Handler
	server  *api.Server
	metrics *metrics.Metrics
	// relay is nil without --nats.
	relay *relay.Relay
}

// openFront binds the HTTP port. The caller must close the front.
func openFront(flags *frontFlags) (*front, error) {
	if (flags.cert == "") != (flags.key == "") {
		return nil, usagef("--tls-cert and --tls-key go together")
	}
	if flags.maxClients < 1 {
		return nil, usagef("--max-clients is %d; use 1 or more", flags.maxClients)
	}
	var certificate *tls.Certificate
	if flags.cert != "" {
		pair, err := tls.LoadX509KeyPair(flags.cert, flags.key)
		if err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
		}
		certificate = &pair
	}
	pages, err := web.New(flags.overlays)
	if err != nil {
		return nil, fmt.Errorf("--overlays: %w", err)
	}
	f := &front{flags: flags, log: flags.logger(), epoch: rand.Text(), pages: pages, metrics: metrics.New()}
	f.viewers = ws.NewServer(ws.Options{MaxClients: flags.maxClients, NoCompression: flags.noCompression})
	f.hub = hub.New(hub.Config{Epoch: f.epoch, MaxDelay: flags.maxDelay}, f.viewers.NewChannel)
	if f.server, err = api.Listen(flags.widen(flags.http), certificate, f.log); err != nil {
		return nil, err
	}
	if flags.nats.URL != "" {
		if f.relay, err = connectNATS(flags.nats, f.log); err != nil {
			f.close()
			return nil, err
		}
		f.metrics.WatchRelay(f.relay)
	}
	return f, nil
}

func (f *frontFlags) widen(addr listen.Address) listen.Address {
	if f.lan {
		return addr.Everywhere()
	}
	return addr
}

// show hands a tick to this daemon's viewers, and returns its full view.
func (f *front) show(m *state.Message) []byte {
	full, err := f.hub.Publish(m, ingest.Now())
	if err != nil {
		f.log.Error("a state could not be encoded", zap.String("feed", m.Feed), zap.Error(err))
	}
	return full
}

// publish hands a tick to this daemon's viewers and to its edges.
func (f *front) publish(m *state.Message) {
	if full := f.show(m); full != nil && f.relay != nil {
		f.relay.Publish(m.Feed, full)
	}
}

// serve answers viewers, and calls tick five times a second, until ctx ends.
func (f *front) serve(ctx context.Context, origin api.Origin, player api.Player, tick func(seq int64, now time.Time)) error {
	routes := api.New(api.Config{
		Hub: f.hub, Viewers: f.viewers, Origin: origin, Player: player, Pages: f.pages, Metrics: f.metrics.Handler(),
		Access:  api.Access{Token: f.flags.token, Origins: f.flags.origins, Loopback: f.server.Address.Loopback()},
		Version: version, Now: ingest.Now, Log: f.log,
	})
	f.metrics.WatchViewers(f.viewers.Stats, f.hub.Stats, routes, f.server)

	ctx, stop := context.WithCancel(ctx)
	var ticking sync.WaitGroup
	defer ticking.Wait()
	defer stop()
	ticking.Go(func() {
		metronome(ctx, func(seq int64, now time.Time) {
			// A feed's first tick must not share its number with the last state of waiting.
			tick(seq+1, now)
			f.hub.Beat(seq, now)
		})
	})
	failed := make(chan error, 1)
	go func() { failed <- f.server.Serve(routes) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		return nil
	}
}

// metronome numbers ticks by the time that has passed, so that one missed
// under load shows as a hole in seq.
func metronome(ctx context.Context, tick func(seq int64, now time.Time)) {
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

// close sees the viewers off.
func (f *front) close() {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownWithin)
	defer cancel()
	// Viewers that outstay the deadline are cut off, which is no failure of ours.
	_ = f.viewers.Shutdown(ctx)
	f.server.Shutdown(ctx)
	if f.relay != nil {
		f.relay.Close()
	}
	_ = f.log.Sync()
}

// greet prints what to open, after any lines about where to send.
func (f *front) greet(title string, sending ...[2]string) {
	secure, query := "", ""
	if f.flags.cert != "" {
		secure = "s"
	}
	if f.flags.token != "" {
		query = "?token=YOUR_TOKEN"
	}
	host := f.server.Address.Dial()
	if addr := f.server.Address; addr.Host == "" || addr.Wildcard() {
		host = net.JoinHostPort("localhost", strconv.Itoa(int(addr.Port)))
	}
	page := func(host, path string) string { return "http" + secure + "://" + host + path + query }
	sending = append(sending,
		[2]string{"Open", page(host, "/")},
		[2]string{"Tower for OBS", page(host, "/overlay/tower")},
		[2]string{"WebSocket", "ws" + secure + "://" + host + "/ws" + query})
	for _, addr := range f.server.Address.FromLAN() {
		sending = append(sending, [2]string{"From another device", page(addr, "/")})
	}
	text := fmt.Sprintf("racefeedd %s: %s\n", version, title)
	for _, line := range sending {
		text += fmt.Sprintf("  %-21s%s\n", line[0], line[1])
	}
	fmt.Print(text, "Ctrl-C stops it.\n")
}
