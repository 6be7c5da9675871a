package table

import (
	"fmt"
	"strings"
)

// scanner splits CSV into rows. encoding/csv refuses what people type:
// Max "Mad" Power, ="021", a space after a closing quote. With LazyQuotes it
// accepts them, but then that space, "Mad" Max and an unclosed quote each
// swallow the following rows in silence.
type scanner struct {
	rest      string
	line      int
	separator byte
}

// rows reads to the end, and leaves out blank rows.
func (s *scanner) rows() ([]Row, error) {
	rows, err := s.everyRow()
	return withoutBlanks(rows), err
}

func (s *scanner) everyRow() (rows []Row, err error) {
	for s.rest != "" {
		r, err := s.row()
		if err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}

func (s *scanner) row() (Row, error) {
	r := Row{Line: s.line}
	for {
		start := s.rest
		cell, err := s.cell()
		if err != nil {
			return Row{}, err
		}
		r.Cells, r.written = append(r.Cells, Clean(cell)), append(r.written, start[:len(start)-len(s.rest)])
		if s.rest == "" {
			return r, nil
		}
		end := s.rest[0]
		s.rest = s.rest[1:]
		if end == '\n' {
			s.line++
			return r, nil
		}
	}
}

// cell stops at the separator or line break that ends it.
func (s *scanner) cell() (string, error) {
	s.rest = strings.TrimLeft(s.rest, " ")
	if inside, after, ok := cutQuoted(s.rest); ok && s.endsCell(after) {
		s.rest = after
		s.line += strings.Count(inside, "\n")
		return strings.ReplaceAll(inside, `""`, `"`), nil
	}
	end := 0
	for !s.endsCell(s.rest[end:]) {
		end++
	}
	cell := s.rest[:end]
	if strings.HasPrefix(cell, `"`) && strings.Count(cell, `"`)%2 == 1 { // "Mad" Max is fine
		return "", &Error{s.line, fmt.Errorf("the quote that opens %s is not closed; add the closing quote, or remove this one", Clip(cell))}
	}
	s.rest = s.rest[end:]
	return cell, nil
}

func (s *scanner) endsCell(rest string) bool {
	return rest == "" || rest[0] == s.separator || rest[0] == '\n'
}

// cutQuoted cuts text that opens with a quote at the next one that is not doubled.
func cutQuoted(text string) (inside, after string, ok bool) {
	if !strings.HasPrefix(text, `"`) {
		return "", "", false
	}
	for i := 1; i < len(text); i++ {
		if strings.HasPrefix(text[i:], `""`) {
			i++
		} else if text[i] == '"' {
			return text[1:i], strings.TrimLeft(text[i+1:], " "), true
		}
	}
	return "", "", false
}
