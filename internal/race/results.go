package race

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Races lists the last races in which anything was timed, oldest first.
func (s *Series) Races() []state.Race {
	races := []state.Race{}
	for _, results := range s.archive {
		races = append(races, results.Race)
	}
	if s.run != nil && s.run.timed() {
		races = append(races, s.run.describe(s.run.field.Table(s.run.clock.now)))
	}
	return races[max(0, len(races)-limits.Races):]
}

// Results returns the classification of a run, or nil if it is not kept. Run 0
// is the last race in which anything was timed, or failing that the present one.
func (s *Series) Results(run int) *state.Results {
	switch i := slices.IndexFunc(s.archive, func(r *state.Results) bool { return r.Race.Run == run }); {
	case s.run == nil:
		return nil
	case i >= 0:
		return s.archive[i]
	case run == 0 && len(s.archive) > 0 && !s.run.timed():
		return s.archive[len(s.archive)-1]
	case run == 0 || run == s.run.number:
		return s.run.results()
	}
	return nil
}

func (r *run) results() *state.Results {
	t, grid := r.table(), r.grid()
	results := &state.Results{Race: r.describe(t.rows), Results: make([]state.Result, len(t.rows))}
	for i, st := range t.rows {
		rc, class := r.byID[st.ID], &t.inClass[i]
		best, _, _ := st.BestLap()
		theoretical, _ := st.Laps.Times().BestsFrom(0)
		row := state.Result{
			Pos: i + 1, Identity: t.identities[i], Status: string(st.Status), LapsCompleted: st.LapsCompleted(),
			FinishMs: r.finishMs(st), GapMs: millis(st.Gap), LapsDown: st.LapsDown, BestLapMs: state.Ms(best),
			ClassPos: class.pos, ClassGapMs: millis(class.Gap), ClassLapsDown: class.LapsDown,
			LapTimesMs: make([]*int64, st.LapsCompleted()), Grid: grid[rc], Stops: st.Stops(),
			TheoreticalMs: state.Ms(theoretical), Penalty: r.penalty(rc), Launch: r.launchOf(rc),
		}
		// A racer still on its way to the line is not a lap down for that.
		if r.isRace() && st.Status != frame.Racing {
			if row.LapsDown = max(0, t.rows[0].LapsCompleted()-row.LapsCompleted); class.leader != nil {
				row.ClassLapsDown = max(0, class.leader.LapsCompleted()-row.LapsCompleted)
			}
		}
		for lap := range st.Laps.TimedFrom(0) {
			if lap.Line && lap.Lap > 0 && lap.Lap <= len(row.LapTimesMs) {
				row.LapTimesMs[lap.Lap-1] = millis(lap.LapTime)
			}
		}
		results.Results[i] = row
	}
	return results
}

// Laps returns every racer's laps and splits in the present race.
func (s *Series) Laps() *state.Laps {
	r := s.run
	if r == nil {
		return state.NoLaps()
	}
	firstAcross := map[int]time.Duration{}
	for _, rc := range r.racers {
		for _, x := range rc.member.Laps.Crossings() {
			if at, seen := firstAcross[x.Lap]; x.Line && x.Timed && (!seen || x.At < at) {
				firstAcross[x.Lap] = x.At
			}
		}
	}
	table := r.field.Table(r.clock.now)
	all := &state.Laps{Race: r.describe(table), Racers: make([]state.RacerLaps, len(table))}
	for i, st := range table {
		rc := r.byID[st.ID]
		all.Racers[i] = state.RacerLaps{Identity: r.identity(rc), Laps: r.lapsOf(rc, firstAcross)}
	}
	return all
}

func (r *run) lapsOf(rc *racer, firstAcross map[int]time.Duration) []state.Lap {
	list := []state.Lap{}
	for t := range rc.member.Laps.TimedFrom(0) {
		if t.Lap < 1 || (!t.Timed && !t.Past) {
			continue
		}
		if len(list) == 0 || list[len(list)-1].Lap != t.Lap {
			list = append(list, state.Lap{Lap: t.Lap, Splits: []state.LapSplit{}})
		}
		lap := &list[len(list)-1]
		if split, ok := t.Split.Get(); ok {
			lap.Splits = append(lap.Splits, state.LapSplit{Sector: t.Gate, Ms: state.Ms(split)})
		}
		if t.Line {
			past, _ := rc.member.Laps.PastLap(t.Lap)
			lap.Ms, lap.Invalid, lap.Tyre = millis(t.LapTime), t.LapVoid, past.Tyre
		}
		if t.Line && t.Timed {
			lap.TMs, lap.PenaltyMs = new(state.Ms(t.At)), state.Ms(t.Penalty)
			if r.isRace() {
				lap.GapMs = new(state.Ms(rc.member.Behind(firstAcross[t.Lap].Round(time.Millisecond), t.At.Round(time.Millisecond))))
			}
		}
	}
	return list
}
