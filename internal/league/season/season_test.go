package season

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

// finished is a race of ten laps. A racer is such as "Ann", "Ann/Team", "Ann/Team/Class" or "Ann+Bob/Team".
func finished(racers ...string) *state.Results {
	results, inClass := &state.Results{Race: state.Race{Kind: "race", Phase: state.PhaseFinished}}, map[string]int{}
	for i, racer := range racers {
		parts := append(strings.Split(racer, "/"), "", "")
		r := state.Result{Pos: i + 1, Identity: state.Identity{ID: fmt.Sprint(i), Name: parts[0], Team: parts[1], Class: parts[2]}, Status: "finished", LapsCompleted: 10}
		for driver := range strings.SplitSeq(parts[0], "+") {
			r.Stints = append(r.Stints, state.Stint{Driver: driver})
		}
		if r.Class != "" {
			inClass[r.Class]++
			r.ClassPos = inClass[r.Class]
		}
		results.Results = append(results.Results, r)
	}
	return results
}

// scored has a round for each race, and a table of 10, 6 and 3 points.
func scored(t *testing.T, rules string, q Query, races ...*state.Results) *Standings {
	var rounds []string
	results := map[string]*state.Results{}
	for i, r := range races {
		results[fmt.Sprint(i)], rounds = r, append(rounds, fmt.Sprintf(`{"sessions":[{"race":"%d"}]}`, i))
	}
	d, err := Parse(fmt.Appendf(nil, `{%s"points":{"race":[10,6,3]},"rounds":[%s]}`, rules, strings.Join(rounds, ",")))
	require.NoError(t, err)
	return Score(d, results, q)
}

func sheet(s *Standings) string {
	var lines []string
	for _, r := range s.Standings {
		lines = append(lines, strings.TrimSpace(fmt.Sprint(r.Class, " ", r.Pos, " ", r.Name, " ", r.Points)))
	}
	return strings.Join(lines, "; ")
}

func TestPointsFollowADriverThroughSpellingsAliasesAndTeams(t *testing.T) {
	races := []*state.Results{finished("xX_Ann/Red", "Bob/Blue"), finished("ann  MOSS/blue", "Bob/Blue"), finished("Bob/Blue", "Ann Moss/Blue")}
	const alias = `"aliases":{"XX_ann":"Ann Moss"},`
	assert.Equal(t, "1 Ann Moss 26; 2 Bob 22", sheet(scored(t, alias, Query{}, races...)))
	assert.Equal(t, "1 Blue 38; 2 Red 10", sheet(scored(t, alias, Query{Teams: true}, races...)))
}

func TestEachDriverOfASharedCarScoresAndItsTeamOnce(t *testing.T) {
	race := finished("Ann+Bob/Red", "Cy/Blue")
	assert.Equal(t, "1 Ann 10; 1 Bob 10; 3 Cy 6", sheet(scored(t, "", Query{}, race)))
	assert.Equal(t, "1 Red 10; 2 Blue 6", sheet(scored(t, "", Query{Teams: true}, race)))
}

func TestPlacesAndTheBonusAreCountedWithinEachClass(t *testing.T) {
	race := finished("Ann//Pro", "Bob//Am", "Cy//Pro", "Di//Am")
	for i, ms := range []int64{91_000, 95_000, 90_000, 94_000} {
		race.Results[i].BestLapMs = ms
	}
	race.Race.FastestLap = &state.FastestLap{ID: "2", Ms: 90_000}
	assert.Equal(t, "Pro 1 Ann 10; Pro 2 Cy 7; Am 1 Bob 10; Am 2 Di 7", sheet(scored(t, `"fastest_lap":{"points":1},`, Query{}, race)))
	assert.Equal(t, "Am 1 Bob 10; Am 2 Di 6", sheet(scored(t, `"fastest_lap":{"points":1,"within":1},`, Query{Class: "am"}, race)))
	assert.Equal(t, "Am 1 Di 11; Am 2 Bob 10", sheet(scored(t, `"adjustments":[{"driver":"di","points":5}],`, Query{Class: "Am"}, race)))
}

