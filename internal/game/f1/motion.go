package f1

import (
	"math"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
)

// longestTurn is the longest step over which two headings give a yaw rate.
const longestTurn = 250 * time.Millisecond

// physics is a game frame's Motion and CarTelemetry, with the Motion before them. Any may be nil.
type physics struct{ motion, earlier, telemetry *Packet }

// step is the time since the earlier Motion, if that is of any use.
func (ph physics) step() (time.Duration, bool) {
	if ph.motion == nil || ph.earlier == nil {
		return 0, false
	}
	step := ph.motion.Time - ph.earlier.Time
	return step, step > 0 && step <= longestTurn
}

// of gives the spin guard all of its inputs or none, since to the guard a
// missing one is a fault, and here it is only a lost packet.
func (ph physics) of(car int) (m frame.Motion) {
	if ph.motion == nil || car >= ph.motion.layout.slots {
		return m
	}
	now := ph.motion.motion(car)
	aheadX, aheadZ := now.heading()
	// Seen from above with x to the right, the game's z runs down the page.
	m.X, m.Y = frame.Some(now.x), frame.Some(-now.z)
	m.Forward = frame.Some(now.velocityX*aheadX + now.velocityZ*aheadZ)

	step, ok := ph.step()
	if !ok {
		return m
	}
	m.Speed = frame.Some(math.Hypot(now.velocityX, now.velocityZ))
	m.Lateral = frame.Some(now.velocityZ*aheadX - now.velocityX*aheadZ)
	m.YawRate = frame.Some(math.Remainder(now.yaw-ph.earlier.motion(car).yaw, 2*math.Pi) / step.Seconds())
	if ph.telemetry != nil {
		throttle, steer, brake := ph.telemetry.controls(car)
		m.Throttle, m.Steer, m.Brake = frame.Some(throttle), frame.Some(steer), frame.Some(brake)
	}
	return m
}

// heading is the unit vector along the car on the ground plane.
func (m motionData) heading() (x, z float64) {
	x, z = float64(m.forwardX), float64(m.forwardZ)
	if length := math.Hypot(x, z); length > 0 {
		return x / length, z / length
	}
	return math.Sincos(m.yaw)
}
