package browser

import (
	"fmt"
	"net/netip"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/game/acc/acctest"
	"github.com/racefeedd/racefeedd/tests/harness"
	"github.com/racefeedd/racefeedd/tests/toy"
)

// playCompetizione plays a race to whoever gives the password, until the socket is closed.
func playCompetizione(socket *toy.Socket, password string) {
	game, began := &acctest.Game{Script: acctest.Sprint(0), Password: password}, time.Now()
	var client netip.AddrPort
	for buffer := make([]byte, 2048); socket.SetReadDeadline(time.Now().Add(20*time.Millisecond)) == nil; {
		if n, from, err := socket.ReadFromUDPAddrPort(buffer); err == nil && game.Receive(buffer[:n], time.Since(began)) {
			client = from
		}
		game.Deliver(time.Since(began), func(_ time.Duration, data []byte) {
			// A client that has gone is no fault of the game's.
			_, _ = socket.WriteToUDPAddrPort(data, client)
		})
	}
}

func TestAGameIsAddedFromTheHomePageAndItsWrongPasswordIsPutRight(t *testing.T) {
	browser := begin(t)
	game := toy.Listen(t, 0)
	go playCompetizione(game, "s3cret")
	d := harness.Start(t, "serve")
	p := open(browser, t, d.KeyLink("/"), 768, 1024).excuse("status of 409")
	await(p, `!!localStorage.length`, true)
	p.click("#to-games")
	p.shows("#no-games", "No game has been added yet.")
	p.click("#kind-acc")
	await(p, `all("#add-game input").map(({name}) => name)`, []string{"host", "port", "password"})
	p.fill("[name=port]", fmt.Sprint(game.Addr.Port()))
	add := func(password string) {
		p.fill("[name=password]", password)
		require.Equal(t, fmt.Sprint(game.Addr.Port()), value[string](p, `one("[name=port]").value`))
		p.click("#add")
	}

	add("mistyped")
	p.shows("#games b", "Not connected to Assetto Corsa Competizione")
	p.mentions("#games", "wrong password")
	add("s3cret")
	p.mentions("#add-error", "remove it and add it again")
	p.click("#games .remove")
	p.click("#games .confirm")
	p.shows("#games b")

	add("s3cret")
	p.shows("#games [data-level=good] b", "Connected to Assetto Corsa Competizione")
	await(p, `one("[name=password]").value`, "")
	assert.NotContains(t, value[string](p, `document.body.outerHTML + JSON.stringify(localStorage) + location.href`), "s3cret")
	p.click("#home")
	p.shows("#verdict", "Hearing the game")
	p.shows("#to-games")
}
