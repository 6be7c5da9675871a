package ws

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type eventClient struct {
	t      *testing.T
	header http.Header
	body   io.Closer
	in     *bufio.Reader
}

func (r *rig) listen() *eventClient {
	r.t.Helper()
	transport := r.web.Client().Transport.(*http.Transport).Clone()
	// Over HTTP/2 this window, and not the socket, is what fills up.
	transport.HTTP2 = &http.HTTP2Config{MaxReceiveBufferPerStream: 128 << 10}
	ctx, cancel := context.WithTimeout(context.Background(), 2*patience)
	r.t.Cleanup(transport.CloseIdleConnections)
	r.t.Cleanup(cancel)

	resp, err := transport.RoundTrip(r.request(http.MethodGet, "/events").WithContext(ctx))
	require.NoError(r.t, err)
	r.t.Cleanup(func() { resp.Body.Close() })
	require.Equal(r.t, http.StatusOK, resp.StatusCode)
	require.Equal(r.t, r.web.EnableHTTP2, resp.ProtoMajor == 2)
	return &eventClient{t: r.t, header: resp.Header, body: resp.Body, in: bufio.NewReader(resp.Body)}
}

// listenWithoutReading asks for events, and then leaves its socket alone.
func (r *rig) listenWithoutReading() {
	r.t.Helper()
	conn := r.connect()
	if !r.web.EnableHTTP2 {
		require.NoError(r.t, r.request(http.MethodGet, "/events").Write(conn))
	} else {
		// Go's own client never stops reading. This one grants windows of 16 MiB,
		// so that it is the socket that fills up.
		const (
			preface  = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
			settings = "\x00\x00\x06\x04\x00\x00\x00\x00\x00" + "\x00\x04\x01\x00\x00\x00"
			window   = "\x00\x00\x04\x08\x00\x00\x00\x00\x00" + "\x01\x00\x00\x00"
			get      = "\x00\x00\x0e\x01\x05\x00\x00\x00\x01" + "\x82\x87\x04\x07/events\x01\x01x"
		)
		_, err := io.WriteString(conn, preface+settings+window+get)
		require.NoError(r.t, err)
	}
	r.waitForViewers(1)
}

// event reads up to and including the next blank line.
func (c *eventClient) event() string {
	c.t.Helper()
	var event string
	for !strings.HasSuffix(event, "\n\n") {
		line, err := c.in.ReadString('\n')
		require.NoError(c.t, err)
		event += line
	}
	return event
}

func TestEventStreamStartsWithTheNewestAndFollows(t *testing.T) {
	onEach(t, eventRoutes, Options{}, func(t *testing.T, r *rig) {
		r.publish(`1`)
		r.publish(`2`)
		c := r.listen()
		assert.Equal(t, "text/event-stream", c.header.Get("Content-Type"))
		assert.Equal(t, "data: 2\n\n", c.event())
		r.publish(`3`)
		assert.Equal(t, "data: 3\n\n", c.event())
		assert.Equal(t, Stats{Viewers: 1, Messages: 2, Bytes: 18}, r.Stats())

		c.body.Close()
		r.waitForViewers(0)
	})
}

func TestLineBreaksStayInsideTheirEvent(t *testing.T) {
	r := newRig(t, tuned, Options{})
	r.publish("[\r\n\n1]")
	assert.Equal(t, "data: [\ndata: \ndata: 1]\n\n", r.listen().event())
}

func TestHeadOfAnEventStreamEnds(t *testing.T) {
	r := newRig(t, tuned, Options{})
	resp, err := r.web.Client().Do(r.request(http.MethodHead, "/events"))
	require.NoError(t, err)
	defer resp.Body.Close()
	assert.Equal(t, "text/event-stream", resp.Header.Get("Content-Type"))
	r.waitForViewers(0)
}

func TestIdleEventStreamCarriesComments(t *testing.T) {
	onEach(t, eventRoutes, Options{Ping: time.Millisecond}, func(t *testing.T, r *rig) {
		c := r.listen()
		assert.Equal(t, ":\n\n:\n\n", c.event()+c.event())
	})
}

func TestSlowEventStreamGetsTheNewest(t *testing.T) {
	onEach(t, eventRoutes, Options{}, func(t *testing.T, r *rig) {
		r.publish(flood)
		c := r.listen()
		r.waitForMessages(1)
		for _, msg := range []string{`1`, `2`, `3`} {
			r.publish(msg)
		}
		r.waitFor("skips", func(s Stats) bool { return s.Skipped == 2 })
		require.True(t, "data: "+flood+"\n\n" == c.event())
		assert.Equal(t, "data: 3\n\n", c.event())
	})
}

func TestStalledEventStreamIsDroppedWithLittleQueued(t *testing.T) {
	onEach(t, eventRoutes, Options{Stall: 3 * soon, Grace: soon}, func(t *testing.T, r *rig) {
		r.listenWithoutReading()
		assert.Less(t, r.fillUntilDropped(), uint64(512<<10))
		assert.EqualValues(t, 1, r.Stats().DroppedStalled)
	})
}

func TestStalledHTTP2StreamIsResetAlone(t *testing.T) {
	// With no end to the grace, the connection itself is never reset.
	r := newRig(t, route{tls: true, http2: true}, Options{Stall: 3 * soon, Grace: never})
	r.listen()
	r.fillUntilDropped()
}

func TestShutdownEndsEventStreamsCleanly(t *testing.T) {
	onEach(t, eventRoutes, Options{}, func(t *testing.T, r *rig) {
		c := r.listen()
		require.NoError(t, r.shutDown()())
		rest, err := io.ReadAll(c.in)
		require.NoError(t, err)
		assert.Empty(t, rest)
	})
}

func TestShutdownGivesUpOnAStuckEventStream(t *testing.T) {
	onEach(t, eventRoutes, Options{Grace: soon}, func(t *testing.T, r *rig) {
		r.publish(flood)
		r.listenWithoutReading()
		r.waitForMessages(1)
		require.NoError(t, r.shutDown()())
		assert.Zero(t, r.Stats().DroppedStalled)
	})
}
