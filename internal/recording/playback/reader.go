// Package playback reads a recording back, and plays it through the core. Its
// Player is the only one: a replay, a recovery, the archive's import and the
// commands all use it, and so agree on what a recording holds.
package playback

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game/games"
	"github.com/racefeedd/racefeedd/internal/game/native"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/recording/format"
)

// spareFrames holds frames that have been applied, for their memory to be used again.
var spareFrames sync.Pool

// Item is one datagram of a recording.
type Item struct {
	feed.Input
	// Offset is its arrival, counted from the recording's first.
	Offset time.Duration
}

// Source yields the items of a recording, and then io.EOF.
type Source interface {
	Next(context.Context) (*Item, error)
}

// Reader is the Source that picks the datagrams meant for a daemon out of a file.
type Reader struct {
	file *format.Reader
	// later are the parts that follow, of a recording that is split over several files.
	later  []io.Reader
	warn   func(string)
	parser feed.Parser
	first  frame.Opt[time.Time]
	// listening holds the ports that frames were sent to. What comes from one of
	// them is a guard's answer, which would pass for a frame.
	listening map[uint16]bool
	others    otherTools
}

// NewReader recognises a recording's format. warn, unless nil, is called with damage to it.
// game is usually empty. It names the game in another tool's capture of a connection from unusual ports.
func NewReader(game string, warn func(string), parts ...io.Reader) (*Reader, error) {
	r := newReader(game, warn)
	if err := r.begin(parts); err != nil {
		return nil, err
	}
	if game != "" && !r.file.IsCapture() {
		return nil, errors.New("--game is for a pcap or pcapng capture, and this is JSON Lines; leave it out")
	}
	return r, nil
}

func newReader(game string, warn func(string)) *Reader {
	return &Reader{
		warn: warn, parser: feed.Parser{Spare: &spareFrames}, listening: map[uint16]bool{},
		others: otherTools{all: games.Capturable(), named: games.FindConnectable(game), sockets: map[netip.AddrPort]bool{}},
	}
}

// begin gives the reader its first parts, or more once it has read all that it had.
func (r *Reader) begin(parts []io.Reader) error {
	r.later = parts
	return r.nextPart()
}

// nextPart goes on to the next part that can be read. It fails only if the last one cannot be.
func (r *Reader) nextPart() error {
	for {
		file, err := format.NewReader(r.later[0], native.Times, r.warn)
		r.later = r.later[1:]
		if err == nil {
			r.file = file
			return nil
		} else if len(r.later) == 0 {
			return err
		}
		r.warnOfPart(err)
	}
}

func (r *Reader) warnOfPart(err error) {
	if r.warn != nil {
		r.warn(fmt.Sprintf("a part of the recording cannot be read, and is passed over: %v", err))
	}
}

// record is a datagram that has been read and not yet parsed, with what its file says of it.
type record struct {
	frame.Datagram
	where string
	// port is where it was sent, if it was captured.
	port     uint16
	captured bool
}

// Next returns the next item, or io.EOF.
func (r *Reader) Next(ctx context.Context) (*Item, error) {
	for {
		rec, err := r.read(ctx)
		if err != nil {
			return nil, err
		}
		if item := r.itemOf(&rec); item != nil {
			return item, nil
		}
	}
}

// read shares nothing with itemOf, so the two may run on different goroutines.
func (r *Reader) read(ctx context.Context) (record, error) {
	for ctx.Err() == nil {
		d, err := r.file.Next()
		switch ended := errors.Is(err, io.EOF); {
		case err == nil:
			return record{d, r.file.Where(), r.file.Port(), r.file.IsCapture()}, nil
		case len(r.later) == 0 && ended:
			return record{}, io.EOF
		case len(r.later) == 0:
			return record{}, fmt.Errorf("reading the recording: %w", err)
		default:
			if !ended {
				r.warnOfPart(err)
			}
			err = r.nextPart()
			if err != nil {
				r.warnOfPart(err)
				return record{}, io.EOF
			}
		}
	}
	return record{}, ctx.Err()
}

// itemOf returns nil for a datagram that is to be passed over.
func (r *Reader) itemOf(rec *record) *Item {
	in, ok := r.parse(rec)
	if !ok {
		return nil
	}
	r.first = frame.Some(r.first.Or(rec.At))
	in.Where = rec.where
	return &Item{in, rec.At.Sub(r.first.Value())}
}

func (r *Reader) parse(rec *record) (feed.Input, bool) {
	d, port := rec.Datagram, rec.port
	switch {
	case d.Game != "" || !rec.captured:
		return r.parser.Parse(d), true
	case r.others.named != nil:
		return r.others.parse(&r.parser, r.others.named, d)
	}
	in := r.parser.Parse(d)
	// A game that needs no connection may happen to use another's customary port.
	if in.Refused && !r.listening[port] && !bytes.HasPrefix(d.Data, []byte("{")) {
		if g := r.others.from(d.From.Port()); g != nil {
			return r.others.parse(&r.parser, g, d)
		} else if r.others.from(port) != nil {
			return in, false
		}
	}
	return in, !r.isOtherTraffic(&in, port)
}

func (r *Reader) isOtherTraffic(in *feed.Input, port uint16) bool {
	switch {
	case r.listening[in.From.Port()] && !r.listening[port]:
		return true
	case in.Format != "":
		r.listening[port] = true
		return false
	}
	return !r.listening[port] && !bytes.Contains(in.Data, []byte(`"t_ms"`))
}
