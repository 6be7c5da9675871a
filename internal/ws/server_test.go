package ws

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/limits"
)

func (r *rig) request(method, path string) *http.Request {
	req, err := http.NewRequest(method, r.web.URL+path, nil)
	require.NoError(r.t, err)
	return req
}

// refusal returns the text of the error with which req must be answered.
func (r *rig) refusal(req *http.Request, status int) string {
	r.t.Helper()
	resp, err := r.web.Client().Do(req)
	require.NoError(r.t, err)
	defer resp.Body.Close()
	require.Equal(r.t, status, resp.StatusCode)
	require.Equal(r.t, "application/json", resp.Header.Get("Content-Type"))
	var body map[string]string
	require.NoError(r.t, json.NewDecoder(resp.Body).Decode(&body))
	return body["error"]
}

func TestZeroOptionsTakeTheDefaults(t *testing.T) {
	opts := NewServer(Options{}).opts
	assert.Equal(t, limits.Clients, opts.MaxClients)
	assert.Equal(t, limits.Stall, opts.Stall)
	assert.Positive(t, min(opts.Ping, opts.Pong, opts.Grace))
}

func TestPlainGetIsToldToUseAWebSocket(t *testing.T) {
	r := newRig(t, tuned, Options{})
	assert.Contains(t, r.refusal(r.request(http.MethodGet, "/ws"), http.StatusBadRequest), "wscat")
}

func TestBadHandshakeIsExplainedAndKeepsNoPlace(t *testing.T) {
	r := newRig(t, tuned, Options{})
	req := r.upgradeRequest(noOffer)
	req.Header.Set("Sec-WebSocket-Version", "8")
	assert.Contains(t, r.refusal(req, http.StatusBadRequest), "version")
	r.waitForViewers(0)
}

func TestMaxClientsCountsBothKindsOfViewer(t *testing.T) {
	r := newRig(t, tuned, Options{MaxClients: 2})
	first := r.dial(noOffer)
	r.listen()
	assert.Contains(t, r.refusal(r.upgradeRequest(noOffer), http.StatusServiceUnavailable), "--max-clients")
	assert.Contains(t, r.refusal(r.request(http.MethodGet, "/events"), http.StatusServiceUnavailable), "--max-clients")
	assert.Equal(t, Stats{Viewers: 2, RefusedFull: 2}, r.Stats())

	first.conn.Close()
	r.waitForViewers(1)
	r.dial(noOffer).roundTrip()
}

func TestShutdownClosesWith1001BehindAHalfWrittenFrame(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		r.publish(flood)
		idle, busy := r.dial(noOffer), r.dial(noOffer)
		idle.message()
		_, size := busy.header()

		result := r.shutDown()
		idle.expectClose(1001)
		require.True(t, flood == string(busy.read(size)))
		busy.expectClose(1001)
		require.NoError(t, result())
		assert.EqualValues(t, 2, r.done.Load())
	})
}

func TestShutdownGivesUpOnViewersThatDoNotAnswer(t *testing.T) {
	onEach(t, socketRoutes, Options{Grace: soon}, func(t *testing.T, r *rig) {
		r.publish(flood)
		r.dial(noOffer).message()
		r.dial(noOffer).header()
		require.NoError(t, r.shutDown()())
		assert.Zero(t, r.Stats().Viewers)
	})
}

func TestShutdownCutsViewersOffWhenItsContextEnds(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		r.publish(flood)
		r.dial(noOffer).header()
		require.ErrorIs(t, r.Shutdown(expired()), context.Canceled)
		assert.Zero(t, r.Stats().Viewers)
	})
}

func TestViewersAreRefusedAfterShutdown(t *testing.T) {
	r := newRig(t, tuned, Options{})
	require.NoError(t, r.shutDown()())
	r.publish(`"harmless"`)
	assert.Contains(t, r.refusal(r.upgradeRequest(noOffer), http.StatusServiceUnavailable), "shutting down")
	assert.Contains(t, r.refusal(r.request(http.MethodGet, "/events"), http.StatusServiceUnavailable), "shutting down")
}

func TestShutdownMissesNobodyWhileViewersComeAndGo(t *testing.T) {
	onEach(t, socketRoutes, Options{}, func(t *testing.T, r *rig) {
		dialer := websocket.Dialer{TLSClientConfig: r.tlsConfig()}
		visit := func() bool {
			conn, resp, err := dialer.Dial(r.socketURL(), nil)
			if err != nil {
				return false
			}
			defer resp.Body.Close()
			defer conn.Close()
			r.publish(`"news"`)
			_, _, err = conn.ReadMessage()
			return err == nil
		}
		var visitors sync.WaitGroup
		for range 8 {
			visitors.Go(func() {
				for again := true; again; {
					again = visit()
				}
			})
		}
		r.waitFor("visits", func(Stats) bool { return r.done.Load() >= 30 })
		assert.NoError(t, r.shutDown()())
		visitors.Wait()
	})
}
