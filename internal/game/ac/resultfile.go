package ac

import (
	"cmp"
	"encoding/json"
	"strconv"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game"
	"github.com/racefeedd/racefeedd/internal/state"
)

// fileSeat is one driver in one car. Others may have had that car earlier in the session.
type fileSeat struct {
	DriverName, DriverGUID string
	CarID                  int
}

type resultFile struct {
	TrackName, TrackConfig, Type string
	Cars                         []struct {
		CarID  int
		Driver struct{ Name, Team string }
	}
	Result []struct {
		fileSeat
		BestLap, TotalTime int64
		// Disqualified is added by Assetto Corsa Server Manager, which many leagues run their server with.
		Disqualified bool
	}
	Laps []struct {
		fileSeat
		LapTime int64
		Sectors []int64
		Cuts    int
		Tyre    string
	}
}

// ReadResults is the game.ResultReader for the files in a server's results folder.
func ReadResults(data []byte) (*game.ResultFile, error) {
	var f resultFile
	if err := json.Unmarshal(data, &f); f.Result == nil {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	file := &game.ResultFile{Kind: frame.Practice, Name: "Practice", Track: trackName(f.TrackName, f.TrackConfig)}
	switch f.Type {
	case "RACE":
		file.Kind, file.Name = frame.Race, "Race"
	case "QUALIFY":
		file.Kind, file.Name = frame.Qualifying, "Qualifying"
	}
	teams := map[fileSeat]string{}
	for _, car := range f.Cars {
		teams[fileSeat{DriverName: car.Driver.Name, CarID: car.CarID}] = car.Driver.Team
	}
	lineOf := map[fileSeat]int{}
	for _, r := range f.Result {
		// A slot that nobody took has no name.
		if r.DriverName == "" {
			continue
		}
		// The first of a seat's rows gets its laps.
		lineOf[r.fileSeat] = cmp.Or(lineOf[r.fileSeat], len(file.Lines)+1)
		file.Lines = append(file.Lines, game.ResultLine{
			Identity: state.Identity{ID: strconv.Itoa(r.CarID), Name: r.DriverName, Team: teams[fileSeat{DriverName: r.DriverName, CarID: r.CarID}]},
			TotalMs:  game.FileTime(r.TotalTime), BestMs: game.FileTime(r.BestLap), Disqualified: r.Disqualified,
		})
	}
	for _, lap := range f.Laps {
		// A driver who left has laps and no row.
		if n := lineOf[lap.fileSeat]; n > 0 {
			line := &file.Lines[n-1]
			line.AddLap(lap.LapTime, lap.Sectors, state.LapMarks{Invalid: lap.Cuts > 0 && lap.LapTime != line.BestMs, Tyre: lap.Tyre})
			line.LapsCompleted++
		}
	}
	return file, nil
}
