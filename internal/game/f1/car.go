package f1

import (
	"math"
	"strconv"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// furthest is a distance, in laps, that no session reaches: lap numbers are a byte.
const furthest = 300

// carIDs are the racers' ids. The slot is a car's only identity, since online
// both names and numbers repeat.
var carIDs = func() (ids [mostCars]string) {
	for i := range ids {
		ids[i] = strconv.Itoa(i)
	}
	return ids
}()

// car is one slot of the game's packets.
type car struct {
	// entered says that the slot has held a car, and present that it did in the newest LapData.
	entered, present bool
	data             lapData
	// placed says that a frame has carried its distance.
	placed bool
	// best is the game's best lap for the car, or 0. It covers laps driven before
	// we joined, and those that were skipped or struck off afterwards.
	best  time.Duration
	watch stopwatch
}

func (c *car) takeHistory(laps []pastLap) {
	c.best = 0
	for _, lap := range laps {
		if lap.valid && lap.time > 0 && (c.best == 0 || lap.time < c.best) {
			c.best = lap.time
		}
	}
}

// time returns the gates that the car has crossed.
func (c *car) time(r reading) []frame.Gate {
	valid := !c.watch.previous.Value().invalid
	c.watch.read(&r)
	if r.best > 0 {
		c.best = r.best
	}
	// The game's history of a car comes only once a second.
	for _, gate := range r.gates {
		if lap, ok := gate.LapTime.Get(); ok && valid {
			c.best = min(c.best, lap)
		}
	}
	return r.gates
}

func (c *car) rewind(to time.Duration) {
	c.best = 0
	c.watch.rewind(to)
	c.placed = c.watch.Now.seen
}

// status keeps a finisher finished when it leaves the lobby.
func (c *car) status() frame.Status {
	if c.watch.Now.finishedAt.Has() && c.data.result != disqualified {
		return frame.Finished
	}
	return statusOf(c.data.result)
}

func statusOf(result int) frame.Status {
	switch result {
	case active:
		return frame.Racing
	case finished:
		return frame.Finished
	case disqualified:
		return frame.Disqualified
	}
	return frame.Retired
}

// describe gives a sample what the game says of the car, apart from its progress.
func (c *car) describe(sample *frame.Sample, race bool) {
	d := &c.data
	sample.Pos, sample.Result = frame.Null[int](), frame.Null[frame.Result]()
	if c.present && d.position >= 1 && d.position <= mostCars {
		sample.Pos = frame.Some(d.position)
	}
	if c.best > 0 {
		sample.Result = frame.Some(frame.Result{BestLap: frame.Some(c.best)})
	}
	sample.Pit = frame.Some(d.result == active && (d.pit != 0 || (!race && d.driverStatus == inGarage)))
	sample.Invalid = frame.Some(d.invalid)
	if race {
		sample.FinishPenalty = frame.Some(d.penalty)
	}
}

// laps converts the car's distance. The total is what stays continuous at the
// line, but the game cuts the lap's length to whole metres, so dividing by that
// alone would drift further with each lap.
func (d *lapData) laps(metres int) (float64, bool) {
	length := float64(metres)
	laps, behind := d.totalDistance/length, d.totalDistance-d.lapDistance
	if whole := math.Round(behind / length); math.Abs(behind-whole*length) <= 2*math.Abs(whole) {
		laps = whole + d.lapDistance/length
	}
	return laps, metres >= shortestTrack && math.Abs(laps) < furthest
}

// headStart is what a formation lap has left on the counters at GO.
type headStart struct {
	laps int
	dist float64
}

// measure takes the car on pole at GO.
func (h *headStart) measure(pole *lapData, metres int) {
	*h = headStart{}
	if pole.lap == 2 {
		h.laps = 1
	}
	if dist, ok := pole.laps(metres); ok && math.Round(dist) == 1 {
		h.dist = 1
	}
}

// check drops what the game has since cleared by itself.
func (h *headStart) check(leader *lapData, metres int) {
	if leader.lap <= h.laps {
		h.laps = 0
	}
	if dist, ok := leader.laps(metres); ok && dist < h.dist/2 {
		h.dist = 0
	}
}
