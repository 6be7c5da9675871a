package ingest

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/zap"

	"github.com/racefeedd/racefeedd/internal/ingest/listen"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/tests/toy"
)

// idleList is a list whose connections do not run, and so send nothing.
func idleList(t *testing.T, dir string, own uint16) *GameList {
	connections, err := NewConnections(ConnectionsConfig{Own: listen.Address{Port: own}, Forward: forwardTo(t), Log: zap.NewNop()})
	require.NoError(t, err)
	return OpenGameList(connections, dir, "")
}

func toyAt(port uint16) Settings {
	return Settings{Game: "toy", Host: " localhost ", Port: &port, Password: "s3cret"}
}

func TestServersComeAndGoOnOnePortWhichIsFreedAfterTheLast(t *testing.T) {
	t.Parallel()
	fixed, first, second := toy.Listen(t, 0), toy.Listen(t, 0), toy.Listen(t, 0)
	plugin, free := toy.Listen(t, 0), toy.Listen(t, 0)
	c := startCalls(t, ConnectionsConfig{Forward: forwardTo(t, plugin.Addr.Port())}, "toy://%s", fixed.Addr)
	list := OpenGameList(c.Connections, t.TempDir(), "")
	add := func(server *toy.Socket) string {
		added, err := list.Add(Settings{Game: "srv", Host: server.Addr.String(), Listen: new(free.Addr.Port())})
		require.NoError(t, err)
		us, _ := server.Await("hello ")
		require.Equal(t, free.Addr, us)
		return added.ID
	}
	require.NoError(t, free.Close())
	firstID, secondID := add(first), add(second)

	require.NoError(t, list.Remove(firstID))
	first.Await("bye")
	first.Say(free.Addr, "!removed")
	assert.Equal(t, first.Addr, next(t, c.refused).From)
	second.Say(free.Addr, "!lap")
	assert.Equal(t, "!lap", string(next(t, c.receivedAt).Data))
	_, before := plugin.Await("!lap")
	assert.Empty(t, before, "the plugin is now chained behind the second")

	require.NoError(t, list.Remove(secondID))
	toy.Listen(t, free.Addr.Port())
}

func TestAServerThatCouldNotReachAnOpenPortIsRefused(t *testing.T) {
	t.Parallel()
	server, free := toy.Listen(t, 0), toy.Listen(t, 0)
	require.NoError(t, free.Close())
	c := startCalls(t, ConnectionsConfig{}, "srv://%s?listen=%d", server.Addr, free.Addr.Port())
	server.Await("hello ")
	// The port is open on IPv4 alone, and could send nothing to this one either.
	_, err := OpenGameList(c.Connections, t.TempDir(), "").Add(Settings{Game: "srv", Host: "::1", Port: new(server.Addr.Port()), Listen: new(free.Addr.Port())})
	require.ErrorContains(t, err, fmt.Sprintf("port %d is open on 127.0.0.1 alone", free.Addr.Port()))
	assert.Len(t, c.Status(Now()), 1)
}

func TestAListThatCannotBeReadIsNeverOverwritten(t *testing.T) {
	for text, says := range map[string]string{
		`[{"game":"toy","password":s3cret`:       "it is not a JSON list of games",
		`[{"game":"later","password":"s3cret"}]`: "game 1: racefeedd connects to no such game",
	} {
		path := filepath.Join(t.TempDir(), gamesFile)
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		list := idleList(t, filepath.Dir(path), 0)
		assert.Contains(t, list.List().Warning, says)
		_, err := list.Add(toyAt(1))
		require.ErrorContains(t, err, "fix or delete that file")
		assert.NotContains(t, err.Error(), "s3cret")
		now, _ := os.ReadFile(path)
		assert.Equal(t, text, string(now))
	}
}

func TestAChangeThatCannotBeSavedIsNotMade(t *testing.T) {
	dir := t.TempDir()
	list := idleList(t, dir, 0)
	added, err := list.Add(toyAt(1))
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll(dir))
	_, err = list.Add(toyAt(2))
	require.ErrorContains(t, err, "could not be saved")
	require.ErrorContains(t, list.Remove(added.ID), "could not be saved")
	assert.Equal(t, []ListedGame{added}, list.List().Games)
	assert.Len(t, list.connections.Status(Now()), 1)
}

func TestAKeptGameThatNewFlagsRuleOutIsExplainedAndCanBeRemoved(t *testing.T) {
	dir := t.TempDir()
	added, err := idleList(t, dir, 0).Add(toyAt(7000))
	require.NoError(t, err)
	list := idleList(t, dir, 7000)
	assert.Contains(t, list.List().Games[0].Problem, "Toy at localhost:7000: that is racefeedd's own UDP port")
	require.NoError(t, list.Remove(added.ID))
	assert.Empty(t, idleList(t, dir, 0).List().Games)
}

func TestTheListHasALimit(t *testing.T) {
	list := idleList(t, "", 0)
	list.notKept = "this is a test"
	for port := range uint16(limits.Connections) {
		_, err := list.Add(toyAt(port + 1))
		require.NoError(t, err)
	}
	_, err := list.Add(toyAt(1000))
	require.ErrorContains(t, err, "the limit is 64 games")
}
