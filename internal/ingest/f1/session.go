package f1

import (
	"strconv"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

const (
	// gatherFor is how long a game frame waits for a packet that may have been lost.
	gatherFor = 100 * time.Millisecond
	// newsWaits is how long a name or a setting waits for a game frame to carry it.
	newsWaits = 300 * time.Millisecond
	// endHolds is how far the race must run on after its end to show that it has not ended.
	endHolds = 2 * time.Second
	// newRaceBefore is the race clock before which a rewind empties the field.
	newRaceBefore = time.Second
)

// session is one session of the game: a race, a qualifying, a practice.
type session struct {
	uid    uint64
	raceID string
	layout *layout
	heard  time.Time
	// latest is the newest packet of each type.
	latest [packetIDs]*Packet

	// info is the newest Session packet, and setup what of it has been borne out.
	info         sessionData
	setup        frame.Opt[setup]
	settings     frame.Settings
	player       int
	participants [mostCars]participant
	displays     [mostCars]frame.Display

	order
	doubt *doubt
	// parts are the packets of the game frame being gathered.
	parts         [packetIDs]*Packet
	earlierMotion *Packet
	// gathering says that some of them are in no frame yet.
	gathering bool
	// newsAt, unless zero, is when something changed that no frame has told.
	newsAt time.Time

	progress
}

// progress is all that a flashback takes back. It is a value, so that a copy can undo a stray packet.
type progress struct {
	clock clock
	// t is the last frame's clock, and running says that it was after GO.
	t       time.Duration
	running bool
	// frozen says that the game is paused, and the cars with it.
	frozen bool
	// parked says that most of the field is standing still.
	parked bool
	// jumped says that no LapData has come since the session time jumped.
	jumped bool
	cars   [mostCars]car
	head   headStart
	// redAt and endedAt are session times.
	redAt, endedAt frame.Opt[time.Duration]
	// wasRed says that the race has been stopped, so the grid and the lights are a restart.
	wasRed         bool
	classification *[mostCars]classified
}

func newSession(p *Packet) *session {
	return &session{uid: p.uid, raceID: strconv.FormatUint(p.uid, 10), layout: p.layout}
}

// take reads a packet, and reports whether a frame is due at once.
func (s *session) take(p *Packet, at time.Time) (due bool, problem *frame.Problem) {
	if s.heard, s.player = at, p.player; p.layout != s.layout {
		// The format can be changed in mid-session, and packets of two formats make no one frame.
		s.layout, s.order, s.doubt = p.layout, order{}, nil
		s.parts, s.earlierMotion, s.gathering = [packetIDs]*Packet{}, nil, false
	}
	switch p.id {
	case motionID, lapDataID, telemetryID:
		return s.takePart(p, at)
	case classificationID:
		problem = s.takeClassification(p)
		return problem == nil, problem
	case eventID:
		return s.takeEvent(p, at), nil
	case sessionID:
		s.takeSession(p)
	case participantsID:
		s.takeParticipants(p)
	case statusID:
		for i := range p.layout.slots {
			s.displays[i].Tyre = text(tyres[p.tyre(i)])
		}
	case historyID:
		if car, laps := p.history(); car < mostCars {
			s.cars[car].takeHistory(laps)
		}
	}
	s.latest[p.id] = p
	s.noteNews(at)
	return false, nil
}

func (s *session) noteNews(at time.Time) {
	if s.newsAt.IsZero() {
		s.newsAt = at
	}
}

// takePart adds a packet to its game frame, which is whole once it has one of each type that the game sends.
func (s *session) takePart(p *Packet, at time.Time) (whole bool, problem *frame.Problem) {
	if s.doubt != nil && s.classify(p.stamp, at) != same {
		if s.doubt.wasStray(s.newest.Value(), p.stamp, at) {
			s.progress, s.newest, s.parts = s.doubt.before, frame.Some(s.doubt.from), [packetIDs]*Packet{}
		}
		s.doubt = nil
	}
	step := s.classify(p.stamp, at)
	switch {
	case step == same && s.parts[p.id] != nil:
		return false, frame.Problemf(frame.Duplicate, "an F1 packet came twice")
	case step == late:
		s.lateRun++
		return false, frame.Problemf(frame.Late, "an F1 packet arrived after a later one, and was passed over")
	case step == back && s.classification != nil && p.time > restartWithin:
		// No flashback can undo the classification; this is a replay being watched.
		return false, nil
	case step != same:
		s.open(p, step, at)
	}
	s.parts[p.id], s.latest[p.id], s.gathering = p, p, true
	for _, id := range []int{motionID, lapDataID, telemetryID} {
		if s.latest[id] != nil && s.parts[id] == nil {
			return false, nil
		}
	}
	return true, nil
}

// open begins the game frame of a packet.
func (s *session) open(p *Packet, step step, at time.Time) {
	if s.parts[motionID] != nil {
		s.earlierMotion = s.parts[motionID]
	}
	if step != onward {
		s.doubt, s.earlierMotion = &doubt{s.progress, s.newest.Value(), at}, nil
		s.jumped = true
	}
	if step == back {
		s.flashbackAt = time.Time{}
		s.rewind(p.time)
	}
	if ended, ok := s.endedAt.Get(); ok && p.time > ended+endHolds {
		s.endedAt = frame.Opt[time.Duration]{}
	}
	s.newest, s.arrived, s.lateRun, s.parts = frame.Some(p.stamp), at, 0, [packetIDs]*Packet{}
}

func (s *session) rewind(to time.Duration) {
	s.classification, s.endedAt = nil, frame.Opt[time.Duration]{}
	if s.redAt.Value() > to {
		s.redAt, s.wasRed = frame.Opt[time.Duration]{}, false
	}
	if s.clock.at(to) < newRaceBefore {
		s.cars = [mostCars]car{}
	}
	for i := range s.cars {
		s.cars[i].rewind(s.clock.at(to))
	}
}

// deadline is when a frame falls due if no packet comes first.
func (s *session) deadline() (time.Time, bool) {
	switch {
	case s.gathering:
		return s.arrived.Add(gatherFor), true
	case s.newsAt.IsZero():
		return time.Time{}, false
	case s.doubt != nil && s.newsAt.Before(s.doubt.at.Add(doubtFor)):
		// A frame that only repeats the clock would bear a stray out.
		return s.doubt.at.Add(doubtFor + newsWaits), true
	}
	return s.newsAt.Add(newsWaits), true
}
