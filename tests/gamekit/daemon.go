package gamekit

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

// Send sends as fast as the daemon takes them, so that its socket drops none.
func Send(d *harness.Daemon, packets []frame.Datagram) {
	sent := harness.JSON[state.Ingest](d, "/v1/ingest").Datagrams
	for batch := range slices.Chunk(packets, 48) {
		for _, p := range batch {
			d.Send(string(p.Data))
		}
		// The first few looks are made at once, since there are hundreds of batches.
		sent += uint64(len(batch))
		taken := func(i state.Ingest) bool { return i.Datagrams == sent }
		for tries := 0; tries < 5 && !taken(harness.JSON[state.Ingest](d, "/v1/ingest")); {
			tries++
		}
		harness.Await(d, "/v1/ingest", taken)
	}
}

// finished waits until a daemon's race is over, and returns its result.
func finished(d *harness.Daemon, run int) state.Results {
	harness.Await(d, "/v1/state", func(m state.Message) bool { return m.Race.Run == run && m.Race.Phase == state.PhaseFinished })
	return harness.JSON[state.Results](d, fmt.Sprint("/v1/results?run=", run))
}

func resultOfFile(t *testing.T, path string) (results state.Results, ok bool) {
	exit := harness.Run(t, nil, "results", path, "--format", "json")
	return results, exit.Status == 0 && json.Unmarshal([]byte(exit.Stdout), &results) == nil
}

func recordingsIn(t *testing.T, dir string) []string {
	files, err := filepath.Glob(filepath.Join(dir, "*.pcap.gz"))
	require.NoError(t, err)
	return files
}

func liveEqualsRecordings(t *testing.T, sessions []Session) {
	if runtime.GOOS == "windows" {
		t.Skip("skipped: a test cannot interrupt a process on Windows")
	}
	dir := t.TempDir()
	d := harness.Options{Plain: true}.Start(t, "serve", "--record", dir)
	var live []state.Results
	for i, s := range sessions {
		Send(d, s.Packets)
		live = append(live, finished(d, i+1))
		s.Check(t, live[i])
	}
	require.Zero(t, d.Stop(os.Interrupt))
	files := recordingsIn(t, dir)
	require.Len(t, files, len(sessions))
	for i, file := range files {
		recorded, _ := resultOfFile(t, file)
		assert.Equal(t, live[i].Results, recorded.Results)
	}
}

func recoversFromAKill(t *testing.T, sessions []Session) {
	dir, s := t.TempDir(), sessions[len(sessions)-1]
	half := len(s.Packets) / 2
	d := harness.Options{Plain: true}.Start(t, "serve", "--record", dir)
	Send(d, s.Packets[:half])
	clock := *resultOf(t, s.Packets[:half]).Race.TMs
	harness.Until(t, "the recording has caught up", func() bool {
		files := recordingsIn(t, dir)
		if len(files) != 1 {
			return false
		}
		recorded, ok := resultOfFile(t, files[0])
		return ok && *recorded.Race.TMs == clock
	})
	d.Stop(os.Kill)

	d = harness.Options{Plain: true}.Start(t, "serve", "--record", dir)
	Send(d, s.Packets[half:])
	s.Check(t, finished(d, 1))
}
