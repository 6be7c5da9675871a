// Package iracing reads iRacing's shared memory. The reader copies what timing needs
// into messages of our own, which are recorded, and the translator makes frames of those.
package iracing

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"math"
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game"
	"github.com/racefeedd/racefeedd/internal/limits"
)

// Game is the sim of one driver or spectator.
var Game = &game.Game{
	Name:  "iracing",
	Parse: parse,
	New:   func() game.Translator { return &translator{} },
	Connection: &game.Connection{
		Title:  "iRacing",
		Setup:  "racefeedd must run on the Windows PC of one driver or spectator. There is nothing to set in the sim.",
		Memory: &game.Memory{Name: `Local\IRSDKMemMapFileName`, New: func() game.MemoryReader { return &reader{} }},
	},
}

// Recordings hold these messages, so every later release must read them. A new
// layout needs a new first byte.
const (
	// rowType is followed by a rowHead and a rowCar for each car in the world, in little-endian order.
	rowType = 'R'
	// infoType begins an info, which is JSON.
	infoType = '{'
)

// The sim's states of a session, in order.
const (
	gridding = iota + 1
	_
	_
	racing
	flagOut
	over
)

// inPitStall is one of the sim's track surfaces.
const inPitStall = 1

// sessionKey tells one session from the next.
type sessionKey struct {
	// Event is a checksum of the track's name and the event's number.
	Event uint32 `json:"event"`
	// Number is the session's place in the event. Unique also rises when it is restarted.
	Number int32 `json:"number"`
	Unique int32 `json:"unique"`
}

// row is one instant. Its times are in seconds, and a value that the sim lacks is -1, or NaN for the weather.
type row struct {
	rowHead
	cars []rowCar
	// checksum is that of the message.
	checksum uint32
}

type rowHead struct {
	Key                    sessionKey
	Time, Total, Remaining float64
	Flags                  uint32
	State, Laps, Camera    int32
	// Behind says that the sim is showing its replay of an earlier moment.
	Behind           bool
	Skies            int8
	Air, Track, Rain float32
}

type rowCar struct {
	Index     uint8
	Completed int32
	Fraction  float32
	Surface   int8
	InPit     bool
	Tyre      int8
}

func (c *rowCar) dist() float64 { return float64(c.Completed) + float64(c.Fraction) }

// isSound reports whether a car is in the world, at a place that can be. The fraction may be a little below 0.
func (c *rowCar) isSound() bool {
	return c.Fraction > -0.1 && c.Fraction < 1.1 && c.Completed >= -1 && c.Completed < limits.Laps
}

// info is what the sim's text says of one session. It has no account ids.
type info struct {
	Key sessionKey `json:"key"`
	// Time is the session's when the text was read.
	Time    float64 `json:"time"`
	Track   string  `json:"track"`
	Type    string  `json:"type"`
	Name    string  `json:"name"`
	Laps    int     `json:"laps,omitempty"`
	Seconds float64 `json:"seconds,omitempty"`
	// Sectors has the fraction at which each begins.
	Sectors  []float64      `json:"sectors,omitempty"`
	Tyres    map[int]string `json:"tyres,omitempty"`
	Teams    bool           `json:"teams,omitempty"`
	Entries  []entry        `json:"entries"`
	Results  []result       `json:"results,omitempty"`
	Official bool           `json:"official,omitempty"`

	data []byte
}

// entry is a car that takes part.
type entry struct {
	Index  uint8  `json:"index"`
	Driver string `json:"driver"`
	Team   string `json:"team,omitempty"`
	Number string `json:"number,omitempty"`
	Class  string `json:"class,omitempty"`
	Color  string `json:"color,omitempty"`
	// Qualified is its place in qualifying, from 1.
	Qualified int `json:"qualified,omitempty"`
}

// result is a line of the sim's own classification, which is in order. A time that it lacks is -1.
type result struct {
	Index uint8 `json:"index"`
	Laps  int   `json:"laps"`
	// Time, in a race, is the gap to the first car that completed the same lap.
	Time float64 `json:"time"`
	Last float64 `json:"last"`
	Best float64 `json:"best"`
	// Out is why the car is no longer running.
	Out string `json:"out,omitempty"`
}

// Neither can fail: a row has only fixed sizes, and an info only finite numbers.

func (r *row) encode() []byte {
	data, _ := binary.Append([]byte{rowType}, binary.LittleEndian, &r.rowHead)
	data, _ = binary.Append(data, binary.LittleEndian, r.cars)
	return data
}

func (in *info) encode() []byte {
	data, _ := json.Marshal(in)
	return data
}

func parse(data []byte) (packet any, format string, problem *frame.Problem) {
	ok := false
	switch {
	case len(data) > 0 && data[0] == rowType:
		packet, ok = decodeRow(data)
	case len(data) > 0 && data[0] == infoType:
		packet, ok = decodeInfo(data)
	default:
		return nil, "", nil
	}
	if !ok {
		return nil, "iracing", frame.Problemf(frame.Malformed, "the message from iRacing is damaged")
	}
	return packet, "iracing", nil
}

func decodeRow(data []byte) (*row, bool) {
	r := &row{checksum: crc32.ChecksumIEEE(data)}
	n, err := binary.Decode(data[1:], binary.LittleEndian, &r.rowHead)
	cars, size := data[1+n:], binary.Size(rowCar{})
	if err != nil || len(cars)%size != 0 || len(cars) > size*limits.Racers {
		return nil, false
	}
	r.cars = make([]rowCar, len(cars)/size)
	_, err = binary.Decode(cars, binary.LittleEndian, r.cars)
	return r, err == nil && isTime(r.Time) && !slices.ContainsFunc(r.cars, func(c rowCar) bool { return !c.isSound() })
}

func decodeInfo(data []byte) (*info, bool) {
	in := &info{data: data}
	if json.Unmarshal(data, in) != nil || len(in.Entries) > limits.Racers || len(in.Results) > limits.Racers {
		return nil, false
	}
	return in, isTime(in.Time)
}

// isTime reports whether some seconds can be a reading of the session's clock.
func isTime(s float64) bool { return s >= 0 && s <= limits.Clock.Seconds() }

// seconds converts a time, which is absent if the sim has none.
func seconds(s float64) (d frame.Opt[time.Duration]) {
	if isTime(s) {
		return frame.Some(time.Duration(math.Round(s*1e6)) * time.Microsecond)
	}
	return d
}
