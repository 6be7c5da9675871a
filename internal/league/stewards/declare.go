package stewards

import (
	"cmp"
	"slices"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

// declare ends a race as it would have ended at a length: the flag falls when the first racer completes
// that lap, and each of the others finishes when it next crosses the line. It reports whether the flag has fallen.
func declare(race *state.Race, lines []*line, length int) bool {
	over := isOver(race)
	race.Declared, race.Laps, race.DurationMs, race.Lap = true, length, 0, min(race.Lap, length)
	var flagMs *int64
	for _, l := range lines {
		if at := l.lap(length).TMs; at != nil && (flagMs == nil || *at < *flagMs) {
			flagMs = at
		}
	}
	if flagMs == nil {
		return false
	}
	race.Phase, race.Lap, race.Abandoned = state.PhaseFinished, length, false
	for _, l := range lines {
		last := slices.IndexFunc(l.history, func(lap state.Lap) bool { return lap.TMs != nil && *lap.TMs >= *flagMs })
		switch {
		case last >= 0:
			l.finishAt(min(length, l.history[last].Lap))
		case l.status == frame.Racing && over:
			// The game stopped before it reached the flag, so it keeps its place on the road and has no time.
			l.status = frame.Finished
		case l.status == frame.Racing:
			race.Phase = state.PhaseChequered
		}
	}
	slices.SortStableFunc(lines, byDistance)
	return true
}

// finishAt ends a racer's race with a lap.
func (l *line) finishAt(laps int) {
	if l.laps == laps && l.hasFinishTime() {
		return
	}
	kept := len(l.history)
	for kept > 0 && l.history[kept-1].Lap > laps {
		kept--
	}
	lost := l.history[kept:]
	l.history, l.laps, l.cut = l.history[:kept], laps, true
	l.loseLaps(lost...)
	l.penalty = l.penaltyUntilFinish()
	l.finishMs = l.timeAtFinish()
	if l.status != frame.Disqualified {
		l.status = frame.Finished
	}
}

// penaltyUntilFinish leaves out what the game charged in the laps that have been cut.
func (l *line) penaltyUntilFinish() *state.Penalty {
	if l.penalty == nil {
		return nil
	}
	p := state.Penalty{AtFinishMs: l.penalty.AtFinishMs, InLastLapMs: l.lap(l.laps).PenaltyMs}
	for _, lap := range l.history {
		if lap.PenaltyMs > 0 {
			p.Count, p.TotalMs = p.Count+1, p.TotalMs+lap.PenaltyMs
		}
	}
	// A lap does not say how many penalties it had, so the count is only exact while none is left out.
	if p.TotalMs == l.penalty.TotalMs {
		p.Count = l.penalty.Count
	}
	if p == (state.Penalty{}) {
		return nil
	}
	return &p
}

// timeAtFinish is the time from GO to the end of the history, with the game's penalties.
func (l *line) timeAtFinish() *int64 {
	// Where the clock and the laps differ by more than this, the game's clock did not start at GO.
	const clockOffMs = 5000
	end, penalty := l.lap(l.laps).TMs, cmp.Or(l.penalty, &state.Penalty{})
	if end == nil {
		return nil
	}
	byClock, byLaps, timed := *end+penalty.TotalMs, int64(0), 0
	for _, lap := range l.history {
		if lap.Ms != nil {
			byLaps, timed = byLaps+*lap.Ms, timed+1
		}
	}
	if timed == l.laps && max(byClock-byLaps, byLaps-byClock) > clockOffMs {
		return new(byLaps + penalty.AtFinishMs)
	}
	return new(byClock + penalty.AtFinishMs)
}

// byDistance orders a race that is over. A racer that did not finish had driven on from
// its last lap, so it is ahead of one that finished with as many laps.
func byDistance(a, b *line) int {
	distance := func(l *line) int {
		switch {
		case l.status == frame.Disqualified:
			return -1
		case l.cut || l.hasFinishTime():
			return 2 * l.laps
		}
		return 2*l.laps + 1
	}
	if distance(a) != distance(b) || !a.hasFinishTime() || !b.hasFinishTime() {
		return cmp.Compare(distance(b), distance(a))
	}
	return cmp.Compare(*a.finishMs, *b.finishMs)
}

// stintsUntilFinish returns the stints and the stops of a racer whose race has been cut short.
func (l *line) stintsUntilFinish(stints []state.Stint, stops int) ([]state.Stint, int) {
	var kept []state.Stint
	for _, s := range stints {
		switch {
		case s.FromLap <= l.laps:
			s.Laps = min(s.Laps, l.laps-s.FromLap+1)
			kept = append(kept, s)
		// A racer that finishes in the pit lane may have made its stop already.
		case s.FromLap > l.laps+1 || !l.lap(l.laps).PitStop:
			stops--
		}
	}
	return kept, max(0, stops)
}
