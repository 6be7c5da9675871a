package main

import (
	"bytes"
	"io"
	"time"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// consolePatience is how long the exit waits for a console that is not being read.
const consolePatience = time.Second

// console writes log lines without ever blocking the one who logs, and drops
// them if it must. Selecting text in a Windows console stops its output, and a
// pipe can fill; neither may freeze a tower that is on air.
type console struct {
	// lines holds nil where Sync waits.
	lines  chan []byte
	synced chan struct{}
}

func newConsole(w io.Writer) *console {
	c := &console{lines: make(chan []byte, limits.LogLines), synced: make(chan struct{}, 1)}
	go func() {
		for line := range c.lines {
			if line == nil {
				c.synced <- struct{}{}
				continue
			}
			// There is nowhere left to report that the log cannot be written.
			_, _ = w.Write(line)
		}
	}()
	return c
}

func (c *console) Write(line []byte) (int, error) {
	select {
	case c.lines <- bytes.Clone(line):
	default:
	}
	return len(line), nil
}

// Sync waits until what has been logged is written.
func (c *console) Sync() error {
	timeout := time.After(consolePatience)
	select {
	case c.lines <- nil:
		select {
		case <-c.synced:
		case <-timeout:
		}
	case <-timeout:
	}
	return nil
}
