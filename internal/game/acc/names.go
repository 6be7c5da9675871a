package acc

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game"
)

type sessionKind struct {
	kind frame.Kind
	name string
}

func kindOf(kind int) sessionKind {
	switch kind {
	case 0:
		return sessionKind{frame.Practice, "Practice"}
	case 4:
		return sessionKind{frame.Qualifying, "Qualifying"}
	case 9:
		return sessionKind{frame.Qualifying, "Superpole"}
	case 10:
		return sessionKind{frame.Race, "Race"}
	case 11:
		return sessionKind{frame.TimeAttack, "Hot lap"}
	case 12:
		return sessionKind{frame.TimeAttack, "Hot stint"}
	case 13:
		return sessionKind{frame.Qualifying, "Hot-lap superpole"}
	}
	return sessionKind{kind: frame.Practice}
}

// classOf gives a model's class. An entry's cup is about its drivers, not its car.
func classOf(model int) string {
	switch {
	case model == 9 || model == 28:
		return "CUP"
	case model == 18 || model == 29:
		return "ST"
	case model == 26:
		return "CHL"
	case model == 27:
		return "TCX"
	case model <= 36:
		return "GT3"
	case model >= 50 && model <= 61:
		return "GT4"
	case model >= 80 && model <= 86:
		return "GT2"
	}
	return ""
}

func weatherOf(u *sessionUpdate) frame.Weather {
	sky := "clear"
	switch {
	case u.rain >= 5:
		sky = "heavy rain"
	case u.rain > 0:
		sky = "light rain"
	case u.cloud >= 6:
		sky = "overcast"
	case u.cloud >= 2:
		sky = "light cloud"
	}
	return frame.Weather{
		Sky: frame.Some(sky), Rain: frame.Some(float64(min(100, 10*u.rain))),
		Air: frame.Some(float64(u.air)), Track: frame.Some(float64(u.track)),
	}
}

func runStateOf(u *carUpdate) frame.RunState {
	switch {
	case u.location == pitLane && u.kmh == 0:
		return frame.Garage
	case u.location == pitEntry || u.current.inLap:
		return frame.InLap
	case u.location != onTrack || u.current.outLap:
		return frame.OutLap
	}
	return frame.Flying
}

func (d driver) name() string { return game.Tidy(d.first + " " + d.last) }

// displayOf names a car after its driver or, if several share it, after its team.
func displayOf(e *entry, atWheel int) (d frame.Display) {
	if e == nil {
		return d
	}
	d.Team, d.Class, d.Number = game.Text(e.team), game.Text(classOf(e.model)), frame.Null[string]()
	if e.number >= 0 {
		d.Number = game.Text(strconv.Itoa(e.number))
	}
	var who driver
	if atWheel < len(e.drivers) {
		who = e.drivers[atWheel]
	}
	d.Name, d.Driver, d.Code = game.Text(cmp.Or(who.name(), e.team)), game.Text(who.name()), game.Text(who.short)
	if len(e.drivers) > 1 {
		var surnames []string
		for _, each := range e.drivers {
			surnames = append(surnames, cmp.Or(each.last, each.first))
		}
		d.Name = game.Text(cmp.Or(e.team, game.Tidy(strings.Join(surnames, " / "))))
	}
	return d
}
