//go:build linux

// Command bench measures racefeedd on loopback, and prints the figures and their
// targets as Markdown. docs/performance.md gives the method.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/racefeedd/racefeedd/bench/internal/proc"
)

// scenario is one measurement.
type scenario struct {
	name string
	run  func(*rig, context.Context) (*table, error)
}

var scenarios = []scenario{
	{"fanout", (*rig).fanOut},
	{"crowd", (*rig).crowd},
	{"stalled", (*rig).stalled},
	{"bytes", (*rig).wireBytes},
	{"ingest", (*rig).ingest},
	{"iracing", (*rig).iracing},
	{"results", (*rig).results},
	{"endurance", (*rig).endurance},
	{"guard", (*rig).guard},
	{"recovery", (*rig).recovery},
	{"seek", (*rig).seek},
	{"archive", (*rig).archive},
	{"season", (*rig).season},
	{"readers", (*rig).readers},
	{"program", (*rig).program},
}

// skipped is the error of a scenario that lacks something which this machine need not have.
type skipped string

func (s skipped) Error() string { return string(s) }

// quietShare is how much of a core other programs may use without remark.
const quietShare = 0.1

// measure runs the scenario, and notes in its table if the machine was busy.
func (s scenario) measure(ctx context.Context, r *rig) (*table, error) {
	began := time.Now()
	before, errBefore := proc.OthersCPU()
	t, err := s.run(r, ctx)
	after, errAfter := proc.OthersCPU()
	if err := cmp.Or(err, errBefore, errAfter); err != nil {
		return nil, err
	}
	if share := (after - before).Seconds() / time.Since(began).Seconds(); share > quietShare {
		t.setting += fmt.Sprintf(" **The machine was busy:** other work took %.0f%% of a core.", 100*share)
	}
	return t, nil
}

func main() {
	actAsChild()
	opts, err := parseOptions(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	if err := run(opts, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run fails if something could not be measured. A missed target is a result.
func run(opts options, out io.Writer) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeoutCause(ctx, opts.timeout, errors.New("out of time: raise -timeout"))
	defer cancel()
	r, err := newRig(ctx, opts)
	if err != nil {
		return err
	}
	defer r.close()
	fmt.Fprintln(out, r.machine(ctx))

	summary := newComparisons("Against "+baselineCommit, "The main rows of the tables above. A ratio is today's figure over that of "+baselineCommit+".")
	var failures []error
	for _, s := range scenarios {
		if !slices.Contains(opts.scenarios, s.name) {
			continue
		}
		progress("%s", s.name)
		began := time.Now()
		t, err := s.measure(ctx, r)
		switch {
		case ctx.Err() != nil:
			return fmt.Errorf("%s: %w", s.name, context.Cause(ctx))
		case errors.As(err, new(skipped)):
			fmt.Fprintf(out, "\n`%s` was skipped: %v.\n", s.name, err)
		case err != nil:
			fmt.Fprintf(out, "\n`%s` failed.\n", s.name)
			failures = append(failures, fmt.Errorf("%s: %w", s.name, err))
		default:
			fmt.Fprint(out, "\n", t)
			summary.rows = append(summary.rows, t.headlines...)
		}
		progress("%s took %v", s.name, time.Since(began).Round(time.Second))
	}
	if len(summary.rows) > 1 {
		fmt.Fprint(out, "\n", summary)
	}
	if r.baselineErr != nil {
		fmt.Fprintf(out, "\nThe comparison with %s was skipped, since that commit could not be built. Name its binary with -baseline. (%v)\n", baselineCommit, r.baselineErr)
	}
	return errors.Join(failures...)
}

// progress goes to standard error, so that standard output is only the report.
func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, "bench: "+format+"\n", args...) }
