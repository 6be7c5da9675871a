//go:build linux

package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/bench/internal/stats"
)

const (
	seasonDrivers = 100
	// seasonRequests is how many requests for each season make one round.
	seasonRequests = 40
)

func (r *rig) season(ctx context.Context) (*table, error) {
	t := newTable("A season's standings", fmt.Sprintf("Imported races of %d drivers, read from the archive at each request. %s", seasonDrivers, r.medians()), "", "3 rounds", "30 rounds", "Ratio")
	d, err := r.startDaemon(ctx, r.allCores, "serve", "--record", filepath.Join(r.dir, "season"))
	if err != nil {
		return nil, err
	}
	defer d.Stop()
	lengths := [2]int{3, 30}
	for _, rounds := range lengths {
		if err := d.fillSeason(ctx, rounds); err != nil {
			return nil, err
		}
	}
	var ms [2][]float64
	for range r.rounds {
		for i, rounds := range lengths {
			took, err := d.timeStandings(ctx, rounds)
			if err != nil {
				return nil, err
			}
			ms[i] = append(ms[i], took)
		}
	}
	ratios := stats.Ratios(ms[1], ms[0])
	t.row("One request, ms", spread(ms[0], 1), spread(ms[1], 1), spread(ratios, 1), "at most 12", verdict(stats.Median(ratios) <= 12))
	return t, nil
}

// fillSeason stores a season that is named after its number of rounds.
func (d *daemon) fillSeason(ctx context.Context, rounds int) error {
	var list []string
	luck := rand.New(rand.NewPCG(1, uint64(rounds)))
	for range rounds {
		rows := "pos,name,team,laps,best_lap\n"
		for i, n := range luck.Perm(seasonDrivers) {
			rows += fmt.Sprintf("%d,Driver %d,Team %d,20,1:%06.3f\n", i+1, n, n/2, 30+luck.Float64()*5)
		}
		made, err := d.call(ctx, http.MethodPost, "/v1/races", strings.NewReader(rows))
		if err != nil {
			return err
		}
		list = append(list, fmt.Sprintf(`{"sessions":[{"race":%s}]}`, gjson.GetBytes(made, "race.key").Raw))
	}
	document := fmt.Sprintf(`{"fastest_lap":{"points":1},"best":%d,"rounds":[%s]}`, rounds*2/3, strings.Join(list, ","))
	_, err := d.call(ctx, http.MethodPut, fmt.Sprint("/v1/seasons/", rounds), strings.NewReader(document))
	return err
}

// timeStandings returns the median milliseconds of a request.
func (d *daemon) timeStandings(ctx context.Context, rounds int) (float64, error) {
	var ms []float64
	for range seasonRequests {
		began := time.Now()
		if _, err := d.get(ctx, fmt.Sprintf("/v1/seasons/%d/standings", rounds)); err != nil {
			return 0, err
		}
		took := time.Since(began)
		ms = append(ms, took.Seconds()*1000)
		// The daemon rests after an answer that took long, which is no part of its cost.
		time.Sleep(4 * took)
	}
	return stats.Median(ms), nil
}
