package browser

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/tests/harness"
)

const gamerTags = `{"t_ms":%d,"laps":5,"racers":[{"id":"a","name":"xX_Ada","dist":0.3},{"id":"b","name":"-=Bo=-","dist":0.2},{"id":"c","name":"SamO_77","dist":0.1}]}`

func driverCell(row int, column string) string {
	return fmt.Sprintf("#drivers tbody tr:nth-child(%d) [name=%s]", row, column)
}

// chooseFile gives a file to an element's upload button.
func (p *page) chooseFile(within, name string, content []byte) {
	p.t.Helper()
	path := filepath.Join(p.t.TempDir(), name)
	require.NoError(p.t, os.WriteFile(path, content, 0o600))
	p.do(chromedp.SetUploadFiles(chromedp.CSS(within+" input[type=file]"), []string{path}))
}

func (p *page) saveDrivers() {
	p.t.Helper()
	p.click("#save:enabled")
	p.shows("#status", "All is saved.")
}

func TestALeagueNamesItsDriversAndAddsPicturesFromAnEmptyFolder(t *testing.T) {
	browser, dir := begin(t), t.TempDir()
	d := harness.Start(t, "serve", "--record", dir)
	d.Sendf(gamerTags, 1000)
	d.StateAt(1000)
	p := open(browser, t, d.KeyLink("/drivers"), 1400, 900).excuseOutage()

	p.click("#unlisted [data-id=a] .add")
	p.shows("#status", "All is saved.")
	p.fill(driverCell(1, "name"), "Ada Lindqvist")
	p.fill(driverCell(1, "country"), "Sweden")
	var camera bytes.Buffer
	require.NoError(t, jpeg.Encode(&camera, image.NewGray(image.Rect(0, 0, 5000, 500)), nil))
	p.click(driverCell(1, "photo"))
	p.chooseFile(".picker", "IMG 1.JPG", camera.Bytes())
	await(p, `one("#drivers img").naturalWidth`, 1200)
	p.click("#paste-rows")
	p.fill("#paste textarea", "021\tSam Okafor\tKestrel, Hart & Co\r\n")
	p.click("#take-pasted")
	p.saveDrivers()
	p.fill("#unlisted [data-id=c] select", "1")
	p.shows("#unlisted .what", "-=Bo=-")
	p.shows("#status", "All is saved.")

	p.visit(d.URL("/pictures"))
	// Opened as a page, this picture would change the key that the browser remembers.
	const logo = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><script>localStorage.clear(); window.ran = true</script></svg>`
	p.chooseFile("#logos", "League.svg", []byte(logo))
	p.click("#logos .use")
	p.mentions("#logos .file-tile", "Used by the league look")
	font, err := os.ReadFile("../../internal/server/web/assets/fonts/barlow-latin-700.woff2")
	require.NoError(t, err)
	p.visit(d.URL("/control"))
	p.click(".tabs [data-graphic=look]")
	p.click("[data-pick=font]")
	p.chooseFile(".picker", "League.woff2", font)
	harness.Until(t, "the font is the league's", func() bool { return gjson.Get(d.Get("/v1/show").Body, "look.font").Str == "fonts/league.woff2" })
	require.Equal(t, http.StatusOK, d.Steer(http.MethodPost, "/v1/show/tower/on", "").Status)
	p.excuse("Blocked script execution").visit(d.URL("/custom/logos/league.svg"))
	assert.False(t, value[bool](p, "!!window.ran"))

	onAir := func(ms int64) {
		d.Sendf(gamerTags, ms)
		d.StateAt(ms)
		assert.JSONEq(t, `[["Ada Lindqvist","photos/img-1.jpg","SE"],["-=Bo=-"],["Sam Okafor","021","Kestrel, Hart & Co"]]`,
			gjson.Get(d.Get("/v1/state").Body, "standings.#.[name,number,team,photo,country]").Raw)
		p.visit(d.URL("/overlay/program"))
		await(p, `/lindqvist/i.test(words(one("[data-graphic=tower]"))) && seen(one("[data-graphic=tower] img[src$='logos/league.svg']"))`, true)
		await(p, `[...document.fonts].some(({family, status}) => family.includes("League font") && status === "loaded") &&
			getComputedStyle(one("[data-graphic=tower] .row")).fontFamily.startsWith('"League font"')`, true)
	}
	onAir(2000)
	d.Stop(os.Interrupt)
	d = harness.Start(t, "serve", "--record", dir)
	onAir(3000)
}

func TestAnEditInExcelAndOneOnThePageAreBothKept(t *testing.T) {
	browser, dir := begin(t), t.TempDir()
	roster := filepath.Join(dir, "roster.csv")
	require.NoError(t, os.WriteFile(roster, []byte("No;Driver;Team;E-mail\n7;Ada;;a@example.com\n8;Bo;;\n"), 0o600))
	d := harness.Start(t, "serve", "--record", dir)
	p := open(browser, t, d.KeyLink("/drivers"), 1400, 900).excuseOutage()
	await(p, `all("#drivers tbody tr").length`, 2)
	p.fill(driverCell(1, "team"), "Mine")
	p.fill(driverCell(2, "color"), "reddish")
	p.click("#save:enabled")
	p.mentions("#status", `Not saved: row 2: "reddish" is not a colour`)
	p.shows("#drivers .wrong th", "2")
	p.fill(driverCell(2, "color"), "f00")

	require.NoError(t, os.WriteFile(roster, []byte("No;Driver;Team;E-mail\n8;Bo Berg;;b@example.com\n7;Ada;Excel;a@example.com\n"), 0o600))
	p.shows(".conflict span", "Team of Ada: you typed “Mine”, but the file was changed to “Excel”.")
	p.click(".conflict .mine")
	p.saveDrivers()
	saved, err := os.ReadFile(roster)
	require.NoError(t, err)
	assert.Equal(t, "\ufeffNo;Driver;Team;E-mail;color\r\n8;Bo Berg;;b@example.com;#ff0000\r\n7;Ada;Mine;a@example.com;\r\n", string(saved))
}
