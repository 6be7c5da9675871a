package stewards

import (
	"slices"

	"github.com/racefeedd/racefeedd/internal/state"
)

// NeedLaps reports whether any of some rulings works on the laps in detail.
func NeedLaps(rulings []state.Ruling) bool {
	return slices.ContainsFunc(rulings, func(r state.Ruling) bool { return r.Kind == state.RulingDeclare || r.Kind == state.RulingStrike })
}

// correct applies the rulings that change what was measured. It returns the lines as the race would
// have given them, for penalties to start from. measured may be nil, or from later in the race.
func correct(race *state.Race, lines []*line, measured *state.Summary, rulings []state.Ruling) []*line {
	declared, isDeclared := lastOf(rulings, state.RulingDeclare)
	if measured != nil && NeedLaps(rulings) {
		readHistories(lines, measured, race.TMs, isDeclared)
	}
	// A gap on the road is to whoever led before the corrections.
	onRoad := map[*line]gaps{}
	for i, l := range lines {
		onRoad[l] = l.overall
		if i == 0 {
			onRoad[l] = gaps{gapMs: new(int64)}
		}
	}
	isRace := race.Kind == "race"
	reordered := isDeclared && declare(race, lines, declared.Lap)
	for _, l := range lines {
		strike(l)
	}
	if !isRace && slices.ContainsFunc(lines, func(l *line) bool { return l.lostLaps }) {
		reordered = true
		slices.SortStableFunc(lines, byBestLap)
	}
	if reordered {
		measureAfresh(lines, onRoad, isRace, func(l *line) *gaps { return &l.overall })
	}
	identify(lines, rulings)
	regrouped := regroup(lines)
	for class, members := range classesOf(lines) {
		if reordered || regrouped[class] {
			measureAfresh(members, onRoad, isRace, func(l *line) *gaps { return &l.inClass })
			numberClass(members)
		}
	}
	for i, l := range lines {
		l.was = i
	}
	return lines
}
