package capture

import (
	"encoding/binary"
	"net/netip"

	"github.com/gopacket/gopacket/layers"
)

const (
	ipv4HeaderBytes = 20
	ipv6HeaderBytes = 40
	udpHeaderBytes  = 8
)

// noSender stands in a capture for a datagram that came from no socket.
var noSender = netip.AddrPortFrom(netip.IPv4Unspecified(), 0)

// stripLink returns the IP packet inside a link-layer frame, or nil if it
// holds something else.
func stripLink(link layers.LinkType, b []byte) (ip []byte, known bool) {
	switch link {
	case layers.LinkTypeRaw, layers.LinkTypeIPv4, layers.LinkTypeIPv6, 12, 14: // raw IP was once 12 or 14
		return b, true
	case layers.LinkTypeNull, layers.LinkTypeLoop:
		// The address family differs between systems; the IP version tells as much.
		return b[min(4, len(b)):], true
	case layers.LinkTypeEthernet:
		return stripEtherType(b, 12, 14), true
	case layers.LinkTypeLinuxSLL:
		return stripEtherType(b, 14, 16), true
	case layers.LinkTypeLinuxSLL2:
		return stripEtherType(b, 0, 20), true
	}
	return nil, false
}

func stripEtherType(b []byte, typeAt, headerBytes int) []byte {
	for len(b) >= headerBytes {
		switch layers.EthernetType(binary.BigEndian.Uint16(b[typeAt:])) {
		case layers.EthernetTypeIPv4, layers.EthernetTypeIPv6:
			return b[headerBytes:]
		case layers.EthernetTypeDot1Q, layers.EthernetTypeQinQ:
			b, typeAt, headerBytes = b[headerBytes:], 2, 4
		default:
			return nil
		}
	}
	return nil
}

// ipPacket is an IPv4 or IPv6 packet that carries UDP. It is decoded here
// because gopacket's decoders allocate, and treat the two versions' fragments
// and truncation differently.
type ipPacket struct {
	src, dst netip.Addr
	payload  []byte
	cut      bool // the capture holds less than was sent

	id     uint32 // shared by the fragments of one datagram
	offset int
	more   bool
}

func (p ipPacket) isFragment() bool { return p.more || p.offset > 0 }

func decodeIP(b []byte) (ipPacket, bool) {
	switch {
	case len(b) >= ipv4HeaderBytes && b[0]>>4 == 4:
		return decodeIPv4(b)
	case len(b) >= ipv6HeaderBytes && b[0]>>4 == 6:
		return decodeIPv6(b)
	}
	return ipPacket{}, false
}

func decodeIPv4(b []byte) (ipPacket, bool) {
	start, end := int(b[0]&0x0f)*4, int(binary.BigEndian.Uint16(b[2:]))
	if end == 0 {
		end = len(b) // left for the network card to fill in
	}
	if layers.IPProtocol(b[9]) != layers.IPProtocolUDP || start < ipv4HeaderBytes || start > end {
		return ipPacket{}, false
	}
	fragment := binary.BigEndian.Uint16(b[6:])
	return ipPacket{
		src:     netip.AddrFrom4([4]byte(b[12:])),
		dst:     netip.AddrFrom4([4]byte(b[16:])),
		payload: b[min(start, len(b)):min(end, len(b))],
		cut:     end > len(b),
		id:      uint32(binary.BigEndian.Uint16(b[4:])),
		offset:  int(fragment&0x1fff) * 8,
		more:    fragment&0x2000 != 0,
	}, true
}

func decodeIPv6(b []byte) (ipPacket, bool) {
	end := ipv6HeaderBytes + int(binary.BigEndian.Uint16(b[4:]))
	p := ipPacket{
		src:     netip.AddrFrom16([16]byte(b[8:])),
		dst:     netip.AddrFrom16([16]byte(b[24:])),
		payload: b[ipv6HeaderBytes:min(end, len(b))],
		cut:     end > len(b),
	}
	for next := layers.IPProtocol(b[6]); next != layers.IPProtocolUDP; {
		extension, size := p.payload, 8
		if len(extension) < size || p.isFragment() {
			return p, false
		}
		switch next {
		case layers.IPProtocolIPv6HopByHop, layers.IPProtocolIPv6Routing, layers.IPProtocolIPv6Destination:
			size += int(extension[1]) * 8
		case layers.IPProtocolIPv6Fragment:
			fragment := binary.BigEndian.Uint16(extension[2:])
			p.id, p.offset, p.more = binary.BigEndian.Uint32(extension[4:]), int(fragment&^7), fragment&1 != 0
		default:
			return p, false
		}
		next, p.payload = layers.IPProtocol(extension[0]), extension[min(size, len(extension)):]
	}
	return p, true
}
