package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/tests/toy"
)

func init() { toy.Install() }

// said returns all that the program prints for a command line that serves nothing.
func said(t *testing.T, args ...string) string {
	var out strings.Builder
	root := newRoot()
	root.SetArgs(args)
	root.SetOut(&out)
	if _, err := root.ExecuteContextC(t.Context()); err != nil {
		out.WriteString(withoutPasswords(err, args))
	}
	require.NotEmpty(t, out.String())
	return out.String()
}

func TestNoMistakeInACommandLineShowsThePassword(t *testing.T) {
	for line, want := range map[string]string{
		"--connect toy://:s3cret@localhost:x":        "use toy://:PASSWORD@HOST:PORT",
		"--connect toy://:s3cret@localhost --help":   "toy://:PASSWORD@HOST:PORT or srv://",
		"--conect=toy://:s3cret@localhost":           "unknown flag",
		"-connect=toy://:s3cret@localhost":           "unknown shorthand flag",
		"---connect=toy://:s3cret@localhost":         "bad flag syntax",
		`toy://:s3cret"\s3cret@localhost`:            "unknown command",
		"serve --connect toy://:my s3cret@localhost": "unknown command",
		"--udp toy://:s3cret@localhost":              "is not an address",
		"--forward toy://:s3cret,s3cret@localhost":   "is not an address",
		"results toy://:s3cret@localhost":            "toy://***@localhost",
		"results - --game toy://:s3cret@localhost":   "toy, srv",
	} {
		text := said(t, strings.Fields(line)...)
		assert.Contains(t, text, want, line)
		assert.NotContains(t, text, "s3cret", line)
	}
}

func TestTheEnvironmentNamesGamesAndItsPasswordIsNotShown(t *testing.T) {
	t.Setenv("RACEFEEDD_CONNECT", "toy://:s3cret,s3cret@localhost,toy://:s3cret@localhost:x")
	assert.Contains(t, said(t, "serve"), "address 2 of 2")
	assert.NotContains(t, said(t, "serve")+said(t, "serve", "--help"), "s3cret")
}
