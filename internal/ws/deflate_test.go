package ws

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestViewersInStepShareADeltaAndANewcomerGetsItWhole(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		r.publish(table(1))
		a, b := r.dial(browserOffer), r.dial(browserOffer)
		a.message()
		b.message()

		r.publish(table(2))
		delta := a.expect(opDeflated)
		assert.Equal(t, delta, b.expect(opDeflated))
		assert.Equal(t, table(2), a.inflate(delta))

		newcomer := r.dial(browserOffer)
		whole := newcomer.expect(opDeflated)
		assert.Equal(t, table(2), newcomer.inflate(whole))
		assert.Less(t, len(delta), len(whole)/10)

		r.publish(table(3))
		assert.Equal(t, a.expect(opDeflated), newcomer.expect(opDeflated))
	})
}

func TestEachEncodingIsMadeOnce(t *testing.T) {
	m := newMessage([]byte(table(2)), newMessage([]byte(table(1)), nil))
	for enc := range encodings {
		assert.Same(t, &m.bytes(enc)[0], &m.bytes(enc)[0])
	}
}

func TestDeltasResumeAfterAViewerFallsBehind(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		c := r.dial(browserOffer)
		r.publish(flood)
		r.waitForMessages(1)
		r.publish(table(1))
		r.publish(table(2))
		r.waitFor("a skip", func(s Stats) bool { return s.Skipped == 1 })

		require.True(t, flood == c.message())
		assert.Equal(t, table(2), c.message())
		r.publish(table(3))
		delta := c.expect(opDeflated)
		assert.Equal(t, table(3), c.inflate(delta))
		assert.Less(t, len(delta), len(table(3))/10)
	})
}
