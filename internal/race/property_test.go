package race_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/racefeedd/racefeedd/internal/state"
)

// The same races are run every time. `make fuzz` tries others.
func init() { _ = flag.Set("rapid.seed", "1") }

// runner is a car of a random race, at one instant.
type runner struct {
	dist, pace float64
	penalty    int
	pit        bool
}

// pack is a random race. A copy of it, with the same luck, goes on the same way.
type pack struct {
	clock float64
	cars  []runner
}

func newPack(t *rapid.T) (pack, *rand.Rand) {
	luck := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	p := pack{cars: make([]runner, rapid.IntRange(2, 6).Draw(t, "cars"))}
	for i := range p.cars {
		p.cars[i] = runner{dist: -0.001 * float64(i), pace: 1.0 / 8000}
	}
	return p, luck
}

// next moves on by up to 200 ms. Cars change pace, stand still, pit and are penalised.
func (p pack) next(luck *rand.Rand) pack {
	step := float64(50 + luck.IntN(150))
	p.clock, p.cars = p.clock+step, slices.Clone(p.cars)
	for i := range p.cars {
		c := &p.cars[i]
		switch luck.IntN(60) {
		case 0:
			// A car that has never moved, and then leaps to full speed in the pit lane, is rightly taken to be towed.
			if p.clock > step {
				c.pace = 0
			}
		case 1:
			c.penalty += luck.IntN(3000)
		case 2:
			c.pit = !c.pit
		case 3, 4, 5, 6, 7, 8, 9, 10:
			c.pace = (0.7 + 0.6*luck.Float64()) / 8000
		}
		c.dist += c.pace * step
	}
	return p
}

func (p pack) parts(more ...string) []string {
	for i, c := range p.cars {
		more = append(more, car(strconv.Itoa(i), c.dist, fmt.Sprintf(`"penalty_ms":%d,"pit":%v`, c.penalty, c.pit)))
	}
	return more
}

// firstReached is the naive gap method: a search of every sample from the first.
func firstReached(stintLog []pack, car int, dist float64) (float64, bool) {
	for i, p := range stintLog {
		if here := p.cars[car].dist; here == dist || (here > dist && i == 0) {
			return p.clock, here == dist
		} else if here > dist {
			before := stintLog[i-1]
			from := before.cars[car].dist
			return before.clock + (p.clock-before.clock)*(dist-from)/(here-from), true
		}
	}
	return 0, false
}

func TestGapsMatchANaiveCalculationUnderLossDuplicationAndReordering(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, luck := newPack(t)
		trouble, numbered := rapid.Float64Range(0, 0.3).Draw(t, "trouble"), rapid.Bool().Draw(t, "numbered")
		g := newRig(t)
		var stintLog []pack
		// inFlight holds the frames that the network has delayed, by when they come.
		inFlight := map[int]string{}
		for n := 0; n < 400; n, p = n+1, p.next(luck) {
			number := ""
			if numbered {
				number = seq(n)
			}
			datagram := text(p.clock, p.parts(number)...)
			g.wait(p.clock - g.clock)
			g.clock = p.clock
			switch chance := luck.Float64(); {
			case n > 0 && chance < trouble:
			case n > 0 && chance < 2*trouble:
				inFlight[n+1+luck.IntN(3)] = datagram
			default:
				g.send(datagram)
				stintLog = append(stintLog, p)
				if chance > 1-trouble {
					inFlight[n+luck.IntN(3)] = datagram
				}
				// Only a frame that has been overtaken is late, so these go behind this one.
				for _, due := range slices.Sorted(maps.Keys(inFlight)) {
					if due <= n {
						g.send(inFlight[due])
						delete(inFlight, due)
					}
				}
				requireNaiveStandings(t, stintLog, g.state().Standings)
			}
			maps.DeleteFunc(inFlight, func(due int, _ string) bool { return due < n })
		}
	})
}

func requireNaiveStandings(t *rapid.T, stintLog []pack, rows []state.Row) {
	now := stintLog[len(stintLog)-1]
	index := func(row state.Row) int { i, _ := strconv.Atoi(row.ID); return i }
	require.Len(t, rows, len(now.cars))
	for i, row := range rows {
		require.Equal(t, i+1, row.Pos)
		if i == 0 {
			continue
		}
		dist := now.cars[index(row)].dist
		require.LessOrEqual(t, dist, now.cars[index(rows[i-1])].dist)
		for ref, got := range map[*state.Row]*int64{new(rows[0]): row.GapMs, new(rows[i-1]): row.IntMs} {
			if got != nil {
				reached, known := firstReached(stintLog, index(*ref), dist)
				require.True(t, known)
				require.GreaterOrEqual(t, *got, int64(0))
				// Beyond 30 s the history is thinned.
				require.InDelta(t, now.clock-reached, *got, map[bool]float64{false: 0.51, true: 5}[*got > 30_000])
			} else if ahead, _ := firstReached(stintLog, index(rows[i-1]), dist); ref.ID != rows[0].ID && row.GapMs != nil && dist >= 0 && now.cars[index(*ref)].dist >= 0 {
				require.Greater(t, now.clock-ahead, float64(*row.GapMs)-5, "an interval is only left out if it is larger than the gap")
			} else {
				require.Negative(t, min(dist, now.cars[index(rows[i-1])].dist), "only a car short of the start line lacks a gap")
			}
		}
	}
}

func TestALapsSplitsAddUpToTheLap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, luck := newPack(t)
		gates := rapid.IntRange(1, 40).Draw(t, "gates")
		g := newRig(t)
		for ; g.Run() == 0 || g.state().Race.Phase != "finished"; p = p.next(luck) {
			g.at(p.clock, p.parts(fmt.Sprintf(`"laps":3,"gates":%d`, gates))...)
		}
		for _, racer := range g.Summary().Laps().Racers {
			result := g.result(racer.ID)
			var total int64
			for _, lap := range racer.Laps[:result.LapsCompleted] {
				var sum int64
				for _, split := range lap.Splits {
					sum += split.Ms
				}
				require.Len(t, lap.Splits, gates)
				require.Equal(t, *lap.Ms, sum)
				total += sum
			}
			if result.Status == "finished" {
				require.Equal(t, *result.FinishMs, total)
			}
		}
	})
}
