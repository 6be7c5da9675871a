package feed

import (
	"cmp"
	"net/netip"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest/f1"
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

	// An input that was not refused has one of these.
	frame  *frame.Frame
	packet *f1.Packet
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
	// f1Feed is the feed of f1Host, the last to send an F1 packet.
	f1Host netip.Addr
	f1Feed string
}

// Parse finds a datagram's format and feed.
func (p *Parser) Parse(d frame.Datagram) Input {
	if packet, format, problem := f1.Parse(d.Data); problem != nil {
		return Input{Datagram: d, Format: format, Problems: []*frame.Problem{problem}}
	} else if packet != nil {
		if host := d.From.Addr(); p.f1Feed == "" || host != p.f1Host {
			p.f1Host, p.f1Feed = host, f1FeedName(host)
		}
		return Input{Datagram: d, Feed: p.f1Feed, Format: format, packet: packet}
	}
	result := p.native.Decode(d.Data)
	in := Input{Datagram: d, Problems: result.Problems, Unknown: result.Unknown, frame: result.Frame}
	if in.frame != nil {
		in.Feed, in.Format = cmp.Or(in.frame.Feed, frame.DefaultFeed), "json"
	}
	return in
}
