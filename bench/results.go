//go:build linux

package main

import (
	"compress/gzip"
	"context"
	"io"
	"os"
	"time"

	"github.com/racefeedd/racefeedd/bench/internal/proc"
	"github.com/racefeedd/racefeedd/bench/internal/stats"
)

func (r *rig) results(ctx context.Context) (*table, error) {
	if r.austria == "" {
		return nil, errNoAustria
	}
	var wall, cpu, floor []float64
	for range r.rounds {
		took, err := gunzip(r.austria)
		if err != nil {
			return nil, err
		}
		began := time.Now()
		_, ended, err := proc.Command{Path: r.daemon, Args: []string{"results", r.austria}, Cores: r.serverCore}.Output(ctx)
		if err != nil {
			return nil, err
		}
		wall = append(wall, time.Since(began).Seconds())
		cpu, floor = append(cpu, (ended.UserTime()+ended.SystemTime()).Seconds()), append(floor, took.Seconds())
	}
	t := newTable("Results from a recording", "`racefeedd results` on the Austrian race, on one core. "+r.medians(), "", "racefeedd")
	t.row("Wall time, s", spread(wall, 2), "below 2", verdict(stats.Median(wall) < 2))
	t.row("CPU time, s", spread(cpu, 2))
	t.row("Wall time over that of only gunzipping the file", spread(stats.Ratios(wall, floor), 1))
	return t, nil
}

func gunzip(path string) (time.Duration, error) {
	began := time.Now()
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err == nil {
		_, err = io.Copy(io.Discard, text)
	}
	return time.Since(began), err
}
