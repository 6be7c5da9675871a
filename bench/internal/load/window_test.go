//go:build linux

package load

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestALateTickCountsAgainstItsDeliveries(t *testing.T) {
	w := window{first: 10, end: 13, opened: time.Now()}
	previous := int64(-1)
	for _, d := range []struct{ seq, ms int64 }{{9, 800}, {10, 1004}, {11, 1200}, {12, 1450}, {13, 1600}, {14, 1800}} {
		w.count(previous, d.seq, w.opened.Add(time.Duration(d.ms)*time.Millisecond), 100)
		previous = d.seq
	}
	assert.InDeltaSlice(t, []float64{4, 0, 50}, w.latenciesMs(), 1e-6)
	assert.Equal(t, 300.0, w.bytes)
	assert.Equal(t, 1, w.past)
}
