package race

import (
	"math"
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/standings"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Rename rewrites how a racer is shown, as a roster does. It may be nil.
type Rename func(*state.Identity)

func (rename Rename) apply(id state.Identity) state.Identity {
	if rename != nil {
		rename(&id)
	}
	return id
}

// Fill writes the present state into a message, with the events raised after a
// time. It changes nothing that a later frame or message depends on.
func (s *Series) Fill(m *state.Message, eventsAfter time.Time, rename Rename) {
	r := s.run
	if r == nil {
		return
	}
	table := r.field.Table(r.clock.now)
	bests := r.fieldBests()
	m.Race, m.Events = r.describe(table), s.events.raisedAfter(eventsAfter)
	m.Standings = make([]state.Row, len(table))
	for i, st := range table {
		rc := r.byID[st.ID]
		best, _, _ := rc.member.BestLap()
		row := &m.Standings[i]
		*row = state.Row{
			Pos: i + 1, Identity: rename.apply(rc.identity()), Status: string(st.Status),
			Lap: st.Lap, GapMs: millis(st.Gap), IntMs: millis(st.Interval), LapsDown: st.LapsDown,
			LastLapMs: state.Ms(rc.member.Laps.Times().LastLap.Value()), BestLapMs: state.Ms(best), FinishMs: r.finishMs(st),
			Pit: rc.member.Facts().Pit.Value() && st.Status != frame.Finished, Stops: rc.member.Facts().Stops,
			Stale: st.Stale, Grid: rc.grid, Detail: r.detail(rc, st, bests),
		}
		if dist, ok := st.Dist.Get(); ok {
			row.Dist = new(rounded(dist, 1000))
		}
	}
	for _, members := range classes(len(table), func(i int) string { return m.Standings[i].Class }) {
		group := make([]*standings.Standing, len(members))
		for k, i := range members {
			group[k] = table[i]
		}
		for k, gaps := range r.field.Measure(group) {
			row := &m.Standings[members[k]]
			row.ClassPos, row.ClassGapMs, row.ClassIntMs = k+1, millis(gaps.Gap), millis(gaps.Interval)
		}
	}
}

// classes groups n rows by class, and returns nothing unless there are two or more.
func classes(n int, classOf func(int) string) (groups [][]int) {
	var names []string
	for i := range n {
		name := classOf(i)
		if name == "" {
			continue
		}
		k := slices.Index(names, name)
		if k < 0 {
			k, names, groups = len(names), append(names, name), append(groups, nil)
		}
		groups[k] = append(groups[k], i)
	}
	if len(groups) < 2 {
		return nil
	}
	return groups
}

func (r *run) describe(table []*standings.Standing) state.Race {
	rules := r.field.Rules()
	race := state.Race{
		Run: r.number, ID: r.settings.id.Value(), Kind: string(r.settings.Kind.Or(frame.Race)), Phase: r.shownPhase(table),
		TMs: new(state.Ms(r.clock.now)), Laps: rules.Laps, DurationMs: state.Ms(rules.Duration),
		Sectors: len(r.field.Course().Gates), Track: r.settings.Track.Value(),
		TrackStatus: string(r.settings.TrackStatus.Value()), Focus: r.settings.Focus.Value(),
	}
	if start := r.field.Course().Start; start != 0 || r.settings.StartDist.Has() {
		race.StartDist = &start
	}
	if len(table) > 0 {
		race.Lap = table[0].Lap
	}
	if rc := r.fastest(); rc != nil {
		lap, _, _ := rc.member.BestLap()
		race.FastestLap = &state.FastestLap{ID: rc.id, Ms: state.Ms(lap)}
		// The game's official best may be a lap that we never saw.
		if own := rc.member.Laps.Times().Best.Value(); (own.Time - lap).Abs() < time.Second {
			race.FastestLap.Lap = own.Lap
		}
	}
	return race
}

func (r *run) shownPhase(table []*standings.Standing) string {
	anyoneIs := func(status frame.Status) bool {
		return slices.ContainsFunc(table, func(s *standings.Standing) bool { return s.Status == status })
	}
	switch {
	case r.clock.phase == frame.Ended || (r.start.started && len(table) > 0 && !anyoneIs(frame.Racing)):
		return state.PhaseFinished
	case r.clock.phase == frame.Paused:
		return state.PhasePaused
	case r.clock.phase == frame.Countdown:
		return state.PhaseCountdown
	case r.isRace() && (r.field.Flagged() || anyoneIs(frame.Finished)):
		return state.PhaseChequered
	}
	return state.PhaseRunning
}

func (rc *racer) identity() state.Identity {
	d := rc.display
	return state.Identity{
		ID: rc.id, Name: d.Name.Or(rc.id), Code: d.Code.Value(), Number: d.Number.Value(),
		Team: d.Team.Value(), Color: d.Color.Value(), Class: d.Class.Value(), Tyre: d.Tyre.Value(),
	}
}

func (r *run) finishMs(st *standings.Standing) *int64 {
	total, ok := r.field.FinishTime(st.Racer)
	if !ok || (st.Status == frame.Retired && !st.Facts().Result.Value().Finish.Has()) {
		return nil
	}
	return new(state.Ms(total))
}

func millis(d frame.Opt[time.Duration]) *int64 {
	if !d.Has() {
		return nil
	}
	return new(state.Ms(d.Value()))
}

// rounded keeps one part in scale. It never gives minus zero or an overflow.
func rounded(v, scale float64) float64 {
	if short := math.Round(v*scale) / scale; frame.Finite(short) {
		return short + 0
	}
	return v
}
