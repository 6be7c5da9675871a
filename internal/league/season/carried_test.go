package season

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPointsAreCarriedInHoweverTheTableIsWritten(t *testing.T) {
	for form, text := range map[string]string{
		"a header":                        "name,points\nAda Alder,93.5\nBen 2,71\nCy,-4\n",
		"a title, other columns, a total": "Spring cup\n\nPos;Driver;Team;R1;Pts\n1;Ada Alder;Red;25;93,5\n2;Ben 2;Red;18;71\n3;Cy;Blue;0;−4\n;Total;;43;160,5",
		"pasted cells":                    "Ada Alder\t93,5\r\nBen 2\t71\r\nCy\t-4\r\n",
		"positions and no header":         "After round 5\n1.\tAda Alder\t93.5\n2nd\tBen 2\t71\n=\tCy\t-4",
		"semicolons and decimal commas":   "Ada Alder;93,5\nBen 2;71,0\nCy;-4,0",
		"commas and no header":            "1,Ada Alder,\"93,5\"\n2,Ben 2,71\n3,Cy,-4",
		"a header in another language":    "Fahrer;Punkte\nAda Alder;93,5\nBen 2;71\nCy;-4",
		"typed in a chat":                 "Standings\n1. Ada Alder - 93,5 pts\n2. Ben 2: 71\n3. Cy -4",
	} {
		t.Run(form, func(t *testing.T) {
			got, err := ReadCarried([]byte(text), false)
			require.NoError(t, err)
			assert.Equal(t, []Adjustment{{Driver: "Ada Alder", Points: 93.5}, {Driver: "Ben 2", Points: 71}, {Driver: "Cy", Points: -4}}, got)
		})
	}
}

func TestCarriedPointsAreForTeamsIfAskedOrIfTheHeaderSaysSo(t *testing.T) {
	for text, asked := range map[string]bool{"Team,Points\nRed,40": false, "Red,40": true, "Name,Points\nRed,40": true} {
		got, err := ReadCarried([]byte(text), asked)
		require.NoError(t, err)
		assert.Equal(t, []Adjustment{{Team: "Red", Points: 40}}, got, text)
	}
}

func TestANameMayCarryPointsInEachClass(t *testing.T) {
	got, err := ReadCarried([]byte("team,class,points\nRed,Pro,40\nRed,Am,-"), false)
	require.NoError(t, err)
	assert.Equal(t, []Adjustment{{Team: "Red", Class: "Pro", Points: 40}, {Team: "Red", Class: "Am"}}, got)
}

func TestADoubtfulTableOfPointsIsRefusedWithItsCause(t *testing.T) {
	for text, cause := range map[string]string{
		"name;points\nAda;1.250":     `line 2: "1.250" could be thousands or a fraction; write 1250 or 1.2500`,
		"name,points\nAda,93,5":      `line 2: "5" is beyond the header's 2 columns`,
		"Ada,93,5\nBen,71":           `line 1: "Ada 93 5" is not just a name and points`,
		"Ada\t25\t18\t43":            "put a header above the table",
		"Ada\t25\nBen\t18\nCy 15":    `line 3: "Cy 15" is not just a name and points`,
		"Ada\t#REF!\nBen\t18":        `line 1: "#REF!" is not a number of points`,
		"Ada\t25\nADA\t18":           `line 2: "ADA" is on line 1 too`,
		"name,team\nAda,Red":         "line 1: the header needs name or team, and points",
		"pos,name,points\n1,,25":     "line 2: these points have no name",
		"name,points,total\nAda,1,2": `"points" and "total" mean the same`,
		"Ada\nBen":                   "no line has a name and points",
	} {
		_, err := ReadCarried([]byte(text), false)
		assert.ErrorContains(t, err, cause, text)
	}
}

func FuzzReadCarried(f *testing.F) {
	f.Add([]byte("1. Ada - 93,5 pts\nBen 71"))
	f.Add([]byte("Pos;Driver;Pts\n1;Ada;93,5"))
	f.Fuzz(func(t *testing.T, data []byte) {
		adjustments, err := ReadCarried(data, false)
		assert.NotEqual(t, err == nil, len(adjustments) == 0)
		for _, a := range adjustments {
			assert.NotEmpty(t, a.Driver+a.Team)
		}
	})
}
