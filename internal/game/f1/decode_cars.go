package f1

import (
	"bytes"
	"fmt"
	"strings"
	"time"
	"unicode"
)

// The values of a result status. Below active a slot holds no car.
const (
	active = iota + 2
	finished
	didNotFinish
	disqualified
	notClassified
	retired
)

// The values of a driver status. The last, 4, is only "on track".
const (
	inGarage = iota
	flyingLap
	inLap
	outLap
)

// lapData is one car's entry in a LapData packet. A time is 0 until it is set.
type lapData struct {
	last, current, sector1, sector2 time.Duration
	// best is only sent in format 2020.
	best                       time.Duration
	lapDistance, totalDistance float64
	position, lap, pit, sector int
	invalid                    bool
	penalty                    time.Duration
	driverStatus, result, grid int
	// These are not sent in format 2020. Unserved counts drive-throughs and stop-gos.
	stops, warnings, unserved int
}

func (p *Packet) lapData(car int) lapData {
	l := &p.layout.lap
	w := p.body()[car*l.stride:]
	d := lapData{
		last: p.lapTime(w, 0), current: p.lapTime(w, 4), sector1: p.split(w, 8), sector2: p.split(w, l.sector2),
		lapDistance: w.f32(l.distance), totalDistance: w.f32(l.distance + 4),
		position: w.u8(l.position), lap: w.u8(l.position + 1), pit: w.u8(l.position + 2),
		sector: w.u8(l.sector), invalid: w.u8(l.sector+1) != 0, penalty: time.Duration(w.u8(l.sector+2)) * time.Second,
		driverStatus: w.u8(l.driverStatus), result: w.u8(l.driverStatus + 1), grid: w.u8(l.driverStatus - 1),
	}
	if l.stops != absent {
		d.stops, d.warnings, d.unserved = w.u8(l.stops), w.u8(l.warnings), w.u8(l.unserved)+w.u8(l.unserved+1)
	}
	if l.best != absent {
		d.best = p.lapTime(w, l.best)
	}
	return d
}

// holdsCar reports whether the slot is in use, and is not just noise.
func (d *lapData) holdsCar() bool {
	return d.result >= active && d.result <= retired && d.pit <= 2 && d.sector <= 2
}

func (p *Packet) lapTime(w wire, at int) time.Duration {
	if p.layout.floatTimes {
		return wholeMillis(w.f32(at))
	}
	return wholeMillis(float64(w.u32(at)) / 1000)
}

func (p *Packet) split(w wire, at int) time.Duration {
	t := time.Duration(w.u16(at)) * time.Millisecond
	if p.layout.splitMinutes {
		t += time.Duration(w.u8(at+2)) * time.Minute
	}
	return t
}

// motionData is a car on the ground plane, which is the game's x and z.
type motionData struct {
	x, z, velocityX, velocityZ float64
	// forwardX and forwardZ are in 32767ths.
	forwardX, forwardZ int
	yaw                float64
}

func (p *Packet) motion(car int) motionData {
	w := p.body()[car*p.layout.motion.stride:]
	return motionData{w.f32(0), w.f32(8), w.f32(12), w.f32(20), w.i16(24), w.i16(28), w.f32(p.layout.motion.yaw)}
}

func (p *Packet) controls(car int) (throttle, steer, brake float64) {
	w := p.body()[car*p.layout.telemetry.stride:]
	return w.f32(2), w.f32(6), w.f32(10)
}

// tyre is the visual compound, the one that viewers see on the car.
func (p *Packet) tyre(car int) int {
	return p.body().u8(car*p.layout.status.stride + p.layout.status.tyre)
}

// tyreAge is in laps.
func (p *Packet) tyreAge(car int) int {
	return p.body().u8(car*p.layout.status.stride + p.layout.status.tyre + 1)
}

type participant struct {
	name         string
	team, number int
	// colour is the first of the livery, which is sent from format 2025.
	colour string
}

func (p *Packet) participant(car int) participant {
	l := &p.layout.participant
	w := p.body()[1+car*l.stride:]
	name, _, _ := bytes.Cut(w[l.name:l.name+l.nameBytes], []byte{0})
	who := participant{name: printable(string(name)), team: w.u8(l.team), number: w.u8(l.number)}
	if l.teamBytes == 2 {
		who.team = w.u16(l.team)
	}
	if l.colours != absent && w.u8(l.colours) > 0 {
		who.colour = fmt.Sprintf("#%x", []byte(w[l.colours+1:l.colours+4]))
	}
	return who
}

// printable drops what cannot be shown, such as half a letter at the end of a name that was cut.
func printable(s string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if r == unicode.ReplacementChar || unicode.IsControl(r) {
			return -1
		}
		return r
	}, s))
}

// classified is one car's line of the final classification.
type classified struct {
	position, laps, result int
	// total is without the penalty.
	best, total, penalty time.Duration
	grid, stops          int
}

func (p *Packet) classified(car int) classified {
	l := &p.layout.classification
	w := p.body()[1+car*l.stride:]
	return classified{
		position: w.u8(0), laps: w.u8(1), result: w.u8(5),
		best: p.lapTime(w, l.best), total: wholeMillis(w.f64(l.best + 4)), penalty: time.Duration(w.u8(l.best+12)) * time.Second,
		grid: w.u8(2), stops: w.u8(4),
	}
}

// outReason is why a classified car's race ended, if the format says.
func (p *Packet) outReason(car int) string {
	if l := &p.layout.classification; l.reasons {
		return outReasons[p.body().u8(1+car*l.stride+6)]
	}
	return ""
}
