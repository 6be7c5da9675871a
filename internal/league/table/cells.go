package table

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// notText matches the start of what a spreadsheet would not keep as it is: a formula, or digits that it would shorten.
const notText = `('*(?:[-=+@]|0[0-9]+$|[0-9]{12,}$))`

var (
	// A spreadsheet that expects another separator starts a cell after a comma or a semicolon too.
	needsMark    = regexp.MustCompile(`(^|[,;])` + notText)
	markedAsText = regexp.MustCompile(`(^|[,;])'` + notText)

	carNumber  = regexp.MustCompile(`^[0-9]+[A-Za-z]?$`)
	wholeFloat = regexp.MustCompile(`^([0-9]+)[.,]0+$`)
)

// Clean leaves single spaces between words, and removes what cannot be seen.
func Clean(cell string) string {
	words := strings.FieldsFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return norm.NFC.String(strings.Trim(strings.Join(words, " "), " \u200b\u200e\u200f"))
}

// IsPlaceholder reports whether a cell only says that it is empty.
func IsPlaceholder(cell string) bool {
	return slices.Contains([]string{"-", "--", "–", "—", "n/a", "#n/a"}, strings.ToLower(cell))
}

// Clip cuts text to the limit, between characters.
func Clip(text string) string {
	if len(text) <= limits.Text {
		return text
	}
	return strings.ToValidUTF8(text[:limits.Text], "")
}

// Unmark turns '021 and ="021", which keep a spreadsheet from
// reading text as a number, into 021. It also turns 21.0 into 21.
func Unmark(cell string) string {
	if inner, ok := strings.CutPrefix(cell, `="`); ok {
		return strings.TrimSuffix(inner, `"`)
	}
	if inner, ok := strings.CutPrefix(cell, "'"); ok {
		return inner
	}
	return wholeFloat.ReplaceAllString(cell, "$1")
}

// CarNumber turns #021 into 021. It keeps leading zeros: 021 and 21 can be two cars in one race.
func CarNumber(cell string) string {
	return strings.TrimSpace(strings.TrimPrefix(Unmark(cell), "#"))
}

// IsCarNumber reports whether a cell holds such as 7, #021 or 12B.
func IsCarNumber(cell string) bool { return carNumber.MatchString(CarNumber(cell)) }
