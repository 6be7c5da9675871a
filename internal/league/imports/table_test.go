package imports

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/league/roster"
	"github.com/racefeedd/racefeedd/internal/league/stewards"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

func read(t *testing.T, text string, given Details) (*state.Results, string) {
	t.Helper()
	got, err := Read([]byte(text), given, nil)
	require.NoError(t, err)
	return got.Summary.Results(), strings.Join(got.Warnings, "\n")
}

// lines gives each racer as "name status laps finish gap laps_down best", with a dash for what is absent.
func lines(results *state.Results) (all []string) {
	ms := func(n *int64) any {
		if n == nil {
			return "-"
		}
		return *n
	}
	for _, r := range results.Results {
		all = append(all, fmt.Sprintln(r.Name, r.Status, r.LapsCompleted, ms(r.FinishMs), ms(r.GapMs), r.LapsDown, r.BestLapMs))
		all[len(all)-1] = strings.TrimSpace(all[len(all)-1])
	}
	return all
}

const heat = `pos,name,number,team,laps,time,best_lap
1,Ann,7,Red,20,30:00.500,1:28.617
2,Bob,021,Blue,20,30:05.700,1:28.100
3,Cy,3,Red,20,+1:01.25,1:30
4,Di,4,Blue,,+1 lap,
DSQ,Ed,5,,20,29:00.000,55.404
DNS,Flo,6,,0,,
DNF,Gus,8,,12,Engine,1:29.000
`

func TestATableGivesOnlyTheTimesThatItHas(t *testing.T) {
	got, warnings := read(t, heat, Details{})
	assert.Equal(t, []string{
		"Ann finished 20 1800500 - 0 88617", "Bob finished 20 1805700 5200 0 88100", "Cy finished 20 - 61250 0 90000", "Di finished 19 - - 1 0",
		"Gus retired 12 - - 8 89000", "Flo retired 0 - - 20 0", "Ed disqualified 20 - - 0 55404",
	}, lines(got))
	assert.Equal(t, &state.FastestLap{ID: "2", Ms: 88_100}, got.Race.FastestLap, "a disqualified racer holds no fastest lap")
	assert.Equal(t, state.Identity{ID: "2", Name: "Bob", Number: "021", Team: "Blue"}, got.Results[1].Identity)
	assert.Empty(t, warnings)
}

func TestATableAsPeopleSaveItGivesTheCleanResult(t *testing.T) {
	want := []string{"Ann finished 20 5317123 - 0 88617", "Bob finished 20 - 5200 0 55404", "Cy retired 3 - - 17 0"}
	for name, text := range map[string]string{
		"pasted":          "Round 3\n\nPos.\tDriver\tLaps\tTime/Retired\tFastest Lap\n1st\tAnn\t20\t1:28:37.123\t1:28.617\n2nd\tBob\t20\t+5.200s\t55.404\nNC\tCy\t3\tDNF\t-\n",
		"German Excel":    "pos;name;laps;time;best_lap\r\n1.;Ann;20;01:28:37,123;01:28,617\r\n2.;Bob;20,0;5,2;55,404\r\ndnf;Cy;3;;\r\n;;;;\r\n",
		"sorted by name":  "name,pos,laps,time,best_lap\nCy,Ret,3,,--:--.---\nBob,P2,20,+5.2,0:55.404\nAnn,P1,20,1h 28m 37.123s,1'28.617\n",
		"gaps and status": "pos,name,laps,time,gap,best_lap,status\n1,Ann,20,1:28:37:123,Leader,1.28.617,Finished\n2,Bob,20,,5.2,55.4040,\n3,Cy,3,,,0,DNF\n",
	} {
		got, _ := read(t, text, Details{})
		assert.Equal(t, want, lines(got), name)
	}
}

func TestAMistakeInATableIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "the file is empty",
		"pos,name\n":                         "has no racers",
		"name,team\nAnn,Red":                 "no column called pos",
		"pos,name\nfirst,Ann":                `line 2: pos is "first"; write a place`,
		"pos,name\n,Ann":                     `line 2: pos is ""`,
		"pos,name,team\n1,,Red":              `line 2: name is ""`,
		"pos,name\n1,Ann\n1,Bob":             "line 3: place 1 is also on line 2",
		"pos,name,laps\n1,Ann,-1":            `laps is "-1"`,
		"pos,name,status\n1,Ann,Engine":      `status is "Engine"`,
		"pos,name,Best\n1,Ann,1:75.000":      `Best is "1:75.000"; a minute has 60 seconds`,
		"pos,name,best_lap\n1,Ann,88617":     "seconds or milliseconds",
		"pos,name,best_lap\n1,Ann,0.001025":  "a part of a day",
		"pos,name,time\n1,Ann,12:01:29 AM":   "write a time such as",
		"session,pos,name\nA,1,Ann\nB,1,Bob": "import one session at a time",
		"pos,name\n" + strings.Repeat("DNF,x\n", limits.Racers+1): "over the limit of 256 racers",
		`{"race":{},"results":[]}`:                                "not the result file of",
		`{"Result":[{"DriverName"`:                                "not whole JSON",
		`{"Result":[{"CarId":"x"}]}`:                              "cannot be string",
	} {
		_, err := Read([]byte(text), Details{}, nil)
		assert.ErrorContains(t, err, want)
	}
}

