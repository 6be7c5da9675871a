package f1

import (
	"slices"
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

const (
	// These are the sizes of a Session packet's lists. From format 2024 there is room for a few more forecasts.
	marshalZones, forecasts, weekendSessions = 21, 56, 12
	yellowFlag                               = 3
	// rainAt is where a forecast has its chance of rain.
	rainAt = 7
)

// sessionData is a Session packet.
type sessionData struct {
	setup
	paused, spectating   bool
	spectated, safetyCar int
	name                 string
	weather              frame.Weather
	// yellow says that a marshal shows that flag somewhere on the lap.
	yellow bool
	// link is an id that a save keeps, and redFlags their count so far. Each is 0 in a format without it.
	link     uint32
	redFlags int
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
	if l.link != absent {
		s.link = p.data.u32(l.link)
	}
	if l.redFlags != absent {
		s.redFlags = p.data.u8(l.redFlags)
	}
	s.name, s.weather, s.yellow = p.sessionName(s.setup), p.weather(s.sessionType), p.localYellow()
	return s
}

func (p *Packet) sessionName(s setup) string {
	l := &p.layout.session
	switch s.kind {
	case frame.Practice, frame.Qualifying:
		return sessionNames[s.sessionType]
	case frame.TimeAttack:
		return "Time trial"
	case frame.Race:
		names := []string{"Race", "Race 2", "Race 3"}
		if at := l.weekend; at != absent && slices.Contains(p.data[at+1:][:min(p.data.u8(at), weekendSessions)], byte(l.firstRace+1)) {
			// A sprint has no type of its own. It is the first race of a weekend that has a second.
			names[0], names[1] = "Sprint", "Race"
		}
		return names[s.sessionType-l.firstRace]
	}
	return ""
}

// weather has the chance of rain from the forecast for this moment, which format 2020 lacks.
func (p *Packet) weather(sessionType int) frame.Weather {
	w, size := p.body(), p.layout.session.forecast
	now := frame.Weather{Track: frame.Some(float64(int8(w.u8(1)))), Air: frame.Some(float64(int8(w.u8(2))))}
	if sky := w.u8(0); sky < len(skies) {
		now.Sky = frame.Some(skies[sky])
	}
	for i := 0; size > rainAt && i < min(w.u8(126), forecasts); i++ {
		if f := w[127+i*size:]; f.u8(0) == sessionType && f.u8(1) == 0 && f.u8(rainAt) <= 100 {
			now.Rain = frame.Some(float64(f.u8(rainAt)))
			break
		}
	}
	return now
}

func (p *Packet) localYellow() bool {
	w := p.body()
	for i := range min(w.u8(18), marshalZones) {
		if w.u8(19+5*i+4) == yellowFlag {
			return true
		}
	}
	return false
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
	penaltyIssued  = "PENA"
	collided       = "COLL"
	carRetired     = "RTMT"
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
