package stewards

import (
	"slices"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

// classify applies rulings to a race, and to lines that are in the game's order. It returns the lines
// once what was measured has been corrected, and again after statuses, time, disqualifications and places, in that order.
// Until a race is over, a racer that is still racing keeps its place on the road, so that its gaps stay true.
func classify(race *state.Race, lines []*line, measured *state.Summary, rulings []state.Ruling, over bool) (before, order []*line) {
	byID := map[string]*line{}
	for _, l := range lines {
		byID[l.who.ID] = l
	}
	for _, r := range rulings {
		switch l := byID[r.ID]; {
		case r.Kind == state.RulingVoid:
			race.Void = true
		case r.Kind == state.RulingRename:
			race.Name = r.Name
		// A flashback, or a seek in a replay, can take a racer out of the field.
		case l != nil && r.Announced():
			l.rulings = append(l.rulings, r)
		}
	}
	if len(lines) == 0 {
		return nil, nil
	}
	before = correct(race, lines, measured, rulings)
	isRace, order := race.Kind == "race", slices.Clone(before)
	for _, l := range before {
		if r, found := lastOf(l.rulings, state.RulingStatus); found && frame.Status(r.Status) != l.status {
			order = setStatus(order, l, frame.Status(r.Status), isRace)
		}
	}
	settled := func(l *line) bool { return l != nil && (over || !isRace || l.status != frame.Racing) }
	addTime(order, isRace, settled)
	order = disqualify(order)
	for _, r := range rulings {
		if r.Kind == state.RulingPlaces && settled(byID[r.ID]) {
			order = move(order, byID[r.ID], r.Places)
		}
	}
	measureAll(before, order, isRace)
	race.FastestLap = fastestLap(race.FastestLap, before, isRace)
	return before, order
}

// setStatus classifies a racer by the laps that it completed, or retires it behind all who finish.
func setStatus(order []*line, l *line, status frame.Status, isRace bool) []*line {
	l.status, l.takenOut = status, status == frame.Retired
	if l.takenOut {
		l.finishMs = nil
	}
	beats := func(other *line) bool {
		switch {
		case other.status == frame.Disqualified:
			return true
		case l.takenOut:
			return isRace && other.status == frame.Retired && other.laps < l.laps
		case other.takenOut:
			return true
		case !isRace:
			return byBestLap(l, other) < 0
		case l.laps == other.laps && l.hasFinishTime() && other.hasFinishTime():
			return *l.finishMs < *other.finishMs
		}
		return other.laps < l.laps || (other.laps == l.laps && other.status == frame.Retired)
	}
	from := slices.Index(order, l)
	order = slices.Delete(order, from, from+1)
	to := from
	if l.takenOut {
		for to = len(order); to > from && beats(order[to-1]); {
			to--
		}
	} else if i := slices.IndexFunc(order[:from], beats); i >= 0 {
		to = i
	}
	return slices.Insert(order, to, l)
}

// takesTime reports whether a racer has a time to which a ruling can add. In a race that may be its gap on the road.
func takesTime(isRace bool, status frame.Status, bestMs int64) bool {
	return status != frame.Disqualified && ((isRace && status != frame.Retired) || (!isRace && bestMs > 0))
}

// addTime changes the times, and reorders the racers who are on the same lap within the places that they hold.
func addTime(order []*line, isRace bool, settled func(*line) bool) {
	places := map[int][]int{}
	for i, l := range order {
		if !settled(l) || !takesTime(isRace, l.status, l.bestMs) {
			continue
		}
		for _, r := range l.rulings {
			l.addedMs += r.Ms
		}
		if !isRace {
			l.addedMs = max(l.addedMs, 1-l.bestMs)
			l.bestMs += l.addedMs
		} else if l.hasFinishTime() {
			l.addedMs = max(l.addedMs, -*l.finishMs)
			l.finishMs = new(*l.finishMs + l.addedMs)
		}
		places[l.overall.lapsDown] = append(places[l.overall.lapsDown], i)
	}
	for _, held := range places {
		group := make([]*line, len(held))
		for k, i := range held {
			group[k] = order[i]
		}
		moveByTime(group, isRace)
		for k, i := range held {
			order[i] = group[k]
		}
	}
}

// slowerBy is how much time a racer has lost to another, rulings included. It reports false if no figure compares the two.
func (l *line) slowerBy(other *line, isRace bool) (ms int64, known bool) {
	gap := func(g gaps, leads bool) *int64 {
		if leads {
			return new(int64)
		}
		return g.gapMs
	}
	own, theirs := gap(l.overall, l.was == 0), gap(other.overall, other.was == 0)
	switch {
	case !isRace:
		return l.bestMs - other.bestMs, true
	case l.hasFinishTime() && other.hasFinishTime():
		return *l.finishMs - *other.finishMs, l.laps == other.laps
	case l.class != "" && l.class == other.class && (own == nil || theirs == nil):
		own, theirs = gap(l.inClass, l.classPos == 1), gap(other.inClass, other.classPos == 1)
	}
	if own == nil || theirs == nil {
		return 0, false
	}
	return *own + l.addedMs - *theirs - other.addedMs, true
}

// moveByTime moves only the racers whose time has changed. A plain sort would
// also undo a place penalty that the game itself has given.
func moveByTime(group []*line, isRace bool) {
	// shift takes a racer down the group, or up with a step of -1, past all that it no longer beats or trails.
	shift := func(from, step int) {
		l, to := group[from], from
		for k := from + step; k >= 0 && k < len(group) && l.addedMs*int64(step) > 0; k += step {
			ms, known := l.slowerBy(group[k], isRace)
			if known && ms*int64(step) <= 0 {
				break
			} else if known {
				to = k
			}
		}
		for k := from; k != to; k += step {
			group[k], group[k+step] = group[k+step], group[k]
		}
	}
	for i := range group {
		shift(i, -1)
	}
	for i := range slices.Backward(group) {
		shift(i, 1)
	}
}

// fastestLap leaves the race's own choice alone, unless a ruling has changed what it was made from.
func fastestLap(measured *state.FastestLap, lines []*line, isRace bool) *state.FastestLap {
	if measured == nil || !slices.ContainsFunc(lines, func(l *line) bool {
		return (l.who.ID == measured.ID && (l.status == frame.Disqualified || l.lostLaps)) || (!isRace && l.addedMs != 0)
	}) {
		return measured
	}
	best := slices.MinFunc(lines, byBestLap)
	if best.bestMs == 0 || best.status == frame.Disqualified {
		return nil
	}
	return &state.FastestLap{ID: best.who.ID, Lap: best.bestLap, Ms: best.bestMs}
}

func disqualify(order []*line) []*line {
	var kept, out []*line
	for _, l := range order {
		if slices.ContainsFunc(l.rulings, func(r state.Ruling) bool { return r.Kind == state.RulingDisqualify }) {
			l.status = frame.Disqualified
			out = append(out, l)
		} else {
			kept = append(kept, l)
		}
	}
	return append(kept, out...)
}

// move puts a racer some places down, or up. It never passes a disqualified
// racer, and one that has finished never drops behind one that has retired.
func move(order []*line, l *line, places int) []*line {
	if l.status == frame.Disqualified {
		return order
	}
	from := slices.Index(order, l)
	order = slices.Delete(order, from, from+1)
	last := len(order)
	for last > from && (order[last-1].status == frame.Disqualified || (order[last-1].status == frame.Retired && l.status != frame.Retired)) {
		last--
	}
	return slices.Insert(order, min(max(from+places, 0), last), l)
}
