package roster

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/state"
)

type cells = map[string]string

// editing watches a file, which is not there if content is empty.
func editing(t *testing.T, content string) *Watcher {
	t.Helper()
	path := filepath.Join(t.TempDir(), "roster.csv")
	if content != "" {
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	}
	w := WatchOptional(path, nil)
	t.Cleanup(w.Close)
	return w
}

func onDisk(t *testing.T, w *Watcher) string {
	t.Helper()
	data, err := os.ReadFile(w.path)
	require.NoError(t, err)
	return string(data)
}

func asExcelSaves(lines ...string) string { return "\ufeff" + strings.Join(lines, "\r\n") + "\r\n" }

func TestASaveChangesOnlyWhatWasEdited(t *testing.T) {
	w := editing(t, "Sunday league\n\nNo.;Driver;E-mail;Notes\n# the pros\n'021;Ada  L;ada@example.com;\"two\nlines\"\n\n"+
		"8;Bo;bo@example.com;=A1\nNo.;Driver;E-mail;Notes\n9;Cy;n/a\nTotal: 3\n")
	sheet := w.Sheet()
	assert.Equal(t, []SheetRow{
		{5, cells{"number": "021", "name": "Ada L"}}, {8, cells{"number": "8", "name": "Bo"}}, {10, cells{"number": "9", "name": "Cy"}},
	}, sheet.Rows)
	assert.Equal(t, []string{"E-mail", "Notes"}, sheet.OtherColumns)

	sheet.Rows[0].Cells["team"], sheet.Rows[1].Cells["name"] = "Kestrel; Hart", `Bo "B" Berg`
	rows := []SheetRow{sheet.Rows[0], sheet.Rows[1], {}, {Cells: cells{"number": "007", "name": "Di", "color": "1E9000"}}}
	saved, err := w.Save(sheet.Version, rows)
	require.NoError(t, err)
	assert.Equal(t, asExcelSaves("Sunday league", "", "No.;Driver;E-mail;Notes;team;color", "# the pros",
		"'021;Ada  L;ada@example.com;\"two\nlines\";\"Kestrel; Hart\";", "", `8;"Bo ""B"" Berg";bo@example.com;=A1;;`,
		"No.;Driver;E-mail;Notes;team;color", "#007;Di;;;;#1e9000", "Total: 3"), onDisk(t, w))
	assert.Equal(t, w.Sheet(), saved)
	assert.Equal(t, "Di", applied(w.Current(), state.Identity{Number: "007"}).Name, "it is in use at once")
}

func TestWhatIsTypedNeverBecomesAFormulaOrLosesDigits(t *testing.T) {
	for typed, written := range map[string]string{
		"=1+1": "'=1+1", "-=Bob=-": "'-=Bob=-", "+44": "'+44", "@ada": "'@ada", "'=x": "''=x", "a;=1+1": `"a;'=1+1"`,
		"007": "'007", "76561198000000001": "'76561198000000001", "'t Hooft": "'t Hooft", "Jean-Luc": "Jean-Luc",
	} {
		w := editing(t, "game_name,name\n")
		saved, err := w.Save(w.Sheet().Version, []SheetRow{{Cells: cells{"game_name": typed, "name": "Ada", "team": typed}}})
		require.NoError(t, err, typed)
		assert.Equal(t, asExcelSaves("game_name,name,team", written+",Ada,"+written), onDisk(t, w))
		assert.Equal(t, typed, saved.Rows[0].Cells["team"])
		assert.Equal(t, state.Identity{Name: "Ada", Team: typed}, applied(w.Current(), state.Identity{Name: typed}))
	}
}

func TestUnicodeTextFromExcelStaysUTF16(t *testing.T) {
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	before, _ := encoder.NewEncoder().String("id\tname\r\n")
	after, _ := encoder.NewEncoder().String("id\tname\r\na\tŁukasz\r\n")
	w := editing(t, before)
	_, err := w.Save(w.Sheet().Version, []SheetRow{{Cells: cells{"id": "a", "name": "Łukasz"}}})
	require.NoError(t, err)
	assert.Equal(t, after, onDisk(t, w))
}

