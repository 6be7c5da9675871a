// Package ac reads the UDP plugin protocol of Assetto Corsa's dedicated server.
// A client asks the server for what it does not send by itself, and a translator
// turns its packets into frames. docs/games.md says what is taken from them.
package ac

import (
	"cmp"
	"encoding/binary"
	"math"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game"
)

// Game is Assetto Corsa's entry in the list of games.
var Game = &game.Game{
	Name: "ac", Parse: parse, New: func() game.Translator { return &translator{} },
	Connection: &game.Connection{
		Title: "Assetto Corsa", Port: 11000, ListenPort: 12000, Keep: keep,
		Setup: "racefeedd connects to the dedicated server as its UDP plugin. In the server's cfg/server_cfg.ini, set UDP_PLUGIN_LOCAL_PORT to the game's port below, " +
			"and UDP_PLUGIN_ADDRESS to racefeedd's machine and the listen port, such as 127.0.0.1:12000. Then restart the server.",
		New: func(string) game.Client { return &client{} },
	},
}

// A datagram's first byte is its type.
const (
	newSessionType  = 50
	joinedType      = 51
	leftType        = 52
	positionType    = 53
	carInfoType     = 54
	endedType       = 55
	versionType     = 56
	chatType        = 57
	loadedType      = 58
	sessionInfoType = 59
	errorType       = 60
	lapType         = 73
	collisionType   = 130
)

const (
	protocolVersion = 4
	// slots is how many cars a byte can number.
	slots = 256
	// noTime is a table's time for a car without a lap, outside a race.
	noTime = 999_999_999 * time.Millisecond
	// withCar is the kind of collision that names another car.
	withCar = 10
)

// sessionKey is what stays the same throughout a session.
type sessionKey struct {
	index, minutes, laps int
	kind                 frame.Kind
	track, layout, name  string
}

// sessionPacket announces a new session, or answers a request for one.
type sessionPacket struct {
	sessionKey
	announced bool
	// current is false in an answer about another session of the server's list.
	current   bool
	version   byte
	air, road int8
	weather   string
	// elapsed is the session's clock, which is negative before GO. If isUptime, it is
	// the time since the server started, and a race's GO comes wait after its announcement.
	elapsed, wait time.Duration
	isUptime      bool
}

// driverPacket says that a driver has joined or left, or answers a request for a car.
type driverPacket struct {
	slot              byte
	connected, answer bool
	name, team        string
	data              []byte
}

// positionPacket is a car on the ground plane, in metres.
type positionPacket struct {
	slot                  byte
	x, y, speed, fraction float64
}

// lapPacket is one car's lap, with the table of every slot in the server's order.
type lapPacket struct {
	slot  byte
	time  time.Duration
	cut   bool
	table []row
	// own is that car's row.
	own row
}

// row is a slot in the server's table. In a race, time is the total. Otherwise
// it is the best lap, and laps counts only those without cuts.
type row struct {
	slot     byte
	time     time.Duration
	laps     int
	finished bool
}

type collisionPacket struct {
	slot  byte
	other frame.Opt[byte]
}

type (
	endedPacket   struct{}
	startedPacket struct{ version byte }
	errorPacket   struct{ text string }
	unusedPacket  struct{}
)

// parse checks a datagram. Bytes after the last known field are passed over.
func parse(data []byte) (packet any, format string, problem *frame.Problem) {
	if len(data) == 0 {
		return nil, "", nil
	}
	r := reader{rest: data[1:]}
	switch data[0] {
	case newSessionType, sessionInfoType:
		packet = readSession(&r, data[0] == newSessionType)
	case joinedType, leftType, carInfoType:
		packet = readDriver(&r, data)
	case positionType:
		packet = readPosition(&r)
	case lapType:
		packet = readLap(&r)
	case collisionType:
		packet = readCollision(&r)
	case endedType:
		// AssettoServer leaves out the path of the result file.
		packet = (endedPacket{})
		if len(r.rest) > 0 {
			r.wide()
		}
	case versionType:
		packet = startedPacket{r.u8()}
	case errorType:
		packet = errorPacket{withoutLongNumbers(r.wide())}
	case chatType, loadedType:
		packet = unusedPacket{}
	default:
		return nil, "", nil
	}
	if r.fault != "" {
		return nil, "ac", frame.Problemf(frame.Malformed,
			"an Assetto Corsa packet of type %d %s; check that only the server sends to this port", data[0], r.fault)
	}
	return packet, "ac", nil
}

