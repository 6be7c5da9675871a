//go:build soak

package tests

import (
	"os"
	"testing"
	"time"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
	"github.com/racefeedd/racefeedd/tests/torcs"
)

func TestSoakCompetizioneGivesTheTORCSRaceOverSockets(t *testing.T) {
	race := torcs.Load(t)
	gaps, dir := race.Gaps(), t.TempDir()
	game := serveCompetizione(t, lossyCompetizione(torcsAsCompetizione(race), 1))
	d := game.daemon(t, accPassword, dir)
	var gapErrors []int64
	watch := func(until time.Duration) {
		for clock := int64(-1); clock < until.Milliseconds(); {
			m := harness.Await(d, "/v1/state", func(m state.Message) bool { return m.Live && *m.Race.TMs > clock })
			clock, gapErrors = *m.Race.TMs, append(gapErrors, gaps.Errors(&m)...)
		}
	}
	watch(200 * time.Second)
	game.restart(8 * time.Second)
	watch(350 * time.Second)
	d.Stop(os.Kill)
	d = game.daemon(t, accPassword, dir)
	watch(race.End + time.Second)
	checkAgainstTORCS(t, race, harness.JSON[state.Results](d, "/v1/results"), gapErrors)
}
