package ingest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game"
	"github.com/racefeedd/racefeedd/internal/ingest/listen"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race/feed"
	"github.com/racefeedd/racefeedd/internal/state"
)

// connection is the conversation with one game.
type connection struct {
	contact
	socket *sharedSocket
	// lookingUp follows the host, if that is a name.
	lookingUp job

	// These are under mu.
	client game.Client
	// addr is not valid until the host's name has been found, and notFound then says why.
	addr     netip.AddrPort
	notFound string
	// registration is what the caller last sent of its own accord.
	registration [][]byte
	// hungUp keeps anything from being asked for after the goodbye.
	hungUp bool
}

func newConnection(t Target, cfg *ConnectionsConfig) *connection {
	c := &connection{contact: contact{Target: t, cfg: cfg}, client: t.Game.Connection.New(t.password)}
	if ip, err := netip.ParseAddr(t.machine()); err == nil {
		c.addr = netip.AddrPortFrom(ip, t.Port)
	}
	return c
}

var errOwnPort = errors.New("that is racefeedd's own UDP port; name the port that the game listens on")

func (c *connection) takesPlugins() bool { return c.Game.Connection.ListenPort != 0 }

// plugins are the targets of --forward, if they can be chained behind this game.
func (c *connection) plugins() []netip.AddrPort {
	if !c.takesPlugins() {
		return nil
	}
	return c.cfg.Forward.targets()
}

// checkForLoop refuses ports with which a datagram would go round for ever.
func (c *connection) checkForLoop() error {
	addr := c.address()
	if addr.IsValid() && reaches(addr, c.cfg.Own) {
		return errOwnPort
	}
	for _, plugin := range c.plugins() {
		if plugin == addr || reaches(plugin, listen.Address{Host: "0.0.0.0", Port: c.Listen}) {
			return fmt.Errorf("--forward %s names one of this game's ports; have the other plugin listen on one of its own", plugin)
		}
	}
	return nil
}

func (c *connection) start() {
	if !c.address().IsValid() {
		c.lookingUp.start(c.followName)
	}
	c.socket.start()
}

func (c *connection) stop() {
	c.lookingUp.stop()
	c.hangUp()
	c.socket.leave(c)
}

func (c *connection) address() netip.AddrPort {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.addr
}

// followName looks the host up whenever the game is silent, since it may come back at another address.
func (c *connection) followName(ctx context.Context) {
	every(ctx, limits.LookUpEvery, func() {
		c.mu.Lock()
		silent := Now().Sub(c.receivedAt) >= limits.LookUpEvery
		c.mu.Unlock()
		if silent {
			c.lookUp(ctx)
		}
	})
}

func (c *connection) lookUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, limits.LookUp)
	defer cancel()
	found, err := c.cfg.lookUp(ctx, "ip", c.Host)
	var addr netip.AddrPort
	notFound := "no machine of that name was found; check the name, and the network"
	if err == nil && len(found) > 0 {
		addr = netip.AddrPortFrom(pickAddress(found, c.address().Addr()), c.Port)
		if reaches(addr, c.cfg.Own) {
			addr, notFound = netip.AddrPort{}, errOwnPort.Error()
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	// An address that was good outlasts a failure of DNS.
	c.notFound = notFound
	if addr.IsValid() {
		c.addr = addr
	}
}

// use runs the caller, under c.mu. A bug in a game's code costs only the conversation so far.
func (c *connection) use(do func()) {
	if !c.survives(do) {
		c.client = c.Game.Connection.New(c.password)
	}
}

func (c *connection) send(datagrams [][]byte) {
	for _, data := range datagrams {
		c.socket.send(data, c.addr)
	}
}

func (c *connection) tick(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.hungUp {
		return
	}
	if c.addr.IsValid() && c.socket.isOpen() {
		c.use(func() {
			if out := c.client.Tick(now); len(out) > 0 {
				c.registration = out
				c.send(out)
			}
		})
	}
	c.logChange(c.problem(now), now)
}

// receive takes a datagram that came from the game's address.
func (c *connection) receive(d frame.Datagram) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// What only echoes us is no game, and would put the password into a recording.
	if c.hungUp || slices.ContainsFunc(c.registration, func(sent []byte) bool { return bytes.Equal(sent, d.Data) }) {
		return
	}
	c.receivedAt, d.Game = d.At, c.Game.Name
	c.use(func() {
		d.Data = c.Game.Connection.Kept(d.Data)
		if d.Data != nil {
			// Only a JSON frame is ever answered.
			c.cfg.Deliver(d, func([]byte, netip.AddrPort) {})
			c.send(c.client.Receive(d.Data, d.At))
		}
	})
}

func (c *connection) hangUp() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.addr.IsValid() && c.socket.isOpen() && !c.hungUp {
		c.use(func() { c.send(c.client.Hangup()) })
	}
	c.hungUp = true
}

// problem runs under c.mu.
func (c *connection) problem(now time.Time) (text string) {
	switch {
	case !c.socket.isOpen():
		return c.socket.problem()
	case !c.addr.IsValid():
		return c.notFound
	}
	c.use(func() { text = c.client.Problem(now) })
	return text
}

func (c *connection) status(now time.Time) state.Connection {
	c.mu.Lock()
	defer c.mu.Unlock()
	status := c.describe(c.problem(now), now)
	status.Local = c.socket.local()
	if c.addr.IsValid() {
		status.Feed = feed.NameFor(c.Game, c.addr)
	}
	return status
}
