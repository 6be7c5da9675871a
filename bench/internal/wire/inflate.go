package wire

import (
	"bytes"
	"compress/flate"
	"io"
	"strings"
)

// tail is the flush marker that a sender leaves off (RFC 7692, section 7.2.2),
// and then an empty last block to end the stream.
const tail = "\x00\x00\xff\xff" + "\x01\x00\x00\xff\xff"

// Inflater decodes messages. The zero value is ready.
type Inflater struct {
	reader io.Reader
}

// Text returns a message's text, for a client whose window ends with previous.
func (in *Inflater) Text(f Frame, previous []byte) ([]byte, error) {
	if !f.Compressed {
		return bytes.Clone(f.Payload), nil
	}
	source := io.MultiReader(bytes.NewReader(f.Payload), strings.NewReader(tail))
	if in.reader == nil {
		in.reader = flate.NewReader(source)
	}
	if err := in.reader.(flate.Resetter).Reset(source, previous); err != nil {
		return nil, err
	}
	return io.ReadAll(in.reader)
}
