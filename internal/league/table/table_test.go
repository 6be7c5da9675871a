package table

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The roster's tests try many more ways to save a file.
var points = &Format{
	Name: "table", Example: "name,points", Needs: "name and points", MostBytes: 1000,
	Columns: []Column{{Name: "name", Vague: "driver"}, {Name: "points", Also: "pts"}, {Name: "best_lap"}},
}

func TestTheCallersColumnsAreFoundBelowATitle(t *testing.T) {
	got, err := points.Read([]byte("Round 3\n\nDriver\tE-mail\tPts.\tBest lap\n# a note\nAda  L\tx\t25\tn/a\nTotal\n"))
	require.NoError(t, err)
	require.Len(t, got.Rows, 1)
	row := got.Rows[0]
	assert.Equal(t, 5, row.Line)
	assert.Equal(t, []string{"Ada L", "25", ""}, []string{got.Cell(row, "name"), got.Cell(row, "points"), got.Cell(row, "best_lap")})
	assert.Equal(t, []string{"E-mail"}, got.Ignored)
}

func TestTextWithNoHeaderIsToldWhatOneNeeds(t *testing.T) {
	_, err := points.Read([]byte("\nAda,25"))
	require.ErrorIs(t, err, ErrNoHeader)
	assert.EqualError(t, err, `line 2: "Ada,25" is not a header, and none follows; the header needs name and points`)
}
