package stewards

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// takes has the fields of each kind of ruling, apart from the reason.
var takes = map[string][]string{
	state.RulingTime: {"id", "ms"}, state.RulingPlaces: {"id", "places"}, state.RulingDisqualify: {"id"}, state.RulingNote: {"id", "closes"},
	state.RulingIdentify: {"id", "name", "team", "class", "number"}, state.RulingStatus: {"id", "status"}, state.RulingStrike: {"id", "lap"},
	state.RulingDeclare: {"lap"}, state.RulingVoid: {}, state.RulingRename: {"name"},
}

// Check says what is wrong with a new ruling for a race that has some already, or returns nil.
func Check(r state.Ruling, measured *state.Summary, standing []state.Ruling) error {
	err := cmp.Or(checkFields(r), checkValues(r))
	if err != nil {
		return err
	}
	// A penalty is judged by what it would do with no other penalty, since those may be withdrawn.
	race := Results(measured, slices.DeleteFunc(slices.Clone(standing), func(r state.Ruling) bool {
		return r.Kind == state.RulingTime || r.Kind == state.RulingPlaces || r.Kind == state.RulingDisqualify
	}))
	if !slices.Contains(takes[r.Kind], "id") {
		return checkForRace(r, race.Race, measured)
	}
	advice := "/v1/results lists each racer's id"
	for _, racer := range race.Results {
		if racer.ID == r.ID {
			return cmp.Or(checkCorrection(r, racer), checkEffect(r, race.Race, racer))
		}
		if r.ID != "" && (racer.Number == r.ID || racer.Name == r.ID) {
			advice = fmt.Sprintf("the id of %s is %q", racer.Name, racer.ID)
		}
	}
	return fmt.Errorf("no racer in this race has the id %.40q; %s", r.ID, advice)
}

// checkFields refuses a field that would be ignored.
func checkFields(r state.Ruling) error {
	taken, known := takes[r.Kind]
	if !known {
		return fmt.Errorf("kind is %.40q; use one of %s", r.Kind, strings.Join(slices.Sorted(maps.Keys(takes)), ", "))
	}
	given := map[string]bool{
		"id": r.ID != "", "ms": r.Ms != 0, "places": r.Places != 0, "closes": r.Closes, "lap": r.Lap != 0, "status": r.Status != "",
		"name": r.Name != "", "team": r.Team != "", "class": r.Class != "", "number": r.Number != "",
	}
	for _, field := range slices.Sorted(maps.Keys(given)) {
		if given[field] && !slices.Contains(taken, field) {
			return fmt.Errorf("a ruling of the kind %s takes no %s; leave it out, or make two rulings", r.Kind, field)
		}
	}
	return nil
}

func checkValues(r state.Ruling) error {
	mostMs := limits.RulingTime.Milliseconds()
	switch names := r.Name + r.Team + r.Class + r.Number; {
	case r.Kind == state.RulingTime && (r.Ms == 0 || r.Ms > mostMs || r.Ms < -mostMs):
		return fmt.Errorf("ms is %d; give the milliseconds to add, up to the limit of %d, or a negative number to give time back", r.Ms, mostMs)
	case r.Kind == state.RulingPlaces && (r.Places == 0 || r.Places > limits.Racers || r.Places < -limits.Racers):
		return fmt.Errorf("places is %d; give the places to lose, up to the limit of %d, or a negative number to give places back", r.Places, limits.Racers)
	case r.Kind == state.RulingStatus && r.Status != string(frame.Finished) && r.Status != string(frame.Retired):
		return fmt.Errorf("status is %.40q; use finished or retired", r.Status)
	case slices.Contains(takes[r.Kind], "lap") && r.Lap < 1:
		return fmt.Errorf("lap is %d; give a lap, counting from 1", r.Lap)
	case slices.Contains(takes[r.Kind], "name") && names == "":
		return errors.New("there is nothing to change; give a name, or to identify a racer any of name, team, class and number")
	case max(len(r.Name), len(r.Team), len(r.Class), len(r.Number)) > limits.Text:
		return fmt.Errorf("a name, team, class or number is over the limit of %d bytes; shorten it", limits.Text)
	case strings.ContainsFunc(names, unicode.IsControl):
		return errors.New("a name, team, class or number has a line break or another control character in it; take that out")
	case utf8.RuneCountInString(r.Reason) > limits.OperatorText:
		return fmt.Errorf("the reason has %d characters, over the limit of %d; shorten it", utf8.RuneCountInString(r.Reason), limits.OperatorText)
	}
	return nil
}

