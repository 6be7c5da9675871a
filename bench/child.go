//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"net/netip"
	"os"

	"github.com/racefeedd/racefeedd/bench/internal/peer"
	"github.com/racefeedd/racefeedd/bench/internal/proc"
)

// role is a part that this program plays in a process of its own, so that the
// kernel accounts for it apart.
type role string

const (
	roleVariable = "RACEFEED_BENCH_ROLE"

	asWriteLoop  role = "writeloop"
	asCentrifuge role = "centrifuge"
	asEcho       role = "echo"
	asEndurance  role = "endurance"
)

// actAsChild returns only if this process was given no role.
func actAsChild() {
	var err error
	switch role(os.Getenv(roleVariable)) {
	case asWriteLoop:
		err = withInput(peer.WriteLoop)
	case asCentrifuge:
		err = withInput(peer.Centrifuge)
	case asEcho:
		err = peer.Echo()
	case asEndurance:
		err = withInput(endure)
	default:
		return
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(0)
}

func withInput[T any](act func(T) error) error {
	var input T
	if err := gob.NewDecoder(os.Stdin).Decode(&input); err != nil {
		return err
	}
	return act(input)
}

// startChild runs this program in a role, on the server's core. input may be nil.
func (r *rig) startChild(ctx context.Context, as role, input any) (*proc.Child, error) {
	var stdin bytes.Buffer
	if input != nil {
		if err := gob.NewEncoder(&stdin).Encode(input); err != nil {
			return nil, err
		}
	}
	return proc.Command{Path: "/proc/self/exe", Env: []string{roleVariable + "=" + string(as)}, Stdin: &stdin, Cores: r.serverCore}.Start(ctx)
}

// startPeer also waits until the child listens.
func (r *rig) startPeer(ctx context.Context, as role, input any) (*proc.Child, netip.AddrPort, error) {
	child, err := r.startChild(ctx, as, input)
	if err != nil {
		return nil, netip.AddrPort{}, err
	}
	address, err := expectAddress(child, peer.Announcement)
	if err != nil {
		child.Stop()
	}
	return child, address, err
}

func expectAddress(child *proc.Child, pattern string) (netip.AddrPort, error) {
	text, err := child.Expect(pattern)
	if err != nil {
		return netip.AddrPort{}, err
	}
	return netip.ParseAddrPort(text)
}
