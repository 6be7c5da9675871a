//go:build soak

package soak

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

type visits struct{ joined, stalled, vanished atomic.Int64 }

// comeAndGo is one viewer after another, until ctx ends.
func comeAndGo(ctx context.Context, t *testing.T, addr string, seed uint64, counts *visits) {
	luck := rand.New(rand.NewPCG(seed, 2))
	for ctx.Err() == nil && !t.Failed() {
		counts.joined.Add(1)
		query := fmt.Sprintf("?feed=default&view=%s&delay=%d", []string{"full", "tower"}[luck.IntN(2)], 5*luck.IntN(5))
		if luck.IntN(5) == 0 {
			fetch(ctx, t, "http://"+addr+[]string{"/v1/stream", "/v1/stream", "/v1/laps", "/v1/events"}[luck.IntN(4)]+query)
		} else {
			watch(ctx, t, "ws://"+addr+"/ws"+query, luck, counts)
		}
	}
}

// fetch hangs up after two seconds, if the answer has not ended.
func fetch(ctx context.Context, t *testing.T, url string) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	request.Close = true
	if response, err := new(http.Transport).RoundTrip(request); err == nil {
		assert.Equal(t, http.StatusOK, response.StatusCode, url)
		_, _ = io.Copy(io.Discard, response.Body)
		response.Body.Close()
	}
}

func watch(ctx context.Context, t *testing.T, url string, luck *rand.Rand, counts *visits) {
	dialer := websocket.Dialer{EnableCompression: luck.IntN(2) == 0}
	conn, response, err := dialer.Dial(url, nil)
	if !assert.NoError(t, err) {
		return
	}
	defer response.Body.Close()
	defer conn.Close()
	_ = conn.SetReadDeadline(time.Now().Add(harness.Patience))
	for range luck.IntN(40) {
		var m struct{ Type string }
		if !assert.NoError(t, conn.ReadJSON(&m)) || !assert.Equal(t, "state", m.Type) {
			return
		}
	}
	switch socket := conn.NetConn().(*net.TCPConn); luck.IntN(4) {
	case 0:
		counts.stalled.Add(1)
		_ = socket.SetReadBuffer(1)
		select {
		case <-ctx.Done():
		case <-time.After(limits.Stall + 50*state.Tick):
		}
	case 1:
		counts.vanished.Add(1)
		_ = socket.SetLinger(0)
	default:
		_ = conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""))
	}
}
