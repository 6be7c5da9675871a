package stats

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPercentileIsTheNearestRank(t *testing.T) {
	var samples []float64
	for n := 200; n > 0; n-- {
		samples = append(samples, float64(n))
	}
	for p, want := range map[float64]float64{0: 1, 50: 100, 99: 198, 99.1: 199, 100: 200} {
		assert.Equal(t, want, Percentile(samples, p), "p%v", p)
	}
	assert.Equal(t, 200.0, samples[0], "the samples keep their order")
}

func TestMedianOfOddAndEvenCounts(t *testing.T) {
	assert.Equal(t, 3.0, Median([]float64{90, 1, 3}))
	assert.Equal(t, 3.5, Median([]float64{4, 90, 1, 3}))
}

func TestNoSamplesGiveNoFigure(t *testing.T) {
	assert.True(t, math.IsNaN(Median(nil)))
	assert.True(t, math.IsNaN(Percentile(nil, 99)))
}

func TestRatiosPairRounds(t *testing.T) {
	assert.Equal(t, []float64{2, 0.5}, Ratios([]float64{2, 10}, []float64{1, 20}))
}