func TestASaveKeepsTheBytesOfAFileThatIsNotUTF8(t *testing.T) {
	// A Polish Excel saves Łukasz and Łódź so.
	const file = "number;name;town\r\n7;\xa3ukasz;\xa3\xf3d\x9f\r\n"
	w := editing(t, file)
	sheet := w.Sheet()
	_, err := w.Save(sheet.Version, []SheetRow{sheet.Rows[0], {Cells: cells{"number": "8", "name": "鈴木"}}})
	require.ErrorContains(t, err, `save it as "CSV UTF-8"`)
	assert.Equal(t, file, onDisk(t, w))

	saved, err := w.Save(sheet.Version, []SheetRow{sheet.Rows[0], {Cells: cells{"number": "8", "name": "Zoë"}}})
	require.NoError(t, err)
	assert.Equal(t, file+"8;Zo\xeb;\r\n", onDisk(t, w))
	assert.Contains(t, saved.Warning, "Windows-1252")
}

func TestASaveWithAMistakeNamesItsRowAndChangesNothing(t *testing.T) {
	const file = "Title\nnumber,name\n7,Ada\n"
	w := editing(t, file)
	sheet := w.Sheet()
	for want, row := range map[string]SheetRow{
		`row 3: number "7" is also on row 1`:                    {Cells: cells{"number": "7", "name": "Bo"}},
		`row 3: "reddish" is not a colour`:                      {Cells: cells{"name": "Bo", "color": "reddish"}},
		"row 3: the row does not say who it is for":             {Cells: cells{"team": "Red"}},
		"row 3: in the file this would not be read as a driver": {Cells: cells{"number": "8"}},
		"row 3: the name is over the limit of 128 bytes":        {Cells: cells{"name": strings.Repeat("x", limits.Text+1)}},
		`row 3: a roster has no column "mail"`:                  {Cells: cells{"mail": "x"}},
		"row 3: line 3 is not the file's next row":              sheet.Rows[0],
	} {
		_, err := w.Save(sheet.Version, []SheetRow{sheet.Rows[0], {}, row})
		var mistake *RowError
		require.ErrorAs(t, err, &mistake, want)
		assert.Contains(t, mistake.Message, want)
		assert.Equal(t, 3, mistake.Row)
		assert.Equal(t, file, onDisk(t, w))
	}
}

func TestAnEditMadeMeanwhileIsNeverOverwritten(t *testing.T) {
	for _, before := range []string{"", "number,name\n7,Ada\n"} {
		w := editing(t, before)
		sheet := w.Sheet()
		require.NoError(t, os.WriteFile(w.path, []byte("number,name\n7,Excel\n"), 0o600))
		_, err := w.Save(sheet.Version, nil)
		require.ErrorIs(t, err, ErrChanged)
		assert.Equal(t, "number,name\n7,Excel\n", onDisk(t, w))
	}
}

func TestAFileThatCannotBeReplacedIsLeftWithAdvice(t *testing.T) {
	w := editing(t, "number,name\n7,Ada\n")
	require.NoError(t, os.Chmod(w.path, 0o400))
	_, err := w.Save(w.Sheet().Version, nil)
	require.ErrorContains(t, err, "if it is open in Excel, close it there and save again")
	assert.Equal(t, 1, w.Current().Len())
}

func TestAMistakeInARowCanBeFixedButAFileThatIsNoTableIsLeftAlone(t *testing.T) {
	w := editing(t, "Title\nnumber,name,color\n7,Ada,\n8,Bo,reddish\n")
	sheet := w.Sheet()
	assert.Equal(t, 2, sheet.Mistake.Row)
	sheet.Rows[1].Cells["color"] = "f00"
	_, err := w.Save(sheet.Version, sheet.Rows)
	require.NoError(t, err)
	require.NoError(t, w.Err())

	w = editing(t, "number,name\n7,\"Ada\n")
	assert.Contains(t, w.Sheet().ReadOnly, "line 2: the quote")
	_, err = w.Save(w.Sheet().Version, nil)
	assert.ErrorContains(t, err, "must first be fixed")
}

