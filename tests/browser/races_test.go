package browser

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/harness"
)

func importTable(t *testing.T, d *harness.Daemon, query, table string) {
	t.Helper()
	require.Equal(t, http.StatusCreated, d.Steer("POST", "/v1/races?"+query, table).Status)
}

func TestAReaderWithNoKeyCanPageSearchAndOpenRaces(t *testing.T) {
	browser := begin(t)
	d := harness.Start(t, "serve")
	importTable(t, d, "track=N%C3%BCrburgring&name=<b>Opener&started_at=2024-03-01", "pos,name\n1,Ada Alder\nDNF,Ben Birch")
	for i := range 50 {
		importTable(t, d, fmt.Sprint("track=Spa&started_at=2025-06-01&name=Heat+", i), "pos,name\n1,Cy Cedar")
	}
	p := open(browser, t, d.URL("/races"), 800, 900)
	await(p, `all("#races li").length`, 50)
	p.shows("#races button, #races .correct, #begin-import, #lock")
	p.click("#older")
	await(p, `[all("#races li").length, all("#older").length]`, []int{51, 0})

	for search, want := range map[string]string{"nurburg 2024": "Nürburgring · <b>Opener", "49 heat": "Spa · Heat 49", "ben birch": "Nürburgring · <b>Opener"} {
		p.fill("#race-search", "nothing")
		p.mentions("#no-races", "No race matches")
		p.fill("#race-search", search)
		p.shows("#races .open", want)
	}
	p.fill("#race-search", "opener")
	p.shows("#races .open", "Nürburgring · <b>Opener")
	assert.Contains(t, value[string](p, `await (await fetch(one("#races a[href*=csv]").href)).text()`), "Ben Birch")
	p.click("#races .open")
	p.shows("#rows .col-name", "Ada Alder FIN", "Ben Birch")
}

func TestAnImportIsShownBeforeItIsStored(t *testing.T) {
	browser := begin(t)
	d := harness.Start(t, "serve")
	p := open(browser, t, d.KeyLink("/races"), 800, 1100).excuse("status of 400")
	p.click("#begin-import")
	p.fill("#import-text", "Pos\tDriver\tTime\n1\tAda Alder\tsoon")
	p.mentions("#import-error", `Time is "soon"`)
	assert.True(t, value[bool](p, `one("#store").disabled`))
	p.fill("#import-text", "Pos\tDriver\tTime\n1\tAda Alder\t30:00")
	p.shows("#classified tr", "1 Ada Alder 30:00.000")

	file := filepath.Join(t.TempDir(), "heat.csv")
	require.NoError(t, os.WriteFile(file, []byte("pos;name;time;mood\n1;Ben Birch;30:00\n2;Cy Cedar;+5,2"), 0o600))
	p.do(chromedp.SetUploadFiles("#import-file", []string{file}))
	p.shows("#classified tr", "1 Ben Birch 30:00.000", "2 Cy Cedar +5.200")
	p.mentions("#import-warnings", "not used: mood")
	p.fill("#import-track", "Spa")
	assert.JSONEq(t, `{"races":[]}`, d.Get("/v1/races?feed=*").Body)
	p.click("#store")
	p.shows("#races .open", "Spa · Race")

	p.click("#races .more")
	p.fill(".rename input", "Final")
	p.click(".rename button")
	p.shows("#races .open", "Spa · Final")
	p.run(`HTMLAnchorElement.prototype.click = function () { window.saved = this.download; }`)
	p.click("[data-picture=results]")
	await(p, `window.saved?.slice(10)`, "_spa_final_results.png")
	p.click("#races .on-air")
	p.shows("#races .on-air", "Take off air")
	open(browser, t, d.URL("/overlay/program"), 960, 540).mentions("[data-graphic=results]", "Final")
	p.click("#races .on-air")
	p.shows("#races .on-air", "Put on air")
}

func TestEachCorrectionIsListedShownAndWithdrawn(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.frame["laps"] = 5
	g.runTo(66_000)
	key := g.StateAt(66_000).Race.Key
	g.frame["race_id"], g.clockMs = 2, 0
	g.runTo(3000)
	g.StateAt(3000)
	before := g.Get("/v1/results?race=" + key).Body
	p := open(browser, t, g.KeyLink("/races"), 1300, 900)
	p.click("[data-race='" + key + "'] .correct")
	p.shows("#race-mark", "Abandoned")

	var listed []string
	rule := func(words string, fields ...string) {
		t.Helper()
		for i := 0; i < len(fields); i += 2 {
			p.fill(fields[i], fields[i+1])
		}
		p.click("#make")
		listed = append(listed, words)
		p.shows("#rulings b", listed...)
		await(p, `one("#make").disabled`, false)
	}
	rule("Identified as Sam Okafor, team Apex", "#racer", "c", "#kind", "identify", "#identify-name", "Sam Okafor", "#identify-team", "Apex")
	rule("Result declared at lap 2", "#kind", "declare", "#amount", "2")
	p.shows("#race-mark", "Result declared at lap 2")
	rule("Lap 1 struck out", "#racer", "a", "#kind", "strike", "#amount", "1")
	p.click("#classified tr:nth-child(2) button")
	rule("Classified as retired", "#kind", "retired")
	rule("Race void", "#kind", "void", "#reason", "Lobby crashed")
	p.shows("#classified .name:not(.note)", "Ada Alder Lap 1 struck out", "Sam Okafor", "Ben Birch Classified as retired")
	assert.True(t, harness.JSON[state.Results](g.Daemon, "/v1/results?race="+key).Race.Void)

	timing := open(browser, t, g.URL("/timing?racer=ALD&race="+key), 1500, 900)
	timing.shows("#flag", "Race void")
	timing.shows("#laps .total", "30.000", "30.000 Struck out")
	timing.mentions("#events", "Stewards: Race void (Lobby crashed)")
	timing.click("#present")
	timing.shows("#kind", "Race · 0:03")

	for range listed {
		listed = listed[:len(listed)-1]
		// The desk ignores a click that comes as soon after another as the second half of a double click.
		await(p, `performance.now() - (window.clickedAt ?? 0) > 700`, true)
		p.run(`one("#rulings li:last-child button").click(); window.clickedAt = performance.now()`)
		p.shows("#rulings b", listed...)
	}
	assert.Equal(t, before, g.Get("/v1/results?race="+key).Body)
}
