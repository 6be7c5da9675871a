package show

import (
	"context"
	"slices"
	"time"

	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/league/season"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Automatic direction gives the standings turns while a race counts for a season.
const (
	standingsTurn = 15 * time.Second
	// The grid and the results have the picture first, for long enough to turn all their pages.
	sheetPage, racersOnPage = 10 * time.Second, 10
	shortestSheet           = 20 * time.Second
	// gridKeeps is the end of a countdown, in which the grid is left on.
	gridKeeps = 10 * time.Second
	// During a race, the first turn comes after firstInRace, and then there is one in each everyInRace.
	firstInRace, everyInRace = time.Minute, 3 * time.Minute
	// keptCues is enough for the stages of the races that a delayed viewer may still be watching.
	keptCues = 12
)

// Cue is the tick at which a race of a season was first seen at a stage. Turns are
// counted from it in ticks, so a delayed viewer and an edge get them with their picture.
type Cue struct {
	Race  string `json:"race"`
	Stage Stage  `json:"stage"`
	Epoch string `json:"epoch"`
	Seq   int64  `json:"seq"`
	// Sheet is how long the grid or the results are on before each turn.
	Sheet time.Duration `json:"sheet"`
}

func cueOf(message []byte, scene Scene) Cue {
	fields := gjson.GetManyBytes(message, "epoch", "seq")
	cue := Cue{Race: scene.Race, Stage: scene.Stage, Epoch: fields[0].Str, Seq: fields[1].Int()}
	if cue.Stage == CloseFight {
		cue.Stage = Running
	}
	return cue
}

func (c Cue) isOf(now Cue) bool {
	return c.Race == now.Race && c.Stage == now.Stage && c.Epoch == now.Epoch
}

// SceneOf reads a state message, and adds whether it is the standings' turn.
func (o *OnAir) SceneOf(message []byte) Scene {
	scene := SceneOf(message)
	if len(o.Cues) == 0 {
		return scene
	}
	now := cueOf(message, scene)
	i := slices.IndexFunc(o.Cues, now.isOf)
	if i < 0 || now.Seq < o.Cues[i].Seq {
		return scene
	}
	race := gjson.GetBytes(message, "race")
	clock := time.Duration(race.Get("t_ms").Int()) * time.Millisecond
	switch sheet := o.Cues[i].Sheet; {
	case now.Stage == Running:
		scene.StandingsTurn = race.Get("kind").Str == "race" && clock >= firstInRace && (clock-firstInRace)%everyInRace < standingsTurn
	case now.Stage == AfterFlag || clock == 0 || clock < -gridKeeps:
		scene.StandingsTurn = time.Duration(now.Seq-o.Cues[i].Seq)*state.Tick%(sheet+standingsTurn) >= sheet
	}
	return scene
}

// cues brings the cues up to date with the state that is on air.
func (d *Director) cues(ctx context.Context, cues []Cue) []Cue {
	if d.cfg.Seasons == nil {
		return nil
	}
	cues = slices.DeleteFunc(slices.Clone(cues), func(c Cue) bool { return !d.cfg.Seasons.InSeason(c.Race) })
	message := d.cfg.State()
	now := cueOf(message, SceneOf(message))
	if now.Stage == Nothing || slices.ContainsFunc(cues, now.isOf) || !d.cfg.Seasons.InSeason(now.Race) {
		return cues
	}
	// Before a season's first race there is nothing to show.
	table, err := d.cfg.Seasons.Standings(ctx, races.StandingsQuery{Query: season.Query{Race: now.Race, Live: true}})
	if err != nil || len(table.Standings) == 0 {
		return cues
	}
	pages := (gjson.GetBytes(message, "standings.#").Int() + racersOnPage - 1) / racersOnPage
	now.Sheet = max(shortestSheet, time.Duration(pages)*sheetPage)
	return append(cues[max(0, len(cues)+1-keptCues):], now)
}
