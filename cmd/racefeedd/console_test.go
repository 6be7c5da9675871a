package main

import (
	"bufio"
	"fmt"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/limits"
)

func TestAConsoleThatNobodyReadsBlocksNoLogger(t *testing.T) {
	screen, stuck := io.Pipe()
	defer screen.Close()
	c := newConsole(stuck)
	for n := range 10 * limits.LogLines {
		fmt.Fprintln(c, n)
	}
	line, _ := bufio.NewReader(screen).ReadString('\n')
	assert.Equal(t, "0\n", line)
}
