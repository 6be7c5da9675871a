package main

import (
	"cmp"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/racefeedd/racefeedd/internal/state"
)

func newEdge() *cobra.Command {
	var flags frontFlags
	cmd := &cobra.Command{
		Use: "edge --nats URL", Short: "Serve viewers from NATS, with no game of its own", Args: cobra.NoArgs,
		RunE: work(func(cmd *cobra.Command, _ []string) error {
			if flags.nats.URL = cmp.Or(flags.nats.URL, os.Getenv("NATS_URL")); flags.nats.URL == "" {
				return usagef("an edge needs --nats URL, the server that the origin publishes to")
			}
			f, err := openFront(&flags)
			if err != nil {
				return err
			}
			defer f.close()
			err = f.relay.Subscribe(func(m *state.Message) {
				began := time.Now()
				f.show(m)
				f.metrics.ObserveTick(time.Since(began))
			})
			if err != nil {
				return err
			}
			f.greet("an edge, serving what comes from NATS")
			return f.serve(cmd.Context(), nil, nil, func(int64, time.Time) {})
		}),
	}
	cmd.Flags().SortFlags = false
	flags.declare(cmd.Flags(), "take states from NATS at `URL` ($NATS_URL)")
	return cmd
}
