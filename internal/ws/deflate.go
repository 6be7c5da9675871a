package ws

import (
	"bytes"
	"sync"

	"github.com/klauspost/compress/flate"
)

const (
	// windowBytes is how far back deflate can refer.
	windowBytes = 32 << 10
	// level is chosen in adr/0004-delta-compression.md.
	level = 8
	// flushMarker ends every flushed block. Clients add it back themselves
	// (RFC 7692, section 7.2.1).
	flushMarker = "\x00\x00\xff\xff"
)

// compressors are shared by all channels, as each takes about a megabyte.
var compressors = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, level) // fails only on a level out of range
	return w
}}

// deflate compresses text as the payload of a permessage-deflate message, for a
// client whose window ends with dictionary.
func deflate(text, dictionary []byte) []byte {
	w := compressors.Get().(*flate.Writer)
	defer compressors.Put(w)

	var out bytes.Buffer
	w.ResetDict(&out, dictionary)
	// Writing to a bytes.Buffer cannot fail.
	_, _ = w.Write(text)
	_ = w.Flush()
	return bytes.TrimSuffix(out.Bytes(), []byte(flushMarker))
}