func readSession(r *reader, announced bool) *sessionPacket {
	p := &sessionPacket{announced: announced, version: r.u8()}
	index, current := r.u8(), r.u8()
	p.index, p.current = int(index), announced || index == current
	r.u8()   // the number of sessions
	r.wide() // the server's name
	p.track, p.layout, p.name = r.narrow(), r.narrow(), r.narrow()
	p.kind = cmp.Or(map[byte]frame.Kind{2: frame.Qualifying, 3: frame.Race}[r.u8()], frame.Practice)
	p.minutes, p.laps = r.u16(), r.u16()
	wait := r.u16()
	p.air, p.road = int8(r.u8()), int8(r.u8())
	// AssettoServer writes the weather in wide characters. Only the clock comes after it.
	if len(r.rest) > 0 && len(r.rest) == 1+4*int(r.rest[0])+4 {
		p.isUptime = r.rest[0] > 0
		p.weather = r.wide()
	} else {
		p.weather = r.narrow()
	}
	p.elapsed = time.Duration(int32(r.u32())) * time.Millisecond
	// AssettoServer's clock is its uptime. That is never far below zero, and no session is over when it is announced.
	over := announced && p.minutes > 0 && p.elapsed > time.Duration(p.minutes)*time.Minute
	p.isUptime = (p.isUptime && p.elapsed > -time.Second) || over
	if p.kind == frame.Race {
		// That server gives the wait in seconds. With any other, elapsed tells it.
		p.wait = time.Duration(wait) * time.Second
	}
	return p
}

func readDriver(r *reader, data []byte) *driverPacket {
	p := &driverPacket{data: data, answer: data[0] == carInfoType}
	if p.answer {
		p.slot, p.connected = r.u8(), r.u8() != 0
		r.wide() // model
		r.wide() // skin
		p.name, p.team = r.wide(), r.wide()
		r.skipPrivate()
		return p
	}
	p.name = r.wide()
	r.skipPrivate()
	p.slot, p.connected = r.u8(), data[0] == joinedType
	r.narrow() // model
	r.narrow() // skin
	return p
}

func readPosition(r *reader) *positionPacket {
	slot := r.u8()
	x, _, z := r.f32(), r.f32(), r.f32()
	vx, _, vz := r.f32(), r.f32(), r.f32()
	r.take(3) // gear and rpm
	fraction := r.f32()
	r.require(frame.Finite(x+z+vx+vz) && math.Abs(fraction) <= 2, "has a position that is on no track")
	return &positionPacket{slot: slot, x: x, y: -z, speed: math.Hypot(vx, vz), fraction: fraction}
}

func readLap(r *reader) *lapPacket {
	p := &lapPacket{slot: r.u8(), time: r.millis(), cut: r.u8() > 0}
	var listed [slots]bool
	for range r.u8() {
		row := row{slot: r.u8(), time: r.millis(), laps: r.u16(), finished: r.u8() != 0}
		r.require(!listed[row.slot], "lists a car twice")
		listed[row.slot], p.table = true, append(p.table, row)
		if row.slot == p.slot {
			p.own = row
		}
	}
	r.require(listed[p.slot], "is the lap of a car that it does not list")
	return p
}

func readCollision(r *reader) *collisionPacket {
	kind := r.u8()
	p := &collisionPacket{slot: r.u8()}
	if kind == withCar {
		p.other = frame.Some(r.u8())
	}
	r.take(7 * 4) // the speed and the place of the impact
	return p
}

// reader takes fields off a datagram. Past its end, they are zero.
type reader struct {
	rest []byte
	// fault is the first thing that was wrong.
	fault string
	// private is the Steam id, with its count, and all that follows it.
	private []byte
}

func (r *reader) require(ok bool, fault string) {
	if !ok && r.fault == "" {
		r.fault = fault
	}
}

func (r *reader) take(n int) (field []byte) {
	if n > len(r.rest) {
		r.require(false, "is cut short")
		r.rest = nil
		return make([]byte, n)
	}
	field, r.rest = r.rest[:n], r.rest[n:]
	return field
}

func (r *reader) u8() byte     { return r.take(1)[0] }
func (r *reader) u16() int     { return int(binary.LittleEndian.Uint16(r.take(2))) }
func (r *reader) u32() uint32  { return binary.LittleEndian.Uint32(r.take(4)) }
func (r *reader) f32() float64 { return float64(math.Float32frombits(r.u32())) }

func (r *reader) millis() time.Duration {
	t := time.Duration(r.u32()) * time.Millisecond
	r.require(t <= noTime, "has a time of over 11 days")
	return t
}

// narrow reads a count and that many bytes.
func (r *reader) narrow() string { return game.Tidy(string(r.take(int(r.u8())))) }

// wide reads a count and that many UTF-32 characters.
func (r *reader) wide() string {
	characters := make([]rune, r.u8())
	for i := range characters {
		characters[i] = rune(r.u32())
	}
	return game.Tidy(string(characters))
}

// skipPrivate passes over a Steam id, which is never decoded.
func (r *reader) skipPrivate() {
	r.private = r.rest
	r.take(4 * int(r.u8()))
}
