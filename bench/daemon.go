//go:build linux

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"github.com/racefeedd/racefeedd/bench/internal/proc"
)

const (
	anyPort    = "127.0.0.1:0"
	controlKey = "bench"
)

// daemon is a running racefeedd.
type daemon struct {
	*proc.Child
	build     build
	http, udp netip.AddrPort
	// socket is connected to udp, and sent counts the datagrams written to it.
	socket *net.UDPConn
	sent   uint64
}

// startDaemon starts today's build.
func (r *rig) startDaemon(ctx context.Context, cores []int, args ...string) (*daemon, error) {
	return r.startBuild(ctx, today, cores, args...)
}

// startBuild runs serve or replay, on loopback ports that the system picks.
func (r *rig) startBuild(ctx context.Context, b build, cores []int, args ...string) (*daemon, error) {
	live := args[0] == "serve"
	args = append(args, "--http", anyPort)
	if live {
		args = append(args, "--udp", anyPort)
	}
	child, err := proc.Command{Path: r.binary(b), Args: args, Env: r.environment(), Cores: cores}.Start(ctx)
	if err != nil {
		return nil, err
	}
	d := &daemon{Child: child, build: b}
	if live {
		d.udp, err = expectAddress(child, `udp://(\S+)`)
	}
	if err == nil {
		d.http, err = expectAddress(child, `ws://(\S+)/ws`)
	}
	if err == nil && live {
		d.socket, err = net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(d.udp))
	}
	if err != nil {
		child.Stop()
		return nil, err
	}
	return d, nil
}

// Stop kills the daemon, as a crash would.
func (d *daemon) Stop() {
	d.Child.Stop()
	if d.socket != nil {
		d.socket.Close()
	}
}

func (d *daemon) get(ctx context.Context, route string) ([]byte, error) {
	return d.call(ctx, http.MethodGet, route, nil)
}

func (d *daemon) call(ctx context.Context, method, route string, body io.Reader) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, "http://"+d.http.String()+route, body)
	if err != nil {
		return nil, err
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
		request.Header.Set("Authorization", "Bearer "+controlKey)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK && response.StatusCode != http.StatusCreated {
		return nil, fmt.Errorf("%s: %s", route, response.Status)
	}
	return io.ReadAll(response.Body)
}

// await polls a route until its answer meets a condition, and returns that answer.
func await[T any](ctx context.Context, d *daemon, route string, condition func(T) bool) (T, error) {
	return awaitEvery(ctx, 50*time.Millisecond, d, route, condition)
}

func awaitEvery[T any](ctx context.Context, pause time.Duration, d *daemon, route string, condition func(T) bool) (T, error) {
	for {
		var answer T
		body, err := d.get(ctx, route)
		if err == nil {
			err = json.Unmarshal(body, &answer)
		}
		if err != nil || condition(answer) {
			return answer, err
		}
		time.Sleep(pause)
	}
}

// metric reads one series of /metrics, named with its labels.
func (d *daemon) metric(ctx context.Context, series string) (float64, error) {
	body, err := d.get(ctx, "/metrics")
	if err != nil {
		return 0, err
	}
	for line := range strings.Lines(string(body)) {
		if value, found := strings.CutPrefix(line, series+" "); found {
			return strconv.ParseFloat(strings.TrimSpace(value), 64)
		}
	}
	return 0, fmt.Errorf("/metrics has no %s", series)
}
