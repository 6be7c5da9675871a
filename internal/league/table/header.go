package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// foldHeader drops case, punctuation and a remark such as "(optional)".
func foldHeader(header string) string {
	header, _, _ = strings.Cut(header, "(")
	header = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '#' {
			return unicode.ToLower(r)
		}
		return -1
	}, header)
	if len(header) > 1 {
		return strings.TrimPrefix(header, "#")
	}
	return header
}

// meaning is what a header stands for.
type meaning struct {
	Column
	vague bool
}

// meanings is keyed by headers as foldHeader leaves them.
type meanings map[string]meaning

func (f *Format) meanings() meanings {
	m := meanings{}
	for _, c := range f.Columns {
		for name := range strings.FieldsSeq(c.Name + " " + c.Also) {
			m[foldHeader(name)] = meaning{c, false}
		}
		for name := range strings.FieldsSeq(c.Vague) {
			m[foldHeader(name)] = meaning{c, true}
		}
	}
	return m
}

func (m meanings) count(r Row, countLenient bool) (n int) {
	for _, cell := range r.Cells {
		if c, ok := m[foldHeader(cell)]; ok && (countLenient || !c.Lenient) {
			n++
		}
	}
	return n
}

// findHeader looks for the first line that some separator splits into two or
// more known column names. That skips titles and Excel's "sep=;". The scanner
// is at the next line, or nil if there is no header.
func (m meanings) findHeader(text string, countLenient bool) (header Row, best *scanner) {
	for line, rest := 1, text; rest != "" && best == nil && line <= limits.RosterTitleLines; line++ {
		most := 1
		for _, separator := range []byte(separators) {
			s := &scanner{rest: rest, line: line, separator: separator}
			if r, err := s.row(); err == nil && !r.isNote() && m.count(r, countLenient) > most {
				header, best, most = r, s, m.count(r, countLenient)
			}
		}
		_, rest, _ = strings.Cut(rest, "\n")
	}
	return header, best
}

func (f *Format) noHeader(text string) error {
	if strings.Contains(text, "\x00") {
		return errors.New("this is not a text file; " + saveAsCSV)
	}
	rest := strings.TrimLeft(text, " \t\n")
	first, _, _ := strings.Cut(rest, "\n")
	return &Error{
		Line: 1 + strings.Count(text[:len(text)-len(rest)], "\n"),
		Err:  fmt.Errorf("%q is %w; the header needs %s", Clip(first), ErrNoHeader, f.Needs),
	}
}

// placeColumns finds where the header has each column.
func (t *Table) placeColumns(m meanings, rows []Row) error {
	header := t.Header.Cells
	used := make([]bool, len(header))
	for _, vague := range []bool{false, true} {
		for i, text := range header {
			c, known := m[foldHeader(text)]
			if !known || c.vague != vague {
				continue
			}
			other, taken := t.at[c.Name]
			if taken && !vague && !c.Lenient {
				return fmt.Errorf("the columns %q and %q mean the same; rename or delete one", Clip(header[other]), Clip(text))
			}
			if !taken && (!vague || c.fits(rows, i)) {
				t.at[c.Name], used[i] = i, true
			}
		}
	}
	for i, text := range header {
		if !used[i] && text != "" {
			t.Ignored = append(t.Ignored, Clip(text))
		}
	}
	return nil
}

// fits reports whether the cells at place i can be this column's.
func (c Column) fits(rows []Row, i int) bool {
	return c.Fits == nil || len(rows) == 0 ||
		slices.ContainsFunc(rows, func(r Row) bool { return i < len(r.Cells) && c.Fits(r.Cells[i]) })
}
