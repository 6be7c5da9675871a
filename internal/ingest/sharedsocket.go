package ingest

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest/listen"
	"github.com/racefeedd/racefeedd/internal/state"
)

// sendWithin bounds the wait for a send buffer that an unreachable machine has filled.
const sendWithin = 20 * time.Millisecond

// sharedSocket is our port in one or more conversations. It is not connected, so
// that a game that is not running yet causes no errors, and plugins can use it too.
type sharedSocket struct {
	cfg  *ConnectionsConfig
	port uint16
	// chained is that of Connections, and may be a game of another socket.
	chained *atomic.Pointer[connection]
	// ip is set when it starts. It is nil for every interface.
	ip      net.IP
	serving job

	// connections is replaced and never changed, so that the reader needs no lock.
	connections atomic.Pointer[[]*connection]
	conn        atomic.Pointer[net.UDPConn]
	// failure says why there is no conn.
	failure atomic.Pointer[string]
}

func (s *sharedSocket) members() []*connection {
	if list := s.connections.Load(); list != nil {
		return slices.Clip(*list)
	}
	return nil
}

func (s *sharedSocket) join(c *connection) { s.connections.Store(new(append(s.members(), c))) }

// leave closes the socket behind its last game.
func (s *sharedSocket) leave(c *connection) {
	rest := slices.DeleteFunc(slices.Clone(s.members()), func(other *connection) bool { return other == c })
	if len(rest) == 0 {
		s.serving.stop()
	}
	s.connections.Store(&rest)
}

func (s *sharedSocket) start() {
	if !s.serving.started() {
		s.ip = ownAddress(s.members())
		s.serving.start(s.run)
	}
}

func (s *sharedSocket) run(ctx context.Context) {
	var reading sync.WaitGroup
	every(ctx, state.Tick, func() {
		if !s.isOpen() && s.open() {
			reading.Go(func() { read(s.conn.Load(), s.route) })
		}
		for _, c := range s.members() {
			c.tick(Now())
		}
	})
	if conn := s.conn.Load(); conn != nil {
		conn.Close()
		reading.Wait()
	}
}

func (s *sharedSocket) open() bool {
	conn, err := listen.UDP((&net.UDPAddr{IP: s.ip, Port: int(s.port)}).String())
	switch {
	case listen.InUse(err):
		s.failure.Store(new(fmt.Sprintf("UDP port %d is in use, probably by another plugin: move that one to another port and pass the packets on with --forward, "+
			"or have the game send to a free port and give that as the listen port (?listen=PORT in --connect)%s", s.port, listen.Hint(err))))
	case err != nil:
		s.failure.Store(new(fmt.Sprintf("cannot listen on UDP port %d: %v", s.port, err)))
	default:
		enlargeBuffer(conn)
		s.conn.Store(conn)
	}
	return err == nil
}

// ownAddress is a loopback if everyone that we talk to is on it, and otherwise nil, for every interface.
func ownAddress(connections []*connection) net.IP {
	var peers []netip.AddrPort
	for _, c := range connections {
		if !(listen.Address{Host: c.Host}).Loopback() {
			return nil
		}
		peers = append(append(peers, c.address()), c.plugins()...)
	}
	for _, peer := range peers {
		if !peer.Addr().IsLoopback() || peer.Addr().Is4() != peers[0].Addr().Is4() {
			return nil
		}
	}
	if peers[0].Addr().Is4() {
		return net.IPv4(127, 0, 0, 1)
	}
	return net.IPv6loopback
}

func (s *sharedSocket) isOpen() bool { return s.conn.Load() != nil }

func (s *sharedSocket) problem() string {
	if failure := s.failure.Load(); failure != nil {
		return *failure
	}
	return ""
}

func (s *sharedSocket) local() string {
	if conn := s.conn.Load(); conn != nil {
		return conn.LocalAddr().String()
	}
	return ""
}

// send reports whether the datagram left. One that did not is no different from one that is lost.
func (s *sharedSocket) send(data []byte, to netip.AddrPort) bool {
	conn := s.conn.Load()
	_ = conn.SetWriteDeadline(time.Now().Add(sendWithin))
	_, err := conn.WriteToUDPAddrPort(data, to)
	return err == nil
}

// route goes by the sender alone: a game, a chained plugin, or a stranger.
func (s *sharedSocket) route(d frame.Datagram) {
	chained := s.chained.Load()
	for _, c := range s.members() {
		if d.From == c.address() {
			c.receive(d)
			if c == chained {
				s.cfg.Forward.enqueue(outgoing{d.Data, s})
			}
			return
		}
	}
	hasPlugins := chained != nil && chained.socket == s
	if !hasPlugins || !slices.Contains(chained.plugins(), d.From) {
		d.Data = nil
		s.cfg.Note(&frame.Report{Datagram: d, Refused: true, Problems: []*frame.Problem{s.refusal(d.From, hasPlugins)}})
	} else if server := chained.address(); server.IsValid() {
		s.send(d.Data, server)
	}
}

func (s *sharedSocket) refusal(from netip.AddrPort, hasPlugins bool) *frame.Problem {
	text := fmt.Sprintf("it sent to our port for %s, but is not that address; if it is the game, name %s in --connect or on the Games page", s.members()[0].Target, from)
	if hasPlugins {
		text += ", and if it is a plugin, in --forward"
	}
	return &frame.Problem{Cause: frame.Forbidden, Text: text}
}
