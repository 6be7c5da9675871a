//go:build linux

package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/racefeedd/racefeedd/internal/state"
)

// readerEvery spaces the slow readers, so that they do not all share one answer.
const readerEvery = 25 * time.Millisecond

func (r *rig) readers(ctx context.Context) (*table, error) {
	sebring := filepath.Join(filepath.Dir(r.austria), "..", "imsa-2025-sebring-12h", "frames.jsonl.gz")
	if _, err := os.Stat(sebring); err != nil {
		return nil, errNoAustria
	}
	t := newTable("Slow readers", fmt.Sprintf("A replay in the last hour of the 12 Hours of Sebring. A reader of `/v1/laps` comes every %v, "+
		"takes no compression, and reads nothing. One run.", readerEvery), "Readers", "Peak resident memory, MiB", "Slowest `/v1/results` meanwhile, s")
	for _, readers := range []int{0, 200, 400} {
		peak, slowest, err := r.readSlowly(ctx, sebring, readers)
		if err != nil {
			return nil, err
		}
		cells := []string{fmt.Sprint(readers), thousands(peak >> 20), fmt.Sprintf("%.2f", slowest.Seconds())}
		if readers == 200 {
			cells = append(cells, "below 200 MiB", verdict(peak < 200<<20))
		}
		t.row(cells...)
	}
	return t, nil
}

func (r *rig) readSlowly(ctx context.Context, file string, readers int) (peakBytes int64, slowest time.Duration, err error) {
	d, err := r.startDaemon(ctx, r.allCores, "replay", file, "--from", "11h55m")
	if err != nil {
		return 0, 0, err
	}
	defer d.Stop()
	if _, err := await(ctx, d, "/v1/state", func(m state.Message) bool { return m.Race.Lap > 300 }); err != nil {
		return 0, 0, err
	}
	dialer := net.Dialer{Control: func(_, _ string, c syscall.RawConn) error {
		// A buffer that stays large only makes the reader a little less slow.
		return c.Control(func(fd uintptr) { _ = syscall.SetsockoptInt(int(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF, 1) })
	}}
	for n := 0; n <= readers; n++ {
		if n%20 == 0 {
			began := time.Now()
			if _, err := d.get(ctx, "/v1/results"); err != nil {
				return 0, 0, err
			}
			slowest = max(slowest, time.Since(began))
		}
		if n == readers {
			break
		}
		conn, err := dialer.DialContext(ctx, "tcp", d.http.String())
		if err != nil {
			return 0, 0, err
		}
		defer conn.Close()
		if _, err := fmt.Fprint(conn, "GET /v1/laps HTTP/1.1\r\nHost: localhost\r\n\r\n"); err != nil {
			return 0, 0, err
		}
		time.Sleep(readerEvery)
	}
	// Answers are built in turn, so once this one has come every reader has its own.
	if _, err := d.get(ctx, "/v1/laps"); err != nil {
		return 0, 0, err
	}
	peakBytes, err = d.PeakBytes()
	return peakBytes, slowest, err
}
