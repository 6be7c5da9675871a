package tests

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/tests/harness"
)

func TestTheSystemdUnitRestartsACrash(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has neither systemd nor SIGQUIT")
	}
	// Go ends a program on SIGQUIT as it does on a panic.
	crashed := harness.Start(t, "serve").Stop(syscall.SIGQUIT)
	require.Positive(t, crashed)
	unit := source(t, "deploy/racefeedd.service")
	assert.Equal(t, []string{"on-failure"}, found(t, `(?m)^Restart=(.*)`, unit))
	for _, exempt := range regexp.MustCompile(`(?m)^(?:RestartPrevent|Success)ExitStatus=(.*)`).FindAllStringSubmatch(unit, -1) {
		assert.NotContains(t, strings.Fields(exempt[1]), strconv.Itoa(crashed))
	}
}

func TestDockersUDPPortIsPublishedOnIPv4Only(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../docs/*.md")
	require.NoError(t, err)
	text := source(t, "README.md", "Dockerfile", "deploy/compose.yaml")
	for _, page := range pages {
		text += source(t, page[len("../"):])
	}
	for _, published := range found(t, `([\d.:\[\]]+:\d+/udp)`, text) {
		assert.Regexp(t, `^\d+\.\d+\.\d+\.\d+:`, published)
	}
}
