package acc

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game"
	"github.com/racefeedd/racefeedd/internal/limits"
)

// decode reads one datagram from the game. No problem quotes any of its text.
func decode(data []byte) (packet any, problem *frame.Problem) {
	r := reader{rest: data}
	kind := r.u8()
	switch kind {
	case resultType:
		packet = r.result()
	case sessionType:
		packet = r.sessionUpdate(data)
	case carType:
		packet = r.carUpdate()
	case entryListType:
		packet = r.entryList()
	case trackType:
		packet = r.track(data)
	case entryType:
		packet = r.entry(data)
	case eventType:
		packet = &event{kind: r.u8(), text: r.text(), stamp: r.i32(), car: r.i32()}
	default:
		return nil, frame.Problemf(frame.Unsupported,
			"Competizione sends no packet of type %d; check that the address is the game's broadcasting port", kind)
	}
	switch {
	case r.short:
		return nil, frame.Problemf(frame.Malformed,
			"a Competizione packet of type %d is cut short at %d bytes; version 4 of the broadcasting protocol is needed", kind, len(data))
	case r.impossible != "":
		return nil, frame.Problemf(frame.OutOfRange, "a Competizione packet of type %d has an impossible %s, and was left out", kind, r.impossible)
	}
	return packet, nil
}

// reader reads little-endian fields in turn. Past the end they are zero.
type reader struct {
	rest  []byte
	short bool
	// impossible names a field whose value cannot be right.
	impossible string
}

func (r *reader) bytes(n int) []byte {
	if n > len(r.rest) {
		r.rest, r.short = nil, true
		return make([]byte, min(n, 4))
	}
	b := r.rest[:n]
	r.rest = r.rest[n:]
	return b
}

func (r *reader) u8() int      { return int(r.bytes(1)[0]) }
func (r *reader) flag() bool   { return r.u8() != 0 }
func (r *reader) u16() int     { return int(binary.LittleEndian.Uint16(r.bytes(2))) }
func (r *reader) u32() uint32  { return binary.LittleEndian.Uint32(r.bytes(4)) }
func (r *reader) i32() int     { return int(int32(r.u32())) }
func (r *reader) f32() float64 { return float64(math.Float32frombits(r.u32())) }
func (r *reader) skipText()    { r.bytes(r.u16()) }
func (r *reader) text() string { return game.Tidy(string(r.bytes(r.u16()))) }

func (r *reader) require(ok bool, field string) {
	if !ok {
		r.impossible = field
	}
}

func (r *reader) clock() time.Duration {
	ms := r.f32()
	r.require(math.Abs(ms) <= float64(limits.Clock.Milliseconds()), "session clock")
	return frame.Millis(ms)
}

// lapTime is zero for the largest integer, which is how the game says that it has none.
func (r *reader) lapTime() time.Duration {
	if ms := r.i32(); ms > 0 && ms < math.MaxInt32 {
		return time.Duration(ms) * time.Millisecond
	}
	return 0
}

func (r *reader) lap() (l lap) {
	l.time = r.lapTime()
	r.bytes(4) // car and driver
	n := r.u8()
	for i := range n {
		if t := r.lapTime(); n == sectors {
			l.sectors[i] = t
		}
	}
	l.invalid, l.counts, l.outLap, l.inLap = r.flag(), r.flag(), r.flag(), r.flag()
	return l
}

// result is strict, because a registration has the same first byte.
func (r *reader) result() *result {
	id, accepted, mayCommand := r.u32(), r.u8(), r.u8()
	r.skipText()
	r.require(accepted <= 1 && mayCommand <= 1 && len(r.rest) == 0, "answer")
	return &result{id, accepted == 1}
}

func (r *reader) sessionUpdate(data []byte) *sessionUpdate {
	u := &sessionUpdate{data: data, index: r.u16()<<16 | r.u16(), kind: r.u8(), phase: r.u8(), elapsed: r.clock(), remaining: r.clock(), focus: r.i32()}
	for range 3 {
		r.skipText() // camera set, camera and HUD page
	}
	u.replay = r.flag()
	if u.replay {
		r.bytes(8) // the replay's two clocks
	}
	r.bytes(4) // time of day
	u.air, u.track, u.cloud, u.rain = r.u8(), r.u8(), r.u8(), r.u8()
	r.bytes(1) // wetness
	u.best = r.lap()
	return u
}

func (r *reader) carUpdate() *carUpdate {
	// overshoot is how far a fraction may stray outside the lap as it wraps.
	const overshoot = 0.1
	u := &carUpdate{id: r.u16(), driver: r.u16(), drivers: r.u8()}
	r.bytes(1) // gear
	u.x, u.y = r.f32(), r.f32()
	r.bytes(4) // heading
	u.location, u.kmh, u.position = r.u8(), r.u16(), r.u16()
	r.bytes(4) // cup position and track position
	fraction := r.f32()
	r.require(fraction >= -overshoot && fraction <= 1+overshoot, "lap fraction")
	u.fraction, u.laps = fraction-math.Floor(fraction), r.u16()
	r.bytes(4) // delta
	u.best, u.last, u.current = r.lap(), r.lap(), r.lap()
	return u
}

func (r *reader) entryList() *entryList {
	r.bytes(4) // connection
	n, list := r.u16(), &entryList{}
	r.require(n <= limits.Racers, "number of cars")
	for range min(n, limits.Racers) {
		list.ids = append(list.ids, r.u16())
	}
	return list
}

func (r *reader) track(data []byte) *track {
	r.bytes(4) // connection
	t := &track{data: data, name: r.text(), id: r.i32(), metres: r.i32()}
	for range r.u8() {
		r.skipText() // a camera set
		for range r.u8() {
			r.skipText() // its cameras
		}
	}
	for range r.u8() {
		r.skipText() // HUD pages
	}
	return t
}

func (r *reader) entry(data []byte) *entry {
	e := &entry{data: data, id: r.u16(), model: r.u8(), team: r.text(), number: r.i32()}
	r.bytes(4) // cup, present driver and nationality
	for range r.u8() {
		e.drivers = append(e.drivers, driver{r.text(), r.text(), r.text()})
		r.bytes(3) // category and nationality
	}
	return e
}
