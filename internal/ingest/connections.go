package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest/listen"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// ConnectionsConfig says which games to ask, and where their datagrams go.
type ConnectionsConfig struct {
	// Targets are those of --connect.
	Targets []Target
	// Own is the daemon's UDP socket, which is no game.
	Own listen.Address
	// Forward is chained behind the first game that has a listen port.
	Forward *Forwarders
	// Deliver takes each datagram of a game's, and Note each that is turned away. Neither may block.
	Deliver func(frame.Datagram, Reply)
	Note    func(*frame.Report)
	Log     *zap.Logger

	// lookUp stands in for DNS in tests.
	lookUp func(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// Connections is our side of the conversations with the games that racefeedd connects to.
// A game may be added or removed at any time, and the others do not notice.
type Connections struct {
	cfg ConnectionsConfig
	// chained is the game that the targets of --forward receive and may ask, or nil.
	chained atomic.Pointer[connection]

	// mu guards the rest.
	mu      sync.Mutex
	each    []source
	sockets []*sharedSocket
	// running is true from the start of Run until its end.
	running bool
}

// source is one game: a connection or a memorySource.
type source interface {
	target() Target
	status(time.Time) state.Connection
	// start does nothing the second time. Once stop has returned, nothing more is sent or delivered.
	start()
	stop()
}

// NewConnections opens nothing yet. It refuses only what no waiting can fix.
func NewConnections(cfg ConnectionsConfig) (*Connections, error) {
	if cfg.lookUp == nil {
		cfg.lookUp = net.DefaultResolver.LookupNetIP
	}
	cs := &Connections{cfg: cfg}
	for _, target := range cfg.Targets {
		if err := cs.add(target); err != nil {
			return nil, fmt.Errorf("--connect %s: %w", target, err)
		}
	}
	return cs, nil
}

var errListed = errors.New("that address is in the list already; to change a game, remove it and add it again")

func (cs *Connections) add(t Target) error {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	switch {
	case cs.index(t.id()) >= 0:
		return errListed
	case len(cs.each) >= limits.Connections:
		return fmt.Errorf("the limit is %d games; remove one first", limits.Connections)
	case t.inMemory():
		cs.each = append(cs.each, newMemorySource(t, &cs.cfg))
	default:
		c := newConnection(t, &cs.cfg)
		if err := cmp.Or(c.checkForLoop(), cs.checkSharing(c)); err != nil {
			return err
		}
		c.socket = cs.socketAt(c.Listen)
		if c.socket == nil {
			c.socket = &sharedSocket{cfg: &cs.cfg, port: c.Listen, chained: &cs.chained}
			cs.sockets = append(cs.sockets, c.socket)
		}
		c.socket.join(c)
		cs.each = append(cs.each, c)
	}
	cs.settle()
	return nil
}

// remove says goodbye to a game, and frees its port unless another game sends there too.
func (cs *Connections) remove(id string) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	i := cs.index(id)
	if i < 0 {
		return
	}
	cs.each[i].stop()
	cs.each = slices.Delete(cs.each, i, i+1)
	cs.sockets = slices.DeleteFunc(cs.sockets, func(s *sharedSocket) bool { return len(s.members()) == 0 })
	cs.settle()
}

// settle follows a change to the list: it chains the first game that has a listen port, and starts what is new.
func (cs *Connections) settle() {
	var first *connection
	for _, s := range cs.each {
		if c, overUDP := s.(*connection); overUDP && first == nil && c.takesPlugins() {
			first = c
		}
	}
	cs.chained.Store(first)
	if cs.running {
		for _, s := range cs.each {
			s.start()
		}
	}
}

func (cs *Connections) index(id string) int {
	return slices.IndexFunc(cs.each, func(s source) bool { return s.target().id() == id })
}

// socketAt lets several servers send to one port. It is nil if none does yet.
func (cs *Connections) socketAt(port uint16) *sharedSocket {
	for _, s := range cs.sockets {
		if s.port == port && port != 0 {
			return s
		}
	}
	return nil
}

// checkSharing refuses a game that could not reach the socket that it would share.
// Opening that again on more interfaces would interrupt the games that use it.
func (cs *Connections) checkSharing(c *connection) error {
	s := cs.socketAt(c.Listen)
	if s == nil || s.ip == nil || s.ip.Equal(ownAddress(append(s.members(), c))) {
		return nil
	}
	return fmt.Errorf("port %d is open on %s alone, for %s; have this game send to another port, and give that as the listen port", s.port, s.ip, s.members()[0].named())
}

// Run keeps every conversation going until ctx ends, and then says goodbye.
func (cs *Connections) Run(ctx context.Context) {
	cs.mu.Lock()
	cs.running = true
	cs.settle()
	cs.mu.Unlock()

	<-ctx.Done()
	cs.mu.Lock()
	defer cs.mu.Unlock()
	cs.running, cs.sockets = false, nil
	for _, s := range cs.each {
		s.stop()
	}
}

// Status tells how each conversation is going.
func (cs *Connections) Status(now time.Time) (all []state.Connection) {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	for _, s := range cs.each {
		all = append(all, s.status(now))
	}
	return all
}

// statusOf needs the id of a game that has been added.
func (cs *Connections) statusOf(id string, now time.Time) state.Connection {
	cs.mu.Lock()
	defer cs.mu.Unlock()
	return cs.each[cs.index(id)].status(now)
}

// job is a goroutine that runs once, and can be ended. The zero value has not started.
type job struct {
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func (j *job) started() bool { return j.cancel != nil }

func (j *job) start(run func(context.Context)) {
	if j.started() {
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	j.cancel = cancel
	j.running.Go(func() { run(ctx) })
}

// stop waits until it has ended.
func (j *job) stop() {
	if j.started() {
		j.cancel()
		j.running.Wait()
	}
}

// every calls do at once and then at intervals, until ctx ends.
func every(ctx context.Context, interval time.Duration, do func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for ctx.Err() == nil {
		do()
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
}

// pickAddress prefers the address in use, and then IPv4, which is all that most games listen on.
func pickAddress(found []netip.Addr, inUse netip.Addr) netip.Addr {
	for i := range found {
		found[i] = found[i].Unmap()
		if found[i] == inUse && inUse.Is4() {
			return inUse
		}
	}
	return slices.MinFunc(found, netip.Addr.Compare)
}
