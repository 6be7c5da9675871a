//go:build linux

package main

import (
	"cmp"
	"context"
	"encoding/gob"
	"fmt"
	"os"
	"time"

	"github.com/racefeedd/racefeedd/bench/internal/proc"
	"github.com/racefeedd/racefeedd/internal/feed"
	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/hub"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race"
	"github.com/racefeedd/racefeedd/internal/state"
)

const (
	targetEndurance = 24 * time.Hour
	enduranceCars   = 64
)

// endured is what the process that ran the race reports.
type endured struct {
	// First and Last are the CPU time of a tick, in the first span and in the last.
	First, Last time.Duration
	PeakBytes   int64
	Laps        int
}

// span is the part of a race, at each end, in which ticks are timed.
func span(length time.Duration) time.Duration { return min(time.Hour, length/2) }

func (r *rig) endurance(ctx context.Context) (*table, error) {
	child, err := r.startChild(ctx, asEndurance, r.enduranceRace)
	if err != nil {
		return nil, err
	}
	defer child.Stop()
	var e endured
	decodeErr := gob.NewDecoder(child.Stdout).Decode(&e)
	if err := cmp.Or(child.Wait(), decodeErr); err != nil {
		return nil, err
	}

	t := newTable("Endurance", fmt.Sprintf("A simulated race of %s and %s laps: %d cars, a frame and a snapshot each tick. One run.",
		length(r.enduranceRace), thousands(e.Laps), enduranceCars), "", "racefeedd")
	atSize, megabytes, ratio := r.enduranceRace == targetEndurance, float64(e.PeakBytes)/1e6, float64(e.Last)/float64(e.First)
	t.row("Peak resident memory, MB", fmt.Sprintf("%.0f", megabytes), "below 200", verdictAt(atSize, megabytes < 200))
	t.row("CPU µs a tick, first "+length(span(r.enduranceRace)), fmt.Sprint(e.First.Microseconds()))
	t.row("CPU µs a tick, last "+length(span(r.enduranceRace)), fmt.Sprint(e.Last.Microseconds()))
	t.row("The last over the first", fmt.Sprintf("%.2f", ratio), "at most 1.5", verdictAt(atSize, ratio <= 1.5))
	return t, nil
}

// endure runs a race as fast as it can, with arrival times of its own making.
func endure(length time.Duration) error {
	g := game{cars: enduranceCars, hz: int(hub.FullRate), datagramBytes: wholeBytes}
	f, start, self := feed.New(frame.DefaultFeed), time.Now(), proc.Self()
	delayed := hub.New[hub.Sink](hub.Config{MaxDelay: limits.Delay}, nil)
	var parser feed.Parser
	var m *state.Message
	var e endured
	for t := time.Duration(0); t < length; {
		var datagrams [][]byte
		t, datagrams = g.next()
		in := parser.Parse(frame.Datagram{At: start.Add(t), Data: datagrams[0]})
		if len(in.Problems) > 0 {
			return fmt.Errorf("at %v: %w", t, in.Problems[0])
		}

		before, errBefore := self.CPU()
		outcome := f.Apply(&in)
		m = f.Snapshot(in.At, race.EventsLinger, nil)
		after, errAfter := self.CPU()
		if err := cmp.Or(errBefore, errAfter); err != nil {
			return err
		}
		if len(outcome.Problems) > 0 {
			return fmt.Errorf("at %v: %w", t, outcome.Problems[0])
		}

		switch {
		case t > 0 && t <= span(length):
			e.First += after - before
		case t > length-span(length):
			e.Last += after - before
		default:
			continue
		}
		// The delay buffer and the encoder's garbage belong in the peak. They do
		// not grow with the race, so the hours between can do without them.
		if _, err := delayed.Publish(m, in.At); err != nil {
			return err
		}
	}
	if m.Race.Run != 1 || m.Race.Phase != state.PhaseRunning || len(m.Standings) != enduranceCars {
		return fmt.Errorf("the race did not last: it ended as %+v", m.Race)
	}

	peak, err := self.PeakBytes()
	if err != nil {
		return err
	}
	ticks := span(length) / state.Tick
	return gob.NewEncoder(os.Stdout).Encode(endured{First: e.First / ticks, Last: e.Last / ticks, PeakBytes: peak, Laps: m.Race.Lap})
}
