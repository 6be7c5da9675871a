package roster

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/racefeedd/racefeedd/internal/limits"
)

const saveAsCSV = `save it as "CSV UTF-8"`

// lineBreaks also drops byte-order marks, and the end-of-file mark of DOS.
var lineBreaks = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n", "\ufeff", "", "\x1a", "")

// decodeText returns the file as UTF-8 with LF line breaks.
func decodeText(data []byte) (string, error) {
	switch {
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return "", errors.New("this is a workbook (.xlsx or .ods), not CSV; " + saveAsCSV)
	case bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0")):
		return "", errors.New("this is a workbook (.xls), not CSV; " + saveAsCSV)
	case len(data) > limits.Roster:
		return "", fmt.Errorf("the file is over the limit of %d bytes; keep only the racers' rows", limits.Roster)
	}
	if order, ok := utf16Order(data); ok {
		var err error
		if data, err = unicode.UTF16(order, unicode.UseBOM).NewDecoder().Bytes(data); err != nil {
			return "", fmt.Errorf("the file is not valid UTF-16 (%w); %s", err, saveAsCSV)
		}
	}
	// Line by line, since a row may have been added with another program.
	var text strings.Builder
	for line := range strings.Lines(lineBreaks.Replace(string(data))) {
		if utf8.ValidString(line) {
			text.WriteString(line)
			continue
		}
		for _, c := range []byte(line) {
			text.WriteRune(charmap.Windows1252.DecodeByte(c))
		}
	}
	return text.String(), nil
}

// utf16Order recognises UTF-16 by its byte-order mark, or by the zero half of
// its first character.
func utf16Order(b []byte) (unicode.Endianness, bool) {
	switch {
	case len(b) < 2:
	case b[0] == 0xff && b[1] == 0xfe, b[0] != 0 && b[1] == 0:
		return unicode.LittleEndian, true
	case b[0] == 0xfe && b[1] == 0xff, b[0] == 0 && b[1] != 0:
		return unicode.BigEndian, true
	}
	return unicode.BigEndian, false
}
