package daemon

import (
	"cmp"
	"errors"

	"github.com/racefeedd/racefeedd/internal/league/pictures"
	"github.com/racefeedd/racefeedd/internal/league/roster"
)

// cannotWrite says why this daemon must leave the data folder as it is. It is empty if it may write there.
func (o *origin) cannotWrite() string {
	switch {
	case o.dir != "":
		return ""
	case o.live == nil:
		return "this is a replay, which changes nothing in the data folder"
	}
	return o.notKeptWarning()
}

// rosterEditor lets the operator change the data folder's roster, and only see any other.
type rosterEditor struct {
	origin *origin
	named  bool
}

func (e rosterEditor) readOnly() string {
	if e.named {
		return "this roster was named by --roster; edit it in a spreadsheet, or move it to the data folder as " + rosterFile + " and start without that flag"
	}
	return e.origin.cannotWrite()
}

func (e rosterEditor) Sheet() roster.Sheet {
	sheet := e.origin.roster.Sheet()
	sheet.ReadOnly = cmp.Or(sheet.ReadOnly, e.readOnly())
	return sheet
}

func (e rosterEditor) Save(version string, rows []roster.SheetRow) (roster.Sheet, error) {
	if why := e.readOnly(); why != "" {
		return roster.Sheet{}, errors.New(why)
	}
	return e.origin.roster.Save(version, rows)
}

// uploads is the overlays folder. One that was named by --overlays is no part of the data folder, so it can always be changed.
type uploads struct {
	*pictures.Store
	origin *origin
	named  bool
}

func (u uploads) Folder() (dir, readOnly string) {
	if u.named {
		return u.Dir, ""
	}
	return u.Dir, u.origin.cannotWrite()
}
