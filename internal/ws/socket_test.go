package ws

import (
	"runtime"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyBareTCPTakesTheTunedPath(t *testing.T) {
	for _, via := range socketRoutes {
		r := newRig(t, via, Options{})
		r.dial(noOffer).roundTrip()
		r.channel.mu.Lock()
		raw := r.channel.viewers[0].(*socket).raw
		r.channel.mu.Unlock()
		assert.Equal(t, via == tuned && runtime.GOOS != "windows", raw != nil, via.name)
	}
}

func TestSlowViewerGetsTheNewestAndDelaysNobody(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		slow, quick := r.dial(noOffer), r.dial(noOffer)
		r.publish(flood)
		require.True(t, flood == quick.message())
		r.waitForMessages(2)

		for n := 1; n <= 50; n++ {
			r.publish(table(n))
			require.Equal(t, table(n), quick.message())
		}
		r.waitFor("skips", func(s Stats) bool { return s.Skipped == 49 })
		require.True(t, flood == slow.message())
		assert.Equal(t, table(50), slow.message())
	})
}

func TestSlowPingingReadersGetAnIntactStream(t *testing.T) {
	const bite = 32 << 10
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		clients := []*rawClient{r.dial(noOffer), r.dial(noOffer), r.dial(noOffer)}
		for range 2 {
			r.publish(flood)
			for _, c := range clients {
				// Each ping is sent in the middle of the frame.
				op, size := c.header()
				require.Equal(t, byte(opText), op)
				var got []byte
				for len(got) < size {
					c.send(opPing, []byte(strconv.Itoa(len(got))))
					got = append(got, c.read(bite)...)
				}
				require.True(t, flood == string(got))
				for at := 0; at < size; at += bite {
					require.Equal(t, strconv.Itoa(at), string(c.expect(opPong)))
				}
			}
		}
	})
}

func TestWaitingPongsAreBoundedAndTheLatestIsKept(t *testing.T) {
	v := &socket{draining: true}
	pong := func(n uint64) []byte { return append([]byte{opPong, 125}, noise(n, 125)...) }
	for n := range uint64(1000) {
		v.sendControl(pong(n))
		require.LessOrEqual(t, len(v.control), maxControlBytes)
		require.Equal(t, pong(n), v.control[len(v.control)-127:])
	}
}

func TestStalledViewerIsDroppedWithLittleQueued(t *testing.T) {
	onEach(t, socketRoutes, Options{Stall: 3 * soon}, func(t *testing.T, r *rig) {
		r.dial(noOffer)
		// Its own buffer takes up to 256 KiB. An uncapped queue would add 4 MiB.
		assert.Less(t, r.fillUntilDropped(), uint64(512<<10))
		assert.EqualValues(t, 1, r.Stats().DroppedStalled)
		assert.Zero(t, r.Stats().DroppedDead)
	})
}

func TestViewerThatVanishesMidFrameIsNotCountedAsDropped(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		r.publish(flood)
		c := r.dial(noOffer)
		c.header()
		reset(c.conn)
		r.waitForViewers(0)
		assert.Zero(t, r.Stats().DroppedStalled+r.Stats().DroppedDead)
	})
}
