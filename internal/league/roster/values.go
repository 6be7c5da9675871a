package roster

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/racefeedd/racefeedd/internal/league/table"
	"github.com/racefeedd/racefeedd/internal/limits"
)

var (
	hexColor   = regexp.MustCompile(`^(?:#|0x)?([0-9a-f]{3}|[0-9a-f]{6})$`)
	picture    = regexp.MustCompile(`(?i)\.(png|apng|jpe?g|jfif|svg|webp|avif|gif|bmp|ico)$`)
	scientific = regexp.MustCompile(`^[0-9]([.,][0-9]+)?[Ee]\+[0-9]+$`)
)

// foldName makes names equal that differ only in case, spacing or how their
// accents are encoded.
func foldName(name string) string { return strings.ToLower(strings.ToUpper(table.Clean(name))) }

func parseID(cell string) (string, error) {
	if scientific.MatchString(cell) {
		return "", fmt.Errorf("id %q is a long number that the spreadsheet has rounded; format the column as Text and type it again", table.Clip(cell))
	}
	return table.Unmark(cell), nil
}

// parseColor returns #rrggbb, or nothing for an empty cell.
func parseColor(cell string) (string, error) {
	if cell == "" {
		return "", nil
	}
	match := hexColor.FindStringSubmatch(strings.ToLower(table.Unmark(cell)))
	if match == nil {
		return "", fmt.Errorf("%q is not a colour; write # and six hex digits, such as #e10600", table.Clip(cell))
	}
	hex := match[1]
	if len(hex) == 3 {
		hex = string([]byte{hex[0], hex[0], hex[1], hex[1], hex[2], hex[2]})
	}
	return "#" + hex, nil
}

// parsePicture returns a path with forward slashes, or nothing for an empty cell.
// Its errors are served, so they do not quote what may be a private path or link.
func parsePicture(cell string) (string, error) {
	file := strings.TrimPrefix(strings.ReplaceAll(cell, `\`, "/"), "./")
	switch {
	case cell == "":
		return "", nil
	case !fs.ValidPath(file) || strings.Contains(file, ":"):
		return "", errors.New("it is not a path inside the folder of --overlays; upload the picture or copy it there, and write such as logos/team.png")
	case strings.Contains("/"+file, "/."):
		return "", errors.New("a name that starts with a dot is not served; rename the file or folder")
	case !picture.MatchString(file):
		return "", errors.New("it is not a picture's file name; write it with its ending, such as .png, .svg, .jpg or .webp")
	case len(file) > limits.Text:
		return "", fmt.Errorf("its path is over the limit of %d bytes; shorten it", limits.Text)
	}
	return file, nil
}
