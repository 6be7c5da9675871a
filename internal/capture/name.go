package capture

import (
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	extension      = ".pcap.gz"
	nameResolution = time.Millisecond
	// slugBytes keeps a path well inside the 260 characters that Windows allows.
	slugBytes = 40
)

// fileName starts with the time, in UTC so that names sort through a change to
// or from summer time. It also means that no name is one that Windows reserves.
func fileName(at time.Time, feed, label string) string {
	name := at.UTC().Format("2006-01-02T15-04-05.000Z")
	for _, part := range []string{slug(feed), slug(label)} {
		if part != "" {
			name += "_" + part
		}
	}
	return name + extension
}

// slug keeps the letters and digits of text, with a hyphen between words.
func slug(text string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFC.String(text)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	s := strings.Join(words, "-")
	return strings.TrimRight(strings.ToValidUTF8(s[:min(len(s), slugBytes)], ""), "-")
}
