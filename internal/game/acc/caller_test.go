package acc_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/game"
	"github.com/racefeedd/racefeedd/internal/game/acc"
	. "github.com/racefeedd/racefeedd/internal/game/acc/acctest"
)

const password = "hunter2"

var (
	register             = []byte("\x01\x04\x09\x00racefeedd\x07\x00hunter2\x64\x00\x00\x00\x00\x00")
	goodbye              = []byte{9, 5, 0, 0, 0}
	askEntries, askTrack = []byte{10, 5, 0, 0, 0}, []byte{11, 5, 0, 0, 0}
)

// connected has registered as client 5, and knows the track and car 0 with its one driver.
func connected() game.Caller {
	c := acc.Game.Call.New(password)
	c.Tick(GoAt)
	for _, data := range [][]byte{Result(5, ""), Session{}.Bytes(), EntryList(5, 0), Entry{Drivers: make([][3]string, 1)}.Bytes(), Track(5, "Quarry")} {
		c.Heard(data, GoAt)
	}
	return c
}

func TestItRegistersForEverAndSaysThatTheGameIsNotAnswering(t *testing.T) {
	c, tries := acc.Game.Call.New(password), 0
	for at := time.Duration(0); at < time.Hour; at += 200 * ms {
		if out := c.Tick(GoAt.Add(at)); out != nil {
			assert.Equal(t, [][]byte{register}, out)
			tries++
		}
	}
	assert.Equal(t, 1800, tries)
	assert.Contains(t, c.Trouble(GoAt.Add(time.Hour)), "not answering")
	assert.Empty(t, c.Hangup())
}

func TestItSaysGoodbyeBeforeLeavingOrRegisteringAgain(t *testing.T) {
	assert.Equal(t, [][]byte{goodbye}, connected().Hangup())
	c := connected()
	assert.Empty(t, c.Tick(GoAt.Add(1800*ms)))
	assert.Empty(t, c.Trouble(GoAt.Add(1800*ms)))
	assert.Equal(t, [][]byte{goodbye, register}, c.Tick(GoAt.Add(2*sec)))
}

func TestItRegistersAgainIfItsIDWasLost(t *testing.T) {
	c := acc.Game.Call.New(password)
	c.Tick(GoAt)
	assert.Empty(t, c.Heard(Car{}.Bytes(), GoAt.Add(1900*ms)))
	assert.Equal(t, [][]byte{{9}, register}, c.Tick(GoAt.Add(2*sec)))
}

func TestItAsksForWhatItLacksAtMostOnceASecond(t *testing.T) {
	for name, c := range map[string]struct {
		heard []byte
		want  [][]byte
	}{
		"a known car":    {Car{Drivers: 1}.Bytes(), nil},
		"an unknown car": {Car{ID: 1}.Bytes(), [][]byte{askEntries}},
		"a new driver":   {Car{Driver: 1, Drivers: 2}.Bytes(), [][]byte{askEntries}},
		"a new session":  {Session{Index: 1}.Bytes(), [][]byte{askEntries, askTrack}},
	} {
		t.Run(name, func(t *testing.T) {
			caller := connected()
			assert.Equal(t, c.want, caller.Heard(c.heard, GoAt.Add(sec)))
			assert.Empty(t, caller.Heard(c.heard, GoAt.Add(1999*ms)))
			assert.Equal(t, c.want, caller.Tick(GoAt.Add(2*sec)), "the answer was lost")
		})
	}
}

func TestAWrongPasswordIsReportedAndNeverRepeated(t *testing.T) {
	c, refusal := acc.Game.Call.New(password), Result(-1, "Password incorrect: "+password)
	c.Tick(GoAt)
	assert.Empty(t, c.Heard(refusal, GoAt))
	assert.Contains(t, c.Trouble(GoAt), "wrong password")
	assert.NotContains(t, c.Trouble(GoAt), password)
	assert.Equal(t, [][]byte{register}, c.Tick(GoAt.Add(2*sec)))
	c.Heard(Result(5, ""), GoAt.Add(2*sec))
	assert.Empty(t, c.Trouble(GoAt.Add(2*sec)))

	assert.Equal(t, []byte{1, 255, 255, 255, 255, 0, 1, 0, 0}, acc.Game.Call.Keep(refusal))
	assert.Contains(t, string(refusal), password, "the datagram itself is left alone")
	assert.Nil(t, acc.Game.Call.Keep(register))
	_, _, problem := acc.Game.Parse(register)
	assert.NotContains(t, problem.Text, password)
}
