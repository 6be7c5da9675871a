package show

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

const (
	// stragglersMs is how long after the winner the results wait for racers that are still out.
	stragglersMs = 5 * 60_000
	// lastLap is how long, in fastest laps, a lap that was begun just in time can take and still matter.
	lastLap = 1.2
)

// Scene is what is happening in one state message, as far as the show cares.
type Scene struct {
	Stage Stage
	// Race is the key of the message's race.
	Race string
	// StandingsTurn says that automatic direction wants the season's standings just now.
	StandingsTurn bool
}

// Stage is the part of a session that automatic direction goes by.
type Stage int

// The stages.
const (
	Nothing Stage = iota
	BeforeStart
	Running
	CloseFight
	AfterFlag
)

// SceneOf reads a state message. It looks at the text, since that is all that a delay or an edge keeps.
func SceneOf(message []byte) Scene {
	race := gjson.GetBytes(message, "race")
	return Scene{Stage: stageOf(message, race), Race: race.Get("key").Str}
}

func stageOf(message []byte, race gjson.Result) Stage {
	phase, isRace := race.Get("phase").Str, race.Get("kind").Str == "race"
	switch {
	case phase == state.PhaseWaiting:
		return Nothing
	case phase == state.PhaseFinished || (!isRace && lastLapsAreIn(message, race)):
		return AfterFlag
	case !isRace:
		return Running
	case phase == state.PhaseCountdown || race.Get("t_ms").Int() < 0:
		return BeforeStart
	case phase != state.PhaseRunning && waitIsOver(message, race):
		return AfterFlag
	case gjson.GetBytes(message, "battles.0.close").Bool():
		return CloseFight
	}
	return Running
}

// waitIsOver reports whether the results should wait no longer for racers that are still out.
// Many games stop sending at the flag, and a car that is parked never finishes.
func waitIsOver(message []byte, race gjson.Result) bool {
	silent := !gjson.GetBytes(message, "live").Bool()
	if silent && race.Get("phase").Str == state.PhaseChequered {
		return true
	}
	// Any row may be the first to have finished, since the stewards can disqualify a winner.
	return slices.ContainsFunc(gjson.GetBytes(message, "standings.#.finish_ms").Array(), func(finish gjson.Result) bool {
		return silent || race.Get("t_ms").Int()-finish.Int() > stragglersMs
	})
}

// lastLapsAreIn reports whether a practice or a qualifying is decided. A game may only
// say that it is over in the instant in which it starts the next session.
func lastLapsAreIn(message []byte, race gjson.Result) bool {
	length, fastest := race.Get("duration_ms").Int(), race.Get("fastest_lap.ms").Float()
	overBy := race.Get("t_ms").Int() - length
	if length == 0 || fastest == 0 || overBy < 0 {
		return false
	}
	everyoneIn := true
	for _, row := range gjson.GetBytes(message, "standings").Array() {
		doing := frame.RunState(row.Get("run_state").Str)
		if doing == frame.Flying && !row.Get("stale").Bool() {
			return false
		}
		everyoneIn = everyoneIn && (doing != "" || row.Get("status").Str != "running")
	}
	return everyoneIn || float64(overBy) > lastLap*fastest
}

// wants reports whether automatic direction has a graphic on at a stage. The banner is never on, only on standby.
func (s Stage) wants(graphic string) bool {
	switch graphic {
	case grid:
		return s == BeforeStart
	case tower:
		return s == Running || s == CloseFight
	case battle:
		return s == CloseFight
	case results:
		return s == AfterFlag
	}
	return false
}
