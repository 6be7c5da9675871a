package feed

import (
	"cmp"
	"net/netip"
	"strings"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game"
	"github.com/racefeedd/racefeedd/internal/game/games"
	"github.com/racefeedd/racefeedd/internal/ingest/native"
)

// Input is a datagram that has been read far enough to know its feed.
type Input struct {
	frame.Report

	// An input that was not refused has a frame, or a game and its packet.
	frame  *frame.Frame
	game   *game.Game
	packet any
}

// Refuse says why the input will not be applied.
func (in *Input) Refuse(why *frame.Problem) { in.Refused, in.Problems = true, append(in.Problems, why) }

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
	// feed is the name of the last feed of a game's, made for that game and host.
	feed string
	game *game.Game
	host netip.Addr
}

// Parse finds a datagram's format and feed.
func (p *Parser) Parse(d frame.Datagram) Input {
	in := Input{Report: frame.Report{Datagram: d}}
	for _, g := range games.All {
		var problem *frame.Problem
		if in.packet, in.Format, problem = g.Parse(d.Data); problem != nil {
			in.Refuse(problem)
			return in
		} else if in.Format != "" {
			in.game, in.Feed = g, p.feedOf(g, d.From.Addr())
			return in
		}
	}
	result := p.native.Decode(d.Data)
	in.frame, in.Refused, in.Problems, in.Unknown = result.Frame, result.Frame == nil, result.Problems, result.Unknown
	if !in.Refused {
		in.Feed, in.Format = cmp.Or(in.frame.Feed, frame.DefaultFeed), "json"
	}
	return in
}

// feedOf names a game's feed after its machine, since its port and its session
// both change. A zone is left out because a recording does not keep it.
func (p *Parser) feedOf(g *game.Game, host netip.Addr) string {
	if g != p.game || host != p.host {
		if p.game, p.host, p.feed = g, host, g.Name; host.IsValid() {
			p.feed += "-" + strings.ReplaceAll(Host(host.WithZone("")).String(), ":", "-")
		}
	}
	return p.feed
}
