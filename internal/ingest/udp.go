// Package ingest is where input arrives: the UDP socket, who may send to it,
// connections to games and their shared memory, the list of those games, forwarding, and the account of what was sent.
//
//	listen  turning an address flag into sockets, for UDP and HTTP alike
//
// Nothing here decodes a datagram: that belongs in the game wing.
package ingest

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest/listen"
	"github.com/racefeedd/racefeedd/internal/limits"
)

// DefaultPort is the port that the F1 games send to unless told otherwise.
const DefaultPort = 20777

// receiveBuffer rides out a pause of the process. The system may grant less.
const receiveBuffer = 8 << 20

var started = time.Now()

// Now is the wall clock at start-up plus the monotonic time since, in whole
// microseconds as a recording holds it. Setting the system clock cannot make
// arrival times jump.
func Now() time.Time {
	return started.Round(0).Add(time.Since(started)).Truncate(time.Microsecond)
}

// Reply sends a datagram back to a sender from the socket that received it.
type Reply func(data []byte, to netip.AddrPort)

// Listener is the UDP socket, or one for each family.
type Listener struct {
	// Address has the port that was bound.
	Address listen.Address
	sockets []*net.UDPConn
}

// Listen binds an address.
func Listen(addr listen.Address) (*Listener, error) {
	sockets, bound, err := listen.Open(addr, func(hostPort string) (*net.UDPConn, net.Addr, error) {
		conn, err := listen.UDP(hostPort)
		if err != nil {
			return nil, nil, err
		}
		return conn, conn.LocalAddr(), nil
	})
	if listen.InUse(err) {
		return nil, fmt.Errorf("UDP port %d is in use, probably by another telemetry app: pick another with --udp, and pass the packets on with --forward%s", addr.Port, listen.Hint(err))
	} else if err != nil {
		return nil, fmt.Errorf("cannot listen on UDP port %d, as set by --udp: %w", addr.Port, err)
	}
	for _, socket := range sockets {
		enlargeBuffer(socket)
	}
	return &Listener{Address: bound, sockets: sockets}, nil
}

// Serve hands each datagram to deliver, which must not block, until Close.
func (l *Listener) Serve(deliver func(frame.Datagram, Reply)) {
	var readers sync.WaitGroup
	for _, socket := range l.sockets {
		reply := func(data []byte, to netip.AddrPort) {
			// An answer that cannot be sent is no different from one that is lost.
			_, _ = socket.WriteToUDPAddrPort(data, to)
		}
		readers.Go(func() { read(socket, func(d frame.Datagram) { deliver(d, reply) }) })
	}
	readers.Wait()
}

// read hands on a socket's datagrams until it is closed.
func read(socket *net.UDPConn, take func(frame.Datagram)) {
	buffer := make([]byte, limits.Datagram)
	for {
		n, from, err := socket.ReadFromUDPAddrPort(buffer)
		if errors.Is(err, net.ErrClosed) {
			return
		}
		// Windows reports a datagram of ours that nobody took as an error of the next read.
		if err == nil {
			take(frame.Datagram{At: Now(), From: unmap(from), Data: bytes.Clone(buffer[:n])})
		}
	}
}

func unmap(a netip.AddrPort) netip.AddrPort { return netip.AddrPortFrom(a.Addr().Unmap(), a.Port()) }

func enlargeBuffer(socket *net.UDPConn) {
	// macOS refuses a size over its limit, where Linux quietly grants less.
	for size := receiveBuffer; size > limits.Datagram && socket.SetReadBuffer(size) != nil; {
		size /= 2
	}
}

// Close ends Serve.
func (l *Listener) Close() {
	for _, socket := range l.sockets {
		socket.Close()
	}
}
