package stewards

import (
	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

// gaps are a racer's figures within a group: the whole field, or its class.
type gaps struct {
	gapMs, intMs *int64
	lapsDown     int
}

// measureAll brings the gaps and class positions into line with a new order.
func measureAll(before, after []*line, isRace bool) {
	measure(before, after, isRace, func(l *line) *gaps { return &l.overall })
	classes := classesOf(before)
	for class, members := range classesOf(after) {
		measure(classes[class], members, isRace, func(l *line) *gaps { return &l.inClass })
		numberClass(members)
	}
}

// classesOf returns the members of each class, in their order.
func classesOf(lines []*line) map[string][]*line {
	classes := map[string][]*line{}
	for _, l := range lines {
		if l.class != "" {
			classes[l.class] = append(classes[l.class], l)
		}
	}
	return classes
}

func numberClass(members []*line) {
	for i, l := range members {
		l.classPos = i + 1
	}
}

// measure works out one group's gaps from those that it had before the rulings.
func measure(before, after []*line, isRace bool, of func(*line) *gaps) {
	old, oldAhead := map[*line]gaps{before[0]: {gapMs: new(int64)}}, map[*line]*line{}
	for i, l := range before[1:] {
		old[l], oldAhead[l] = *of(l), before[i]
	}
	leader := after[0]
	behind := func(l, ref *line) *int64 {
		var ms int64
		switch {
		case l.status == frame.Disqualified || l.takenOut:
			return nil
		case isRace && l.hasFinishTime() && ref.hasFinishTime() && l.laps == ref.laps:
			ms = *l.finishMs - *ref.finishMs
		case ref == oldAhead[l] && ref != leader && old[l].intMs != nil:
			ms = *old[l].intMs + l.addedMs - ref.addedMs
		case old[l].gapMs == nil || old[ref].gapMs == nil:
			return nil
		default:
			ms = *old[l].gapMs + l.addedMs - *old[ref].gapMs - ref.addedMs
		}
		// A ruling has put it behind someone who is slower, so there is no gap to give.
		if ms < 0 {
			return nil
		}
		return &ms
	}
	*of(leader) = gaps{}
	for i, l := range after[1:] {
		*of(l) = gaps{gapMs: behind(l, leader), intMs: behind(l, after[i]), lapsDown: max(0, old[l].lapsDown-old[leader].lapsDown)}
		// Rulings that have touched neither racer leave the figure as the race measured it.
		untouched := func(ref *line) bool {
			_, hasStatus := lastOf(l.rulings, state.RulingStatus)
			return l.status != frame.Disqualified && !hasStatus && l.addedMs == 0 && ref.addedMs == 0
		}
		if leader == before[0] && untouched(leader) {
			of(l).gapMs = old[l].gapMs
		}
		if after[i] == oldAhead[l] && untouched(after[i]) && (i > 0 || leader == before[0]) {
			of(l).intMs = old[l].intMs
		}
	}
}

// measureAfresh works out the gaps of a group whose members or whose times have changed.
func measureAfresh(group []*line, onRoad map[*line]gaps, isRace bool, of func(*line) *gaps) {
	behind := func(l, ref *line) *int64 {
		own, theirs := onRoad[l].gapMs, onRoad[ref].gapMs
		switch {
		case l.status == frame.Disqualified || (isRace && l.status == frame.Retired) || (!isRace && (l.bestMs == 0 || ref.bestMs == 0)):
			return nil
		case !isRace:
			own, theirs = &l.bestMs, &ref.bestMs
		case l.hasFinishTime() && ref.hasFinishTime() && l.laps == ref.laps:
			own, theirs = l.finishMs, ref.finishMs
		case l.endedAtLine():
			own, theirs = l.lap(l.laps).GapMs, ref.lap(l.laps).GapMs
		}
		if own == nil || theirs == nil || *own < *theirs {
			return nil
		}
		return new(*own - *theirs)
	}
	leader := group[0]
	*of(leader) = gaps{}
	for i, l := range group[1:] {
		lapsDown := onRoad[l].lapsDown - onRoad[leader].lapsDown
		if isRace && leader.endedAtLine() && (l.endedAtLine() || l.status == frame.Retired || l.status == frame.Disqualified) {
			lapsDown = leader.laps - l.laps
		}
		*of(l) = gaps{gapMs: behind(l, leader), intMs: behind(l, group[i]), lapsDown: max(0, lapsDown)}
	}
}
