package ws

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestNewViewerGetsTheNewestMessageAtOnce(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		r.publish(table(1))
		r.publish(table(2))
		for _, offer := range []string{noOffer, browserOffer, noTakeoverOffer} {
			assert.Equal(t, table(2), r.dial(offer).message())
		}
		assert.Zero(t, r.Stats().Skipped)
	})
}

func TestMessagesOfEverySizeArriveInOneFrame(t *testing.T) {
	// Either side of each form of a frame's length, and of deflate's window.
	sizes := []int{2, 125, 126, 32_767, 32_768, 32_768, 32_769, 32_769, 500, 65_535, 65_536, 2}
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		clients := []*rawClient{r.dial(noOffer), r.dial(browserOffer), r.dial(noTakeoverOffer)}
		deliver := func(msg string) {
			r.publish(msg)
			for _, c := range clients {
				require.True(t, msg == c.message(), "%d bytes, with %q", len(msg), c.answer)
			}
		}
		for _, size := range sizes {
			// With one seed, each begins like the one before and invites references to it.
			deliver(noise(1, size))
		}
		deliver("")
		deliver(table(1))
	})
}

func TestChannelsAreSeparate(t *testing.T) {
	r := newRig(t, tuned, Options{})
	c := r.dial(browserOffer)
	r.NewChannel().Publish([]byte(`"theirs"`))
	r.publish(`"ours"`)
	assert.Equal(t, `"ours"`, c.message())
}

func TestEveryViewerGetsEveryMessageWhileOthersLeave(t *testing.T) {
	// Enough to be shared between workers even after some have left.
	const viewers = 2*viewersPerWorker + 4
	onEach(t, socketRoutes[:2], Options{}, func(t *testing.T, r *rig) {
		var clients []*rawClient
		for range viewers {
			clients = append(clients, r.dial(noOffer))
		}
		for n := range 4 {
			msg := noise(uint64(n), 100)
			r.publish(msg)
			clients[0].conn.Close()
			clients = clients[1:]
			for _, c := range clients {
				require.Equal(t, msg, c.message())
			}
		}
		r.waitForViewers(viewers - 4)
	})
}

func TestStatsCountMessagesAndTheirBytes(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		r.publish(`"first"`)
		a, b := r.dial(noOffer), r.dial(noOffer)
		a.message()
		b.message()
		r.publishUnseen(`"missed"`, `"third"`)
		a.message()
		b.message()
		assert.Equal(t, Stats{Viewers: 2, Messages: 4, Bytes: 4 * (2 + 7), Skipped: 2}, r.Stats())
	})
}

func TestMailboxIgnoresAMessageThatComesLate(t *testing.T) {
	older := newMessage([]byte("1"), nil)
	newer := newMessage([]byte("2"), older)
	box := mailbox{count: &counters{}, encoding: asEvent}
	box.put(newer)
	box.put(older)
	assert.Equal(t, "data: 2\n\n", string(box.take()))
	box.put(newer)
	assert.Nil(t, box.take())
}
