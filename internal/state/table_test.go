package state

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var classification = &Results{
	Race: Race{Run: 2, Kind: "race", Phase: "finished", Track: "Spa"},
	Results: []Result{
		{Pos: 1, Identity: Identity{ID: "a", Name: "Pérez, S"}, Status: "finished", LapsCompleted: 40, FinishMs: new(int64(3_600_050))},
		{Pos: 2, Identity: Identity{ID: "b", Name: "=1+1"}, Status: "finished", LapsCompleted: 40, FinishMs: new(int64(3_661_051)), GapMs: new(int64(61_001))},
		{Pos: 3, Identity: Identity{ID: "-3", Name: "\t@x\x1b[2J"}, Status: "retired", LapsCompleted: 38, LapsDown: 2},
	},
}

func TestTheTableLeavesOutEmptyColumnsAndControlCharacters(t *testing.T) {
	var out strings.Builder
	require.NoError(t, classification.WriteTable(&out))
	assert.Equal(t, `Spa: race, run 2, finished

POS  NAME      LAPS  TIME         GAP        STATUS
1    Pérez, S  40    1:00:00.050             finished
2    =1+1      40    1:01:01.051  +1:01.001  finished
3     @x [2J   38                 +2 laps    retired
`, out.String())
}

func TestCSVOpensInExcelAsText(t *testing.T) {
	var out strings.Builder
	results := Results{Race: classification.Race, Results: slices.Clone(classification.Results)}
	results.Race.Name, results.Race.StartedAt = "=Heat", time.Date(2025, 6, 1, 19, 30, 0, 0, time.UTC)
	results.Results[0].Stints = []Stint{{Laps: 39, Tyre: "soft", Driver: "Ann"}, {Laps: 1, Driver: "Bob"}}
	results.Results[0].Points = new(12.5)
	require.NoError(t, results.WriteCSV(&out))
	lines := strings.Split(out.String(), "\r\n")
	assert.True(t, strings.HasPrefix(lines[0], "\ufeffpos,id,name,"), "a byte-order mark keeps the accents")
	const race = ",2025-06-01T19:30:00Z,Spa,'=Heat,race,"
	assert.Equal(t, []string{
		`1,a,"Pérez, S",,,,,,finished,40,3600050,,,,,,,,,,,"soft, Ann, 39 laps; Bob, 1 lap",,,` + race + "12.5,Ann; Bob",
		`2,b,'=1+1,,,,,,finished,40,3661051,61001,,,,,,,,,,,,,` + race + ",",
		"3,'-3,'\t@x\x1b[2J,,,,,,retired,38,,,2,,,,,,,,,,,," + race + ",",
		"",
	}, lines[1:])
}

func TestTheTowerViewDropsDetailAndKeepsRealZeros(t *testing.T) {
	m := Waiting("f", "e", 0)
	m.Standings = []Row{{Pos: 2, Identity: Identity{ID: "a", Name: "<a>"}, Status: "running", GapMs: new(int64(0)), Detail: Detail{X: new(0.0)}}}
	for view, detail := range map[View]string{Tower: "", Full: `,"x":0`} {
		line, err := m.Encode(view)
		require.NoError(t, err)
		assert.Equal(t, `{"type":"state","v":1,"feed":"f","epoch":"e","seq":0,"live":false,"race":{"phase":"waiting"},`+
			`"standings":[{"pos":2,"id":"a","name":"<a>","status":"running","gap_ms":0`+detail+`}],"events":[]}`, string(line))
	}
}
