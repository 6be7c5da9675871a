//go:build linux

// Package peer holds the servers that the daemon is compared with. Each runs as
// a process of its own, prints its address, and serves until it is killed.
package peer

import (
	"fmt"
	"time"

	"github.com/racefeedd/racefeedd/bench/internal/load"
	"github.com/racefeedd/racefeedd/internal/state"
)

// Announcement matches the line in which a peer gives its address.
const Announcement = `^listening on (\S+)`

const anyPort = "127.0.0.1:0"

func announce(address any) { fmt.Println("listening on", address) }

// Script is what a fan-out peer does: it waits for its viewers, and then sends
// them what the daemon sent, at the daemon's pace.
type Script struct {
	Viewers int
	Tape    []load.Tick
}

func (s Script) play(send func(load.Tick) error) error {
	start := time.Now()
	for _, tick := range s.Tape {
		time.Sleep(time.Until(start.Add(time.Duration(tick.Seq-s.Tape[0].Seq) * state.Tick)))
		if err := send(tick); err != nil {
			return err
		}
	}
	// The viewers read on, and then this process's memory is measured.
	time.Sleep(time.Minute)
	return nil
}
