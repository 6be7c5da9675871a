package tests

import (
	"net"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

func TestPythonSenderInTheDocsRunsARace(t *testing.T) {
	t.Parallel()
	csdkNeed(t, "python3")
	listing := examples(t, "docs/engines.md", "python")[0]

	d := harness.Start(t, "serve")
	_, port, err := net.SplitHostPort(d.UDP)
	require.NoError(t, err)
	sender := exec.CommandContext(t.Context(), "python3", "-W", "error", "-", port)
	sender.Stdin, sender.Stderr = strings.NewReader(listing), t.Output()
	require.NoError(t, sender.Run())

	m := harness.Await(d, "/v1/state", func(m state.Message) bool { return m.Race.Phase == state.PhaseFinished })
	require.Len(t, m.Standings, 2)
	assert.Equal(t, "Ada", m.Standings[0].Name)
	assert.Equal(t, new(int64(6000)), m.Standings[0].FinishMs)
	assert.Equal(t, new(int64(400)), m.Standings[1].GapMs)
	csdkAssertClean(t, d, 1)
}