func TestARacerKeepsThePlaceThatTheTableGivesIt(t *testing.T) {
	got, warnings := read(t, "pos,name\n1,Ann\nDNF,Bob\nDNF,Cy\n3,Di", Details{})
	assert.Equal(t, []string{"Ann finished 0 - - 0 0", "Bob retired 0 - - 0 0", "Di finished 0 - - 0 0", "Cy retired 0 - - 0 0"}, lines(got))
	assert.Contains(t, warnings, "no row has place 2")
}

func TestACarThatWasRunningAtTheFlagKeepsItsTime(t *testing.T) {
	got, _ := read(t, "pos,name,laps,time,status\n1,Ann,20,30:00.5,Running\n2,Bob,20,+5.2,Running\n3,Cy,4,DNF,Running", Details{})
	assert.Equal(t, []string{"Ann finished 20 1800500 - 0 0", "Bob finished 20 - 5200 0 0", "Cy retired 4 - - 16 0"}, lines(got))
}

func TestPointsAndLapNumbersAreNotTakenForTimes(t *testing.T) {
	got, warnings := read(t, "Pos,Driver,Fastest Lap,Fastest Lap Time,Total\n1,Ann,44,1:28.617,26\n2,Bob,12,1:29.000,12.5", Details{})
	assert.Equal(t, []string{"Ann finished 0 - - 0 88617", "Bob finished 0 - - 0 89000"}, lines(got))
	assert.Equal(t, "these columns are not used: Fastest Lap, Total", warnings)
}

func TestADriverWhomTheServersFileDisqualifiesDoesNotFinish(t *testing.T) {
	got, _ := read(t, `{"Type":"RACE",
		"Result":[{"DriverName":"Ann","TotalTime":91000,"BestLap":91000},{"DriverName":"Bob","CarId":1,"TotalTime":90000,"BestLap":90000,"Disqualified":true}],
		"Laps":[{"DriverName":"Bob","CarId":1,"LapTime":90000},{"DriverName":"Ann","LapTime":91000}]}`, Details{})
	assert.Equal(t, []string{"Ann finished 1 91000 - 0 91000", "Bob disqualified 1 - - 0 90000"}, lines(got))
	assert.Equal(t, "0", got.Race.FastestLap.ID)
}

func TestOutsideARaceATimeIsABestLap(t *testing.T) {
	got, _ := read(t, "pos,name,time\n1,Ann,1:28.617\n2,Bob,1:29\n3,Cy,no time", Details{Kind: frame.Qualifying})
	assert.Equal(t, []string{"Ann finished 0 - - 0 88617", "Bob finished 0 - 383 0 89000", "Cy finished 0 - - 0 0"}, lines(got))
}

func TestClassesHaveTheirOwnPlacesAndGaps(t *testing.T) {
	got, _ := read(t, "pos,name,class,laps,time\n1,A,Pro,9,9:00\n2,B,Am,9,+10\n3,C,pro,9,+12\n4,D,Am,9,+13.5\n5,E,Am,8,", Details{})
	var inClass []any
	for _, r := range got.Results[2:] {
		inClass = append(inClass, r.Class, r.ClassPos, r.ClassGapMs, r.ClassLapsDown)
	}
	assert.Equal(t, []any{"Pro", 2, new(int64(12_000)), 0, "Am", 2, new(int64(3500)), 0, "Am", 3, (*int64)(nil), 1}, inClass)
}

func TestATablesOwnIdsAreNotKept(t *testing.T) {
	got, warnings := read(t, "pos,name,id,steam\n1,Ann,76561198000000001,76561198000000001", Details{})
	assert.Equal(t, state.Identity{ID: "1", Name: "Ann"}, got.Results[0].Identity)
	assert.Equal(t, "these columns are not used: steam", warnings)
}

