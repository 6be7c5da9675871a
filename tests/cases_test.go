package tests

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
	"github.com/racefeedd/racefeedd/tests/realdata"
)

// ticksOf replays a recording, and returns its ticks.
func ticksOf(t *testing.T, path string, args ...string) (ticks []state.Message) {
	t.Helper()
	exit := harness.Run(t, nil, append([]string{"replay", path, "--print", "--view", "tower"}, args...)...)
	require.Zero(t, exit.Status, exit.Stderr)
	for line := range strings.Lines(exit.Stdout) {
		var m state.Message
		require.NoError(t, json.Unmarshal([]byte(line), &m))
		ticks = append(ticks, m)
	}
	return ticks
}

func TestInputsThatOnceGaveWrongAnswers(t *testing.T) {
	type row = state.Result
	finish := func(r row) any { return r.FinishMs }
	best := func(r row) any { return r.BestLapMs }
	ms := func(n int64) *int64 { return &n }
	for name, c := range map[string]struct {
		order string
		// figure is compared with want, for as many rows from the first as that has.
		figure func(row) any
		want   []any
		// always holds at every tick.
		always func(*testing.T, *state.Message)
	}{
		"stray-laps":                   {order: "a b", figure: finish, want: []any{ms(50_000)}},
		"stray-finished":               {order: "a b", figure: finish, want: []any{ms(50_000)}},
		"stray-race-id":                {"a b", func(r row) any { return r.LapTimesMs }, []any{[]*int64{ms(2e4), ms(2e4), ms(2e4), ms(2e4), ms(2e4)}}, func(t *testing.T, m *state.Message) { require.Equal(t, 1, m.Race.Run) }},
		"next-heat-joined-late":        {order: "x y", figure: finish, want: []any{ms(61_500)}},
		"loss-at-the-end-of-a-pause":   {order: "a b", figure: func(r row) any { return [2]int64{*r.FinishMs, r.BestLapMs} }, want: []any{[2]int64{180_000, 60_000}}},
		"flashback-over-a-tyre-change": {order: "a b", figure: func(r row) any { return r.Tyre }, want: []any{"soft"}},
		"tow": {order: "a b c", always: func(t *testing.T, m *state.Message) {
			require.Equal(t, "c", m.Standings[2].ID)
			for _, e := range m.Events {
				require.Empty(t, e.Passed)
			}
		}},
		"tow-over-the-finish":   {order: "a b c", figure: func(r row) any { return r.LapsCompleted }, want: []any{3, 3, 2}},
		"grid-astride-the-line": {order: "a b c", figure: finish, want: []any{ms(79_920)}},
		"pit-lane-start":        {order: "a b p", figure: func(r row) any { return r.Grid }, want: []any{1, 2, 3}},
		"pit-flag-blinks":       {order: "a b", figure: func(r row) any { return r.Stops }, want: []any{0, 1}},
		"leader-leaves":         {order: "b c d a", figure: func(r row) any { return r.GapMs }, want: []any{(*int64)(nil), ms(1000), ms(2000)}},
		"never-loads":           {order: "a b"},
		"newcomer-after-the-finish": {order: "a b", always: func(t *testing.T, m *state.Message) {
			require.Equal(t, *m.Race.TMs >= 82_000, m.Race.Phase == state.PhaseFinished)
		}},
		"red-flag-parked": {order: "a b c", always: func(t *testing.T, m *state.Message) {
			if gap := m.Standings[1].GapMs; *m.Race.TMs > 3000 {
				require.Less(t, *gap, int64(2500))
			}
		}},
		"lap-begun-after-time": {order: "a b", figure: best, want: []any{int64(40_000), int64(40_600)}},
		"lap-count-restarts":   {order: "a b", figure: best, want: []any{int64(38_000)}},
		"rally-stage":          {order: "b a", figure: best, want: []any{int64(58_000), int64(60_000)}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := realdata.Path(t, "cases/"+name+".jsonl.gz")
			var ids []string
			for i, r := range resultsOf(t, path).Results {
				if ids = append(ids, r.ID); i < len(c.want) {
					assert.Equal(t, c.want[i], c.figure(r), r.ID)
				}
			}
			assert.Equal(t, c.order, strings.Join(ids, " "))
			if c.always != nil {
				for _, m := range ticksOf(t, path) {
					c.always(t, &m)
				}
			}
		})
	}
}

func TestTheHeatBeforeOneJoinedLateKeepsItsResult(t *testing.T) {
	t.Parallel()
	first := resultsOf(t, realdata.Path(t, "cases/next-heat-joined-late.jsonl.gz"), "--run", "1")
	require.Len(t, first.Results, 3)
	assert.Equal(t, "finished", first.Results[0].Status)
}
