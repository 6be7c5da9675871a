// Package sim is a simulated motor race, written as frames.
//
// A race is a function of its Config alone. The physics runs on a fixed step
// and frames are interpolated from it, so senders that sample at different
// instants or rates describe the same race. That holds within one processor
// architecture: floating point rounds differently where multiply and add are
// fused, and close racing magnifies the last bit.
package sim

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
)

const (
	// DefaultCars is the size of the field when Config names none.
	DefaultCars = 20
	// DefaultLaps makes a race of about four minutes.
	DefaultLaps = 6
	// Start is the race clock at the beginning of the usual countdown.
	Start = -3 * time.Second
)

const (
	step = 50 * time.Millisecond
	dt   = float64(step) / float64(time.Second)

	resultShown     = 10 * time.Second
	demoStart       = -10 * time.Second
	firstDemoStart  = -5 * time.Second
	demoResultShown = 35 * time.Second
	never           = time.Duration(math.MaxInt64)
)

// DemoID starts the race_id of each of the demo's races.
const DemoID = "racefeedd-demo-"

// Config chooses a race.
type Config struct {
	// Cars is the size of the field, at most limits.Racers. Zero means
	// DefaultCars. Beyond 64 the circuit grows to make room, and laps take longer.
	Cars int
	// Laps is the length of the race. Zero means DefaultLaps.
	Laps int
	// Seed chooses the series of races.
	Seed uint64
	// Number is which race of the series this is, from 1. Each has its own
	// race_id, grid and story.
	Number int
	// Demo makes it a race of racefeedd demo. That has a race_id by which pages
	// know it, and stays on the grid and on the result long enough to read them, and the standings.
	Demo bool
}

// Race is one simulated race. It is not safe for concurrent use.
type Race struct {
	id      string
	laps    int
	rng     *rand.Rand
	circuit *circuit
	cars    []*car
	traffic traffic
	story   story
	camera  camera

	// start is the race clock of the first frame, and rest how long the result stays on show.
	start, rest time.Duration
	// now is the clock of the physics, which runs up to a step ahead of asked,
	// the clock of the newest frame.
	now, asked time.Duration
	leader     *car
	flagAt     time.Duration
	endedAt    time.Duration
	racing     int // cars that are neither home nor out

	scene, sceneBefore scene
	sent               sent
}

// scene is the part of the settings that changes during a race.
type scene struct {
	status frame.TrackStatus
	focus  string
}

// New lines a race up on the grid.
func New(cfg Config) *Race {
	cars := min(max(cmp.Or(cfg.Cars, DefaultCars), 1), limits.Racers)
	number := max(cfg.Number, 1)
	r := &Race{
		id:      fmt.Sprintf("sim-%d-%d", cfg.Seed, number),
		laps:    max(cmp.Or(cfg.Laps, DefaultLaps), 1),
		rng:     rand.New(rand.NewPCG(cfg.Seed, uint64(number))),
		circuit: newCircuit(max(1, float64(cars)/carsPerCircuit)),
		start:   Start,
		rest:    resultShown,
		flagAt:  never,
		endedAt: never,
		racing:  cars,
	}
	if cfg.Demo {
		r.id, r.start, r.rest = fmt.Sprintf("%s%d-%d", DemoID, cfg.Seed, number), demoStart, demoResultShown
	}
	if cfg.Demo && number == 1 {
		// Someone who has just started the demo should see gaps within ten seconds.
		r.start = firstDemoStart
	}
	r.now, r.asked = r.start, r.start
	grid := r.lineUp(entryList(cars))
	r.leader = grid[0]
	r.traffic = newTraffic(r.cars, r.circuit.length)
	r.camera = newCamera(r.cars)
	r.scene = scene{status: frame.Green, focus: r.leader.id}
	r.plot(grid)
	return r
}

// Begins is the race clock at the beginning of this race's countdown.
func (r *Race) Begins() time.Duration { return r.start }

// Frame describes the whole field at race clock t, which must not decrease
// between calls. The caller may keep and change what it gets.
func (r *Race) Frame(t time.Duration) frame.Frame {
	r.asked = max(r.asked, t)
	for r.now <= r.asked {
		if r.now+step > r.asked {
			r.remember()
		}
		r.advance()
	}
	return r.report(t, 1-float64(r.now-r.asked)/float64(step))
}

// Over reports whether, as of the newest frame, everyone is home or out and
// the result has been on show for a while.
func (r *Race) Over() bool {
	return r.asked-r.rest >= r.endedAt
}

// remember keeps the near end of the step that frames are interpolated over.
func (r *Race) remember() {
	r.sceneBefore = r.scene
	for _, c := range r.cars {
		c.before = c.pose
	}
}

// advance runs one step. Every driver decides before any car moves, so that
// all of them see the same road.
func (r *Race) advance() {
	if r.now < 0 {
		r.now += step
		return
	}
	r.direct()
	for _, c := range r.cars {
		r.drive(c)
	}
	for _, c := range r.cars {
		c.move(r.circuit)
		if c.along > r.leader.along {
			r.leader = c
		}
	}
	r.now += step
	r.timeLine()
	r.traffic.sort()
}

// timeLine deals with the cars that have just crossed the line.
func (r *Race) timeLine() {
	// The flag comes first: a lapped car just ahead of the winner races on, and
	// one just behind is home, even within one step.
	if r.flagAt == never && r.leader.along >= float64(r.laps)*r.circuit.length {
		r.flagAt = r.crossedAt(r.leader)
	}
	for _, c := range r.cars {
		if c.along < float64(c.lap)*r.circuit.length {
			continue
		}
		if !c.done && r.crossedAt(c) >= r.flagAt {
			r.withdraw(c)
		}
		c.lap++
		r.beginLap(c)
	}
}

// crossedAt is when, within the last step, a car reached the end of its lap.
func (r *Race) crossedAt(c *car) time.Duration {
	beyond := c.along - float64(c.lap)*r.circuit.length
	return r.now - time.Duration(beyond/c.stride*float64(step))
}

// withdraw takes a car that is home or out off the list of those racing.
func (r *Race) withdraw(c *car) {
	c.done = true
	r.racing--
	if r.racing == 0 {
		r.endedAt = r.now
	}
}

// between draws a number from lo up to hi.
func (r *Race) between(lo, hi float64) float64 {
	return lo + (hi-lo)*r.rng.Float64()
}

// after draws an instant from lo to hi seconds ahead.
func (r *Race) after(lo, hi float64) time.Duration {
	return r.now + time.Duration(r.between(lo, hi)*float64(time.Second))
}
