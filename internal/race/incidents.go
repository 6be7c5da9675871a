package race

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/race/timeline"
	"github.com/racefeedd/racefeedd/internal/state"
)

// lapSettlesIn is how long an incident's lap may still change.
const lapSettlesIn = 2 * timeline.TakeBackWithin

// isIncident reports whether a type of event is one that stewards look for in the game's replay.
func isIncident(kind string) bool {
	return kind == state.EventCollision || kind == state.EventSpin || kind == state.EventWarning || kind == state.EventPenalty
}

// lapAt is the lap that the racer was on at an instant. Beyond the flag it is its last.
func (rc *racer) lapAt(at time.Duration) int {
	lap := rc.member.Laps.Crossings().Until(at).Completed() + 1
	if finish, finished := rc.member.Finish(); finished {
		return min(lap, max(1, finish.Laps))
	}
	return lap
}

// correctIncidentLaps moves recent incidents to another lap, if the game has since reported a line late or taken something back.
func (r *run) correctIncidentLaps() {
	l := &r.series.events
	for i := len(l.others) - 1; i >= 0 && r.clock.now-l.others[i].seen <= lapSettlesIn; i-- {
		e := &l.others[i]
		if !isIncident(e.Type) {
			continue
		}
		if rc := r.byID[e.ID]; rc != nil && rc.lapAt(e.at) != e.Lap {
			moved := *e
			moved.Lap = rc.lapAt(e.at)
			l.revision++
			l.replace(i, moved)
		}
	}
}

// timeOfDay is when a recent instant of the race was, or zero if the input has no real dates. It counts
// back from the arrival of the frame being applied, so the pauses that came before make no difference.
func (r *run) timeOfDay(at time.Duration) state.Instant {
	arrived := r.series.events.now
	if !state.Dated(arrived) {
		return 0
	}
	return state.Instant(arrived.Add(-max(0, r.clock.now-at)).UnixMilli())
}
