package imports

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/league/table"
	"github.com/racefeedd/racefeedd/internal/limits"
	"github.com/racefeedd/racefeedd/internal/race"
)

// statuses has the words that people write for how a race ended, as race.Spelling leaves them.
var statuses = func() map[string]frame.Status {
	all := map[string]frame.Status{}
	for status, words := range map[frame.Status]string{
		frame.Finished:     "finished finish fin classified lapped ok",
		frame.Racing:       "running",
		frame.Retired:      "retired ret rtd dnf dns dnq dnpq dnc nc out wd withdrawn didnotfinish didnotstart notclassified disconnected",
		frame.Disqualified: "disqualified dsq dq disq ex excluded",
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = status
		}
	}
	return all
}()

// statusWeight says which status counts when the cells of a row disagree.
var statusWeight = map[frame.Status]int{frame.Racing: 1, frame.Retired: 2, frame.Disqualified: 3}

// statusOf is empty for a cell that names no status.
func statusOf(cell string) frame.Status {
	return statuses[strings.ReplaceAll(race.Spelling(cell), ".", "")]
}

var (
	// placeText matches 3, 3., 3rd and P3.
	placeText = regexp.MustCompile(`^(?i)p? ?([1-9][0-9]{0,3}|0[1-9])(?:\.|st|nd|rd|th|º|°)?$`)
	// lapsDownText matches +1 lap, 2 Laps and +3L.
	lapsDownText = regexp.MustCompile(`^(?i)[+-]? ?([0-9]{1,4}) ?(?:l|laps?|lap\(s\))$`)
	// clockText matches 1:28:37.123, 1:28.617, 1'28.617, 1m 28.617s and 55,404.
	clockText = regexp.MustCompile(`^(?i)(?:(?:([0-9]{1,3})[:h] ?)?([0-9]{1,4})[:m'’] ?)?([0-9]{1,7})(?:[.,"]([0-9]{1,9}))? ?(?:s|secs?)?$`)
	// timeMarks finds minutes or hundredths, which tell a time from points or from a lap's number.
	timeMarks = regexp.MustCompile(`[0-9](?:[:m'’] ?[0-9]|[.,"][0-9]{2})`)
	// oneMarkText matches 1:28:617 and 1.28.617, whose last three digits can only be thousandths.
	oneMarkText = regexp.MustCompile(`^((?:[0-9]+:)?[0-9]+)[:.]([0-9]{2})[:.]([0-9]{3})$`)
)

// numberIn returns the number that a pattern finds in a cell, and reports whether it matches.
func numberIn(pattern *regexp.Regexp, cell string) (int, bool) {
	match := pattern.FindStringSubmatch(table.Unmark(cell))
	if match == nil {
		return 0, false
	}
	n, err := strconv.Atoi(match[1])
	return n, err == nil
}

// parseCount reads a whole number. An empty cell is 0.
func parseCount(cell string, most int64) (int64, error) {
	n, err := strconv.ParseInt(table.Unmark(cell), 10, 64)
	if cell != "" && (err != nil || n < 0 || n > most) {
		return 0, fmt.Errorf("write a whole number from 0 to %d", most)
	}
	return n, nil
}

// parseClock reads a time as people write it, in milliseconds.
func parseClock(cell string) (int64, error) {
	match := clockText.FindStringSubmatch(oneMarkText.ReplaceAllString(cell, "$1:$2.$3"))
	if match == nil {
		return 0, errors.New("write a time such as 1:28.617 or 55.404")
	}
	// Each part is a few digits, or empty.
	part := func(digits string) time.Duration { n, _ := strconv.Atoi(digits); return time.Duration(n) }
	hours, minutes, seconds, decimals := match[1], match[2], match[3], match[4]
	total := part(hours)*time.Hour + part(minutes)*time.Minute + part(seconds)*time.Second + part((decimals + "000000000")[:9])
	switch {
	case minutes != "" && (part(seconds) >= 60 || len(seconds) > 2), hours != "" && part(minutes) >= 60:
		return 0, errors.New("a minute has 60 seconds and an hour 60 minutes; write a time such as 1:28.617")
	case minutes == "" && decimals == "" && part(seconds) >= 1000:
		return 0, errors.New("that could be seconds or milliseconds; write a time such as 1:28.617")
	case total < time.Second && len(strings.TrimRight(decimals, "0")) > 4:
		return 0, errors.New("a spreadsheet has made it a part of a day; give the column the format [h]:mm:ss.000, and copy it again")
	case total > limits.Clock:
		return 0, fmt.Errorf("it is over the limit of %.0f hours", limits.Clock.Hours())
	}
	return total.Round(time.Millisecond).Milliseconds(), nil
}

// ParseDate reads when a session began. A date or a time with no zone is in the one given.
func ParseDate(text string, zone *time.Location) (time.Time, error) {
	if !strings.Contains(text, "T") {
		text = strings.Replace(text, " ", "T", 1)
	}
	// A plus sign that was typed into a query arrives as a space.
	text = strings.Replace(text, " ", "+", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, text, zone); err == nil && at.Year() >= 1900 && at.Year() < 2200 {
			return at.Truncate(time.Millisecond), nil
		}
	}
	return time.Time{}, errors.New("write such as 2025-06-01 or 2025-06-01T19:30:00Z, in the years 1900 to 2199")
}
