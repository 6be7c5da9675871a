package ws

import (
	"bytes"
	"runtime"

	"github.com/klauspost/compress/flate"
)

const (
	// windowBytes is how far back deflate can refer.
	windowBytes = 32 << 10
	// level is chosen in adr/0004-delta-compression.md.
	level = 6
	// flushMarker ends every flushed block. Clients add it back themselves
	// (RFC 7692, section 7.2.1).
	flushMarker = "\x00\x00\xff\xff"
)

// compressors is a fixed few, shared by all channels: each takes most of a
// megabyte, and every channel wants one at the same instant. A place holds nil
// until it is first used.
var compressors = func() chan *flate.Writer {
	places := make(chan *flate.Writer, min(runtime.GOMAXPROCS(0), 4))
	for range cap(places) {
		places <- nil
	}
	return places
}()

// deflate compresses text as the payload of a permessage-deflate message, for a
// client whose window ends with dictionary.
func deflate(text, dictionary []byte) []byte {
	w := <-compressors
	defer func() { compressors <- w }()
	if w == nil {
		w, _ = flate.NewWriter(nil, level) // fails only on a level out of range
	}

	var out bytes.Buffer
	w.ResetDict(&out, dictionary)
	// Writing to a bytes.Buffer cannot fail.
	_, _ = w.Write(text)
	_ = w.Flush()
	return bytes.TrimSuffix(out.Bytes(), []byte(flushMarker))
}