// checkForRace refuses a ruling about the whole race that would do nothing.
func checkForRace(r state.Ruling, race state.Race, measured *state.Summary) error {
	switch {
	case r.Kind == state.RulingVoid && race.Void:
		return errors.New("the race is void already")
	case r.Kind != state.RulingDeclare:
		return nil
	case race.Kind != "race":
		return fmt.Errorf("this session is %s, and only a race can be declared; strike out laps instead", race.Kind)
	case race.Declared:
		return fmt.Errorf("the result has been declared at lap %d; withdraw that ruling first", race.Laps)
	}
	completed := 0
	for _, e := range measured.Entrants {
		completed = max(completed, e.Result.LapsCompleted)
		for lap := range e.Laps.From(int64(r.Lap)) {
			if lap.Lap == r.Lap && lap.TMs != nil && lap.Pos <= 1 {
				return nil
			}
			break
		}
	}
	if r.Lap > completed {
		return fmt.Errorf("nobody has completed lap %d; the most laps that anyone has is %d", r.Lap, completed)
	}
	return fmt.Errorf("it is not known when the leader completed lap %d, as in an imported table, an outage or a race that was joined later; declare another lap, or use places and status", r.Lap)
}

// checkCorrection refuses a status or a struck lap that would do nothing.
func checkCorrection(r state.Ruling, racer state.Result) error {
	switch {
	case r.Kind == state.RulingStatus && r.Status == racer.Status:
		return fmt.Errorf("%s is classified as %s already", racer.Name, r.Status)
	case r.Kind != state.RulingStrike:
	case r.Lap > len(racer.LapTimesMs) || racer.LapTimesMs[r.Lap-1] == nil:
		return fmt.Errorf("%s has no time for lap %d; /v1/laps lists the laps that have one", racer.Name, r.Lap)
	case isStruck(racer.Rulings, r.Lap):
		return fmt.Errorf("lap %d of %s has been struck out already", r.Lap, racer.Name)
	}
	return nil
}

// checkEffect refuses a penalty that would do nothing.
func checkEffect(r state.Ruling, race state.Race, racer state.Result) error {
	isRace, status := race.Kind == "race", frame.Status(racer.Status)
	switch {
	case r.Kind != state.RulingTime && r.Kind != state.RulingPlaces:
	case status == frame.Disqualified:
		return fmt.Errorf("the game has disqualified %s, so a penalty would change nothing; make a note instead", racer.Name)
	case r.Kind == state.RulingPlaces:
	case isRace && race.Phase == state.PhaseFinished && status == frame.Finished && !hasFigure(racer):
		return fmt.Errorf("%s has neither a finish time nor a gap to add to; use places, disqualify or a note", racer.Name)
	case takesTime(isRace, status, racer.BestLapMs):
	case isRace:
		return fmt.Errorf("%s has retired, and so has no race time to add to; use places, disqualify or a note", racer.Name)
	case race.Phase == state.PhaseFinished:
		return fmt.Errorf("%s set no lap time to add to; use places, disqualify or a note", racer.Name)
	}
	return nil
}

func hasFigure(r state.Result) bool {
	return r.FinishMs != nil || r.GapMs != nil || r.ClassGapMs != nil || r.Pos == 1 || r.ClassPos == 1
}
