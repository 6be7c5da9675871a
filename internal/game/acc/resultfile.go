package acc

import (
	"encoding/json"
	"strconv"
	"strings"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game"
	"github.com/racefeedd/racefeedd/internal/state"
)

type resultFile struct {
	SessionType, TrackName string
	SessionResult          *struct {
		LeaderBoardLines []struct {
			Car struct {
				CarID, RaceNumber, CarModel int
				TeamName                    string
				Drivers                     []struct{ FirstName, LastName, ShortName string }
			}
			CurrentDriverIndex uint8
			Timing             struct {
				BestLap, TotalTime int64
				LapCount           int
			}
		}
	}
	Laps []struct {
		CarID          int
		DriverIndex    uint8
		LapTime        int64
		IsValidForBest bool
		Splits         []int64
	}
}

// ReadResults is the game.ResultReader for the files in a server's results folder.
func ReadResults(data []byte) (*game.ResultFile, error) {
	var f resultFile
	if err := json.Unmarshal(data, &f); f.SessionResult == nil {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	file := &game.ResultFile{Kind: frame.Practice, Name: "Practice", Track: spellTrack(f.TrackName)}
	// A weekend's second race is R2.
	switch strings.TrimRight(f.SessionType, "0123456789") {
	case "R":
		file.Kind, file.Name = frame.Race, "Race"
	case "Q":
		file.Kind, file.Name = frame.Qualifying, "Qualifying"
	}
	lineOf, crews := map[int]int{}, map[int][]driver{}
	for i, l := range f.SessionResult.LeaderBoardLines {
		e := &entry{team: l.Car.TeamName, number: l.Car.RaceNumber, model: l.Car.CarModel}
		for _, d := range l.Car.Drivers {
			e.drivers = append(e.drivers, driver{first: d.FirstName, last: d.LastName, short: d.ShortName})
		}
		d := displayOf(e, int(l.CurrentDriverIndex))
		lineOf[l.Car.CarID], crews[l.Car.CarID] = i, e.drivers
		file.Lines = append(file.Lines, game.ResultLine{
			Identity: state.Identity{
				ID: strconv.Itoa(l.Car.CarID), Name: d.Name.Value(), Code: d.Code.Value(), Number: d.Number.Value(), Team: d.Team.Value(), Class: d.Class.Value(),
			},
			LapsCompleted: l.Timing.LapCount, TotalMs: game.FileTime(l.Timing.TotalTime), BestMs: game.FileTime(l.Timing.BestLap),
		})
	}
	for _, lap := range f.Laps {
		marks := state.LapMarks{Invalid: !lap.IsValidForBest}
		if crew := crews[lap.CarID]; len(crew) > 1 && int(lap.DriverIndex) < len(crew) {
			marks.Driver = crew[lap.DriverIndex].name()
		}
		if i, ok := lineOf[lap.CarID]; ok {
			file.Lines[i].AddLap(lap.LapTime, lap.Splits, marks)
		}
	}
	return file, nil
}

// spellTrack turns brands_hatch into Brands Hatch.
func spellTrack(name string) string {
	words := strings.Fields(strings.ReplaceAll(name, "_", " "))
	for i, word := range words {
		letters := []rune(word)
		words[i] = strings.ToUpper(string(letters[0])) + string(letters[1:])
	}
	return strings.Join(words, " ")
}
