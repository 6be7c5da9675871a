package laps

import (
	"slices"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/limits"
)

const (
	// JumpDist is the longest step, in laps, that is still driving.
	JumpDist  = 0.25
	towWithin = 500 * time.Millisecond
	// nearlyFinished is how far short of the line a game may call a racer finished.
	nearlyFinished = 0.02
)

// Tracker follows one racer, by its distance or by the gates that it reports.
type Tracker struct {
	Log
	Charges Charges
	course  *Course
	trail   trail
	// jump is a tow or a fall back that no later sample has confirmed yet.
	// Order follows it at once, but it crosses no gate and erases nothing, so
	// that one wild value cannot end the race.
	jump frame.Opt[Point]
	// racing says that the trail has a sample from after GO.
	racing bool
	reports
	times Times
}

// NewTracker follows a racer on a course, which the whole field shares.
func NewTracker(c *Course) *Tracker { return &Tracker{course: c} }

// HasDist reports whether the racer has ever sent its distance.
func (t *Tracker) HasDist() bool { return len(t.trail) > 0 }

// Newest returns the newest sample. The racer must have one.
func (t *Tracker) Newest() Point { return t.jump.Or(t.trail.last()) }

// Settled returns the newest sample since GO that is not an unconfirmed jump.
func (t *Tracker) Settled() (Point, bool) {
	if !t.racing {
		return Point{}, false
	}
	return t.trail.last(), true
}

// At returns where the racer was at a recent instant, or its nearest sample if
// it has none on both sides. The racer must have one.
func (t *Tracker) At(at time.Duration) Point {
	if newest := t.Newest(); at >= newest.At {
		return newest
	}
	at = max(at, t.trail[0].At)
	return Point{at, DistAt(t.trail, at)}
}

// Wait takes a sample from before GO, when only the newest position matters.
func (t *Tracker) Wait(p Point) { t.trail = append(t.trail[:0], p) }

// Expect starts the clock, at GO, for a racer that has shown no progress yet.
func (t *Tracker) Expect() {
	if c := t.course; len(t.crossings) == 0 && !t.HasDist() && c.FromGo && c.SeenFromStart() {
		t.add(goCrossing(c), false)
	}
}

func goCrossing(c *Course) Crossing {
	x := c.crossing(0, 0)
	x.Timed = true
	return x
}

// Observe takes a sample from after GO, later than the one before, and calls
// moved for each sample that is now settled.
func (t *Tracker) Observe(p Point, moved func(Point)) {
	if !t.racing {
		t.racing = true
		if t.HasDist() {
			t.trail[0].At = min(max(t.trail[0].At, 0), p.At)
		}
		// The move from wherever the game kept a car before GO is no jump.
		if !t.HasDist() || t.trail[0].At == p.At || isJump(t.trail[0], p) {
			t.Wait(p)
			t.join()
			moved(p)
			return
		}
		t.join()
	}
	if jump, ok := t.jump.Get(); ok {
		t.jump = frame.Opt[Point]{}
		t.jumps.Add(jump.At, jump.At)
		if back := t.trail.last(); !isJump(jump, p) || isJump(back, p) {
			t.leap(jump)
			moved(jump)
		}
	}
	if isJump(t.trail.last(), p) {
		t.jump = frame.Some(p)
		return
	}
	t.drive(p)
	moved(p)
}

// isJump reports whether a step is a tow or a fall back.
func isJump(from, to Point) bool {
	step, took := to.Dist-from.Dist, to.At-from.At
	if step < 0 {
		return -step > JumpDist+Slack
	}
	// However slow the sender, nothing drives two laps a second.
	return (step > JumpDist+Slack && took < towWithin) || step > 2*max(1, took.Seconds())
}

// join starts the log from where the racer is first seen.
func (t *Tracker) join() {
	c := t.course
	if t.Reporting() {
		return
	}
	t.keep(0)
	p := t.trail.last()
	if m := c.passed(p.Dist); m <= 0 && c.FromGo {
		t.add(goCrossing(c), false)
	} else {
		t.add(c.crossing(m, p.At), false)
	}
}

func (t *Tracker) drive(to Point) {
	c := t.course
	from, outage := t.trail.last(), t.trail.outage(to.At)
	t.trail.add(to)
	last, ok := t.Last()
	if !ok {
		t.join()
		return
	}
	next := c.markOf(last) + 1
	if last.Reported || to.Dist+Slack < c.distAt(next) {
		return
	}
	reached := c.passed(to.Dist)
	if outage || reached-next > limits.GatesAtOnce {
		t.skipTo(reached, from, to)
		return
	}
	for m := next; m <= reached; m++ {
		dist := c.distAt(m)
		x := c.crossing(m, max(TimeAt(from, to, dist), last.At))
		x.Timed = dist+Slack >= from.Dist
		if x.Line || !c.GatesUnknown {
			t.add(x, false)
		}
	}
}

