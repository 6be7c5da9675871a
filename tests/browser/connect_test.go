package browser

import (
	"fmt"
	"net"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/tests/harness"
)

func TestHomeSaysWhyAGameThatMustBeAskedIsNotHeard(t *testing.T) {
	browser := begin(t)
	game, err := net.ListenPacket("udp4", "127.0.0.1:0")
	require.NoError(t, err)
	defer game.Close()
	d := harness.Start(t, "serve", "--connect", fmt.Sprint("acc://:s3cret@", game.LocalAddr()))
	p := open(browser, t, d.URL("/"), 800, 600)
	p.mentions("#verdict", "Not connected to Assetto Corsa Competizione")
	p.mentions("#detail", game.LocalAddr().String())
	p.mentions("#detail", "not answering")
	await(p, `one("#problems-panel").hidden`, true)

	_, us, err := game.ReadFrom(make([]byte, 512))
	require.NoError(t, err)
	// The answer to a registration: id -1, not accepted, no commands, and no text.
	refusal := []byte{1, 0xff, 0xff, 0xff, 0xff, 0, 0, 0, 0}
	harness.Until(t, "the page blames the password", func() bool {
		_, err := game.WriteTo(refusal, us)
		require.NoError(t, err)
		return value[bool](p, `words(one("#detail")).includes("wrong password")`)
	})
	require.NotContains(t, value[string](p, "document.body.textContent")+d.Greeting()+d.Log(), "s3cret")
}
