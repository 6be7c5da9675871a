//go:build linux

package peer

import (
	"net"
	"net/netip"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// Echo sends each UDP datagram straight back.
func Echo() error {
	socket, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.MustParseAddrPort(anyPort)))
	if err != nil {
		return err
	}
	announce(socket.LocalAddr())
	buffer := make([]byte, limits.Datagram)
	for {
		n, from, err := socket.ReadFromUDPAddrPort(buffer)
		if err == nil {
			_, err = socket.WriteToUDPAddrPort(buffer[:n], from)
		}
		if err != nil {
			return err
		}
	}
}
