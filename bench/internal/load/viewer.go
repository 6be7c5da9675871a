//go:build linux

package load

import (
	"errors"
	"fmt"
	"net/netip"

	"golang.org/x/sys/unix"

	"github.com/racefeedd/racefeedd/bench/internal/wire"
)

// viewer is one connection.
type viewer struct {
	fd     int
	stream wire.Stream
	// previous is the message that the next may refer to.
	previous *message
	// seq is the newest tick received, or -1.
	seq int64
	// bystander leaves the viewer out of the figures.
	bystander bool
}

// dial connects and sends a request. A tiny receive buffer, the least that the
// kernel allows, fills within seconds once the viewer stops reading.
func dial(server netip.AddrPort, request []byte, tinyBuffer bool) (*viewer, error) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("%w; see ulimit -n, or use fewer viewers", err)
	}
	v := &viewer{fd: fd, seq: -1}
	// Closing with a reset leaves no port in TIME_WAIT for the next run to miss.
	err = unix.SetsockoptLinger(fd, unix.SOL_SOCKET, unix.SO_LINGER, &unix.Linger{Onoff: 1})
	if err == nil && tinyBuffer {
		err = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_RCVBUF, 1)
	}
	if err == nil {
		err = unix.Connect(fd, &unix.SockaddrInet4{Addr: server.Addr().As4(), Port: int(server.Port())})
	}
	if err == nil {
		err = v.send(request)
	}
	if err != nil {
		unix.Close(fd)
		return nil, err
	}
	return v, nil
}

func (v *viewer) send(p []byte) error {
	_, err := unix.Write(v.fd, p)
	return err
}

// read takes what has arrived, answers pings, and hands over messages.
func (v *viewer) read(buffer []byte, take func(wire.Frame) error) error {
	n, err := unix.Read(v.fd, buffer)
	switch {
	case err != nil:
		return err
	case n == 0:
		return errors.New("the server hung up")
	}
	return v.stream.Feed(buffer[:n], func(f wire.Frame) error {
		switch f.Opcode {
		case wire.Ping:
			return v.send(wire.ClientFrame(wire.Pong, f.Payload))
		case wire.Close:
			return fmt.Errorf("the server closed the WebSocket: %q", f.Payload)
		}
		return take(f)
	})
}
