package roster

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

func TestASurnameOrALogoIsEnoughForARow(t *testing.T) {
	r := parsed(t, "No;SURNAME;Logo (file)\n7;de Vries;\n8;;a.png")
	assert.Equal(t, state.Identity{Number: "7", Surname: "de Vries"}, applied(r, state.Identity{Number: "7"}))
	assert.Equal(t, state.Identity{Number: "8", Logo: "a.png"}, applied(r, state.Identity{Number: "8"}))
	assert.Empty(t, r.Warning())
}

func TestALogoIsAPathInsideTheFolder(t *testing.T) {
	for cell, want := range map[string]string{
		"a.png": "a.png", `logos\Red Bull.SVG`: "logos/Red Bull.SVG", "./é #1.webp": "é #1.webp", "n/a": "",
	} {
		r := parsed(t, "id,logo\na,"+cell)
		assert.Equal(t, want, applied(r, state.Identity{ID: "a"}).Logo)
		assert.Empty(t, r.Warning())
	}
}

func TestAnyOtherLogoIsLeftOutWithAWarning(t *testing.T) {
	const outside, ending = "not a path inside the folder of --overlays", "write it with its ending"
	for cell, want := range map[string]string{
		"https://example.com/a.png": outside, `C:\Users\ada\a.png`: outside, `\\nas\a.png`: outside, "/a.png": outside,
		"../a.png": outside, "logos/../../a.png": outside, "logos/": outside,
		"logos/.a.png": "starts with a dot", "yes": ending, "#VALUE!": ending, "page.html": ending,
		strings.Repeat("x", limits.Text) + ".png": "over the limit of 128 bytes",
	} {
		r := parsed(t, "id,name,logo\na,Ada,"+cell+"\nb,Bo,b.png")
		assert.Equal(t, state.Identity{ID: "a", Name: "Ada"}, applied(r, state.Identity{ID: "a"}), cell)
		assert.Equal(t, "b.png", applied(r, state.Identity{ID: "b"}).Logo)
		assert.Contains(t, r.Warning(), "the logo on line 2 of the roster is left out")
		assert.Contains(t, r.Warning(), want, cell)
	}
	assert.Contains(t, parsed(t, "id,logo\na,yes\nb,no\nc,no").Warning(), "(and 2 more left out)")
}

func TestFilesFromWhenTheColumnsWereIgnoredOpenWhole(t *testing.T) {
	for name, file := range map[string]string{
		"repeated columns":    "number,name,logo,Logo,surname,Surname\n7,Ada,,,,",
		"a title like one":    "Team,Logo\nnumber,name\n7,Ada",
		"a repeated number":   "number,name,surname\n7,,Old\n7,Ada,\n7,,Older",
		"a row for nobody":    "number,name,surname\n,,Reserve\n7,Ada,",
		"a rounded id":        "id,number,name,logo\n7.65612E+16,,,a.png\n,7,Ada,",
		"a row found earlier": "id,number,name,logo\na,,,a.png\n,7,Ada,",
	} {
		assert.Equal(t, "Ada", applied(parsed(t, file), state.Identity{ID: "a", Number: "7"}).Name, name)
	}
	assert.Contains(t, parsed(t, "number,surname\n7,A\n7,B").Warning(), `the row on line 3 of the roster is left out: number "7" is also on line 2`)
}

func TestOtherColumnsStayPrivate(t *testing.T) {
	r := parsed(t, "number,name,Last name,E-mail,Address,logo\n7,Ada,Secret,secret@example.com,Secretstra\xdfe,C:\\secret\\a.png\n8,Bo,Secret,,,")
	racer := state.Identity{Number: "7"}
	_, unused := r.Match([]state.Identity{racer})
	assert.Equal(t, state.Identity{Number: "7", Name: "Ada"}, applied(r, racer))
	assert.Contains(t, r.Warning(), "Windows-1252")
	assert.NotContains(t, strings.ToLower(fmt.Sprint(unused, r.Warning(), r.Ignored())), "secret")
}

func TestACountryComesOutAsItsTwoLetterCode(t *testing.T) {
	for cell, want := range map[string]string{
		"se": "SE", "SWE": "SE", "Sweden": "SE", "🇸🇪": "SE", "UK": "GB", "U.K.": "GB", "Scotland": "GB", "united kingdom": "GB",
		"USA": "US", "GER": "DE", "DEU": "DE", "NA": "NA", "Türkiye": "TR", "Cote d'Ivoire": "CI", "Trinidad and Tobago": "TT", "n/a": "",
	} {
		r := parsed(t, "id,Country,Photo\na,"+cell+`,faces\a.jpg`)
		assert.Equal(t, state.Identity{ID: "a", Country: want, Photo: "faces/a.jpg"}, applied(r, state.Identity{ID: "a"}), cell)
		assert.Empty(t, r.Warning())
	}
}

func TestAPhotoOrCountryThatIsNotUnderstoodIsLeftOutWithAWarning(t *testing.T) {
	for _, cell := range []string{"yes", "752", "ZZ", "ZZZ", "EU", "Narnia", "https://example.com/a.png"} {
		r := parsed(t, "id,name,photo,country,Country\na,Ada,"+cell+","+cell+",x")
		assert.Equal(t, state.Identity{ID: "a", Name: "Ada"}, applied(r, state.Identity{ID: "a"}), cell)
		assert.Contains(t, r.Warning(), "the photo on line 2 of the roster is left out")
		assert.Contains(t, r.Warning(), "(and 1 more left out)")
	}
	assert.Contains(t, parsed(t, "id,country\na,Narnia").Warning(), "the country on line 2 of the roster is left out")
}
