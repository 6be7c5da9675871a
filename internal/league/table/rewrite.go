package table

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// Edit is a row that Rewrite is to keep or add.
type Edit struct {
	// Line is that of one of the table's Rows. Any other, such as 0, adds a row.
	Line int
	// Changes has the new text of cells, by column.
	Changes map[string]string
}

// Rewrite returns the file with only these rows, in which no changed cell is a formula. The rows that it had stay in
// their order, and new ones follow the last of them. A column that it lacks goes at the end. All else stays as it was
// written: the separator, titles, comments and unknown columns. It fails if the file's encoding cannot hold the text.
func (t *Table) Rewrite(edits []Edit) ([]byte, error) {
	at, header := t.widened(edits)
	join := func(cells []string) string { return strings.Join(cells, string(t.separator)) }
	edited := func(written []string, e Edit) string {
		cells := make([]string, len(header))
		copy(cells, written)
		for column, text := range e.Changes {
			cells[at[column]] = quote(text)
		}
		return join(cells)
	}

	// A row that has no edit is deleted.
	rows, last := map[int]*Edit{}, t.Header.Line
	for _, r := range t.Rows {
		rows[r.Line], last = nil, r.Line
	}
	var added []string
	for _, e := range edits {
		if _, exists := rows[e.Line]; exists {
			rows[e.Line] = &e
		} else {
			added = append(added, edited(nil, e))
		}
	}
	lines := slices.Clone(t.title)
	for _, r := range slices.Concat([]Row{t.Header}, t.body) {
		switch e, isRow := rows[r.Line]; {
		case t.isHeader(r):
			lines = append(lines, join(header))
		case !isRow:
			lines = append(lines, join(r.written))
		case e != nil:
			lines = append(lines, edited(r.written, *e))
		}
		if r.Line == last {
			lines = append(lines, added...)
		}
	}
	data, err := t.encoding.NewEncoder().Bytes([]byte(strings.Join(lines, "\r\n") + "\r\n"))
	if err != nil {
		return nil, errors.New("the file is not UTF-8, so some of these letters would be lost; open it in a spreadsheet, " + saveAsCSV + ", and save here again")
	}
	return data, nil
}

// widened returns the columns' places and the header, with the columns that the edits need.
func (t *Table) widened(edits []Edit) (at map[string]int, header []string) {
	at, header = map[string]int{}, slices.Clone(t.Header.written)
	for _, c := range t.format.Columns {
		if t.Has(c.Name) {
			at[c.Name] = t.at[c.Name]
		} else if slices.ContainsFunc(edits, func(e Edit) bool { _, changed := e.Changes[c.Name]; return changed }) {
			at[c.Name], header = len(header), append(header, c.Name)
		}
	}
	return at, header
}

func quote(text string) string {
	text = needsMark.ReplaceAllString(text, "$1'$2")
	if strings.ContainsAny(text, separators+"\"\n") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

// encodingOf says how a file is to be written again.
func encodingOf(data []byte, readAs1252 bool) encoding.Encoding {
	switch {
	case readAs1252:
		// It may really be Polish or Russian. Writing the same bytes back keeps it right in its owner's Excel.
		return charmap.Windows1252
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		// Only in UTF-16 does Excel split at tabs.
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	}
	// Without a byte-order mark, Excel misreads accents.
	return unicode.UTF8BOM
}
