package state

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// DecodeStrictly reads one JSON value that a person or a script wrote, and refuses whatever would be ignored. Its error is for them to read.
func DecodeStrictly(text []byte, into any) error {
	// Notepad and PowerShell begin a file with a byte-order mark.
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	decoder.UseNumber()
	err := decoder.Decode(into)
	switch wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err); {
	case isWrongType:
		// The path to the field may name Go's own types.
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return fmt.Errorf("%s cannot be %s", cmp.Or(field, "the body"), wrong.Value)
	case !utf8.Valid(text):
		return errors.New("the body is not UTF-8")
	case err == nil && !json.Valid(text):
		return errors.New("there is more after the object")
	}
	return err
}
