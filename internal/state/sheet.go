package state

import (
	"encoding/csv"
	"io"
	"strings"
)

// Literal keeps a spreadsheet from running a text as a formula.
func Literal(s string) string {
	if lead := strings.TrimLeft(s, " \t\r\n"); lead != "" && strings.ContainsRune("=+-@", rune(lead[0])) {
		return "'" + s
	}
	return s
}

// FromLiteral undoes Literal.
func FromLiteral(s string) string {
	if text, marked := strings.CutPrefix(s, "'"); marked && Literal(text) == s {
		return text
	}
	return s
}

// WriteSheet writes CSV as a spreadsheet expects it.
func WriteSheet(w io.Writer, records [][]string) error {
	// Without a byte-order mark, Excel reads UTF-8 as the local code page.
	if _, err := io.WriteString(w, "\uFEFF"); err != nil {
		return err
	}
	out := csv.NewWriter(w)
	out.UseCRLF = true
	return out.WriteAll(records)
}
