package state

import (
	"fmt"
	"strconv"
)

// The kinds of ruling.
const (
	RulingTime       = "time"
	RulingPlaces     = "places"
	RulingDisqualify = "disqualify"
	RulingNote       = "note"
	RulingIdentify   = "identify"
	RulingStatus     = "status"
	RulingStrike     = "strike"
	RulingDeclare    = "declare"
	RulingVoid       = "void"
	RulingRename     = "rename"
)

// Ruling is the stewards' decision about one race, or about one racer in it.
type Ruling struct {
	// N is unique within an archive.
	N int64 `json:"n"`
	// ID is empty in a ruling about the whole race.
	ID   string `json:"id"`
	Kind string `json:"kind"`
	// Ms is added to the finish time. A negative one gives time back.
	Ms int64 `json:"ms,omitempty"`
	// Places is how many the racer loses. A negative number gives places back.
	Places int `json:"places,omitempty"`
	// Closes marks a note that ends an investigation. Any other note opens one.
	Closes bool   `json:"closes,omitempty"`
	Reason string `json:"reason,omitempty"`
	Correction
	// InRoster is what the roster said of Name when the racer was identified, such as its photo. It may be nil.
	InRoster *Identity `json:"-"`
}

// Correction is what a ruling puts in place of what was measured.
type Correction struct {
	// These say who a racer was. Name is also a race's new name.
	Name   string `json:"name,omitempty"`
	Team   string `json:"team,omitempty"`
	Class  string `json:"class,omitempty"`
	Number string `json:"number,omitempty"`
	Status string `json:"status,omitempty"`
	// Lap is struck out, or is the one at which the result is declared.
	Lap int `json:"lap,omitempty"`
}

// Announced is false for a ruling that only corrects a name, which the audience is not told of.
func (r Ruling) Announced() bool { return r.Kind != RulingIdentify && r.Kind != RulingRename }

// ruledTotals adds up the time and the places of some rulings.
func ruledTotals(rulings []Ruling) (ms int64, places int) {
	for _, r := range rulings {
		ms, places = ms+r.Ms, places+r.Places
	}
	return ms, places
}

// String is such as "time +5 s: Track limits".
func (r Ruling) String() string {
	text := map[string]string{
		RulingTime: "time " + signedSeconds(r.Ms), RulingPlaces: "loses " + counted(r.Places, "place"), RulingDisqualify: "disqualified", RulingNote: "note",
		RulingStatus: "classified as " + r.Status, RulingStrike: fmt.Sprintf("lap %d struck out", r.Lap),
		RulingDeclare: "result declared after " + counted(r.Lap, "lap"), RulingVoid: "void",
	}[r.Kind]
	if r.Places < 0 {
		text = "gains " + counted(-r.Places, "place")
	}
	if r.Reason == "" {
		return text
	}
	return text + ": " + r.Reason
}

func signedSeconds(ms int64) string {
	text := strconv.FormatFloat(float64(ms)/1000, 'f', -1, 64) + " s"
	if ms > 0 {
		return "+" + text
	}
	return text
}
