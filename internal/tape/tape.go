// Package tape reads a recording as input for feeds. A replay, results and a
// recovery all read through it.
package tape

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/racefeedd/racefeedd/internal/capture"
	"github.com/racefeedd/racefeedd/internal/feed"
	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest/native"
)

// Item is one datagram of a recording.
type Item struct {
	feed.Input
	// Offset is its arrival, counted from the recording's first.
	Offset time.Duration
}

// Tape reads the datagrams of a recording that are meant for a daemon.
type Tape struct {
	reader *capture.Reader
	parser feed.Parser
	first  frame.Opt[time.Time]
	// listening holds the ports that frames were sent to. What comes from one of
	// them is a guard's answer, which would pass for a frame.
	listening map[uint16]bool
}

// New recognises a recording's format. warn is told of damage to the file.
func New(r io.Reader, warn func(string)) (*Tape, error) {
	reader, err := capture.NewReader(r, native.Times, warn)
	if err != nil {
		return nil, err
	}
	return &Tape{reader: reader, listening: map[uint16]bool{}}, nil
}

// Next returns the next item, or io.EOF.
func (t *Tape) Next() (*Item, error) {
	for {
		d, err := t.reader.Next()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				err = fmt.Errorf("reading the recording: %w", err)
			}
			return nil, err
		}
		in := t.parser.Parse(d)
		if t.reader.IsCapture() && t.isOtherTraffic(&in) {
			continue
		}
		if !t.first.Has() {
			t.first = frame.Some(d.At)
		}
		in.Where = t.reader.Where()
		return &Item{in, d.At.Sub(t.first.Value())}, nil
	}
}

func (t *Tape) isOtherTraffic(in *feed.Input) bool {
	port := t.reader.Port()
	switch {
	case t.listening[in.From.Port()] && !t.listening[port]:
		return true
	case in.Format != "":
		t.listening[port] = true
		return false
	}
	return !t.listening[port] && !bytes.Contains(in.Data, []byte(`"t_ms"`))
}
