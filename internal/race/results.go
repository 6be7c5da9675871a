package race

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/standings"
	"github.com/racefeedd/racefeedd/internal/state"
)

// TakeEnded returns the races that have ended since it was last called, oldest first.
func (s *Series) TakeEnded() []*state.Summary {
	ended := s.ended
	s.ended = nil
	return ended
}

// Summary returns the present race as it stands, or nil before the first. To follow a race, use a Summarizer.
func (s *Series) Summary() *state.Summary { return new(Summarizer).Update(s) }

// KeepNames has the present race's results, laps and events go by these names,
// whatever becomes of the roster. Nil undoes that.
func (s *Series) KeepNames(names Rename) {
	if s.run != nil {
		s.run.opening.Names = names
	}
}

func (r *run) dated(table []*standings.Standing) state.Race {
	race := r.describe(table)
	if state.Dated(r.opening.Started) {
		race.StartedAt = r.opening.Started.UTC().Truncate(time.Millisecond)
	}
	return race
}

// Results returns the classification of the present race, or of one that has
// ended and not been taken, or else nil. Run 0 is the last of them in which
// anything was timed, or failing that the present one.
func (s *Series) Results(run int) *state.Results {
	if s.run != nil && (run == s.Run() || (run == 0 && s.run.timed())) {
		return s.Summary().Results()
	}
	for _, ended := range slices.Backward(s.ended) {
		if ended.Timed && (run == 0 || run == ended.Race.Run) {
			return ended.Results()
		}
	}
	if s.run != nil && run == 0 {
		return s.Summary().Results()
	}
	return nil
}

// result is one row of a table as a line of the results, without its lap times.
func (r *run) result(t *table, i int, grid map[*racer]int) state.Result {
	st := t.rows[i]
	rc, class := r.byID[st.ID], &t.inClass[i]
	best, _, _ := st.BestLap()
	theoretical, _ := st.Laps.Times().BestsFrom(0)
	row := state.Result{
		Pos: i + 1, Identity: t.identities[i], Status: string(st.Status), LapsCompleted: st.LapsCompleted(),
		FinishMs: r.finishMs(st), GapMs: millis(st.Gap), LapsDown: st.LapsDown, BestLapMs: state.Ms(best),
		ClassPos: class.pos, ClassGapMs: millis(class.Gap), ClassLapsDown: class.LapsDown,
		Grid: grid[rc], Stops: rc.stops(), TheoreticalMs: state.Ms(theoretical), Penalty: r.penalty(rc), Launch: r.launchOf(rc),
	}
	log := rc.stintLogOf(false)
	row.Stints = log.described(row.LapsCompleted, limits.Changes)
	// A racer still on its way to the line is not a lap down for that.
	if r.isRace() && !st.OnRoad() {
		row.LapsDown = max(0, t.rows[0].LapsCompleted()-row.LapsCompleted)
		if class.leader != nil {
			row.ClassLapsDown = max(0, class.leader.LapsCompleted()-row.LapsCompleted)
		}
	}
	return row
}

// lapEnds is when the field completed one lap.
type lapEnds struct {
	// first is the earliest that was timed, and all has everyone's in order, timed or not.
	first frame.Opt[time.Duration]
	all   []time.Duration
}

// endsOf looks a lap's ends up, and keeps them in known.
func (r *run) endsOf(lap int, known map[int]*lapEnds) *lapEnds {
	if known[lap] != nil {
		return known[lap]
	}
	ends := &lapEnds{}
	for _, rc := range r.racers {
		x, ok := rc.member.Laps.Crossings().Completing(lap)
		if !ok {
			continue
		}
		ends.all = append(ends.all, x.At)
		if x.Line && x.Timed && x.Lap == lap {
			ends.first = frame.Some(min(x.At, ends.first.Or(x.At)))
		}
	}
	slices.Sort(ends.all)
	known[lap] = ends
	return ends
}

// lapsOf returns a racer's laps from one on.
func (r *run) lapsOf(rc *racer, from int, known map[int]*lapEnds) (list []state.Lap) {
	// A lap is timed from the line before it, so reading starts there.
	start := 0
	for _, x := range slices.Backward(rc.member.Laps.Crossings()) {
		if x.Line && x.Lap < from-1 {
			start = x.Lap
			break
		}
	}
	for t := range rc.member.Laps.TimedFrom(start) {
		if t.Lap < max(1, from) || (!t.Timed && !t.Past) {
			continue
		}
		if len(list) == 0 || list[len(list)-1].Lap != t.Lap {
			list = append(list, state.Lap{Lap: t.Lap, Splits: []state.LapSplit{}})
		}
		lap := &list[len(list)-1]
		if split, ok := t.Split.Get(); ok {
			lap.Splits = append(lap.Splits, state.LapSplit{Sector: t.Gate, Ms: state.Ms(split), Invalid: t.SectorVoid})
		}
		if !t.Line {
			continue
		}
		past, _ := rc.member.Laps.PastLap(t.Lap)
		lap.Ms, lap.Invalid, lap.Tyre, lap.GapMs = millis(t.LapTime), t.LapVoid, past.Tyre, millis(past.Gap)
		if !t.Timed {
			continue
		}
		lap.TMs, lap.PenaltyMs = new(state.Ms(t.At)), state.Ms(t.Penalty)
		if r.isRace() {
			ends := r.endsOf(t.Lap, known)
			before, _ := slices.BinarySearch(ends.all, t.At)
			measured := rc.member.Behind(ends.first.Or(t.At).Round(time.Millisecond), t.At.Round(time.Millisecond))
			lap.Pos, lap.GapMs = before+1, new(state.Ms(past.Gap.Or(measured)))
		}
	}
	rc.markLaps(list)
	return list
}
