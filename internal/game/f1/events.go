package f1

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// takeEvent reports whether the session has ended. Some formats zero the header
// of that event, so its time is not used.
func (s *session) takeEvent(p *Packet, at time.Time) (ended bool) {
	switch code, details := p.event(); code {
	case sessionEnded:
		s.endedAt = frame.Some(s.instants.Newest.Value().Time)
		s.resendLaps()
		return true
	case sessionStarted:
		s.endedAt = frame.Opt[time.Duration]{}
	case flashback:
		// Play may resume before the time that the event names, so the next packets decide.
		s.instants.RewindAnnounced = at
		return false
	case redFlag:
		s.red.begin(max(p.Time, s.instants.Newest.Value().Time))
	case startLights:
		s.red.lit = true
	case lightsOut:
		if s.isRace() {
			s.clock.lightsOut(p.Time, s.parked && !s.red.happened && s.leadLap() <= 1)
		}
		s.red.end()
	case penaltyIssued, collided, carRetired:
		s.takeIncident(p, code, details)
	case safetyCar:
		if kind, what := details.u8(0), details.u8(1); what == raceResumed {
			s.info.safetyCar = noSafetyCar
			s.red.end()
		} else if what == deployed && (kind == fullSafetyCar || kind == virtualSafetyCar) {
			s.info.safetyCar = kind
		}
	default:
		return false
	}
	s.noteChange(at)
	return false
}

func (p *Packet) endsSession() bool {
	if p.id != eventID {
		return p.id == classificationID
	}
	code, _ := p.event()
	return code == sessionEnded
}
