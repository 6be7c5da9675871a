//go:build soak

package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
	"github.com/racefeedd/racefeedd/tests/realdata"
)

func TestSoakALiveFeedMissesNoTickWhileAReviewOpensLateInSebring(t *testing.T) {
	dir := t.TempDir()
	frames, err := os.ReadFile(realdata.Path(t, sebring+"frames.jsonl.gz"))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "sebring.jsonl.gz"), frames, 0o600))
	d := harness.Options{Plain: true}.Start(t, "serve", "--record", dir)
	key := harness.Await(d, "/v1/races", func(list raceList) bool { return len(list.Races) == 1 }).Races[0].Key
	d.Key()

	var sending sync.WaitGroup
	t.Cleanup(sending.Wait)
	game := d.Game()
	sending.Go(func() {
		ticker := time.NewTicker(20 * time.Millisecond)
		defer ticker.Stop()
		for ms := 0; t.Context().Err() == nil; ms += 20 {
			// A frame that is lost shows as a clock that stands still.
			_, _ = fmt.Fprintf(game, `{"feed":"live","t_ms":%d,"racers":[{"id":"a","dist":%v}]}`, ms, float64(ms)/10_000)
			<-ticker.C
		}
	})
	onAir := d.Watch("?feed=live")
	last := onAir.Until(func(m state.Message) bool { return m.Live })

	reviewed := make(chan struct{})
	go func() {
		defer close(reviewed)
		for _, from := range []time.Duration{11*time.Hour + 50*time.Minute, 11*time.Hour + 20*time.Minute, 11*time.Hour + 21*time.Minute, 6 * time.Hour} {
			began := time.Now()
			viewer := reviewOf(d, key, from.Milliseconds(), "")
			t.Logf("the review from %v opened in %v", from, time.Since(began).Round(time.Millisecond))
			assert.InDelta(t, from.Milliseconds(), *viewer.Next().Race.TMs, 30_000)
			viewer.Close()
		}
	}()
	for ticks := 1; ; ticks++ {
		m := onAir.Next()
		assert.Equal(t, last.Seq+1, m.Seq)
		assert.True(t, m.Live)
		last = m
		select {
		case <-reviewed:
			t.Logf("%d live ticks meanwhile", ticks)
			return
		default:
		}
	}
}