func TestWhoScoresInARaceAndOutsideOne(t *testing.T) {
	race := finished("Ann", "Bob", "Cy")
	race.Results[1].Status, race.Results[1].LapsCompleted, race.Results[2].Status = "retired", 9, "disqualified"
	assert.Equal(t, "1 Ann 10; 2 Bob 0; 2 Cy 0", sheet(scored(t, "", Query{}, race)))
	assert.Equal(t, "1 Ann 10; 2 Bob 6; 3 Cy 0", sheet(scored(t, `"classified_pct":90,`, Query{}, race)))
	assert.Equal(t, "1 Ann 10; 2 Bob 0; 2 Cy 0", sheet(scored(t, `"classified_pct":91,`, Query{}, race)))

	qualifying := finished("Ann", "Bob")
	qualifying.Race.Kind, qualifying.Results[0].BestLapMs = "qualifying", 90_000
	qualifying.Race.FastestLap = &state.FastestLap{ID: "0"}
	assert.Equal(t, "1 Ann 10; 2 Bob 0", sheet(scored(t, `"fastest_lap":{"points":1},`, Query{}, qualifying)))
}

func TestOnlyTheBestRoundsCountAndAdjustmentsAlwaysDo(t *testing.T) {
	rules := `"best":2,"adjustments":[{"driver":"Ann","points":4.5},{"driver":"Ann","points":-2,"round":3}],`
	races := []*state.Results{finished("Bob", "Ann"), finished("Bob"), finished("Ann", "Bob"), finished("Ann")}
	ann := scored(t, rules, Query{}, races...).Standings[0]
	assert.Equal(t, []RoundScore{{new(6.0), 2, true, 10.5}, {nil, 0, false, 10.5}, {new(10.0), 1, false, 18.5}, {new(10.0), 1, false, 22.5}}, ann.Rounds)
	assert.Equal(t, "1 Bob 20; 2 Ann 10.5", sheet(scored(t, rules, Query{Limited: true, After: 2}, races...)))
	assert.Equal(t, "1 Ann 4.5", sheet(scored(t, rules, Query{Limited: true}, races...)))
}

func TestARunningSessionCountsOnlyAsItStands(t *testing.T) {
	running, void := finished("Bob", "Cy", "Ann"), finished("Ann")
	running.Race.Phase, void.Race.Void = state.PhaseRunning, true
	assert.Equal(t, "1 Ann 10; 2 Bob 6", sheet(scored(t, "", Query{}, finished("Ann", "Bob"), void, nil, running)))
	s := scored(t, "", Query{Live: true}, finished("Ann", "Bob"), void, nil, running)
	assert.Equal(t, "1 Bob 16; 2 Ann 13; 3 Cy 6", sheet(s))
	assert.Equal(t, []any{true, 4, new(10.0), new(1), new(-1), (*int)(nil)}, []any{s.Live, s.After, s.Standings[0].PointsChange, s.Standings[0].PosChange, s.Standings[1].PosChange, s.Standings[2].PosChange})
}

func TestAnAbandonedRaceScoresOnlyThoseWhoAreClassified(t *testing.T) {
	race := finished("Ann", "Bob")
	race.Race.Abandoned, race.Results[0].Status, race.Results[1].Status = true, "running", "running"
	s := scored(t, "", Query{Live: true}, race)
	assert.Equal(t, []any{"", Abandoned}, []any{sheet(s), s.Rounds[0].Sessions[0].State})
	race.Results[0].Status = "finished"
	assert.Equal(t, "1 Ann 10; 2 Bob 0", sheet(scored(t, "", Query{}, race)))
}

func TestADriverWhoJoinedAgainScoresOnceWhereItScoredMost(t *testing.T) {
	race := finished("Ann", "Bob", "Bob")
	assert.Equal(t, "1 Ann 10; 2 Bob 6", sheet(scored(t, "", Query{}, race)))
	race.Results[1].Status = "retired"
	assert.Equal(t, "1 Ann 10; 2 Bob 3", sheet(scored(t, "", Query{}, race)))
}

