package browser

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// withPortraits starts a game in which Ada has a green photo and a flag, Ben's photo is not in the folder, and the rest have neither.
func withPortraits(t *testing.T, cars []*car) *game {
	t.Helper()
	folder := t.TempDir()
	for name, text := range map[string]string{
		"ada.svg":    `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="50"><path d="M0 0h40v50H0z" fill="#00ff00"/></svg>`,
		"league.css": `@import "more.css";`,
		"more.css":   `.results .quickest { background: #ff00ff; }`,
		"roster.csv": "id,photo,country\na,ada.svg,SE\nb,gone.png,\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	return newGame(t, cars, "--overlays", folder, "--roster", filepath.Join(folder, "roster.csv"))
}

func TestPhotosAndFlagsAreShownAndAHelmetStandsInOnASheet(t *testing.T) {
	browser := begin(t)
	g := withPortraits(t, trio())
	g.runTo(10_000)
	p := open(browser, t, "about:blank", 1920, 1080).excuse("404")
	ada := []string{"photo", "country"}
	for graphic, want := range map[string][][]string{
		"results": {ada, {"helmet"}, {"helmet"}},
		"grid":    {ada, {"helmet"}, {"helmet"}},
		"battle":  {ada, {}},
		"driver":  {ada},
	} {
		p.visit(g.URL("/overlay/" + graphic))
		await(p, `all(".step, .starter, .plate").map((card) => [...card.querySelectorAll("img, svg")].filter(seen).map((e) => e.classList[0]))`, want)
	}
}

func TestGridShowsQualifyingTimes(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio()[:2])
	g.frame["kind"] = "qualifying"
	g.cars[0].more["result"], g.cars[1].more["result"] = fields{"best_lap_ms": 29_250}, fields{"best_lap_ms": 29_500}
	g.runTo(3000)
	p := open(browser, t, g.URL("/overlay/grid"), 1920, 1080)
	p.shows(".pole", "Provisional pole Ada Alder 29.250")

	g.frame, g.cars, g.clockMs = fields{"race_id": 2, "kind": "race", "track": "Test Ring"}, trio(), -3000
	g.cars[0].id, g.cars[1].id = "b", "a"
	g.send()
	p.shows(".pole", "Pole position Ada Alder 29.250")
	p.shows(".starter", "1 Ada Alder 29.250", "2 Ben Birch 29.500", "3 Cy Cedar")
}

func TestCompactDriverShowsTheGapWithinItsClass(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.cars[0].more["class"], g.cars[1].more["class"], g.cars[2].more["class"] = "LMP", "GT", "GT"
	g.runTo(10_000)
	p := open(browser, t, g.URL("/overlay/driver?racer=cedar"), 440, 200)
	p.shows(".clock", "Lap 1 / 10 Gap +2.7")
	p.visit(g.URL("/overlay/driver?racer=birch"))
	p.shows(".clock", "Lap 1 / 10 LEADER")
}

// savedPicture is what savePicture downloaded, with how many of its pixels have each of the colours of withPortraits.
type savedPicture struct {
	Error, Name            string
	Height, Green, Magenta int
}

func (p *page) savePicture(arguments string) savedPicture {
	p.t.Helper()
	return value[savedPicture](p, `await (async () => {
		let png, name;
		URL.createObjectURL = (blob) => (png = blob, "#");
		HTMLAnchorElement.prototype.click = function () { name = this.download; };
		const error = await (await import("/assets/picture/save.js")).savePicture(`+arguments+`);
		if (error) return {error};
		const image = await createImageBitmap(png), canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
		canvas.drawImage(image, 0, 0);
		const pixels = new Uint32Array(canvas.getImageData(0, 0, image.width, image.height).data.buffer);
		const [green, magenta] = [0xff00ff00, 0xffff00ff].map((colour) => pixels.filter((pixel) => pixel === colour).length);
		return {name, height: image.height, green, magenta};
	})()`)
}

func TestSavedPictureHasTheWholeFieldInTheLeaguesLook(t *testing.T) {
	browser := begin(t)
	g := withPortraits(t, append(trio()[:2], bigField(31)[5:]...))
	g.frame["laps"] = 1
	g.runTo(40_000)
	g.StateAt(40_000)
	g.cueProgram(fields{"look": fields{"css": "league.css"}})
	p := open(browser, t, g.URL("/overlay/banner"), 900, 480).excuse("404")

	saved := p.savePicture(`"results", {run: 1}`)
	require.Empty(t, saved.Error)
	assert.Regexp(t, `^\d{4}-\d\d-\d\d_test-ring_race_results\.png$`, saved.Name)
	assert.Greater(t, saved.Height, 28*40, "28 lines, where a page has 22")
	assert.Greater(t, saved.Green, 50_000, "the winner's photo")
	assert.Greater(t, saved.Magenta, 10_000, "the league's style sheet")

	assert.Contains(t, p.savePicture(`"grid", {race: "unknown"}`).Error, `no race has the key "unknown"`)
	assert.Contains(t, p.savePicture(`"results", {class: "LMP"}`).Error, "nobody is in the class LMP")
	assert.Zero(t, value[int](p, `all("iframe").length`))
}
