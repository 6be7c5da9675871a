package browser

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/league/season"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

// importRound imports a race at a track, and returns its key.
func importRound(t *testing.T, d *harness.Daemon, track, table string) string {
	t.Helper()
	answer := d.Steer(http.MethodPost, "/v1/races?track="+track, table)
	require.Equal(t, http.StatusCreated, answer.Status, answer.Body)
	var imported struct{ Race state.Race }
	require.NoError(t, json.Unmarshal([]byte(answer.Body), &imported))
	return imported.Race.Key
}

func storeCup(t *testing.T, d *harness.Daemon, document string, args ...any) {
	t.Helper()
	answer := d.Steer(http.MethodPut, "/v1/seasons/cup", fmt.Sprintf(document, args...))
	require.Less(t, answer.Status, http.StatusMultipleChoices, answer.Body)
}

func storedCup(d *harness.Daemon) season.Document {
	return harness.JSON[season.Document](d, "/v1/seasons/cup")
}

func TestASeasonIsMadeFromRacesThatHaveBeenRun(t *testing.T) {
	browser, d := begin(t), harness.Start(t, "serve")
	spa := importRound(t, d, "Spa", "pos,name\n1,Ada Alder\n2,Sam Okafor")
	monza := importRound(t, d, "Monza", "pos,name\n1,Sam Okafor_77\n2,Ada Alder")
	p := open(browser, t, d.KeyLink("/seasons"), 820, 1100).excuse("400")
	p.mentions("#create", "New season")
	p.fill("#title", "Cup")
	p.click("#create button")
	p.mentions("#rounds", "Add races")
	p.click("#add-races")
	for i, key := range []string{spa, monza} {
		p.click(fmt.Sprintf("[data-race=%q] button", key))
		p.shows(fmt.Sprintf("[data-race=%q] button", key), fmt.Sprint("In round ", i+1))
	}
	p.click("#picked")

	p.fill("[name=classified]", "150")
	p.click("#save")
	p.mentions("#save-bar", "Not saved: classified_pct is 150")
	p.fill("[name=classified]", "")
	p.fill(".rounds li:last-child [name=multiplier]", "0,5")
	p.click("#save")
	p.shows("#result tbody .entry", "1 Ada Alder 34", "2 Sam Okafor 18", "3 Sam Okafor_77 12.5")

	p.run(`all("#alike button").find((button) => words(button) === "Sam Okafor").click()`)
	p.shows("#result tbody .entry", "1 Ada Alder 34", "2 Sam Okafor 30.5")
	assert.Equal(t, map[string]string{"Sam Okafor_77": "Sam Okafor"}, storedCup(d).Aliases)
}

func TestWhatWasTypedOutlastsAnotherEditorsChangeToTheSeason(t *testing.T) {
	browser, d := begin(t), harness.Start(t, "serve")
	storeCup(t, d, `{"title":"Cup","rounds":[]}`)
	p := open(browser, t, d.KeyLink("/seasons"), 1400, 900)
	p.mentions("#save-bar", "Saved.")
	p.fill("#title", "Spring Cup")
	p.mentions("#save-bar", "not saved yet")
	storeCup(t, d, `{"title":"Cup","rounds":[{"name":"Spa"}]}`)
	p.mentions("#save-bar", "Someone else has changed this season. Saving keeps both")
	p.click("#save")
	p.shows("#save-bar", "Saved.")
	stored := storedCup(d)
	assert.Equal(t, "Spring Cup", stored.Title)
	assert.Equal(t, []season.Round{{Name: "Spa", Sessions: []season.Session{}}}, stored.Rounds)
}

func TestPointsThatArePastedAgainReplaceThoseCarriedIn(t *testing.T) {
	browser, d := begin(t), harness.Start(t, "serve")
	storeCup(t, d, `{"rounds":[]}`)
	p := open(browser, t, d.KeyLink("/seasons"), 1400, 900)
	for _, points := range []string{"93", "94"} {
		p.click("#carry-in")
		p.mentions("#carried", "Paste")
		p.fill("#carried textarea", "1\tAda Alder\t"+points+",5\n2\tBen Birch\t71")
		p.shows(".understood tbody tr", "Ada Alder "+points+".5", "Ben Birch 71")
		p.click("#carry")
		p.shows("#result tbody .entry", "1 Ada Alder "+points+".5", "2 Ben Birch 71")
	}
	assert.Len(t, storedCup(d).Adjustments, 2)
}

