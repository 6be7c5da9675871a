package replay

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/recording/playback"
	"github.com/racefeedd/racefeedd/internal/state"
)

// laps is a race at a frame a second, from and to a second on its clock, in which
// a laps in 10 s with b 1.5 s behind. Its first frame arrives at another second.
func laps(id string, arrival, from, to int, fields ...string) string {
	var lines strings.Builder
	for s := from; s <= to; s++ {
		fmt.Fprintf(&lines, `{%s"race_id":%q,"at_ms":%d,"t_ms":%d,"racers":[{"id":"a","dist":%v},{"id":"b","dist":%v}]}`+"\n",
			strings.Join(append(fields, ""), ","), id, 1000*(arrival+s-from), 1000*s, max(0, float64(s)/10), max(0, float64(s)-1.5)/10)
	}
	return lines.String()
}

// rig is a player whose ticks the test makes.
type rig struct {
	*Replayer
	t     *testing.T
	shown *state.Message
	// read counts the bytes read from the file, and noted the reports of datagrams.
	read, noted atomic.Int64
}

type countingReader struct {
	io.Reader
	count *atomic.Int64
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.count.Add(int64(n))
	return n, err
}

// newRig returns a player that is paused at the start.
func newRig(t *testing.T, file []byte) *rig {
	r := &rig{t: t}
	var err error
	r.Replayer, err = New(t.Context(), Config{
		Options: Options{Note: func(*frame.Report) { r.noted.Add(1) }},
		Ended:   func(*state.Summary) {},
		Source: Source{Open: func() (playback.Files, error) {
			return playback.Files{io.NopCloser(countingReader{bytes.NewReader(file), &r.read})}, nil
		}},
		Speed: 1, Retire: func(string) {}, Followed: func() string { return frame.DefaultFeed },
		Publish: func(m *state.Message, _ *state.Summary) { r.shown = m },
		Warn:    func(text string) { t.Error(text) }, Uncopied: func(err error) { t.Error(err) },
	})
	require.NoError(t, err)
	r.measure(t.Context())
	r.do(state.ReplayControl{Paused: new(true)})
	return r
}

func (r *rig) tick() { require.NoError(r.t, r.step(r.t.Context(), 0, state.Tick)) }

// do makes a request that must be granted, and returns the position after the next tick.
func (r *rig) do(c state.ReplayControl) int64 {
	r.t.Helper()
	require.NoError(r.t, r.Control(r.t.Context(), c))
	r.tick()
	return r.Status().PositionMs
}

func (r *rig) goTo(ms int64) { r.do(state.ReplayControl{PositionMs: new(float64(ms))}) }

// everything is all that a viewer can learn of the followed feed.
func (r *rig) everything() string {
	f := r.cursor.Followed()
	text, err := state.Marshal([]any{r.cursor.StateAt(f, r.position, race.EventsLinger), f.Summary().Laps(), f.Summary().Events(), f.Results(0)})
	require.NoError(r.t, err)
	return string(text)
}
