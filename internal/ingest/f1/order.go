package f1

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

const (
	// lateWithin is how far behind a packet can be through the network alone.
	lateWithin = time.Second
	// mostLate is how many late packets in a row show that the game did go back.
	mostLate = 30
	// leapBeyond is how far the session time may outrun arrival time unquestioned.
	leapBeyond = time.Minute
	// doubtFor is how long a jump can still turn out to be a stray. It is as long
	// as the race holds such a frame back.
	doubtFor = time.Second
	// restartWithin is the session time before which going back is a fresh start.
	restartWithin = 10 * time.Second
)

// order sorts out the game frames of the packets that are sent at the menu's rate.
type order struct {
	// newest is the frame being gathered, which began to arrive at arrived.
	newest  frame.Opt[stamp]
	arrived time.Time
	// lateRun counts late packets in a row.
	lateRun int
	// flashbackAt is when the game last announced a flashback that is yet to show.
	flashbackAt time.Time
}

// step is where a packet stands to the frame being gathered.
type step int

const (
	same step = iota
	onward
	late
	back
	leap
)

func (o *order) classify(p stamp, at time.Time) step {
	newest, ok := o.newest.Get()
	behind, silence := newest.time-p.time, at.Sub(o.arrived)
	switch {
	case !ok:
		return onward
	case p.frame == newest.frame && behind.Abs() < time.Millisecond:
		return same
	case -behind > silence+leapBeyond:
		return leap
	// On the grid the time stands still while the frames go on.
	case behind < 0 || (behind == 0 && (p.frame > newest.frame || p.overall > newest.overall)):
		return onward
	case p.overall > newest.overall || silence >= lateWithin || o.lateRun >= mostLate:
		return back
	case p.overall < newest.overall && p.time > restartWithin:
		return late
	case behind > lateWithin || at.Sub(o.flashbackAt) < doubtFor:
		return back
	}
	return late
}

// doubt is how things stood before a jump of the session time, kept until the
// next game frame shows whether the jump was real.
type doubt struct {
	before progress
	from   stamp
	at     time.Time
}

// wasStray reports whether the next frame goes on from the old time instead of the jump's.
func (d *doubt) wasStray(jump, next stamp, at time.Time) bool {
	return at.Sub(d.at) < doubtFor && next.time >= d.from.time-lateWithin && (next.time-d.from.time).Abs() < (next.time-jump.time).Abs()
}
