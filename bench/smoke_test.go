//go:build linux

package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/bench/internal/load"
)

func TestMain(m *testing.M) {
	actAsChild()
	os.Exit(m.Run())
}

// A busy machine may make the daemon miss a tick, so this asks for no more than
// that the peers deliver to everyone just what the daemon sent.
func TestEveryServerDeliversTheSameTicks(t *testing.T) {
	const viewers = 20
	opts, err := parseOptions([]string{"-rounds", "1", "-duration", "2s"})
	require.NoError(t, err)
	opts.viewers = viewers
	r, err := newRig(t.Context(), opts)
	require.NoError(t, err)
	defer r.close()
	r.austria = ""

	c, err := r.compete(t.Context())
	require.NoError(t, err)
	own, loop, library := c.daemon[0], c.loop[0], c.centrifuge[0]
	var sent []load.Tick
	for _, tick := range own.Tape {
		if tick.Seq >= own.First && tick.Seq < own.First+r.ticks() {
			sent = append(sent, tick)
		}
	}
	require.NotEmpty(t, sent)
	assert.Contains(t, string(sent[0].Text), `"pos":20`)
	assert.Equal(t, viewers*10, own.Due)
	assert.GreaterOrEqual(t, own.Delivered, viewers)
	assert.Equal(t, viewers*len(sent), loop.Delivered)
	assert.Equal(t, viewers*len(sent), library.Delivered)
	assert.Subset(t, loop.Tape, sent, "the write loop sends the daemon's own frames")
}
