package stewards

import (
	"cmp"
	"math"
	"slices"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

// declare ends a race as it would have ended at a length: the flag falls when the first racer completes
// that lap, and each of the others finishes when it next crosses the line. It reports whether the flag has fallen.
func declare(race *state.Race, lines []*line, length int) bool {
	over := isOver(race)
	race.Declared, race.Laps, race.DurationMs, race.Lap = true, length, 0, min(race.Lap, length)
	var first state.Lap
	var newestMs int64
	for _, l := range lines {
		if lap := l.lap(length); lap.TMs != nil && (first.TMs == nil || *lap.TMs < *first.TMs) {
			first = lap
		}
		newestMs = max(newestMs, *l.lastCrossing(math.MaxInt64).TMs)
	}
	if first.TMs == nil {
		return false
	}
	race.Phase, race.Lap, race.Abandoned = state.PhaseFinished, length, false
	fromGo := clockIsFromGo(lines)
	for _, l := range lines {
		switch laps, atMs, crossed := l.crossingAfter(*first.TMs, length); {
		case crossed:
			l.crossedMs = atMs
			l.finishAt(laps, fromGo)
		case l.status != frame.Racing:
		case l.hasStopped(first, newestMs):
			l.status = frame.Retired
		case over:
			// The game stopped before it reached the flag, so it keeps its place on the road and has no time.
			l.status = frame.Finished
		default:
			race.Phase = state.PhaseChequered
		}
	}
	slices.SortStableFunc(lines, byDistance)
	return true
}

// lastCrossing returns the last lap that is known to have ended before a time. Without one, that is lap 0 at time 0.
func (l *line) lastCrossing(beforeMs int64) state.Lap {
	for _, lap := range slices.Backward(l.history) {
		if lap.TMs != nil && *lap.TMs < beforeMs {
			return lap
		}
	}
	return state.Lap{TMs: new(int64)}
}

// crossingAfter returns the lap with which a racer takes the flag, and when, and reports whether it has.
// A crossing that was missed, as in an outage, is put evenly between the ones that were seen. That gives it a place, but no time.
func (l *line) crossingAfter(flagMs int64, length int) (laps int, atMs int64, crossed bool) {
	i := slices.IndexFunc(l.history, func(lap state.Lap) bool { return lap.TMs != nil && *lap.TMs >= flagMs })
	if i < 0 {
		return length, math.MaxInt64, l.laps >= length
	}
	before, after := l.lastCrossing(flagMs), l.history[i]
	last := min(length, after.Lap)
	for laps = before.Lap + 1; laps <= last; laps++ {
		atMs = *before.TMs + (*after.TMs-*before.TMs)*int64(laps-before.Lap)/int64(after.Lap-before.Lap)
		if atMs >= flagMs {
			return laps, atMs, true
		}
	}
	return last, flagMs + 1, true
}

// hasStopped reports whether a racer had been away from the line for a lap and a half when someone else last crossed it.
// The race clock would not do, since it runs on while the whole field stands under a red flag.
func (l *line) hasStopped(winning state.Lap, newestMs int64) bool {
	last := l.lastCrossing(math.MaxInt64)
	lapMs := max(*winning.TMs/int64(winning.Lap), *cmp.Or(winning.Ms, new(int64)), *cmp.Or(last.Ms, new(int64)))
	return newestMs-*last.TMs > lapMs+lapMs/2
}

// finishAt ends a racer's race with a lap.
func (l *line) finishAt(laps int, clockIsFromGo bool) {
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
	l.finishMs = l.timeAtFinish(clockIsFromGo)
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

// clockIsFromGo is false if every first lap that was timed began well after zero on the race clock.
// One such lap alone is only a racer who started late.
func clockIsFromGo(lines []*line) bool {
	const clockOffMs = 5000
	fromGo := true
	for _, l := range lines {
		if lap := l.lap(1); lap.TMs != nil && lap.Ms != nil {
			if *lap.TMs+lap.PenaltyMs-*lap.Ms <= clockOffMs {
				return true
			}
			fromGo = false
		}
	}
	return fromGo
}

// timeAtFinish is the time from GO to the end of the history, with the game's penalties. It is nil if that was not measured.
func (l *line) timeAtFinish(clockIsFromGo bool) *int64 {
	end, penalty := l.lap(l.laps).TMs, cmp.Or(l.penalty, &state.Penalty{})
	if clockIsFromGo && end != nil {
		return new(*end + penalty.TotalMs + penalty.AtFinishMs)
	}
	total, timed := penalty.AtFinishMs, 0
	for _, lap := range l.history {
		if lap.Ms != nil {
			total, timed = total+*lap.Ms, timed+1
		}
	}
	if timed < l.laps {
		return nil
	}
	return &total
}

// byDistance orders a race that is over. A racer that did not finish had driven on from
// its last lap, so it is ahead of one that finished with as many laps.
func byDistance(a, b *line) int {
	distance := func(l *line) int {
		switch {
		case l.status == frame.Disqualified:
			return -1
		case l.endedAtLine():
			return 2 * l.laps
		}
		return 2*l.laps + 1
	}
	switch {
	case distance(a) != distance(b) || a.status == frame.Disqualified:
		return cmp.Compare(distance(b), distance(a))
	case a.hasFinishTime() && b.hasFinishTime():
		return cmp.Compare(*a.finishMs, *b.finishMs)
	}
	return cmp.Compare(a.crossedMs, b.crossedMs)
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
