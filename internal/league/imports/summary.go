package imports

import (
	"cmp"
	"slices"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

// summary works out the figures that follow from those in the file.
func (r *reading) summary() *state.Summary {
	isRace := r.Kind == frame.Race
	s := &state.Summary{
		Feed: Feed, Timed: true, Started: r.Started,
		Race: state.Race{Name: r.Name, Kind: string(r.Kind), Track: r.Track, Phase: state.PhaseFinished, StartedAt: r.Started.UTC(), FastestLap: fastestLap(r.rows)},
	}
	if isRace {
		s.Race.Lap, s.Race.Laps = r.rows[0].LapsCompleted, r.rows[0].LapsCompleted
		placeLaps(r.rows)
	}
	for _, row := range r.rows[1:] {
		row.GapMs, row.LapsDown = cmp.Or(row.GapMs, row.behind(r.rows[0], isRace)), cmp.Or(row.LapsDown, row.lapsBehind(r.rows[0], isRace))
	}
	measureClasses(r.rows, isRace)
	for i, row := range r.rows {
		row.Pos = i + 1
		s.Entrants = append(s.Entrants, state.Entrant{Result: row.Result, Laps: state.ListOf(row.laps...)})
		for _, lap := range row.laps {
			if len(lap.Splits) > 0 {
				s.Race.Sectors = max(s.Race.Sectors, lap.Splits[len(lap.Splits)-1].Sector)
			}
		}
	}
	return s
}

func (r *row) is(status frame.Status) bool { return r.Status == string(status) }

func (r *row) lapsBehind(leader *row, isRace bool) int {
	switch {
	case !isRace:
		return 0
	case r.lapsKnown && leader.lapsKnown:
		return max(0, leader.LapsCompleted-r.LapsCompleted)
	}
	return max(0, r.LapsDown-leader.LapsDown)
}

// behind is the gap to a racer ahead, or nil if the file has no two figures that compare them.
func (r *row) behind(leader *row, isRace bool) *int64 {
	var ms int64
	switch {
	case r.is(frame.Disqualified):
		return nil
	case !isRace && r.BestLapMs > 0 && leader.BestLapMs > 0:
		ms = r.BestLapMs - leader.BestLapMs
	case isRace && (!r.is(frame.Finished) || r.lapsBehind(leader, isRace) > 0):
		return nil
	case r.FinishMs != nil && leader.FinishMs != nil:
		ms = *r.FinishMs - *leader.FinishMs
	case r.GapMs != nil && leader.GapMs != nil:
		ms = *r.GapMs - *leader.GapMs
	default:
		return nil
	}
	// A penalty has put it behind someone who is slower.
	if ms < 0 {
		return nil
	}
	return &ms
}

// measureClasses gives places and gaps within each class, if there are two or more.
func measureClasses(rows []*row, isRace bool) {
	classes := map[string][]*row{}
	for _, row := range rows {
		if row.Class != "" {
			classes[row.Class] = append(classes[row.Class], row)
		}
	}
	for _, row := range rows {
		class := classes[row.Class]
		switch place := 1 + slices.Index(class, row); {
		case len(classes) < 2 || place == 0:
			row.ClassGapMs = nil
		case place == 1:
			row.ClassPos, row.ClassGapMs = 1, nil
		case class[0] == rows[0]:
			row.ClassPos, row.ClassGapMs, row.ClassLapsDown = place, cmp.Or(row.ClassGapMs, row.GapMs), row.LapsDown
		default:
			row.ClassPos, row.ClassGapMs, row.ClassLapsDown = place, cmp.Or(row.ClassGapMs, row.behind(class[0], isRace)), row.lapsBehind(class[0], isRace)
		}
	}
}

// fastestLap gives a tie to the racer who is classified higher.
func fastestLap(rows []*row) (fastest *state.FastestLap) {
	for _, row := range rows {
		if row.BestLapMs > 0 && !row.is(frame.Disqualified) && (fastest == nil || row.BestLapMs < fastest.Ms) {
			lap := 1 + slices.IndexFunc(row.laps, func(l state.Lap) bool { return l.Ms != nil && *l.Ms == row.BestLapMs })
			fastest = &state.FastestLap{ID: row.ID, Lap: lap, Ms: row.BestLapMs}
		}
	}
	return fastest
}

// placeLaps gives each lap its race clock, and its place and gap at the line. It counts back from the
// finish time, since a first lap may include the wait for the start, or a driver may have joined late.
func placeLaps(rows []*row) {
	ends := map[int][]int64{}
	for _, row := range rows {
		if row.FinishMs == nil || len(row.laps) != row.LapsCompleted {
			continue
		}
		at := *row.FinishMs
		for i := len(row.laps) - 1; i >= 0 && at > 0; i-- {
			row.laps[i].TMs, ends[i] = new(at), append(ends[i], at)
			at -= *cmp.Or(row.laps[i].Ms, &at)
		}
	}
	for _, all := range ends {
		slices.Sort(all)
	}
	for _, row := range rows {
		for i := range row.laps {
			if lap := &row.laps[i]; lap.TMs != nil {
				before, _ := slices.BinarySearch(ends[i], *lap.TMs)
				lap.Pos, lap.GapMs = before+1, new(*lap.TMs-ends[i][0])
			}
		}
	}
}
