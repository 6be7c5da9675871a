package ws

import (
	"encoding/binary"
	"math"
)

// Bits of a frame's header (RFC 6455, section 5.2).
const (
	finalBit      = 0x80
	compressedBit = 0x40
	opcodeMask    = 0x0f
	maskedBit     = 0x80 // in the second byte
)

const maxHeaderBytes = 10

// newFrame returns payload as one frame, whatever its size: Safari has
// mishandled compressed messages that come in fragments. kind is an opcode,
// with compressedBit if that applies.
func newFrame(kind byte, payload []byte) []byte {
	frame := append(make([]byte, 0, maxHeaderBytes+len(payload)), finalBit|kind)
	switch n := len(payload); {
	case n < 126:
		frame = append(frame, byte(n))
	case n <= math.MaxUint16:
		frame = binary.BigEndian.AppendUint16(append(frame, 126), uint16(n))
	default:
		frame = binary.BigEndian.AppendUint64(append(frame, 127), uint64(n))
	}
	return append(frame, payload...)
}
