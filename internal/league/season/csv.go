package season

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/racefeedd/racefeedd/internal/state"
)

// WriteCSV writes the standings for a spreadsheet, with a column for each round. The last column lists the rounds that are dropped.
func (s *Standings) WriteCSV(w io.Writer) error {
	number := func(points float64) string { return strconv.FormatFloat(points, 'f', -1, 64) }
	header := []string{"pos", "name", "points", "team", "class", "wins", "adjusted"}
	for i, round := range s.Rounds[:s.After] {
		header = append(header, strings.TrimSpace(fmt.Sprintf("R%d %s", i+1, round.Name)))
	}
	records := [][]string{append(header, "dropped")}
	for _, r := range s.Standings {
		record := []string{strconv.Itoa(r.Pos), state.Literal(r.Name), number(r.Points), state.Literal(r.Team), state.Literal(r.Class), strconv.Itoa(r.Wins), number(r.Adjusted)}
		var dropped []string
		for i, round := range r.Rounds {
			record = append(record, "")
			if round.Points != nil {
				record[len(record)-1] = number(*round.Points)
			}
			if round.Dropped {
				dropped = append(dropped, fmt.Sprintf("R%d", i+1))
			}
		}
		records = append(records, append(record, strings.Join(dropped, " ")))
	}
	return state.WriteSheet(w, records)
}
