package ws

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	// patience bounds every wait. Only a failing test uses it up.
	patience = time.Minute
	// soon and never are for time-outs that a test does and does not want.
	soon  = 100 * time.Millisecond
	never = time.Hour
)

// route is a way for bytes to reach a viewer.
type route struct {
	name                 string
	portable, tls, http2 bool
}

var (
	tuned        = route{name: "tuned"}
	socketRoutes = []route{tuned, {name: "portable", portable: true}, {name: "TLS", tls: true}}
	eventRoutes  = []route{{name: "plain"}, {name: "TLS", tls: true}, {name: "HTTP2", tls: true, http2: true}}
)

// rig is a Server with one channel, on loopback at /ws and /events.
type rig struct {
	*Server
	t       *testing.T
	channel *Channel
	web     *httptest.Server
	// served counts calls of ServeWebSocket, and done those of its callback.
	served, done atomic.Int64
}

func onEach(t *testing.T, routes []route, opts Options, test func(*testing.T, *rig)) {
	for _, via := range routes {
		t.Run(via.name, func(t *testing.T) { test(t, newRig(t, via, opts)) })
	}
}

func newRig(t *testing.T, via route, opts Options) *rig {
	opts.Portable = via.portable
	for _, timeout := range []*time.Duration{&opts.Stall, &opts.Ping, &opts.Pong, &opts.Grace} {
		if *timeout == 0 {
			*timeout = never
		}
	}
	r := &rig{Server: NewServer(opts), t: t}
	r.channel = r.NewChannel()

	mux := http.NewServeMux()
	mux.HandleFunc("/ws", func(w http.ResponseWriter, req *http.Request) {
		r.served.Add(1)
		r.ServeWebSocket(w, req, r.channel, func() { r.done.Add(1) })
	})
	mux.HandleFunc("/events", func(w http.ResponseWriter, req *http.Request) { r.ServeEvents(w, req, r.channel) })
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!doctype html>") })
	r.web = httptest.NewUnstartedServer(mux)
	r.web.Config.ConnContext = ConnContext
	r.web.EnableHTTP2 = via.http2
	if via.tls {
		r.web.StartTLS()
	} else {
		r.web.Start()
	}

	t.Cleanup(func() {
		_ = r.Shutdown(expired())
		r.web.Close()
		assert.Zero(t, r.Stats().Viewers)
		assert.Equal(t, r.served.Load(), r.done.Load(), "done is called once for each request")
	})
	return r
}

func expired() context.Context {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	return ctx
}

func (r *rig) socketURL() string { return "ws" + strings.TrimPrefix(r.web.URL, "http") + "/ws" }

func (r *rig) publish(msg string) { r.channel.Publish([]byte(msg)) }

// publishUnseen forces a skip, as when the next message comes before a fan-out
// has begun.
func (r *rig) publishUnseen(msg, next string) {
	r.channel.mu.Lock()
	defer r.channel.mu.Unlock()
	r.channel.newest = newMessage([]byte(next), newMessage([]byte(msg), r.channel.newest))
	r.channel.startFanOutLocked()
}

func (r *rig) waitFor(what string, holds func(Stats) bool) {
	r.t.Helper()
	if !holds(r.Stats()) {
		require.Eventually(r.t, func() bool { return holds(r.Stats()) }, patience, 200*time.Microsecond, what)
	}
}

func (r *rig) waitForViewers(n int) {
	r.t.Helper()
	r.waitFor("viewers", func(s Stats) bool { return s.Viewers == n })
}

func (r *rig) waitForMessages(n int) {
	r.t.Helper()
	r.waitFor("messages", func(s Stats) bool { return s.Messages == uint64(n) })
}

// shutDown starts Shutdown, and returns a function that waits for its result.
func (r *rig) shutDown() func() error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	r.t.Cleanup(cancel)
	result := make(chan error, 1)
	go func() { result <- r.Shutdown(ctx) }()
	return func() error { return <-result }
}

// fillUntilDropped publishes, a message at a time, to a lone viewer that does
// not read. It returns the bytes that were sent before the viewer was dropped.
func (r *rig) fillUntilDropped() uint64 {
	r.t.Helper()
	for n := uint64(1); r.Stats().DroppedStalled == 0; n++ {
		r.publish(noise(n, 8<<10))
		r.waitFor("a write or a drop", func(s Stats) bool { return s.Messages == n || s.DroppedStalled > 0 })
	}
	r.waitForViewers(0)
	return r.Stats().Bytes
}

// table is a message of 4 KB in which a few numbers change with n.
func table(n int) string {
	var b strings.Builder
	fmt.Fprintf(&b, `{"n":%d,"rows":[`, n)
	for row := range 20 {
		fmt.Fprintf(&b, `{"name":"Pérez %d","notes":%s,"gap":%d},`, row, noise(uint64(row), 160), (n+row)*(row+7)*37%90_000)
	}
	return b.String() + `{}]}`
}

// noise is a JSON string of size bytes, at least 2, that hardly compresses.
func noise(seed uint64, size int) string {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"
	random := rand.NewPCG(seed, 0)
	b := make([]byte, size)
	for i := range b {
		b[i] = letters[random.Uint64()%uint64(len(letters))]
	}
	b[0], b[size-1] = '"', '"'
	return string(b)
}

// flood is more than a test client's buffers and the capped send queue can hold
// between them, so it stays half-written until the client reads.
var flood = noise(0, 768<<10)