func TestARunningSessionJoinsTheSeasonWithOneClickAndCanLeave(t *testing.T) {
	g, room := openDesk(t)
	storeCup(t, g.Daemon, `{"title":"Cup","rounds":[{"sessions":[{"race":%q}]}]}`, importRound(t, g.Daemon, "Spa", "pos,name\n1,Cy Cedar\n2,Ada Alder"))
	room.click("#join-season")
	room.shows("#counts-for", "Counts for Cup · round 2 · Test Ring · race points")

	p := open(room.ctx, t, g.URL("/season"), 1400, 900)
	p.shows("#live", "As it stands")
	p.shows("tbody .entry", "1 ▲1 Ada Alder +25 43", "2 ▼1 Cy Cedar +15 40", "3 Ben Birch +18 18")

	room.run(`one("#change-season").click(); one("#leave-season").click()`)
	room.shows("#join-season", "Count this session")
	assert.Len(t, storedCup(g.Daemon).Rounds, 1)
}

func TestTheChampionshipCanBeReadOnAPhoneWithTheViewersToken(t *testing.T) {
	const token = "a-token-for-viewers"
	browser, d := begin(t), harness.Start(t, "serve", "--token", token)
	const header = "pos,name,team,class\n"
	spa := importRound(t, d, "Spa", header+"1,Ada,Red,Pro\n2,<b>Ben</b>,Red,Pro\n3,Cy,Blue,Am")
	monza := importRound(t, d, "Monza", header+"1,<b>Ben</b>,Red,Pro\n2,Ada,Red,Pro")
	storeCup(t, d, `{"best":1,"adjustments":[{"driver":"Ada","points":-5,"round":2,"reason":"Cut the chicane"}],
		"rounds":[{"sessions":[{"race":%q}]},{"sessions":[{"race":%q}]}]}`, spa, monza)
	p := open(browser, t, d.URL("/season?token="+token), 360, 740)
	p.shows(".championship > h2, tbody .entry", "Pro", "1 <b>Ben</b> Red 25", "2 Ada Red 20", "Am", "1 Cy Blue 25")
	p.shows("tbody s", "18", "18")
	p.shows(".adjustments li", "−5 Ada Monza Cut the chicane")
	await(p, `all(".chart .trace").length`, 3)
	await(p, `document.documentElement.scrollWidth`, 360)
	await(p, `one(".calendar a").search`, "?race="+spa+"&token="+token)

	p.click("#of button:last-child")
	p.shows("tbody .entry", "1 Red 86", "1 Blue 25")
	assert.Contains(t, value[string](p, `await (await fetch(one("#csv").href)).text()`), "1,Red,86")
}

func TestTheChampionshipOnAnEdgeKeepsItsDelayAndLinksToNoArchive(t *testing.T) {
	browser, nats := begin(t), startBroker(t)
	origin, edge := harness.Start(t, "serve", "--nats", nats), harness.Start(t, "edge", "--nats", nats)
	p := open(browser, t, edge.URL("/season?delay=1s"), 1400, 900).excuseOutage()
	p.mentions("#problem", "There is no season yet.")
	storeCup(t, origin, `{"rounds":[{"sessions":[{"race":%q}]}]}`, importRound(t, origin, "Spa", "pos,name\n1,Ada\n2,Ben"))
	p.shows("tbody .entry", "1 Ada 25", "2 Ben 18")
	p.shows(".calendar li", "1 Spa Won by Ada Race")
	await(p, `all("main a[href], footer a").map((link) => new URL(link.href)).map((url) => url.pathname + " " + url.searchParams.get("delay"))`,
		[]string{"/v1/standings 1s", "/timing 1s"})
}