func TestTheRosterNamesATablesRacersButTakesNobodyForAnother(t *testing.T) {
	names, err := roster.Parse([]byte("id,number,game_name,name,team\n1,,,Zed,Id\n,44,,Lewis,Silver\n,,SamO_77,Sam Okafor,Green\n,9,k9,Kim,Gold"))
	require.NoError(t, err)
	got, err := Read([]byte("pos,name,number\n1,Ann,44\n2,samo_77,5\n3,Lewis,\n4,Kim,9"), Details{}, names.Apply)
	require.NoError(t, err)
	var shown []string
	for _, r := range got.Summary.Results().Results {
		shown = append(shown, r.Name+"/"+r.Number+"/"+r.Team)
	}
	assert.Equal(t, []string{"Ann/44/", "Sam Okafor/5/Green", "Lewis/44/Silver", "Kim/9/Gold"}, shown)
}

func TestOurOwnCSVComesBackWithItsRulingsAppliedOnce(t *testing.T) {
	measured, err := Read([]byte(heat), Details{Name: "=Heat", Track: "Spa", Started: time.Date(2025, 6, 1, 19, 30, 0, 0, time.UTC)}, nil)
	require.NoError(t, err)
	ann := &measured.Summary.Entrants[0].Result
	ann.ID, ann.Name, ann.Tyre, ann.Driver, ann.Grid, ann.Stops = "-1", "@Ann", "", "Al", 4, 1
	ann.Stints = []state.Stint{{FromLap: 1, Laps: 5, Tyre: "soft"}, {FromLap: 6, Laps: 5, Tyre: "hard", Driver: "Doe, J"}, {FromLap: 11, Laps: 10, Driver: "Al"}}
	ruled := stewards.Results(measured.Summary, []state.Ruling{{N: 1, ID: "-1", Kind: state.RulingTime, Ms: 10_000}})
	var file bytes.Buffer
	require.NoError(t, ruled.WriteCSV(&file))

	got, warnings := read(t, file.String(), Details{})
	assert.Equal(t, "@Ann finished 20 1810500 4800 0 88617", lines(got)[1])
	ruled.Results[1].Rulings = nil
	assert.Equal(t, ruled.Results, got.Results)
	assert.Equal(t, ruled.Race, got.Race)
	assert.Equal(t, "the file's rulings are already in its order and times, so they are not made again and cannot be withdrawn", warnings)
}

func TestADateMayBeWrittenInTheUsualWays(t *testing.T) {
	for _, text := range []string{"2025-06-01", "2025-06-01 00:00", "2025-05-31T22:00:00Z", "2025-06-01T01:00:00 03:00", "2025-06-01 00:00:00+02:00"} {
		at, err := ParseDate(text, time.FixedZone("", 2*3600))
		require.NoError(t, err, text)
		assert.Equal(t, time.Date(2025, 5, 31, 22, 0, 0, 0, time.UTC), at.UTC(), text)
	}
	_, err := ParseDate("01/06/2025", time.UTC)
	assert.Error(t, err)
}

func FuzzRead(f *testing.F) {
	f.Add(heat)
	f.Add("pos,id,name,class,finish_ms,stints,drivers,rulings\n1,a,A,x,5,\"B, 1 lap\",B,\n2,b,B,y,9,,,x")
	f.Add(`{"Type":"RACE","Result":[{"DriverName":"A","TotalTime":9,"BestLap":4}],"Laps":[{"DriverName":"A","LapTime":4,"Sectors":[1,3]}]}`)
	f.Add(`{"sessionType":"R","sessionResult":{"leaderBoardLines":[{"car":{"drivers":[{"lastName":"A"},{"lastName":"B"}]},"timing":{"lapCount":1,"totalTime":5}}]},"laps":[{"driverIndex":1,"laptime":5}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Read([]byte(text), Details{}, nil)
		if err != nil {
			return
		}
		results, ids := got.Summary.Results(), map[string]bool{"": true}
		for i, r := range results.Results {
			require.Equal(t, i+1, r.Pos)
			require.False(t, ids[r.ID], "an id is empty or there twice")
			require.NotEmpty(t, r.Name)
			ids[r.ID] = true
		}
		_, err = state.Marshal(stewards.Results(got.Summary, []state.Ruling{{ID: results.Results[0].ID, Kind: state.RulingTime, Ms: 5000}}))
		require.NoError(t, err)
	})
}

func TestANameWithNothingBesideItIsNotDroppedInSilence(t *testing.T) {
	results, warnings := read(t, "name,pos\nAnn,1\nCy,\n", Details{})
	assert.Len(t, results.Results, 1)
	assert.Contains(t, warnings, `not taken for racers: "Cy"`)
}
