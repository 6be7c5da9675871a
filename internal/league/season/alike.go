package season

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// shortestName is the fewest letters with which a likeness is more than chance.
const shortestName = 5

// alike returns the pairs of names that look like one driver's, the better placed first. Two who met in a session are not one.
func alike(rows []*Row) (pairs [][2]string) {
	rows = rows[:min(len(rows), limits.AlikeNames)]
	names := make([]plainName, len(rows))
	for i, r := range rows {
		names[i] = plain(r.Name)
	}
	for i, a := range rows {
		for k, b := range rows[:i] {
			if names[i].resembles(names[k]) && keyOf(a.Name) != keyOf(b.Name) && !slices.ContainsFunc(a.sessions, func(s int) bool { return slices.Contains(b.sessions, s) }) {
				pairs = append(pairs, [2]string{b.Name, a.Name})
			}
		}
	}
	return pairs[:min(len(pairs), limits.AlikeNames)]
}

// plainName is a name in small letters, without accents, digits or punctuation.
type plainName struct {
	words []string
	// letters has the words as they come, and sorted has them in alphabetical order.
	letters, sorted string
}

func plain(name string) plainName {
	unaccented := strings.Map(func(c rune) rune {
		if unicode.IsMark(c) {
			return -1
		}
		return unicode.ToLower(c)
	}, norm.NFD.String(name))
	words := strings.FieldsFunc(unaccented, func(c rune) bool { return !unicode.IsLetter(c) })
	return plainName{words, strings.Join(words, ""), strings.Join(slices.Sorted(slices.Values(words)), "")}
}

// resembles is true of "Sam Okafor" and each of "Okafor, Sam", "SamOkafor_77", "[KRT] Sam Okafor", "Sam Okafer", "S. Okafor" and "Samuel Okafor".
func (a plainName) resembles(b plainName) bool {
	if len(a.letters) > len(b.letters) {
		a, b = b, a
	}
	if len(a.letters) < shortestName {
		return a.letters != "" && a.letters == b.letters
	}
	sameSurname := len(a.words) > 1 && len(b.words) > 1 && a.words[len(a.words)-1] == b.words[len(b.words)-1]
	return a.sorted == b.sorted || strings.Contains(b.letters, a.letters) || differByALetter(a.letters, b.letters) ||
		(sameSurname && strings.HasPrefix(b.words[0], a.words[0]))
}

// differByALetter reports whether one letter has been changed or left out, or two have changed places.
func differByALetter(shorter, longer string) bool {
	start := 0
	for start < len(shorter) && shorter[start] == longer[start] {
		start++
	}
	shorter, longer = shorter[start:], longer[start:]
	if len(shorter) != len(longer) || shorter == "" {
		return len(longer) > 0 && shorter == longer[1:]
	}
	return shorter[1:] == longer[1:] || (len(shorter) > 1 && shorter[0] == longer[1] && shorter[1] == longer[0] && shorter[2:] == longer[2:])
}
