package f1

import (
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// takeEvent reports whether the session has ended. Some formats zero the header
// of that event, so its time is not used.
func (s *session) takeEvent(p *Packet, at time.Time) (ended bool) {
	var none frame.Opt[time.Duration]
	switch code, details := p.event(); code {
	case sessionEnded:
		s.endedAt = frame.Some(s.instants.Newest.Value().Time)
		return true
	case sessionStarted:
		s.endedAt = none
	case flashback:
		// Play may resume before the time that the event names, so the next packets decide.
		s.instants.RewindAnnounced = at
		return false
	case redFlag:
		s.redAt, s.wasRed = frame.Some(max(p.Time, s.instants.Newest.Value().Time)), true
	case startLights, lightsOut:
		if code == lightsOut && s.isRace() {
			s.clock.lightsOut(p.Time, s.parked && !s.wasRed && s.leadLap() <= 1)
		}
		s.redAt = none
	case safetyCar:
		if kind, what := details.u8(0), details.u8(1); what == raceResumed {
			s.info.safetyCar, s.redAt = noSafetyCar, none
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
