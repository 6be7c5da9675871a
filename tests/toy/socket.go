package toy

import (
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// Patience is how long anything may take on a busy machine.
const Patience = time.Minute

// Socket plays a game, a plugin or a stranger.
type Socket struct {
	*net.UDPConn
	Addr netip.AddrPort
	t    *testing.T
}

// Listen opens a socket on a loopback port, until the test ends. With 0 the system picks one.
func Listen(t *testing.T, port uint16) *Socket {
	conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1), Port: int(port)})
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return &Socket{conn, netip.MustParseAddrPort(conn.LocalAddr().String()), t}
}

// Say sends each text as a datagram.
func (s *Socket) Say(to netip.AddrPort, texts ...string) {
	for _, text := range texts {
		_, err := s.WriteToUDPAddrPort([]byte(text), to)
		require.NoError(s.t, err)
	}
}

// Await reads up to a datagram with this text. It returns the sender, and what came before it.
func (s *Socket) Await(text string) (from netip.AddrPort, before []string) {
	s.t.Helper()
	require.NoError(s.t, s.SetReadDeadline(time.Now().Add(Patience)))
	for buffer := make([]byte, limits.Datagram); ; {
		n, from, err := s.ReadFromUDPAddrPort(buffer)
		require.NoError(s.t, err, "waiting for %q after %q", text, before)
		if string(buffer[:n]) == text {
			return from, before
		}
		before = append(before, string(buffer[:n]))
	}
}
