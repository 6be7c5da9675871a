// Package table reads a table as a person typed it, a spreadsheet saved it, or
// someone pasted it. The caller says which columns it knows, and gives the cells their meaning.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/racefeedd/racefeedd/internal/recording/text"
)

const (
	separators = ",;\t|"
	saveAsCSV  = `save it as "CSV UTF-8"`
)

// ErrNoHeader is in the error for text in which no line names two known columns.
var ErrNoHeader = errors.New("not a header, and none follows")

// Error is a mistake on one line.
type Error struct {
	Line int
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Err) }
func (e *Error) Unwrap() error { return e.Err }

// Format describes one kind of table.
type Format struct {
	// Name is what messages call it, such as "roster".
	Name    string
	Columns []Column
	// Example is a header, such as "number,name,team".
	Example string
	// Needs ends the sentence "the header needs".
	Needs string
	// MostBytes is the limit on its size.
	MostBytes int
}

// Column is one that the caller knows. Headers ignore case, spaces and punctuation.
type Column struct {
	// Name is its usual header, and what Table's methods take.
	Name string
	// Also has its other headers, each as one word, with spaces between them.
	Also string
	// Vague has headers that count only when the column has no clear one: beside "Number", "Car" is the make.
	Vague string
	// Fits, if set, must accept a cell below a vague header for that header to count.
	Fits func(cell string) bool
	// Lenient marks a column that may be there twice, and that helps to find the header only if no line
	// would be one without it. A title such as "Team,Logo" thus stays a title.
	Lenient bool
}

// Table is a header and the rows below it.
type Table struct {
	Header Row
	// Rows leaves out blank rows, comments, headings, footers and repeats of the header.
	Rows []Row
	// Notes has the headings and footers: the rows that fill only the first column.
	Notes []Row
	// Ignored has the headers of the columns that are not used.
	Ignored []string
	// Warning names the first line that was read as Windows-1252, which may be the wrong encoding.
	Warning string

	at map[string]int
	// The rest is what Rewrite needs: the lines above the header, and every row below it.
	format    *Format
	title     []string
	body      []Row
	separator byte
	encoding  encoding.Encoding
}

// Row is a line of the table. Its cells have been through Clean.
type Row struct {
	Line  int
	Cells []string
	// written has the cells as they are in the file, quotes and all.
	written []string
}

// Read finds the table in data. The error for a mistake says what to do, and is an *Error if it is on one line.
func (f *Format) Read(data []byte) (*Table, error) {
	content, first1252, err := f.decode(data)
	if err != nil {
		return nil, err
	}
	m := f.meanings()
	header, s := m.findHeader(content, false)
	if s == nil {
		header, s = m.findHeader(content, true)
	}
	if s == nil {
		return nil, f.noHeader(content)
	}
	body, err := s.everyRow()
	if err != nil {
		return nil, err
	}
	t := &Table{
		Header: header, at: map[string]int{}, format: f, title: strings.SplitN(content, "\n", header.Line)[:header.Line-1],
		body: body, separator: s.separator, encoding: encodingOf(data, first1252 > 0),
	}
	rows := withoutBlanks(body)
	if err := t.placeColumns(m, rows); err != nil {
		return nil, &Error{header.Line, err}
	}
	if first1252 > 0 {
		t.Warning = t.encodingWarning(f.Name, first1252, rows)
	}
	for _, row := range rows {
		if err := row.check(len(header.Cells)); err != nil {
			return nil, &Error{row.Line, err}
		}
		if !row.isNote() && !t.isHeader(row) {
			t.Rows = append(t.Rows, row)
		} else if row.isNote() && !row.isComment() {
			t.Notes = append(t.Notes, row)
		}
	}
	return t, nil
}

func (f *Format) decode(data []byte) (content string, first1252 int, err error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return "", 0, errors.New("this is a workbook (.xlsx or .ods), not CSV; " + saveAsCSV)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return "", 0, errors.New("this is a workbook (.xls), not CSV; " + saveAsCSV)
	case len(data) > f.MostBytes:
		return "", 0, fmt.Errorf("the file is over the limit of %d bytes; keep only the racers' rows", f.MostBytes)
	}
	lines, first1252 := text.Lines(data)
	content = strings.Join(lines, "\n")
	if strings.TrimSpace(content) == "" {
		return "", 0, errors.New("the file is empty; start it with a header such as " + f.Example)
	}
	return content, first1252, nil
}

// encodingWarning quotes only the cells that are used and that the encoding
// affects. The others could push them past the length limit, or be private.
func (t *Table) encodingWarning(name string, line int, rows []Row) string {
	var affected []string
	if r := slices.IndexFunc(rows, func(r Row) bool { return r.Line == line }); r >= 0 {
		cells := rows[r].Cells
		for _, i := range slices.Sorted(maps.Values(t.at)) {
			if i < len(cells) && utf8.RuneCountInString(cells[i]) != len(cells[i]) {
				affected = append(affected, cells[i])
			}
		}
	}
	var gives string
	if len(affected) > 0 {
		gives = fmt.Sprintf(", which gives %q", Clip(strings.Join(affected, ", ")))
	}
	return fmt.Sprintf("line %d of the %s is not UTF-8, so it was read as Windows-1252%s; "+
		"if any name looks wrong, open the file and %s", line, name, gives, saveAsCSV)
}

// Has reports whether the table has any of the columns.
func (t *Table) Has(columns ...string) bool {
	return slices.ContainsFunc(columns, func(c string) bool {
		_, ok := t.at[c]
		return ok
	})
}

// Cell is empty for a column that the table or the row lacks, and for such as "-" and "n/a".
// The cell of t.Header is the column's header as it was written.
func (t *Table) Cell(r Row, column string) string {
	if i, ok := t.at[column]; ok {
		return r.Cell(i)
	}
	return ""
}

// Cell returns the cell at a place, as Table.Cell does. It takes off the apostrophe that keeps '=Max= from being a formula.
func (r Row) Cell(i int) string {
	if i >= len(r.Cells) || IsPlaceholder(r.Cells[i]) {
		return ""
	}
	return markedAsText.ReplaceAllString(r.Cells[i], "$1$2")
}

func (t *Table) isHeader(r Row) bool {
	return slices.EqualFunc(r.Cells, t.Header.Cells, strings.EqualFold)
}

// isNote reports whether the row is a comment, or a heading or footer that
// fills only the first column.
func (r Row) isNote() bool { return r.isComment() || isBlank(r.Cells[1:]) }

func (r Row) isComment() bool { return strings.HasPrefix(r.Cells[0], "# ") && !IsCarNumber(r.Cells[0]) }

// check finds a row that was typed with another separator, or with too many.
func (r Row) check(width int) error {
	if r.isComment() {
		return nil
	}
	if isBlank(r.Cells[1:]) {
		parts := strings.FieldsFunc(r.Cells[0], func(c rune) bool { return strings.ContainsRune(separators, c) })
		if len(parts) >= width || len(parts) > 1 && IsCarNumber(parts[0]) {
			return fmt.Errorf("%q is all in one column; separate its values as the header does", Clip(r.Cells[0]))
		}
	}
	for i := width; i < len(r.Cells); i++ {
		if r.Cells[i] != "" {
			return fmt.Errorf("%q is beyond the header's %d columns; put quotes round a value that holds the separator",
				Clip(r.Cells[i]), width)
		}
	}
	return nil
}

func withoutBlanks(rows []Row) []Row {
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return isBlank(r.Cells) })
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(c string) bool { return c != "" })
}
