package f1

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// The values of a safety car status.
const (
	noSafetyCar = iota
	fullSafetyCar
	virtualSafetyCar
	formationLap
)

// The session types that are the same in every format.
const (
	firstPractice     = 1
	firstQualifying   = 5
	oneShotQualifying = 9
	// oneShotShootout only exists from format 2024, where it comes before the races.
	oneShotShootout = 14
)

// sessionData is a Session packet.
type sessionData struct {
	setup
	paused, spectating   bool
	spectated, safetyCar int
}

// setup is the part of a Session packet that holds for the whole session.
type setup struct {
	kind                         frame.Kind
	sessionType, track           int
	laps, metres                 int
	duration                     time.Duration
	sector2Metres, sector3Metres float64
}

func (p *Packet) session() sessionData {
	w := p.body()
	s := sessionData{
		setup: setup{
			laps: w.u8(3), metres: w.u16(4), sessionType: w.u8(6), track: int(int8(w.u8(7))),
			duration: time.Duration(w.u16(11)) * time.Second,
		},
		paused: w.u8(14) != 0, spectating: w.u8(15) != 0, spectated: w.u8(16), safetyCar: w.u8(124),
	}
	l := &p.layout.session
	switch {
	case s.sessionType == l.timeTrial:
		s.kind = frame.TimeAttack
	case s.sessionType >= l.firstRace && s.sessionType < l.timeTrial:
		s.kind = frame.Race
	case s.sessionType >= firstQualifying && s.sessionType < l.firstRace:
		s.kind = frame.Qualifying
	case s.sessionType >= firstPractice && s.sessionType < firstQualifying:
		s.kind = frame.Practice
	}
	if at := l.sectorStarts; at != absent {
		if second, third := p.data.f32(at), p.data.f32(at+4); second > 0 && third > second && third < float64(s.metres) {
			s.sector2Metres, s.sector3Metres = second, third
		}
	}
	return s
}

// The codes of the events that are read.
const (
	sessionStarted = "SSTA"
	sessionEnded   = "SEND"
	startLights    = "STLG"
	lightsOut      = "LGOT"
	flashback      = "FLBK"
	redFlag        = "RDFL"
	safetyCar      = "SCAR"
)

// What a safety car event says has happened.
const (
	deployed    = 0
	raceResumed = 3
)

// event returns an event's code and its details. Those that it has no use for are leftover memory.
func (p *Packet) event() (code string, details wire) {
	return string(p.body()[:4]), p.body()[4:]
}
