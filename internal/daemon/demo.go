package daemon

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/netip"
	"sync"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game/sim"
	"github.com/racefeedd/racefeedd/internal/ingest"
	"github.com/racefeedd/racefeedd/internal/ingest/listen"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/run/live"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Demo sends simulated races to the daemon's own socket, until a real game sends.
// It does not come back, since a game that is only paused must not put it on air.
type Demo struct {
	// Send writes datagrams for Feed until ctx ends.
	Send func(ctx context.Context, to io.Writer)
	Feed string

	feeds  *live.Feeds
	season demoSeason
	log    *zap.Logger
	conn   net.Conn
	from   netip.AddrPort
	// sending ends when the demo gives way.
	sending context.Context
	stop    context.CancelFunc

	// mu keeps any datagram of the demo's from reaching the feed after a game's.
	mu     sync.Mutex
	parser feed.Parser
}

func (m *Demo) open(ctx context.Context, d *daemon, to listen.Address) (err error) {
	m.conn, err = net.Dial("udp", to.Dial())
	if err != nil {
		return fmt.Errorf("cannot send to %s: %w", to.Dial(), err)
	}
	m.log = d.Log
	m.from = netip.MustParseAddrPort(m.conn.LocalAddr().String())
	m.sending, m.stop = context.WithCancel(ctx)
	// The socket stays open after the demo has stopped, so that no game is given its port.
	d.cleanups = append(d.cleanups, func() { m.conn.Close() })
	return nil
}

func (m *Demo) run(ctx context.Context) {
	defer context.AfterFunc(ctx, m.stop)()
	var scoring sync.WaitGroup
	scoring.Go(func() { m.season.run(m.sending) })
	m.Send(m.sending, m.conn)
	scoring.Wait()
}

// withDemoCountries gives the simulated drivers flags, unless the roster does.
func withDemoCountries(roster func() race.Rename) func() race.Rename {
	return func() race.Rename {
		rename := roster()
		return func(id *state.Identity) {
			rename(id)
			sim.AddCountry(id)
		}
	}
}

// sent reports whether a datagram from an address is the demo's.
func (m *Demo) sent(from netip.AddrPort) bool { return from == m.from }

// deliver stands in front of the feeds' own Deliver.
func (m *Demo) deliver(d frame.Datagram, reply ingest.Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch own, running := m.sent(d.From), m.sending.Err() == nil; {
	case own && !running:
		return
	case !own && running && !m.parser.Parse(d).Refused:
		m.log.Info("a game is sending, so the simulated race has stopped", zap.Stringer("sender", d.From))
		m.stop()
		m.feeds.EndDemo(m.Feed)
	}
	m.feeds.Deliver(d, reply)
}

func (m *Demo) status() *state.Demo {
	return &state.Demo{Addr: m.from.String(), Running: m.sending.Err() == nil}
}
