package tests

import (
	"net"
	"net/http"
	"os"
	"testing"

	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

// broker runs a real NATS server on loopback. With no port it picks one, and notes it in opts.
func broker(t *testing.T, opts *natsd.Options) *natsd.Server {
	if opts.Host, opts.NoSigs, opts.NoLog = "127.0.0.1", true, true; opts.Port == 0 {
		opts.Port = natsd.RANDOM_PORT
	}
	server, err := natsd.NewServer(opts.Clone())
	require.NoError(t, err)
	server.Start()
	t.Cleanup(server.Shutdown)
	require.True(t, server.ReadyForConnections(harness.Patience))
	opts.Port = server.Addr().(*net.TCPAddr).Port
	return server
}

// keepLive sends a frame before each message that the viewer reads, until one is live.
func keepLive(origin *harness.Daemon, viewer *harness.Viewer, clock *int) state.Message {
	from := int64(*clock)
	return viewer.Until(func(m state.Message) bool {
		*clock += 10
		origin.Send(duel(*clock, `"feed":"a b.c"`))
		return m.Live && *m.Race.TMs > from
	})
}

func TestAnEdgeServesWhatTheOriginDoes(t *testing.T) {
	t.Parallel()
	url := broker(t, &natsd.Options{}).ClientURL()
	origin, edge := harness.Start(t, "serve", "--nats", url), harness.Start(t, "edge", "--nats", url)
	assert.False(t, edge.Watch("").Next().Live)
	atOrigin := origin.Watch("")
	sendAll(origin, duelFrames(0, 12_000))
	relayed := edge.Watch("").Until(harness.ClockAt(12_000))
	assert.Equal(t, atOrigin.Until(func(m state.Message) bool { return m.Seq == relayed.Seq }), relayed)
	assert.Equal(t, relayed.Race, edge.Watch("?delay=1&view=tower").Until(harness.ClockAt(12_000)).Race)

	for _, route := range []string{"/v1/feeds", "/healthz", "/metrics", "/overlay/tower"} {
		assert.Equal(t, http.StatusOK, edge.Get(route).Status, route)
	}
	for _, route := range []string{"/v1/results", "/v1/races", "/v1/laps", "/v1/events", "/v1/ingest", "/v1/replay"} {
		assert.Contains(t, edge.Get(route).Body, "only the origin has", route)
	}
}

func TestBothSidesSurviveNATSBeingDownAtStartOrRestarting(t *testing.T) {
	t.Parallel()
	var opts natsd.Options
	server := broker(t, &opts)
	url := server.ClientURL()
	server.Shutdown()
	origin, edge := harness.Start(t, "serve", "--nats", url), harness.Start(t, "edge", "--nats", url)
	clock, viewer := 0, edge.Watch("")
	keepLive(origin, origin.Watch(""), &clock)
	for range 2 {
		server = broker(t, &opts)
		assert.Equal(t, "a b.c", keepLive(origin, viewer, &clock).Feed)
		server.Shutdown()
		quiet := viewer.Until(func(m state.Message) bool {
			clock += 10
			origin.Send(duel(clock, `"feed":"a b.c"`))
			return !m.Live
		})
		assert.Len(t, quiet.Standings, 2)
	}
}

func TestNATSCredentialsAndTLSWorkAsInItsOwnTools(t *testing.T) {
	t.Parallel()
	cert, key, _ := selfSigned(t)
	config, err := natsd.GenTLSConfig(&natsd.TLSConfigOpts{CertFile: cert, KeyFile: key, CaFile: cert, Verify: true})
	require.NoError(t, err)
	url := broker(t, &natsd.Options{Username: "ann", Password: "s3cret", TLS: true, TLSVerify: true, TLSConfig: config, TLSTimeout: 30}).ClientURL()
	files := []string{"NATS_URL=" + url, "NATS_CERT=" + cert, "NATS_KEY=" + key, "NATS_CA=" + cert, "NATS_USER=ann"}

	origin := harness.Start(t, "serve", "--nats", url, "--nats-user", "ann", "--nats-password", "s3cret",
		"--nats-tlscert", cert, "--nats-tlskey", key, "--nats-tlsca", cert)
	edge := harness.Options{Env: append(files, "NATS_PASSWORD=s3cret")}.Start(t, "edge")
	assert.Len(t, keepLive(origin, edge.Watch(""), new(0)).Standings, 2)
	edge.Stop(os.Kill)

	edge = harness.Options{Env: append(files, "NATS_PASSWORD=s3cret-no-more")}.Start(t, "edge")
	logged(t, edge, "uthorization")
	assert.NotContains(t, origin.Log()+edge.Log(), "s3cret")
}
