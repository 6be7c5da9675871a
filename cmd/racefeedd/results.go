package main

import (
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	"github.com/racefeedd/racefeedd/internal/replay"
	"github.com/racefeedd/racefeedd/internal/tape"
)

func newResults() *cobra.Command {
	var format, game, feed, rosterPath string
	var run uint16
	cmd := &cobra.Command{
		Use: "results FILE", Short: "Print the classification of a recorded race", Args: oneFile,
		RunE: work(func(cmd *cobra.Command, args []string) error {
			return readThrough(cmd.Context(), args[0], game, feed, rosterPath, func(recording *tape.Tape, opts replay.Options) error {
				results, err := replay.Results(recording, opts, int(run))
				switch {
				case err != nil:
					return err
				case format == "csv":
					return results.WriteCSV(os.Stdout)
				case format == "json":
					out := json.NewEncoder(os.Stdout)
					out.SetEscapeHTML(false)
					return out.Encode(results)
				}
				return results.WriteTable(os.Stdout)
			})
		}),
	}
	choiceFlag(cmd.Flags(), &format, "format", "how to print it", "table", "json", "csv")
	cmd.Flags().Uint16Var(&run, "run", 0, "race `N` of the recording, from 1 (default: the last with any times)")
	cmd.Flags().StringVar(&feed, "feed", "", feedHelp)
	cmd.Flags().StringVar(&rosterPath, "roster", "", rosterHelp)
	gameFlag(cmd.Flags(), &game)
	return cmd
}
