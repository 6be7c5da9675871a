package laps

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// reportSlack is how far a game's time for a gate may differ from ours, or
// run ahead of the frame that carries it.
const reportSlack = time.Second

// reports is what a Tracker remembers of the gates that its racer has sent.
type reports struct {
	previous frame.Gate
	// missedStart says that the racer was first heard of in mid-lap.
	missedStart bool
}

// Reporting reports whether the racer is timed by the gates that it sends.
func (t *Tracker) Reporting() bool {
	last, _ := t.Last()
	return last.Reported
}

// Report takes a gate that the game sent in a frame of time now. Only the next
// gate in order is accepted, unless the report names a later lap or gate by
// carrying its lap. With final set the racer has finished, and a report can
// only replace a crossing that was interpolated.
func (t *Tracker) Report(g frame.Gate, now time.Duration, final bool) *frame.Problem {
	c, at := t.course, g.T.Or(now)
	switch {
	case g.N > len(c.Gates):
		return frame.Problemf(frame.BadGate, "gate.n is %d, but the lap has %d gates; send gates to say how many there are", g.N, len(c.Gates))
	case at > now+reportSlack:
		return frame.Problemf(frame.BadGate, "gate.t_ms is %s ahead of t_ms; send both on the race clock, without penalties", at-now)
	case g == t.previous || at < 0:
		return nil
	}
	m, keep, ok := t.place(c, g, at)
	last, _ := t.Last()
	if ok && last.Reported && float64(int(m-c.markOf(last))/len(c.Gates)) > max(1, (at-last.At).Seconds()) {
		return frame.Problemf(frame.BadGate, "gate.lap is %d only %s after lap %d", g.Lap.Value(), at-last.At, last.Lap)
	}
	t.previous = g
	if !ok || (final && m != c.markOf(last)) {
		return nil
	}
	t.keep(keep)
	sawStart := !t.HasDist() && !t.missedStart && c.WatchedSince <= at && (c.SeenFromStart() || m == 1)
	if keep == 0 && m > 0 && c.FromGo && sawStart {
		t.add(goCrossing(c), false)
	}
	x := c.crossing(m, at)
	x.Timed, x.Reported, x.official = true, true, newOfficial(g.Sector, g.LapTime)
	t.add(x, !t.HasDist())
	return nil
}

// place finds the mark that a report is for, and how much of the log precedes it.
func (t *Tracker) place(c *Course, g frame.Gate, at time.Duration) (m mark, keep int, ok bool) {
	lap, numbered := g.Lap.Get()
	keep = len(t.crossings)
	last, begun := t.Last()
	switch {
	case !begun && numbered:
		m = c.mark(lap, g.N)
		return m, 0, m > 0 || !c.FromGo
	case !begun && c.OutLap:
		return c.mark(0, g.N), 0, true
	case !begun:
		t.missedStart = t.missedStart || g.N != 1
		return 1, 0, g.N == 1
	}
	next := c.crossing(c.markOf(last)+1, 0)
	// With one gate, only the time tells the next crossing from the last.
	isNext := g.N == next.Gate && (len(c.Gates) > 1 || at > last.At+reportSlack || (last.Reported && at > last.At))
	for i := keep - 1; i >= max(0, keep-len(c.Gates)) && !t.crossings[i].Reported; i-- {
		x := t.crossings[i]
		isGo := c.FromGo && x.Lap == 0
		if x.Gate == g.N && !isGo && (numbered && x.Lap == lap || !numbered && !isNext) {
			return c.markOf(x), i, i == 0 || !t.crossings[i-1].Timed || at >= t.crossings[i-1].At
		}
	}
	inOrder := at >= last.At || (!last.Timed && at >= last.At-reportSlack)
	if numbered {
		m = c.mark(lap, g.N)
		return m, keep, inOrder && m > c.markOf(last)
	}
	return c.markOf(next), keep, inOrder && isNext
}

func newOfficial(sector, lap frame.Opt[time.Duration]) *official {
	if !sector.Has() && !lap.Has() {
		return nil
	}
	return &official{sector, lap}
}
