package ac

import (
	"encoding/binary"
	"slices"
)

// keep returns a datagram without what is private: no chat, and no Steam id.
// Of one that cannot be read, and so could hold either, it keeps only enough
// for that to be reported.
func keep(data []byte) []byte {
	packet, format, problem := parse(data)
	switch {
	case len(data) == 0 || data[0] == chatType:
		return nil
	case problem != nil && data[0] == endedType:
		// Its type alone would be a whole packet. A count with no text after it is not.
		return []byte{endedType, 1}
	case format == "" || problem != nil:
		return []byte{data[0]}
	}
	switch p := packet.(type) {
	case *driverPacket:
		r := reader{rest: data[1:]}
		readDriver(&r, data)
		before, after := data[:len(data)-len(r.private)], r.private[1+4*int(r.private[0]):len(r.private)-len(r.rest)]
		return slices.Concat(before, []byte{0}, after)
	case errorPacket:
		characters := []rune(p.text)
		data = []byte{errorType, byte(len(characters))}
		for _, c := range characters {
			data = binary.LittleEndian.AppendUint32(data, uint32(c))
		}
	}
	return data
}
