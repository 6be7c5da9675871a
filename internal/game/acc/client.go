package acc

import (
	"encoding/binary"
	"time"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race/timeline"
)

const (
	protocolVersion = 4
	// interval is how often the game is asked to send the field.
	interval = 100 * time.Millisecond
	// registerEvery is how long the game may be silent before we register again.
	registerEvery = 2 * time.Second
	// askEvery spaces the requests for entries and for the track.
	askEvery = time.Second
)

// client keeps us registered, and supplied with the entries and the track.
type client struct {
	password string

	registered, refused bool
	id                  uint32
	// tried is when we last registered, and receivedAt when the game last sent anything.
	tried, receivedAt time.Time
	// updated is when it last sent an update, or failing that when we first tried.
	updated time.Time

	// session is the index and kind in the last update.
	session      [2]int
	cars         map[int]knownCar
	lacksEntries bool
	lacksTrack   bool
	entriesAsked time.Time
	trackAsked   time.Time
}

// knownCar is a car whose entry has come.
type knownCar struct {
	// drivers is how many the entry names.
	drivers    int
	receivedAt time.Time
}

func registration(name, password string, interval time.Duration) []byte {
	text := func(b []byte, s string) []byte {
		return append(binary.LittleEndian.AppendUint16(b, uint16(len(s))), s...)
	}
	b := text(text([]byte{registerType, protocolVersion}, name), password)
	// Without a command password the game lets us change nothing.
	return text(binary.LittleEndian.AppendUint32(b, uint32(interval.Milliseconds())), "")
}

func (c *client) request(kind byte) []byte {
	return binary.LittleEndian.AppendUint32([]byte{kind}, c.id)
}

func (c *client) Tick(now time.Time) [][]byte {
	if c.updated.IsZero() {
		c.updated = now
	}
	if now.Sub(c.tried) < registerEvery || (c.registered && now.Sub(c.receivedAt) < registerEvery) {
		return c.ask(now)
	}
	out := append(c.Hangup(), registration("racefeedd", c.password, interval))
	c.tried = now
	return out
}

func (c *client) Hangup() [][]byte {
	switch {
	case c.registered:
		c.registered = false
		return [][]byte{c.request(unregisterType)}
	case !c.refused && c.receivedAt.After(c.tried):
		// The game is sending, but its answer with our id was lost.
		return [][]byte{{unregisterType}}
	}
	return nil
}

func (c *client) Receive(data []byte, at time.Time) [][]byte {
	packet, problem := decode(data)
	if problem != nil {
		return nil
	}
	c.receivedAt = at
	switch p := packet.(type) {
	case *result:
		if !c.registered || (p.accepted && p.id != c.id) {
			c.id, c.registered, c.refused = p.id, p.accepted, !p.accepted
			c.forget()
			c.entriesAsked, c.trackAsked, c.session = time.Time{}, time.Time{}, [2]int{-1}
		}
	case *sessionUpdate:
		session := [2]int{p.index, p.kind}
		if session != c.session && c.session[0] >= 0 {
			c.forget()
		}
		c.session, c.updated, c.refused = session, at, false
	case *entryList:
		c.lacksEntries = false
	case *entry:
		if _, known := c.cars[p.id]; c.cars != nil && (known || len(c.cars) < limits.Names) {
			c.cars[p.id] = knownCar{len(p.drivers), at}
		}
	case *track:
		c.lacksTrack = false
	case *carUpdate:
		return c.takeCar(p, at)
	}
	return c.ask(at)
}

// takeCar asks who a car is if it is unknown, has a new driver, or has been
// away, since its id may then be someone else's.
func (c *client) takeCar(u *carUpdate, at time.Time) [][]byte {
	car, known := c.cars[u.id]
	if known && u.driver < car.drivers && u.drivers <= car.drivers && at.Sub(car.receivedAt) < timeline.StaleAfter {
		c.cars[u.id] = knownCar{car.drivers, at}
		return nil
	}
	delete(c.cars, u.id)
	if !c.registered || at.Sub(c.entriesAsked) < askEvery {
		return nil
	}
	c.lacksEntries = true
	return c.ask(at)
}

func (c *client) forget() { c.cars, c.lacksEntries, c.lacksTrack = map[int]knownCar{}, true, true }

// ask requests what is lacking, each at most once a second.
func (c *client) ask(now time.Time) (out [][]byte) {
	if c.registered && c.lacksEntries && now.Sub(c.entriesAsked) >= askEvery {
		c.entriesAsked, out = now, append(out, c.request(askEntriesType))
	}
	if c.registered && c.lacksTrack && now.Sub(c.trackAsked) >= askEvery {
		c.trackAsked, out = now, append(out, c.request(askTrackType))
	}
	return out
}

func (c *client) Problem(now time.Time) string {
	// One lost answer is not yet a problem.
	const patience = registerEvery + time.Second
	switch {
	case c.refused && now.Sub(c.receivedAt) < 2*patience:
		return "the game refused us, most likely for a wrong password; it must be the connectionPassword in the game's Config/broadcasting.json"
	case !c.updated.IsZero() && now.Sub(c.updated) >= patience:
		return "the game is not answering; it must be driving or spectating in a session, and updListenerPort in its Config/broadcasting.json must be this port"
	}
	return ""
}
