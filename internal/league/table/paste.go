package table

import (
	"errors"
	"slices"
	"strings"
)

// Pasted is cells that were copied from somewhere, with or without their header.
type Pasted struct {
	// Columns has the name of the column at each place, or "" if no header says.
	Columns []string
	// Header is nil if there is none.
	Header []string
	Rows   []Row
	// Notes has the lines that were taken for headings or footers, since they fill only the first column.
	Notes []string
}

// ReadPasted is Read for text that need not have a header.
func (f *Format) ReadPasted(data []byte) (*Pasted, error) {
	t, err := f.Read(data)
	if errors.Is(err, ErrNoHeader) {
		return f.split(data)
	} else if err != nil {
		return nil, err
	}
	p := &Pasted{Columns: make([]string, len(t.Header.Cells)), Header: t.Header.Cells, Rows: t.Rows}
	for name, i := range t.at {
		p.Columns[i] = name
	}
	for _, r := range withoutBlanks(t.body) {
		if r.isNote() && !r.isComment() {
			p.Notes = append(p.Notes, Clip(r.Cells[0]))
		}
	}
	return p, nil
}

// split reads text in which no line names two columns.
func (f *Format) split(data []byte) (*Pasted, error) {
	content, _, err := f.decode(data)
	if err != nil {
		return nil, err
	}
	rows, err := (&scanner{rest: content, line: 1, separator: likelySeparator(content)}).rows()
	if err != nil {
		return nil, err
	}
	p := &Pasted{Rows: slices.DeleteFunc(rows, Row.isComment)}
	width := 0
	for _, r := range p.Rows {
		width = max(width, len(r.Cells))
	}
	p.Columns = make([]string, width)
	if len(p.Rows) == 0 || slices.ContainsFunc(p.Rows[0].Cells, IsCarNumber) {
		return p, nil
	}
	// One known name is enough for a header on the first line.
	m := f.meanings()
	for i, cell := range p.Rows[0].Cells {
		if c, known := m[foldHeader(cell)]; known {
			p.Columns[i], p.Header, p.Rows = c.Name, p.Rows[0].Cells, p.Rows[1:]
			break
		}
	}
	return p, nil
}

// likelySeparator is the tab, which spreadsheets copy, unless there is none and most lines have another.
func likelySeparator(content string) byte {
	if strings.Contains(content, "\t") {
		return '\t'
	}
	lines := strings.FieldsFunc(content, func(r rune) bool { return r == '\n' })
	best, most := byte('\t'), len(lines)/2
	for _, separator := range []byte(";,|") {
		n := 0
		for _, line := range lines {
			n += min(1, strings.Count(line, string(separator)))
		}
		if n > most {
			best, most = separator, n
		}
	}
	return best
}
