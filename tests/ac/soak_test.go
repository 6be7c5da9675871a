//go:build soak

package ac

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
	"github.com/racefeedd/racefeedd/tests/torcs"
)

func TestSoakTheWholeTORCSRaceOverSockets(t *testing.T) {
	race := torcs.Load(t)
	s := serve(t, race, countdown)
	s.watch(150*time.Second, allFollowed)
	s.restartServer()
	s.watch(300*time.Second, allFollowed)
	s.restartDaemon()
	s.watch(race.End, func(m state.Message) bool { return m.Race.Phase == state.PhaseFinished })
	results := harness.JSON[state.Results](s.daemon, "/v1/results")
	assert.Equal(t, 1, results.Race.Run)
	s.with(func(time.Duration) { checkResults(t, s.server, results, 1) })
	checkGaps(t, s.gapErrors, 20_000)
	s.checkNothingPrivateIsKept()
}
