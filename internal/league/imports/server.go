package imports

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game"
	"github.com/racefeedd/racefeedd/internal/game/games"
	"github.com/racefeedd/racefeedd/internal/league/table"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// readServerFile reads the JSON that a game's server wrote.
func (r *reading) readServerFile(data []byte) error {
	if err := json.Unmarshal(data, new(struct{})); err != nil {
		return fmt.Errorf("the file is not whole JSON (%w); copy it from the server again, once the session is over", err)
	}
	for _, read := range games.ResultReaders {
		file, err := read(data)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			return fmt.Errorf("the file's %s cannot be %.40s; import it as the server wrote it", wrong.Field, wrong.Value)
		} else if err != nil {
			return err
		} else if file != nil {
			return r.takeServerFile(file)
		}
	}
	return errors.New("this JSON is not the result file of an Assetto Corsa or Competizione server; import one from the server's results folder, a table, or results as CSV")
}

func tidy(text string) string { return table.Clip(table.Clean(text)) }

func (r *reading) takeServerFile(file *game.ResultFile) error {
	if err := checkSize(len(file.Lines)); err != nil {
		return err
	}
	r.fillIn(Details{Name: file.Name, Track: tidy(file.Track), Kind: file.Kind})
	holders := map[string]int{}
	var early []string
	for _, line := range file.Lines {
		row, err := rowOfLine(line, r.Kind == frame.Race && file.Kind == frame.Race)
		if err != nil {
			return err
		}
		// Two drivers may have had one car, one after the other.
		holders[line.ID]++
		if n := holders[line.ID]; n > 1 {
			row.ID = fmt.Sprintf("%s-%d", line.ID, n)
		}
		r.rows = append(r.rows, row)
		if row.FinishMs != nil && line.TotalMs < file.Lines[0].TotalMs && line.LapsCompleted < file.Lines[0].LapsCompleted {
			early = append(early, row.Name)
		}
	}
	if len(early) > 0 {
		r.warn("%s last crossed the line before the winner finished; the server classifies them, so they count as finished unless a ruling retires them", some(early))
	}
	return nil
}

func rowOfLine(line game.ResultLine, isRace bool) (*row, error) {
	r := &row{laps: line.Laps, lapsKnown: true, Result: state.Result{
		Identity: state.Identity{
			ID: line.ID, Name: cmp.Or(tidy(line.Name), line.ID), Code: tidy(line.Code), Number: line.Number, Team: tidy(line.Team), Class: line.Class,
		},
		Status: string(frame.Finished), LapsCompleted: line.LapsCompleted, BestLapMs: line.BestMs,
	}}
	if line.LapsCompleted < 0 || max(line.LapsCompleted, len(line.Laps)) > limits.ImportLaps {
		return nil, fmt.Errorf("the laps of %s are not from 0 to the limit of %d; import the file as the server wrote it", r.Name, limits.ImportLaps)
	}
	if slices.ContainsFunc(line.Laps, func(l state.Lap) bool { return len(l.Splits) > 0 && l.Splits[len(l.Splits)-1].Sector > limits.Gates }) {
		return nil, fmt.Errorf("a lap of %s is over the limit of %d sectors; import the file as the server wrote it", r.Name, limits.Gates)
	}
	switch {
	case line.Disqualified:
		r.Status = string(frame.Disqualified)
	case isRace && line.TotalMs > 0 && line.LapsCompleted > 0:
		r.FinishMs = &line.TotalMs
	case isRace:
		r.Status = string(frame.Retired)
	}
	for i := range r.laps {
		lap := &r.laps[i]
		lap.Driver, lap.Tyre = tidy(lap.Driver), tidy(lap.Tyre)
		if lap.Driver == "" {
			continue
		}
		if lap.Driver != r.Driver {
			r.Driver, r.Stints = lap.Driver, append(r.Stints, state.Stint{FromLap: lap.Lap, Driver: lap.Driver})
		}
		r.Stints[len(r.Stints)-1].Laps++
	}
	return r, nil
}
