package ws

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/limits"
)

func TestViewerThatIgnoresAPingIsDropped(t *testing.T) {
	onEach(t, socketRoutes, Options{Ping: time.Millisecond, Pong: soon}, func(t *testing.T, r *rig) {
		r.dial(noOffer)
		// After a message of its own, a viewer is read by gorilla.
		r.dial(noOffer).send(opText, []byte("hello"))
		r.waitForViewers(0)
		assert.Equal(t, Stats{DroppedDead: 2}, r.Stats())
	})
}

func TestViewerThatAnswersPingsStays(t *testing.T) {
	onEach(t, socketRoutes, Options{Ping: time.Millisecond}, func(t *testing.T, r *rig) {
		c := r.dial(noOffer)
		for n := range 20 {
			c.send(opPong, c.expect(opPing))
			if n == 10 {
				c.send(opText, []byte("from here on, gorilla reads the pongs"))
			}
		}
		assert.Equal(t, Stats{Viewers: 1}, r.Stats())
	})
}

func TestInputSplitAnywhereIsUnderstood(t *testing.T) {
	pongThenPing := []byte{opPong, 0x80, 1, 2, 3, 4, opPing, 0x81, 0, 0, 0, 0, 'x'}
	// Under TLS a read never spans two writes, so the split is certain.
	r := newRig(t, route{tls: true}, Options{})
	for at := 1; at < len(pongThenPing); at++ {
		c := r.dial(noOffer)
		for _, part := range [][]byte{pongThenPing[:at], pongThenPing[at:]} {
			_, err := c.conn.Write(part)
			require.NoError(t, err)
		}
		assert.Equal(t, "x", string(c.expect(opPong)))
	}
}

func TestMessagesUpToTheLimitAreIgnored(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		c := r.dial(browserOffer)
		c.send(opText, []byte(noise(1, limits.Inbound)))
		c.sendDeflated(noise(2, limits.Inbound))
		c.roundTrip()
		assert.Equal(t, Stats{Viewers: 1}, r.Stats())
	})
}

func TestMessageOverTheLimitClosesWith1009(t *testing.T) {
	senders := []func(*rawClient){
		func(c *rawClient) { c.send(opText, make([]byte, limits.Inbound+1)) },
		func(c *rawClient) { c.send(opText, make([]byte, 60_000)) },
		func(c *rawClient) { c.sendDeflated(strings.Repeat("a", limits.Inbound+1)) },
		func(c *rawClient) { c.sendDeflated(strings.Repeat("a", 1<<20)) },
		func(c *rawClient) {
			const firstFragment, lastFragment = 0x01, 0x80
			c.send(firstFragment, make([]byte, limits.Inbound))
			c.send(lastFragment, []byte{0})
		},
	}
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		for _, send := range senders {
			c := r.dial(browserOffer)
			send(c)
			assert.Contains(t, c.expectClose(1009), "4096 bytes")
		}
		r.waitForViewers(0)
		assert.Equal(t, Stats{RefusedTooBig: uint64(len(senders))}, r.Stats())
	})
}

func TestMessageThatDoesNotInflateClosesWith1007(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(_ *testing.T, r *rig) {
		c := r.dial(browserOffer)
		c.send(opDeflated, []byte{0xff, 0xff, 0xff})
		c.expectClose(1007)
	})
}

func TestCompressionThatWasDeclinedClosesWith1002(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(_ *testing.T, r *rig) {
		c := r.dial("permessage-deflate; server_max_window_bits=10")
		c.sendDeflated("hello")
		c.expectClose(1002)
	})
}

func TestViewersCloseIsEchoedBehindAHalfWrittenFrame(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		r.publish(flood)
		c := r.dial(noOffer)
		_, size := c.header()
		c.send(opClose, []byte{0x0f, 0xa0})
		require.True(t, flood == string(c.read(size)))
		c.expectClose(4000)
		r.waitForViewers(0)
	})
}
