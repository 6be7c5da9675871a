package ws

import (
	"cmp"
	"time"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// Options configure a Server. The zero value of each field is its default.
type Options struct {
	// MaxClients is the most viewers at once, of both kinds together. More are
	// refused with 503. Default limits.Clients.
	MaxClients int
	// NoCompression declines every permessage-deflate offer.
	NoCompression bool
	// Portable forces the write path that Windows and TLS always use. It costs
	// a short-lived goroutine for each message and viewer.
	Portable bool

	// Stall is how long a write may wait before its viewer is dropped.
	// Default limits.Stall.
	Stall time.Duration
	// Ping is how long a WebSocket viewer may be silent before it is pinged,
	// and an event stream idle before it carries a comment. Default limits.Ping.
	Ping time.Duration
	// Pong is how long a viewer has to answer a ping before it is dropped. The
	// ping waits behind all that a slow viewer has yet to read, so too short a
	// time drops the slow with the dead. Default limits.Pong.
	Pong time.Duration
	// Grace is how long a viewer has to take its close frame and answer it,
	// and so the longest that one can hold up Shutdown. Default 1 s.
	Grace time.Duration
}

func (o Options) withDefaults() Options {
	o.MaxClients = cmp.Or(o.MaxClients, limits.Clients)
	o.Stall = cmp.Or(o.Stall, limits.Stall)
	o.Ping = cmp.Or(o.Ping, limits.Ping)
	o.Pong = cmp.Or(o.Pong, limits.Pong)
	o.Grace = cmp.Or(o.Grace, time.Second)
	return o
}
