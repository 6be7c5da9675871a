// Package stats sums up samples.
package stats

import (
	"math"
	"slices"
)

// Percentile returns the smallest sample that at least p percent of the samples
// do not exceed, or NaN if there are none.
func Percentile(samples []float64, p float64) float64 {
	if len(samples) == 0 {
		return math.NaN()
	}
	rank := int(math.Ceil(p * float64(len(samples)) / 100))
	return slices.Sorted(slices.Values(samples))[max(rank, 1)-1]
}

// Median returns the middle sample, the mean of the middle two, or NaN if there
// are none.
func Median(samples []float64) float64 {
	n := len(samples)
	if n == 0 {
		return math.NaN()
	}
	sorted := slices.Sorted(slices.Values(samples))
	return (sorted[(n-1)/2] + sorted[n/2]) / 2
}

// Each takes one figure from each run.
func Each[T any](runs []T, figure func(T) float64) []float64 {
	samples := make([]float64, len(runs))
	for i, run := range runs {
		samples[i] = figure(run)
	}
	return samples
}

// Ratios divides each round's figure by its peer's from the same round, which
// cancels any drift of the machine between rounds.
func Ratios(figures, peers []float64) []float64 {
	ratios := make([]float64, len(figures))
	for i := range ratios {
		ratios[i] = figures[i] / peers[i]
	}
	return ratios
}
