package feed

import (
	"cmp"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest/native"
)

// Input is a datagram that has been read far enough to know its feed.
type Input struct {
	frame.Datagram
	// Feed is empty if the datagram was refused. Problems then says why.
	Feed string
	// Format names the wire format, if it was recognised.
	Format   string
	Problems []*frame.Problem
	// Unknown lists the fields that were ignored.
	Unknown []string

	frame *frame.Frame
}

// Size is about how many bytes the input holds on to.
func (in *Input) Size() int {
	const perFrameOrSample = 640
	size := perFrameOrSample + len(in.Data)
	if in.frame != nil {
		size += perFrameOrSample * len(in.frame.Samples)
	}
	return size
}

// Parser reads datagrams of every wire format. The zero value is ready.
type Parser struct {
	native native.Decoder
}

// Parse finds a datagram's format and feed.
func (p *Parser) Parse(d frame.Datagram) Input {
	result := p.native.Decode(d.Data)
	in := Input{Datagram: d, Problems: result.Problems, Unknown: result.Unknown, frame: result.Frame}
	if in.frame != nil {
		in.Feed, in.Format = cmp.Or(in.frame.Feed, frame.DefaultFeed), "json"
	}
	return in
}