// skipTo moves the log to a mark without timing anything on the way.
func (t *Tracker) skipTo(reached mark, from, to Point) {
	c := t.course
	last, _ := t.Last()
	line := c.mark(c.crossing(reached, 0).Completed(), len(c.Gates))
	for _, m := range []mark{line, reached} {
		if m > c.markOf(last) && m <= reached {
			last = c.crossing(m, max(TimeAt(from, to, c.distAt(m)), last.At))
			t.add(last, false)
		}
	}
}

// leap takes a jump that has been confirmed.
func (t *Tracker) leap(to Point) {
	t.trail.add(to)
	if t.Reporting() {
		return
	}
	// Gates that were really driven stay. Those only jumped past are to come again.
	c := t.course
	reached, n := c.passed(to.Dist), len(t.crossings)
	for n > 0 && !t.crossings[n-1].Timed && c.markOf(t.crossings[n-1]) > reached {
		n--
	}
	if t.keep(n); n == 0 {
		t.join()
		return
	}
	t.skipTo(reached, to, to)
}

// CompleteLap credits the line to a racer that the game calls finished just
// short of it, or just past it with the report still to come.
func (t *Tracker) CompleteLap(at time.Duration) {
	c := t.course
	last, ok := t.Last()
	line := c.mark(last.Completed()+1, len(c.Gates))
	if ok && t.HasDist() && t.Newest().Dist+nearlyFinished+Slack >= c.distAt(line) {
		x := c.crossing(line, max(at, last.At))
		// A racer first seen at the flag may have been standing there for minutes.
		x.Timed = len(t.trail) > 1 && at-t.Newest().At < outageSilence
		t.add(x, false)
	}
}

// Rewind undoes everything after an instant and returns the sample from which
// the racer goes on. before, which is asked only when the instant is older
// than every sample kept, tells where the racer was then.
func (t *Tracker) Rewind(to time.Duration, before func() (float64, bool)) (Point, bool) {
	if t.jump.Value().At > to {
		t.jump = frame.Opt[Point]{}
	}
	if t.HasDist() {
		if t.trail = t.trail[:CountUntil(t.trail, to)]; !t.HasDist() {
			if dist, ok := before(); ok {
				t.Wait(Point{to, dist})
			}
		}
	}
	t.racing = t.racing && t.HasDist()
	n := t.CountUntil(to)
	if t.racing {
		// A crossing interpolated from an undone sample goes with that sample.
		for n > 1 && !t.crossings[n-1].Reported && t.crossings[n-1].At > t.trail.last().At {
			n--
		}
	}
	t.keep(n)
	t.invalid.Rewind(to)
	t.jumps.Rewind(to)
	t.Charges.log.Rewind(to)
	t.reports, t.times = reports{}, Times{}
	if t.invalidAt.Value() > to {
		t.invalidAt = frame.Opt[time.Duration]{}
	}
	if !t.HasDist() {
		return Point{}, false
	}
	return t.trail.last(), true
}

// Retract takes back the newest sample, so that another of the same instant
// can stand in its place, and returns the one before it.
func (t *Tracker) Retract() (Point, bool) {
	if t.jump.Has() {
		t.jump = frame.Opt[Point]{}
		return t.trail.last(), true
	}
	if t.trail = t.trail[:len(t.trail)-1]; !t.HasDist() {
		t.racing = false
		return Point{}, false
	}
	if !t.Reporting() {
		t.keep(max(1, t.CountUntil(t.trail.last().At)))
	}
	return t.trail.last(), true
}

// ChangeCourse adapts the log to a course that has changed from old. Splits are
// cleared; laps stay unless the start line itself has moved.
func (t *Tracker) ChangeCourse(old *Course) {
	c := t.course
	t.times = Times{}
	last, ok := t.Last()
	if !ok {
		return
	}
	if !last.Reported && (old.Start != c.Start || (old.FromGo != c.FromGo && last.Completed() == 0)) {
		t.keep(0)
		if t.racing {
			t.join()
		}
		return
	}
	if slices.Equal(old.Gates, c.Gates) {
		return
	}
	lines := t.crossings[:0]
	for _, x := range t.crossings {
		if _, lap := x.Official(); x.Line {
			x.Gate, x.NoSplit, x.official = len(c.Gates), true, newOfficial(frame.Opt[time.Duration]{}, lap)
			lines = append(lines, x)
		}
	}
	if n := len(lines); !last.Line && (n == 0 || lines[n-1].Lap < last.Lap-1) {
		lines = append(lines, c.crossing(c.mark(last.Lap-1, len(c.Gates)), last.At))
	}
	t.crossings = lines
	t.revision++
	if t.racing && !t.Reporting() {
		p := t.trail.last()
		t.skipTo(min(c.passed(p.Dist), c.mark(last.Completed()+1, len(c.Gates))-1), p, p)
	}
}