func TestFractionsThatCancelOutAreZeroAndBreakNoTie(t *testing.T) {
	rules := `"adjustments":[{"driver":"Ann","points":0.3},{"driver":"Ann","points":-0.1},{"driver":"Ann","points":-0.2},{"driver":"Bob","points":0}],`
	assert.Equal(t, "1 Ann 0; 1 Bob 0", sheet(scored(t, rules, Query{})))
}

func TestTooManyAliasesOrAdjustmentsAreRefused(t *testing.T) {
	d := Document{Aliases: map[string]string{}, Adjustments: slices.Repeat([]Adjustment{{Driver: "a"}}, limits.SeasonAdjustments+1)}
	for i := range limits.SeasonAliases + 1 {
		d.Aliases[fmt.Sprint(i)] = fmt.Sprint(i + 1)
	}
	assert.ErrorContains(t, d.checkAliases(), "over the limit")
	assert.ErrorContains(t, d.checkAdjustments(), "over the limit")
}

func TestNamesThatLookLikeOneDriverArePointedOutUnlessTheyMet(t *testing.T) {
	for _, other := range []string{"Okafor, Sam", "SamOkafor_77", "[KRT] Sam Okafor", "Sam Okafer", "Sam Okfaor", "S. Okafor", "Samuel Okáfor"} {
		assert.Len(t, scored(t, "", Query{}, finished("Sam Okafor"), finished(other)).Alike, 1, other)
		assert.Empty(t, scored(t, "", Query{}, finished("Sam Okafor", other)).Alike, other)
	}
	assert.Empty(t, scored(t, "", Query{}, finished("Sam Okafor"), finished("Ada Okafor", "Sam Lind", "Sam")).Alike)
}

func TestAMistakeInADocumentIsNamed(t *testing.T) {
	for document, says := range map[string]string{
		`{}`: "no rounds", `[]`: "cannot be array", `{"rounds":[],"bets":3}`: "bets", `{"rounds":[]}{}`: "more after", `{"rounds":[],"best":"3"}`: "best cannot be string",
		`{"rounds":[{"sessions":[{"race":"a"}]},{"sessions":[{"race":"a"}]}]}`: "round 2: .* twice", `{"rounds":[{"sessions":[{}]}]}`: "no race",
		`{"rounds":[{"sessions":[{"race":"a","points":"sprint"}]}]}`: `no table "sprint"`, `{"rounds":[{"sessions":[{"race":"a","multiplier":-1}]}]}`: "multiplier",
		`{"rounds":[],"points":{"race":[]}}`: "0 places", `{"rounds":[],"points":{"race":[1e300]}}`: "place 1", `{"rounds":[],"classified_pct":900}`: "0 to 100",
		`{"rounds":[],"aliases":{"a":"b","B":"A"}}`: "circle", `{"rounds":[],"aliases":{"a":"b","A":"c"}}`: "two aliases",
		`{"rounds":[],"adjustments":[{"points":1}]}`: "either", `{"rounds":[],"adjustments":[{"team":"a","points":1,"round":1}]}`: "round is 1",
	} {
		_, err := Parse([]byte(document))
		assert.Regexp(t, says, err, document)
	}
}

func TestANameIsNoFormulaInASpreadsheet(t *testing.T) {
	var text strings.Builder
	require.NoError(t, scored(t, `"best":1,`, Query{}, finished("=SUM(A1)"), finished("=SUM(A1)")).WriteCSV(&text))
	assert.Equal(t, "\uFEFFpos,name,points,team,class,wins,adjusted,R1,R2,dropped\r\n1,'=SUM(A1),10,,,2,0,10,10,R2\r\n", text.String())
}

func FuzzDocument(f *testing.F) {
	f.Add(`{"best":1,"aliases":{"a":"b"},"adjustments":[{"team":"t","points":-1,"round":1}],"rounds":[{"sessions":[{"race":"r","multiplier":0.5}]}]}`)
	f.Fuzz(func(t *testing.T, document string) {
		d, err := Parse([]byte(document))
		for _, teams := range []bool{false, true} {
			if err == nil {
				_, unwritable := state.Marshal(Score(d, map[string]*state.Results{"r": finished("a/t/x", "b+c/t/y")}, Query{Teams: teams, Race: "r"}))
				require.NoError(t, unwritable)
			}
		}
	})
}
