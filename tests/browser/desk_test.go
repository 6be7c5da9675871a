package browser

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

// openDesk opens the control room a few seconds into a first race.
func openDesk(t *testing.T) (*game, *page) {
	t.Helper()
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(36_000)
	room := openControl(open(browser, t, g.KeyLink("/control"), 1400, 900))
	await(room, `one("#racer").length`, 4)
	return g, room
}

// startRace leaves the present race for one at "Ring N", and waits until the control room has it.
func (g *game) startRace(room *page, n int) {
	g.t.Helper()
	track := fmt.Sprint("Ring ", n)
	g.frame["race_id"], g.frame["track"], g.clockMs = n, track, 0
	g.runTo(36_000)
	room.mentions(".session", track)
}

func ruledOn(g *game, run int) (ids []string) {
	for _, r := range harness.JSON[struct{ Rulings []state.Ruling }](g.Daemon, fmt.Sprint("/v1/rulings?run=", run)).Rulings {
		ids = append(ids, r.ID)
	}
	return ids
}

func TestARulingBegunWithoutARacerStaysWithItsRace(t *testing.T) {
	for field, text := range map[string]string{"#reason": "Blocking", "#amount": "10"} {
		t.Run(field, func(t *testing.T) {
			g, room := openDesk(t)
			room.fill(field, text)
			g.startRace(room, 2)
			room.shows("#desk-notice, #to-present", "This is not the present race.", "Discard, and go to the present race")
			await(room, `one("#racer").length`, 4)
			room.fill("#racer", "b")
			room.click("#make")
			room.mentions("#rulings", "Ben Birch")
			assert.Equal(t, []string{"b"}, ruledOn(g, 1))
			assert.Empty(t, ruledOn(g, 2))

			// With the ruling made, nothing holds the desk back from the race after.
			g.startRace(room, 3)
			room.mentions("#desk-race", "Run 3 · Ring 3")
			room.shows("#desk-notice")
		})
	}
}

func TestARacerLeftSelectedIsClearedWhenTheNextRaceStarts(t *testing.T) {
	g, room := openDesk(t)
	room.fill("#racer", "b")
	g.startRace(room, 2)
	room.mentions("#desk-race", "Run 2 · Ring 2")
	room.shows("#desk-notice", "The race has changed, so pick the racer again.")
	room.fill("#reason", "Blocking")
	await(room, `one("#racer").value`, "")
	room.mentions("#desk-race", "Run 2 · Ring 2")
	// A steward who was looking at the keyboard must still learn that the desk has moved.
	room.shows("#desk-notice", "The race has changed, so pick the racer again.")
	room.fill("#racer", "a")
	room.shows("#desk-notice")
}

func TestTheDeskNamesItsRaceWithItsDateAndWhetherItWasAbandoned(t *testing.T) {
	g, room := openDesk(t)
	started := harness.JSON[struct {
		Race struct {
			StartedAt string `json:"started_at"`
		}
	}](g.Daemon, "/v1/results").Race.StartedAt
	date := value[string](room, fmt.Sprintf(`new Date(%q).toLocaleString([], {dateStyle: "medium", timeStyle: "short"})`, started))
	room.shows("#desk-race", "Run 1 · Test Ring · Race · "+date)

	room.fill("#reason", "Blocking")
	g.startRace(room, 2)
	room.shows("#desk-race", "Run 1 · Test Ring · Race · "+date+" · abandoned")
	room.click("#to-present")
	room.mentions("#desk-race", "Run 2 · Ring 2")
	assert.Empty(t, value[string](room, `one("#reason").value`))
}

func TestTheResultsSwitchNamesTheRaceThatItWillShow(t *testing.T) {
	g, room := openDesk(t)
	const status = "[data-graphic=results] small"
	room.shows(status, "Off · Present race")
	g.startRace(room, 2)
	g.startRace(room, 3)
	g.cueProgram(fields{"graphics": fields{"results": fields{"options": fields{"run": 2}}}})
	room.shows(status, "Off · Run 2 · Ring 2")
	room.click("[data-graphic=results] .switch")
	room.shows(status, "On · Run 2 · Ring 2")
	room.click("[data-graphic=results] .switch")
	room.shows(status, "Off · Present race")
}
