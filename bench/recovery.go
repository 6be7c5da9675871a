//go:build linux

package main

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"time"

	"github.com/racefeedd/racefeedd/bench/internal/proc"
	"github.com/racefeedd/racefeedd/internal/capture"
	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/state"
)

const (
	targetRecording = 2 * time.Hour
	recoveryCars    = 20
	// recoveryPatience is how long a daemon may take before it is taken to have
	// given up on the recording.
	recoveryPatience = 5 * time.Minute
)

func (r *rig) recovery(ctx context.Context) (*table, error) {
	t := newTable("Crash recovery", fmt.Sprintf("A simulated race of %s and %d cars, split under 1,400 bytes; the daemon has all %d cores. One run.",
		length(r.crashAt), recoveryCars, len(r.allCores)), "Frames a second", "Datagrams, MB", "File, MB", "CPU time, s", "Wall time, s")
	for _, hz := range []int{20, 60} {
		progress("recording at %d Hz", hz)
		dir := filepath.Join(r.dir, "recording")
		made, err := r.record(ctx, dir, hz)
		if err != nil {
			return nil, err
		}
		wall, cpu, err := r.restart(ctx, dir, made.end)
		if err := cmp.Or(err, os.RemoveAll(dir)); err != nil {
			return nil, err
		}
		t.row(fmt.Sprint(hz), thousands(made.sentBytes/1e6), thousands(made.fileBytes/1e6), fmt.Sprintf("%.1f", cpu.Seconds()),
			fmt.Sprintf("%.1f", wall.Seconds()), "below 30", verdictAt(r.crashAt == targetRecording, wall < 30*time.Second))
	}
	return t, nil
}

type recorded struct {
	// end is the race clock of the last frame.
	end                  time.Duration
	sentBytes, fileBytes int64
}

// record leaves in dir the recording of a race that has run until just now.
func (r *rig) record(ctx context.Context, dir string, hz int) (made recorded, err error) {
	// Nothing is being measured, so compressing can have a core of its own.
	if err := cmp.Or(capture.CheckDir(dir), proc.Pin(r.allCores)); err != nil {
		return made, err
	}
	recorder := capture.NewRecorder(dir, frame.DefaultFeed, nil)
	g := game{cars: recoveryCars, hz: hz, datagramBytes: splitBytes}
	start, from := time.Now().Add(-r.crashAt), netip.MustParseAddrPort("127.0.0.1:50000")
	for made.end < r.crashAt && err == nil {
		var datagrams [][]byte
		made.end, datagrams = g.next()
		for _, data := range datagrams {
			made.sentBytes += int64(len(data))
			err = cmp.Or(err, appendPatiently(ctx, recorder, frame.Datagram{At: start.Add(made.end), From: from, Data: data}))
		}
	}
	err = cmp.Or(err, recorder.Close(), proc.Pin(r.clientCore))
	made.fileBytes = recorder.Stats().Bytes
	return made, err
}

// appendPatiently tries again while the recorder's queue is full.
func appendPatiently(ctx context.Context, recorder *capture.Recorder, d frame.Datagram) error {
	for {
		before := recorder.Stats()
		recorder.Append(d)
		if err := cmp.Or(ctx.Err(), before.Err); err != nil || recorder.Stats().Dropped == before.Dropped {
			return err
		}
		time.Sleep(10 * time.Millisecond)
	}
}

// restart times a daemon from its start until it serves the end of the recorded race.
func (r *rig) restart(ctx context.Context, dir string, end time.Duration) (wall, cpu time.Duration, err error) {
	ctx, cancel := context.WithTimeout(ctx, recoveryPatience)
	defer cancel()
	began := time.Now()
	d, err := r.startDaemon(ctx, r.allCores, "serve", "--record", dir)
	if err != nil {
		return 0, 0, err
	}
	defer d.Stop()
	if _, err := await(ctx, d, "/v1/state", func(m state.Message) bool {
		return m.Race.TMs != nil && *m.Race.TMs == state.Ms(end) && len(m.Standings) == recoveryCars
	}); err != nil {
		return 0, 0, fmt.Errorf("waiting for the race to be rebuilt: %w", err)
	}
	wall = time.Since(began)
	cpu, err = d.CPU()
	return wall, cpu, err
}
