package imports

import (
	"bytes"
	"encoding/csv"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/realdata"
)

func realFile(t *testing.T, name string) string {
	data, err := os.ReadFile(realdata.Path(t, name))
	require.NoError(t, err)
	return string(data)
}

func TestEachServersFileGivesItsOwnOrderAndTimes(t *testing.T) {
	for file, want := range map[string]struct {
		session     string
		racers      int
		first, last []string
	}{
		"ac-race": {"race Monza (Full Course)", 17,
			[]string{"Driver 10 finished 10 1003035 - 0 98907", "Driver 8 finished 9 972763 - 1 100687"}, []string{"Driver 15 retired 0 - - 10 0"}},
		"ac-qualifying": {"qualifying Monza", 17,
			[]string{"Driver 5 finished 9 - - 0 97435", "Driver 10 finished 6 - 1310 0 98745"}, []string{"Driver 24 finished 0 - - 0 0"}},
		"acc-race": {"race Brands Hatch", 3,
			[]string{"First1 Läst1 finished 23 2329129 - 0 90837", "First2 Läst2 finished 21 2181760 - 2 90930"}, []string{"First3 Läst3 finished 21 2236216 - 2 90462"}},
		"acc-qualifying": {"qualifying Brands Hatch", 3,
			[]string{"First3 Läst4 finished 7 - - 0 82863", "First2 Läst2 finished 8 - 258 0 83121"}, []string{"First1 Läst1 finished 9 - 999 0 83862"}},
	} {
		data := realFile(t, "results/"+file+".json")
		got, _ := read(t, data, Details{})
		assert.Equal(t, want.session, got.Race.Kind+" "+got.Race.Track)
		require.Len(t, got.Results, want.racers)
		assert.Equal(t, want.first, lines(got)[:2])
		assert.Equal(t, want.last, lines(got)[want.racers-1:])
		for _, r := range got.Results {
			assert.NotContains(t, r.LapTimesMs, (*int64)(nil), "%s: %s", file, r.Name)
		}
		whole, err := Read([]byte(data), Details{}, nil)
		require.NoError(t, err)
		text, err := state.Marshal([]any{got, whole.Summary.Laps(), whole.Warnings})
		require.NoError(t, err)
		assert.NotContains(t, string(text), "10000000000000", "%s keeps an account id", file)
	}
}

func TestEachDriverOfASharedCarHasAStint(t *testing.T) {
	got, _ := read(t, realFile(t, "results/acc-race-with-swaps.json"), Details{})
	assert.Equal(t, "Läst1 / Läst5", got.Results[0].Name)
	assert.Equal(t, []state.Stint{{FromLap: 1, Laps: 1, Driver: "First4 Läst5"}, {FromLap: 2, Laps: 22, Driver: "First1 Läst1"}}, got.Results[0].Stints)
}

func TestEverySessionOfFourSeasonsKeepsItsOfficialPlaces(t *testing.T) {
	for _, year := range []string{"1988", "2020", "2021", "2024"} {
		records, err := csv.NewReader(strings.NewReader(realFile(t, "seasons/f1-"+year+"/results.csv"))).ReadAll()
		require.NoError(t, err)
		sessions := map[string][][]string{}
		for _, record := range records[1:] {
			sessions[record[0]] = append(sessions[record[0]], record)
		}
		for session, official := range sessions {
			var file bytes.Buffer
			require.NoError(t, csv.NewWriter(&file).WriteAll(append(records[:1:1], official...)))
			got, _ := read(t, file.String(), Details{})
			require.Len(t, got.Results, len(official))
			byName := map[string]state.Result{}
			for _, r := range got.Results {
				byName[r.Name] = r
			}
			for _, record := range official {
				r := byName[record[2]]
				place := map[string]string{"finished": strconv.Itoa(r.Pos), "retired": "DNF", "disqualified": "DSQ"}[r.Status]
				assert.Equal(t, strings.Replace(record[1], "DNS", "DNF", 1), place, "%s %s %s", year, session, r.Name)
				assert.Equal(t, record[5], strconv.Itoa(r.LapsCompleted))
				assert.Nil(t, r.FinishMs)
				assert.Nil(t, r.GapMs)
			}
		}
	}
}
