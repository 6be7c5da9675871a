package ingest

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/ingest/listen"
	"github.com/racefeedd/racefeedd/tests/toy"
)

// calling is a running Calls, and all that has come out of it.
type calling struct {
	*Connections
	t          *testing.T
	receivedAt chan frame.Datagram
	refused    chan *frame.Report
	log        *observer.ObservedLogs
	stop       func()
}

func startCalls(t *testing.T, cfg ConnectionsConfig, format string, args ...any) *calling {
	core, log := observer.New(zap.InfoLevel)
	c := &calling{t: t, receivedAt: make(chan frame.Datagram, 64), refused: make(chan *frame.Report, 64), log: log}
	cfg.Deliver, cfg.Note, cfg.Log = func(d frame.Datagram, _ Reply) { c.receivedAt <- d }, func(r *frame.Report) { c.refused <- r }, zap.New(core)
	if cfg.Forward == nil {
		cfg.Forward = forwardTo(t)
	}
	var err error
	cfg.Targets, err = ParseTargets([]string{fmt.Sprintf(format, args...)})
	require.NoError(t, err)
	c.Connections, err = NewConnections(cfg)
	require.NoError(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { c.Run(ctx) })
	c.stop = func() { cancel(); running.Wait() }
	t.Cleanup(c.stop)
	return c
}

func forwardTo(t *testing.T, ports ...uint16) *Forwarders {
	var targets []listen.Address
	for _, port := range ports {
		targets = append(targets, listen.Address{Port: port})
	}
	forwarders, err := Forward(targets, listen.Address{})
	require.NoError(t, err)
	t.Cleanup(forwarders.Close)
	return forwarders
}

// tells waits until the log has a line with some text, and returns the problem in the status.
func (c *calling) tells(text string) string {
	c.t.Helper()
	require.Eventually(c.t, func() bool { return c.log.FilterMessageSnippet(text).Len() > 0 }, toy.Patience, 10*time.Millisecond, text)
	return c.Status(Now())[0].Problem
}

func next[T any](t *testing.T, from chan T) (v T) {
	t.Helper()
	select {
	case v = <-from:
	case <-time.After(toy.Patience):
		t.Fatal("nothing came")
	}
	return v
}

func TestACallOutlastsAGameThatIsNotRunningAndSaysGoodbye(t *testing.T) {
	t.Parallel()
	game := toy.Listen(t, 0)
	c := startCalls(t, ConnectionsConfig{}, "toy://:pw@%s", game.Addr)
	game.Await("hello pw")
	require.NoError(t, game.Close())
	assert.Equal(t, fmt.Sprintf("Toy at %s: not answering", game.Addr), c.tells("not answering"))
	assert.Nil(t, c.Status(Now())[0].AgoMs)
	// The system refuses this one for certain, whenever the next tick comes.
	require.True(t, c.sockets[0].send([]byte("hello pw"), game.Addr))

	game = toy.Listen(t, game.Addr.Port())
	us, _ := game.Await("hello pw")
	game.Say(us, "denied")
	assert.Contains(t, c.tells("wrong password"), "wrong password")
	game.Say(us, "ping")
	game.Await("pong")
	assert.Empty(t, c.tells("receiving Toy"))
	assert.Equal(t, 3, c.log.Len(), "each change is logged once")
	assert.Equal(t, us.String(), c.Status(Now())[0].Local, "a game on this machine opens no port to others")

	c.stop()
	game.Await("bye")
}

func TestOnlyWhatIsKeptOfTheNamedGameIsHeard(t *testing.T) {
	t.Parallel()
	game, stranger := toy.Listen(t, 0), toy.Listen(t, 0)
	c := startCalls(t, ConnectionsConfig{}, "toy://:pw@localhost:%d", game.Addr.Port())
	us, _ := game.Await("hello pw")
	stranger.Say(us, "!forged")
	refused := next(t, c.refused)
	assert.Equal(t, frame.Forbidden, refused.Problems[0].Cause)
	assert.Contains(t, refused.Problems[0].Text, fmt.Sprintf("name %s in --connect", stranger.Addr))

	game.Say(us, "hello pw", "~chat", "!lap~steam id")
	d := next(t, c.receivedAt)
	assert.Equal(t, frame.Datagram{At: d.At, From: game.Addr, Game: "toy", Data: []byte("!lap")}, d)
}

