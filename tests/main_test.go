// Package tests checks the built binary from outside: real sockets, real races.
package tests

import (
	"testing"

	"github.com/racefeedd/racefeedd/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }
