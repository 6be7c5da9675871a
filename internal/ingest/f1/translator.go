package f1

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

const (
	// awaitSession is how long cars wait for the Session packet, of which two come a second.
	awaitSession = time.Second
	// The session before cannot come back for stragglersFor, nor while this one was heard within liveFor.
	stragglersFor = 5 * time.Second
	liveFor       = 2 * time.Second
)

// Translator turns one game's packets into frames. It has no clock: the same
// packets at the same arrival times give the same frames. The zero value is ready.
//
// For each packet, call Expire and Settle and then Take, and apply the frames in that order.
type Translator struct {
	current *session
	next    *candidate
	// previousUID is the session before, which was left at switched.
	previousUID uint64
	switched    time.Time
	seq         int64
}

// candidate is a session that has been heard of but has not shown a field yet.
// Menus, skipped sessions and stray packets never get further.
type candidate struct {
	uid     uint64
	packets [packetIDs]*Packet
	// waitingSince, unless zero, is when packets began to wait for the rest.
	waitingSince time.Time
}

// openingOrder is the order in which a new session's first packets are read.
var openingOrder = []int{sessionID, participantsID, statusID, motionID, telemetryID, lapDataID, classificationID}

// Deadline is when Expire has work to do, unless a packet comes first.
func (t *Translator) Deadline() (at time.Time, ok bool) {
	if t.current != nil {
		at, ok = t.current.deadline()
	}
	if t.awaiting() {
		if until := t.next.waitingSince.Add(awaitSession); !ok || until.Before(at) {
			return until, true
		}
	}
	return at, ok
}

// Expire stops waiting for whatever was due by now.
func (t *Translator) Expire(now time.Time) []*frame.Frame {
	var frames []*frame.Frame
	if t.current != nil {
		if at, ok := t.current.deadline(); ok && !now.Before(at) {
			frames = t.compose(frames)
		}
	}
	if !t.awaiting() || now.Sub(t.next.waitingSince) < awaitSession {
		return frames
	}
	if t.next.hasCars() && (t.current == nil || !t.current.heard.After(t.next.waitingSince)) {
		return t.promote(frames, now)
	}
	t.next.waitingSince = time.Time{}
	for _, id := range []int{motionID, telemetryID, lapDataID, classificationID} {
		t.next.packets[id] = nil
	}
	return frames
}

// Settle returns the game frame being gathered, if a packet shows that no more of it will come.
func (t *Translator) Settle(p *Packet, at time.Time) []*frame.Frame {
	s := t.current
	if s == nil || !s.gathering || !p.used() {
		return nil
	}
	step := s.classify(p.stamp, at)
	if p.uid != s.uid || p.endsSession() || (p.isPart() && step != same && step != late) {
		return t.compose(nil)
	}
	return nil
}

// Take reads a packet, and returns the frames that it completes.
func (t *Translator) Take(p *Packet, at time.Time) ([]*frame.Frame, *frame.Problem) {
	s := t.current
	switch {
	case !p.used():
		return nil, nil
	case s != nil && p.uid == s.uid:
		due, problem := s.take(p, at)
		if due {
			return t.compose(nil), problem
		}
		return nil, problem
	case t.IsStraggler(p, at):
		return nil, frame.Problemf(frame.Late, "an F1 packet is of the session before this one")
	}

	if t.next == nil || t.next.uid != p.uid {
		if p.id == historyID || (p.id == eventID && t.awaiting()) {
			return nil, nil
		}
		t.next = &candidate{uid: p.uid}
	}
	if t.next.packets[p.id] = p; !t.awaiting() {
		t.next.waitingSince = at
	}
	if t.next.hasCars() && t.next.packets[sessionID] != nil {
		return t.promote(nil, at), nil
	}
	return nil, nil
}

// IsStraggler reports whether a packet is of the session before this one.
func (t *Translator) IsStraggler(p *Packet, at time.Time) bool {
	return p.used() && p.uid == t.previousUID && (at.Sub(t.switched) < stragglersFor || at.Sub(t.current.heard) < liveFor)
}

// Waiting reports whether packets have been taken whose frame is still to come.
func (t *Translator) Waiting() bool { return t.awaiting() || (t.current != nil && t.current.gathering) }

// Remembered returns the packets that name and describe the present session,
// with which a recording must open to be replayed alone.
func (t *Translator) Remembered() (datagrams [][]byte) {
	for _, id := range []int{sessionID, participantsID, statusID} {
		if t.current != nil && t.current.latest[id] != nil {
			datagrams = append(datagrams, t.current.latest[id].data)
		}
	}
	return datagrams
}

func (t *Translator) awaiting() bool { return t.next != nil && !t.next.waitingSince.IsZero() }

func (c *candidate) hasCars() bool {
	if p := c.packets[lapDataID]; p != nil {
		for i := range p.layout.slots {
			if d := p.lapData(i); d.holdsCar() {
				return true
			}
		}
	}
	return c.packets[classificationID] != nil
}

// promote makes the candidate the present session.
func (t *Translator) promote(frames []*frame.Frame, at time.Time) []*frame.Frame {
	if t.current != nil {
		t.previousUID, t.switched = t.current.uid, at
	}
	packets := t.next.packets
	t.current, t.next = nil, nil
	for _, id := range openingOrder {
		p, lap := packets[id], packets[lapDataID]
		if p == nil || (p.isPart() && (lap == nil || p.stamp != lap.stamp)) {
			continue
		}
		if t.current == nil {
			t.current = newSession(p)
		}
		// A classification that cannot be used leaves a session without cars, which makes no frames.
		if due, _ := t.current.take(p, at); due && (id == lapDataID || id == classificationID) {
			frames = t.compose(frames)
		}
	}
	return frames
}

func (t *Translator) compose(frames []*frame.Frame) []*frame.Frame {
	f := t.current.compose()
	if f == nil {
		return frames
	}
	// Numbered, because late packets are dealt with here: a frame that goes back means it.
	t.seq++
	f.Seq = frame.Some(t.seq)
	return append(frames, f)
}
