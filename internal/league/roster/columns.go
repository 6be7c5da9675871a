package roster

import (
	"errors"
	"fmt"
	"strings"

	"github.com/racefeedd/racefeedd/internal/league/table"
	"github.com/racefeedd/racefeedd/internal/limits"
)

const (
	idColumn       = "id"
	numberColumn   = "number"
	gameNameColumn = "game_name"
	nameColumn     = "name"
	codeColumn     = "code"
	teamColumn     = "team"
	colorColumn    = "color"
	classColumn    = "class"
	surnameColumn  = "surname"
	logoColumn     = "logo"
	photoColumn    = "photo"
	countryColumn  = "country"
	tagsColumn     = "other_tags"

	setColumns = "name, surname, code, team, color, class, logo, photo or country"
)

var format = &table.Format{
	Name:      "roster",
	Example:   "number,name,team",
	Needs:     "a column that finds the racer (id, number, game_name or name) and one to set (" + setColumns + ")",
	MostBytes: limits.Roster,
	Columns: []table.Column{
		{Name: idColumn, Also: "racerid", Vague: "driverid carid playerid"},
		{
			Name: numberColumn, Also: "no nr num carnumber carno car# racenumber drivernumber startnumber",
			Vague: "# car", Fits: table.IsCarNumber,
		},
		{Name: gameNameColumn, Also: "ingamename ingame ign gamertag", Vague: "player playername username"},
		{Name: nameColumn, Also: "displayname drivername fullname racername", Vague: "driver racer"},
		{Name: codeColumn, Also: "abbreviation abbr abbrev tla drivercode", Vague: "shortname"},
		{Name: teamColumn, Also: "teamname", Vague: "constructor entrant"},
		{Name: colorColumn, Also: "colour hexcolor hexcolour colorhex colourhex", Vague: "teamcolor teamcolour hex"},
		{Name: classColumn, Also: "carclass", Vague: "category"},
		// These were once ignored. Files that were written then may hold anything in them and must still
		// open, so their mistakes only warn. They have no other names: a league's "Last name" may be private.
		{Name: surnameColumn, Lenient: true},
		{Name: logoColumn, Lenient: true},
		{Name: photoColumn, Lenient: true},
		{Name: countryColumn, Lenient: true},
		{Name: tagsColumn, Lenient: true},
	},
}

// keyColumns can say who a row is for.
var keyColumns = []string{idColumn, numberColumn, gameNameColumn, nameColumn}

func checkColumns(t *table.Table) error {
	if !t.Has(keyColumns...) {
		return errors.New("no column says who a row is for; add one called id, number, game_name or name")
	}
	givesNumbers := t.Has(numberColumn) && t.Has(idColumn, gameNameColumn)
	if !givesNumbers && !t.Has(nameColumn, codeColumn, teamColumn, colorColumn, classColumn, surnameColumn, logoColumn, photoColumn, countryColumn) {
		return errors.New("no column sets anything; add one called " + setColumns)
	}
	return nil
}

// keyHeaders names the table's key columns as its header does.
func keyHeaders(t *table.Table) string {
	var names []string
	for _, c := range keyColumns {
		if t.Has(c) {
			names = append(names, fmt.Sprintf("%q", table.Clip(t.Cell(t.Header, c))))
		}
	}
	return strings.Join(names, " or ")
}
