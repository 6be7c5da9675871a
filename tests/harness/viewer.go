package harness

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/conform"
)

// Viewer is a WebSocket client.
type Viewer struct {
	*websocket.Conn
	t testing.TB
}

// Watch connects a viewer until the test ends. The query may be empty, or such as "?view=tower".
func (d *Daemon) Watch(query string) *Viewer {
	d.t.Helper()
	dialer := websocket.Dialer{EnableCompression: true}
	conn, response, err := dialer.Dial("ws://"+d.HTTP+"/ws"+query, nil)
	require.NoError(d.t, err)
	response.Body.Close()
	d.t.Cleanup(func() { conn.Close() })
	return &Viewer{conn, d.t}
}

// Next reads a message, and checks it against the schema.
func (v *Viewer) Next() (m state.Message) {
	v.t.Helper()
	require.NoError(v.t, v.SetReadDeadline(time.Now().Add(Patience)))
	_, data, err := v.ReadMessage()
	require.NoError(v.t, err)
	require.NoError(v.t, conform.State(string(data)))
	require.NoError(v.t, json.Unmarshal(data, &m))
	return m
}

// Until reads up to the first message that meets a condition.
func (v *Viewer) Until(condition func(state.Message) bool) state.Message {
	v.t.Helper()
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); {
		if m := v.Next(); condition(m) {
			return m
		}
	}
	v.t.Fatal("gave up waiting for a message that meets the condition")
	return state.Message{}
}

// ClockAt is the condition that the race clock stands at a time.
func ClockAt(ms int64) func(state.Message) bool {
	return func(m state.Message) bool { return m.Race.TMs != nil && *m.Race.TMs == ms }
}
