package ingest

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/racefeedd/racefeedd/internal/game/games"
)

// Settings describe a game as the Games page sends it, and as the data folder keeps it.
// They have no path: the control key must not let anyone open this machine's files, or learn which exist.
type Settings struct {
	Game string `json:"game"`
	// Host may end in a port, which then overrules Port.
	Host string `json:"host,omitempty"`
	// Port and Listen are the game's usual ones if they are nil.
	Port     *uint16 `json:"port,omitempty"`
	Listen   *uint16 `json:"listen,omitempty"`
	Password string  `json:"password,omitempty"`
}

// target checks the settings. An error quotes none of them, since the password may be in the wrong field.
func (s Settings) target() (Target, error) {
	t := Target{Game: games.FindConnectable(s.Game)}
	if t.Game == nil {
		var names []string
		for _, g := range games.Connectable() {
			names = append(names, g.Name)
		}
		return t, fmt.Errorf("racefeedd connects to no such game; use one of %s", strings.Join(names, ", "))
	}
	connection := t.Game.Connection
	switch {
	case t.inMemory() && s != (Settings{Game: s.Game}):
		return t, errors.New(connection.Title + " is read on the PC that runs it, and has no host, port or password")
	case t.inMemory():
		return t, nil
	case s.Listen != nil && connection.ListenPort == 0:
		return t, errors.New(connection.Title + " has no listen port")
	case s.Password != "":
		if err := t.setPassword(s.Password); err != nil {
			return t, err
		}
	}
	t.Listen = *cmp.Or(s.Listen, &connection.ListenPort)
	err := t.setAddress(strings.TrimSpace(s.Host), *cmp.Or(s.Port, &connection.Port))
	return t, err
}

// Kind is a game that can be added, with the fields that its form needs.
type Kind struct {
	Game  string `json:"game"`
	Title string `json:"title"`
	Setup string `json:"setup"`
	// Port and Listen are the usual ones. A game without a Port has no host either.
	Port          uint16 `json:"port,omitempty"`
	Listen        uint16 `json:"listen,omitempty"`
	TakesPassword bool   `json:"takes_password,omitempty"`
}

func kinds() (all []Kind) {
	for _, g := range games.Connectable() {
		c := g.Connection
		all = append(all, Kind{Game: g.Name, Title: c.Title, Setup: c.Setup, Port: c.Port, Listen: c.ListenPort, TakesPassword: c.TakesPassword})
	}
	return all
}
