package ac

import "time"

// The requests that are sent.
const (
	setIntervalType = 200
	askCarType      = 201
	askSessionType  = 204
)

const (
	// interval is how often positions are asked to come.
	interval = 100 * time.Millisecond
	// slowInterval is too long between two positions of a car. The server has one
	// interval for all its plugins, so a shorter one is left as it is.
	slowInterval = 400 * time.Millisecond
	// askEvery is how often the session is asked for, and anything that is still lacking.
	askEvery = time.Second
	// silentFor is how long the server, or a car on it, may be silent.
	silentFor = 3 * time.Second
	// mostTries bounds the requests for one car, since AssettoServer answers none for an empty slot.
	mostTries = 5
)

// client asks a server for positions, for its session and for its drivers. The
// protocol has no handshake, so the request for the session is also the ping.
type client struct {
	began, receivedAt, asked time.Time
	// answers says that the server has answered a ping. If not, its silence means nothing.
	answers bool
	// flowing is when positions last came as often as they should.
	flowing time.Time
	cars    [slots]carStatus
}

type carStatus struct {
	// known says that the server has answered who is in the car, or that nobody is.
	known, connected bool
	// tries is how many more times the car will be asked for.
	tries    int
	asked    time.Time
	position time.Time
}

func askPositions() []byte { return []byte{setIntervalType, byte(interval / time.Millisecond), 0} }

// askSession asks for session -1, the current one.
func askSession() []byte { return []byte{askSessionType, 0xff, 0xff} }

func (c *client) Tick(now time.Time) (requests [][]byte) {
	if c.began.IsZero() {
		c.began = now
	}
	// Ticks come a little early as often as late.
	if now.Sub(c.asked) < askEvery*9/10 {
		return nil
	}
	c.asked = now
	if now.Sub(c.flowing) > askEvery {
		requests = append(requests, askPositions())
	}
	requests = append(requests, askSession())
	if now.Sub(c.receivedAt) > silentFor {
		return requests
	}
	for slot := range c.cars {
		if car := &c.cars[slot]; !car.position.IsZero() && now.Sub(car.position) > silentFor {
			// Its driver may have left in a packet that was lost.
			*car = carStatus{tries: mostTries}
		}
		requests = append(requests, c.ask(byte(slot), now)...)
	}
	return requests
}

func (c *client) Receive(data []byte, at time.Time) (requests [][]byte) {
	packet, _, _ := parse(data)
	if packet == nil {
		return nil
	}
	if at.Sub(c.receivedAt) > silentFor && c.answers {
		// Anyone may have come or gone meanwhile.
		c.doubtDrivers()
	}
	c.receivedAt = at
	switch p := packet.(type) {
	case startedPacket:
		c.doubtDrivers()
		return [][]byte{askPositions()}
	case *sessionPacket:
		if p.announced {
			c.doubtDrivers()
			return [][]byte{askPositions(), askSession()}
		}
		c.answers = true
	case *driverPacket:
		car := &c.cars[p.slot]
		*car = (carStatus{known: p.answer || !p.connected, connected: p.connected, asked: car.asked})
		if !car.known {
			// Only the answer has the team.
			return c.lacks(p.slot, at)
		}
	case *positionPacket:
		car := &c.cars[p.slot]
		if at.Sub(car.position) < slowInterval {
			c.flowing = at
		}
		car.position = at
		if !car.known || !car.connected {
			return c.lacks(p.slot, at)
		}
	case *lapPacket:
		for _, row := range p.table {
			if car := &c.cars[row.slot]; (row.laps > 0 && !car.known) || (row.slot == p.slot && !car.connected) {
				requests = append(requests, c.lacks(row.slot, at)...)
			}
		}
	}
	return requests
}

// doubtDrivers has every driver asked for again.
func (c *client) doubtDrivers() {
	for slot := range c.cars {
		if car := &c.cars[slot]; car.connected {
			car.known, car.tries = false, mostTries
		}
	}
}

func (c *client) lacks(slot byte, now time.Time) [][]byte {
	c.cars[slot].tries = mostTries
	return c.ask(slot, now)
}

func (c *client) ask(slot byte, now time.Time) [][]byte {
	car := &c.cars[slot]
	if car.tries == 0 || now.Sub(car.asked) < askEvery*9/10 {
		return nil
	}
	car.tries, car.asked = car.tries-1, now
	return [][]byte{{askCarType, slot}}
}

// Hangup sends nothing: the protocol has no goodbye.
func (*client) Hangup() [][]byte { return nil }

func (c *client) Problem(now time.Time) string {
	switch {
	case c.receivedAt.IsZero() && !c.began.IsZero() && now.Sub(c.began) > silentFor:
		return "the server is not answering: start it, and in its server_cfg.ini set UDP_PLUGIN_LOCAL_PORT to this port " +
			"and UDP_PLUGIN_ADDRESS to this machine and the listen port (by custom 11000, and 127.0.0.1:12000). " +
			"AssettoServer also needs EnableLegacyPluginInterface: true in extra_cfg.yml. " +
			"Assetto Server Manager rewrites server_cfg.ini, so set both in its server options, and run racefeedd on the same machine"
	case c.answers && now.Sub(c.receivedAt) > silentFor:
		return "the server is not answering any more: check that it is still running"
	}
	return ""
}
