package browser

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/tests/harness"
)

type fields map[string]any

// car laps at the game's pace, a fixed time behind a car that left the line at GO.
type car struct {
	id       string
	behindMs int64
	more     fields
}

// game sends a race whose every figure follows from arithmetic.
type game struct {
	*harness.Daemon
	t       *testing.T
	lapMs   int64
	stepMs  int64
	clockMs int64
	frame   fields
	cars    []*car
	// gainMs is what some cars take off their behindMs in each lapMs.
	gainMs map[string]int64
	// locate, if set, gives x and y for a distance in laps.
	locate func(dist float64) (x, y float64)
}

// newGame starts a daemon for a game with laps of 30 s.
func newGame(t *testing.T, cars []*car, flags ...string) *game {
	t.Helper()
	return &game{
		Daemon: harness.Start(t, append([]string{"serve"}, flags...)...), t: t, cars: cars,
		lapMs: 30_000, stepMs: 1000, frame: fields{"race_id": 1, "track": "Test Ring", "laps": 10},
	}
}

// trio is Ada, then Ben 1.5 s behind her, then Cy 2.7 s behind him.
func trio() []*car {
	return []*car{
		{"a", 0, fields{"name": "Ada Alder", "code": "ALD", "color": "#ff0000"}},
		{"b", 1500, fields{"name": "Ben Birch", "code": "BIR"}},
		{"c", 4200, fields{"name": "Cy Cedar", "code": "CED"}},
	}
}

// send sends the frame of the present instant.
func (g *game) send() {
	g.t.Helper()
	var racers []fields
	for _, c := range g.cars {
		dist := float64(max(g.clockMs, 0)-c.behindMs+g.gainMs[c.id]*g.clockMs/g.lapMs) / float64(g.lapMs)
		racer := fields{"id": c.id, "dist": dist}
		if g.locate != nil {
			racer["x"], racer["y"] = g.locate(dist)
		}
		maps.Copy(racer, c.more)
		racers = append(racers, racer)
	}
	frame := fields{"t_ms": g.clockMs, "racers": racers}
	maps.Copy(frame, g.frame)
	text, err := json.Marshal(frame)
	require.NoError(g.t, err)
	g.Send(string(text))
}

// runTo sends frames, as fast as they will go, until the race clock reads a time.
func (g *game) runTo(ms int64) {
	g.t.Helper()
	for sent := 1; ; sent++ {
		g.send()
		if g.clockMs >= ms {
			return
		}
		// A longer burst could overflow the daemon's socket.
		if sent%20 == 0 {
			g.StateAt(g.clockMs)
		}
		g.clockMs = min(ms, g.clockMs+g.stepMs)
	}
}

// step sends one more frame.
func (g *game) step() {
	g.t.Helper()
	g.clockMs += g.stepMs
	g.send()
}
