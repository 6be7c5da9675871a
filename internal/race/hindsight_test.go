package race_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

// wholeLap reports the three gates of a lap at once.
func wholeLap(lap int, fromMs, first, second, third float64, fields string) (parts []string) {
	for n, ms := range []float64{first, second, third} {
		fromMs += ms
		parts = append(parts, who("a", fmt.Sprintf(`"gate":{"lap":%d,"n":%d,"t_ms":%v,"sector_ms":%v%s}`, lap, n+1, fromMs, ms, fields)))
	}
	return parts
}

func TestSectorsSentWithTheirLapReplaceOursAndLeaveTheNextLapLive(t *testing.T) {
	g := newRig(t)
	g.drive(0, 30_200, a)
	g.at(30_200, wholeLap(1, 0, 10_010, 10_020, 9970, "")...)
	assert.Equal(t, []int{10_010, 10_020, 9970}, g.splits("a"))
	g.drive(30_300, 41_000, a)
	assert.Equal(t, []int{10_000, 10_020, 9970}, g.splits("a"))
}

func TestAGateCalledInvalidSetsNoBestAndSparesTheNextLap(t *testing.T) {
	g := newRig(t)
	g.drive(0, 30_200, a)
	g.at(30_200, wholeLap(1, 0, 10_000, 10_000, 9990, `,"invalid":true`)...)
	assert.Equal(t, []int64{29_990, 0, 0}, []int64{g.row("a").LastLapMs, g.row("a").BestLapMs, g.result("a").TheoreticalMs})
	g.drive(30_300, 60_200, a)
	g.at(60_200, wholeLap(2, 29_990, 10_000, 10_000, 10_010, "")...)
	assert.EqualValues(t, 30_010, g.row("a").BestLapMs)
}