func TestABugInACallerStartsTheCallAfresh(t *testing.T) {
	t.Parallel()
	game := toy.Listen(t, 0)
	c := startCalls(t, ConnectionsConfig{}, "toy://:pw@%s", game.Addr)
	us, _ := game.Await("hello pw")
	game.Say(us, "ping")
	game.Await("pong")
	game.Say(us, "panic")
	c.tells("a bug in racefeedd")
	game.Await("hello pw")
}

func TestAPortInUseIsExplainedAndTakenOnceItIsFree(t *testing.T) {
	t.Parallel()
	game, other := toy.Listen(t, 0), toy.Listen(t, 0)
	c := startCalls(t, ConnectionsConfig{}, "srv://%s?listen=%d", game.Addr, other.Addr.Port())
	assert.Regexp(t, fmt.Sprintf(`UDP port %d is in use.*--forward.*\?listen=`, other.Addr.Port()), c.tells("in use"))
	require.NoError(t, other.Close())
	us, _ := game.Await("hello ")
	assert.Equal(t, other.Addr, us)
}

func TestANameIsLookedUpUntilItIsFound(t *testing.T) {
	t.Parallel()
	game := toy.Listen(t, 0)
	var known atomic.Bool
	c := startCalls(t, ConnectionsConfig{lookUp: func(context.Context, string, string) ([]netip.Addr, error) {
		if !known.Load() {
			return nil, errors.New("no such host")
		}
		return []netip.Addr{netip.IPv6Loopback(), netip.MustParseAddr("::ffff:127.0.0.1")}, nil
	}}, "toy://:pw@rig.test:%d", game.Addr.Port())
	assert.Contains(t, c.tells("no machine of that name"), "Toy at rig.test:")
	known.Store(true)
	us, _ := game.Await("hello pw")

	known.Store(false)
	c.sockets[0].members()[0].lookUp(t.Context())
	game.Say(us, "ping")
	game.Await("pong")
	assert.Equal(t, fmt.Sprint("toy-127.0.0.1-", game.Addr.Port()), c.Status(Now())[0].Feed)
}

func TestAChainedPluginHearsEverythingAndItsRequestsReachTheServer(t *testing.T) {
	t.Parallel()
	server, second, other := toy.Listen(t, 0), toy.Listen(t, 0), toy.Listen(t, 0)
	plugin, stranger, free := toy.Listen(t, 0), toy.Listen(t, 0), toy.Listen(t, 0)
	c := startCalls(t, ConnectionsConfig{Forward: forwardTo(t, plugin.Addr.Port())},
		"toy://%s srv://%s?listen=%[4]d srv://%[3]s?listen=%[4]d", other.Addr, server.Addr, second.Addr, free.Addr.Port())
	require.NoError(t, free.Close())
	us, _ := server.Await("hello ")
	otherCaller, _ := other.Await("hello ")

	other.Say(otherCaller, "!toy")
	assert.Equal(t, other.Addr, next(t, c.receivedAt).From)
	second.Say(us, "!second")
	assert.Equal(t, second.Addr, next(t, c.receivedAt).From, "two servers share the port")
	server.Say(us, "~chat", "!lap~steam id")
	from, before := plugin.Await("!lap~steam id")
	assert.Equal(t, []string{"~chat"}, before)
	assert.Equal(t, "!lap", string(next(t, c.receivedAt).Data))

	stranger.Say(us, "kick")
	assert.Equal(t, stranger.Addr, next(t, c.refused).From)
	plugin.Say(from, "request")
	from, before = server.Await("request")
	assert.Equal(t, us, from)
	assert.NotContains(t, before, "kick")
	assert.Empty(t, c.receivedAt, "a request is not the game's")
}

func TestACallThatWouldGoRoundInACircleIsRefused(t *testing.T) {
	for address, want := range map[string]string{
		"toy://:s3cret@localhost:7000": "racefeedd's own UDP port",
		"srv://127.0.0.1:7005":         "--connect srv://127.0.0.1:7005: --forward 127.0.0.1:7005 names one of this game's ports",
		"srv://127.0.0.1?listen=7005":  "--connect srv://127.0.0.1:7002: --forward 127.0.0.1:7005 names one of this game's ports",
	} {
		targets, err := ParseTargets(strings.Fields(address))
		require.NoError(t, err)
		_, err = NewConnections(ConnectionsConfig{Targets: targets, Own: listen.Address{Port: 7000}, Forward: forwardTo(t, 7005)})
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "s3cret")
	}
}
