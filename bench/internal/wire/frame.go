// Package wire is the client's side of a WebSocket, with no I/O, so that one
// thread can be thousands of viewers.
package wire

import "encoding/binary"

// Opcodes (RFC 6455, section 5.2).
const (
	Continuation = 0x0
	Text         = 0x1
	Close        = 0x8
	Ping         = 0x9
	Pong         = 0xa
)

const (
	finalBit      = 0x80
	compressedBit = 0x40
	opcodeMask    = 0x0f
	maskedBit     = 0x80 // in the second byte
)

// Frame is a control frame or a message from a server.
type Frame struct {
	Opcode     byte
	Compressed bool
	Payload    []byte
	// Raw is the frame as it was sent, header included.
	Raw []byte

	final bool
}

// parse reports false until b holds a whole frame.
func parse(b []byte) (Frame, bool) {
	if len(b) < 2 {
		return Frame{}, false
	}
	header, size := 2, uint64(b[1])
	switch {
	case size == 126 && len(b) >= 4:
		header, size = 4, uint64(binary.BigEndian.Uint16(b[2:]))
	case size == 127 && len(b) >= 10:
		header, size = 10, binary.BigEndian.Uint64(b[2:])
	}
	if uint64(len(b)-header) < size {
		return Frame{}, false
	}
	raw := b[:header+int(size)]
	return Frame{
		Opcode: b[0] & opcodeMask, Compressed: b[0]&compressedBit != 0, final: b[0]&finalBit != 0,
		Payload: raw[header:], Raw: raw,
	}, true
}

// ClientFrame frames a payload of under 126 bytes. Its mask is zero, which
// leaves the payload as it is.
func ClientFrame(opcode byte, payload []byte) []byte {
	return append([]byte{finalBit | opcode, maskedBit | byte(len(payload)), 0, 0, 0, 0}, payload...)
}