func TestOtherTagsFindTheSameRow(t *testing.T) {
	r := parsed(t, "number,game_name,name,other_tags\n7,ada,Ada,\"xX_Ada; A,L\"\n8,bo,Bo,ADA;xx_ada")
	for _, tag := range []string{"ada", "XX_ADA", "A;L"} {
		assert.Equal(t, state.Identity{Name: "Ada", Number: "7"}, applied(r, state.Identity{Name: tag}), tag)
	}
	assert.Contains(t, r.Warning(), `a tag on line 3 of the roster is left out: "xx_ada" is also on line 2`)
}

func TestTheRowForAnUnlistedRacerFindsItAndNoOther(t *testing.T) {
	racers := []state.Identity{
		{ID: "a", Name: "-=Ada=-", Number: "7"}, {ID: "b", Name: "Player", Number: "08"}, {ID: "c", Name: "player", Number: "7"}, {ID: "007", Name: "-"},
	}
	w := editing(t, "")
	var rows []SheetRow
	for _, racer := range w.Current().Unlisted(racers) {
		rows = append(rows, SheetRow{Cells: racer.Cells})
	}
	assert.Equal(t, []SheetRow{
		{Cells: cells{"game_name": "-=Ada=-", "name": "-=Ada=-"}}, {Cells: cells{"number": "08", "name": "Player"}},
		{Cells: cells{"id": "c", "name": "player"}}, {Cells: cells{"id": "007", "name": "007"}},
	}, rows)
	_, err := w.Save(w.Sheet().Version, rows)
	require.NoError(t, err)
	unlisted, unsettled := w.Current().Match(racers)
	assert.Empty(t, unlisted)
	assert.Empty(t, unsettled)
}

func TestPastedRowsAreReadWithOrWithoutAHeader(t *testing.T) {
	for text, want := range map[string]Pasted{
		"Round 1\nNo.\tDriver\tE-mail\n#021\tAda\ta@b.c\nAm class\n": {
			Columns: []string{"number", "name", ""}, Header: []string{"No.", "Driver", "E-mail"}, Rows: [][]string{{"021", "Ada", "a@b.c"}},
			Skipped: []string{"Am class"},
		},
		"7\tAda L\ta@b.c\tHart, Co\tSWE\t#E00\r\n8\tBo\r\n": {
			Columns: []string{"number", "name", "", "team", "country", "color"},
			Rows:    [][]string{{"7", "Ada L", "a@b.c", "Hart, Co", "SWE", "#ee0000"}, {"8", "Bo", "", "", "", ""}},
		},
		"Ada L;Red\nBo;Blue":   {Columns: []string{"name", "team"}, Rows: [][]string{{"Ada L", "Red"}, {"Bo", "Blue"}}},
		"Ada\nPower, Max\nBob": {Columns: []string{"name"}, Rows: [][]string{{"Ada"}, {"Power, Max"}, {"Bob"}}},
		"Gamertag\nxX_Ada":     {Columns: []string{"game_name"}, Header: []string{"Gamertag"}, Rows: [][]string{{"xX_Ada"}}},
	} {
		got, err := ReadPasted([]byte(text))
		require.NoError(t, err, text)
		assert.Equal(t, want, got, text)
	}
	for text, want := range map[string]string{
		"": "no drivers", "number\tname\n": "no drivers", "PK\x03\x04": "workbook", strings.Repeat("Ada\n", limits.PastedRows+1): "limit of 2000 rows",
	} {
		_, err := ReadPasted([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

// FuzzRewrite checks that adding a row to any good roster leaves its other rows as they were.
func FuzzRewrite(f *testing.F) {
	f.Add([]byte("Title\nno;driver;mail\n# note\n'021;\"A; B\";x\n\nTotal\n"), "-=Bo=-")
	f.Add([]byte("Car,name\n488 GT3,\"Mad\" Max\n"), `"a,=b`)
	f.Fuzz(func(t *testing.T, file []byte, name string) {
		old, err := readTable(file)
		if err != nil {
			return
		}
		rows := slices.Concat(newSheet(old).Rows, []SheetRow{{Cells: cells{"id": "new", "name": name, "team": "Red"}}})
		data, err := rewrite(old, rows)
		if err != nil {
			return
		}
		_, err = Parse(data)
		require.NoError(t, err)
		now, err := readTable(data)
		require.NoError(t, err)
		require.True(t, slices.EqualFunc(newSheet(now).Rows, rows, func(a, b SheetRow) bool { return sameCells(a.Cells, b.Cells) }))
	})
}
