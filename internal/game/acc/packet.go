// Package acc reads the broadcasting protocol, version 4, of Assetto Corsa
// Competizione. docs/games.md says how to set the game up.
package acc

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game"
)

// Game is Assetto Corsa Competizione.
var Game = &game.Game{
	Name:  "acc",
	Parse: parse,
	New:   func() game.Translator { return &translator{entries: map[int]*entry{}} },
	Connection: &game.Connection{
		Title: "Assetto Corsa Competizione", Port: 9000, TakesPassword: true,
		Setup: `racefeedd connects to the game of one driver or spectator. Close the game, and in Documents\Assetto Corsa Competizione\Config\broadcasting.json ` +
			"set updListenerPort to the game's port below, and connectionPassword to a password of your own. Then join a session.",
		New:  func(password string) game.Client { return &client{password: password} },
		Keep: keep,
	},
}

// The first byte of a datagram from the game.
const (
	resultType = iota + 1
	sessionType
	carType
	entryListType
	trackType
	entryType
	eventType
)

// The first byte of a datagram to the game.
const (
	registerType   = 1
	unregisterType = 9
	askEntriesType = 10
	askTrackType   = 11
)

// The phases of a session that matter here. Those between noPhase and green lead up to the start.
const (
	noPhase   = 0
	formation = 3
	green     = 5
	timeIsUp  = 6
	over      = 7
)

// Where a car is.
const (
	nowhere = iota
	onTrack
	pitLane
	pitEntry
	pitExit
)

const (
	// savedReplay is the kind of session that is a replay from the gallery.
	savedReplay = 14
	// accident is a kind of event.
	accident = 4
	// sectors is how many every track has.
	sectors = 3
)

// result answers a registration. Its text is not kept, in case it quotes the password.
type result struct {
	id       uint32
	accepted bool
}

// sessionUpdate begins an instant. One carUpdate for each car follows it.
type sessionUpdate struct {
	data []byte
	// index counts the events and, within each, the sessions.
	index              int
	kind, phase        int
	elapsed, remaining time.Duration
	focus              int
	replay             bool
	air, track         int
	// cloud and rain are in tenths.
	cloud, rain int
	best        lap
}

// isLive reports whether the cars that follow are those of a session in progress.
func (u *sessionUpdate) isLive() bool {
	return !u.replay && u.kind != savedReplay && u.phase != noPhase
}

type carUpdate struct {
	id, driver, drivers int
	// x and y are metres, but small angles in older versions of the game.
	x, y                    float64
	location, kmh, position int
	// fraction is of a lap, from 0 up to 1.
	fraction            float64
	laps                int
	best, last, current lap
}

// lap has zero for a time that the game did not give.
type lap struct {
	time                           time.Duration
	sectors                        [sectors]time.Duration
	invalid, counts, outLap, inLap bool
}

type entryList struct{ ids []int }

type track struct {
	data       []byte
	name       string
	id, metres int
}

type entry struct {
	data              []byte
	id, model, number int
	team              string
	drivers           []driver
}

type driver struct{ first, last, short string }

type event struct {
	kind, car int
	text      string
	// stamp is not on the session's clock. It only tells one event from another.
	stamp int
}

func parse(data []byte) (packet any, format string, problem *frame.Problem) {
	packet, problem = decode(data)
	return packet, "acc", problem
}

// keep removes whatever could hold the password: the text of a result, and a
// client's own datagrams, which another tool's capture has too.
func keep(data []byte) []byte {
	const beforeText = 7
	switch {
	case len(data) == 0:
		return nil
	case data[0] == resultType:
		if _, problem := decode(data); problem != nil {
			return nil
		}
		return append(data[:beforeText:beforeText], 0, 0)
	case data[0] >= unregisterType && data[0] <= askTrackType:
		return nil
	}
	return data
}
