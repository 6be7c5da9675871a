package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mazznoer/csscolorparser"
	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/internal/limits"
)

// The types of option.
const (
	Text   = "text"
	Number = "number"
	Choice = "choice"
	List   = "list"
	Color  = "color"
)

// Option is one option of a graphic.
type Option struct {
	Name string `json:"name"`
	// Default is as it would be written in a URL.
	Default string `json:"default,omitempty"`
	Field
}

// Field is what an option may be, and how a form shows it. The zero value takes any text.
type Field struct {
	Type  string `json:"type"`
	Label string `json:"label"`
	// Hint says what an empty field means.
	Hint    string   `json:"hint,omitempty"`
	Choices []string `json:"choices,omitempty"`
	Min     *float64 `json:"min,omitempty"`
	Max     *float64 `json:"max,omitempty"`
	// Step is 1 for whole numbers.
	Step float64 `json:"step,omitempty"`
}

// Options is a list of options with different names.
type Options []Option

// Common has the options that every graphic gets without asking.
var Common = Options{
	{"theme", "dark", Field{Type: Choice, Label: "Theme", Choices: []string{"dark", "light"}}},
	{"accent", "", Field{Type: Color, Label: "Accent colour", Hint: "1f4fe8"}},
	{"logo", "", Field{Type: Text, Label: "League logo", Hint: "none"}},
	{"font", "", Field{Type: Text, Label: "Font", Hint: "built in"}},
	{"scale", "1", Field{Type: Number, Label: "Scale", Min: new(0.25), Max: new(4.0)}},
	{"feed", "", Field{Type: Text, Label: "Feed", Hint: "the live one"}},
	{"delay", "", Field{Type: Text, Label: "Delay", Hint: "such as 30s"}},
	{"css", "", Field{Type: Text, Label: "Your style sheet", Hint: "in --overlays"}},
}

// Look names the common options that the show sets once for every graphic.
var Look = []string{"logo", "font", "accent", "theme", "css"}

var optionName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,31}$`)

// takenOptions mean something else in the URL of a page or a button, or to every JavaScript object.
var takenOptions = []string{"place", "key", "token", "hz", "constructor"}

// Find returns the option that has a name.
func (list Options) Find(name string) (Option, bool) {
	i := slices.IndexFunc(list, func(o Option) bool { return o.Name == name })
	if i < 0 {
		return Option{}, false
	}
	return list[i], true
}

// Where returns the options whose names pass a test.
func (list Options) Where(test func(name string) bool) Options {
	return slices.DeleteFunc(slices.Clone(list), func(o Option) bool { return !test(o.Name) })
}

// Names lists the options' names in alphabetical order.
func (list Options) Names() (names []string) {
	for _, o := range list {
		names = append(names, o.Name)
	}
	slices.Sort(names)
	return names
}

func parseOptions(object gjson.Result) (options Options, err error) {
	if object.Type == gjson.Null {
		return nil, nil
	}
	if !object.IsObject() {
		return nil, errors.New(`options must be an object, such as {"label": {"type": "text"}}`)
	}
	for name, value := range object.ForEach {
		if _, repeated := options.Find(name.Str); repeated {
			return nil, fmt.Errorf("option %q is there twice", name.Str)
		}
		if len(options) == limits.GraphicOptions {
			return nil, fmt.Errorf("it has more options than the limit of %d", limits.GraphicOptions)
		}
		o, err := parseOption(name.Str, value)
		if err != nil {
			return nil, fmt.Errorf("option %.40q: %w", name.Str, err)
		}
		options = append(options, o)
	}
	return options, nil
}

func parseOption(name string, value gjson.Result) (Option, error) {
	if !optionName.MatchString(name) {
		return Option{}, errors.New("rename it, with a small letter and then up to 31 small letters, digits and _")
	}
	if _, common := Common.Find(name); common || slices.Contains(takenOptions, name) {
		return Option{}, errors.New("racefeedd uses that name in every graphic; give yours another")
	}
	file := struct {
		Field
		Default any `json:"default"`
	}{Field: Field{Type: Text, Label: strings.ToUpper(name[:1]) + strings.ReplaceAll(name[1:], "_", " ")}}
	err := decode([]byte(value.Raw), &file, "type, default, label, hint, choices, min, max and step")
	if err != nil {
		return Option{}, err
	}
	o := Option{Name: name, Field: file.Field}
	err = o.makesSense()
	if err != nil {
		return Option{}, err
	}
	switch given := file.Default.(type) {
	case nil:
	case string:
		o.Default = given
	case float64:
		o.Default = plain(given)
	default:
		return Option{}, errors.New("default must be text or a number, as in a URL")
	}
	if o.Type == Choice {
		o.Default = cmp.Or(o.Default, o.Choices[0])
	}
	if o.Default == "" {
		return o, nil
	}
	return o, o.Check("default", o.Default)
}

// makesSense says what is wrong with the field itself, or returns nil.
func (f Field) makesSense() error {
	least, most := f.bounds()
	unusable := func(choice string) bool {
		return choice == "" || choice != strings.TrimSpace(choice) || (f.Type == List && strings.ContainsFunc(choice, separatesList))
	}
	switch {
	case !slices.Contains([]string{Text, Number, Choice, List, Color}, f.Type):
		return fmt.Errorf("type is %.40q; use text, number, choice, list or color", f.Type)
	case (f.Type == Choice || f.Type == List) != (len(f.Choices) > 0):
		return errors.New("the types choice and list need choices, and no other type has them")
	case slices.ContainsFunc(f.Choices, unusable):
		return errors.New("a choice cannot be empty or have a space at either end, and one of a list cannot have any space or comma")
	case f.Type != Number && (f.Min != nil || f.Max != nil || f.Step != 0):
		return errors.New("only the type number has min, max and step")
	case least > most:
		return errors.New("min is above max")
	}
	err := cmp.Or(checkLength("label", f.Label), checkLength("hint", f.Hint))
	for _, choice := range f.Choices {
		err = cmp.Or(err, checkLength("a choice", choice))
	}
	return err
}

func separatesList(r rune) bool { return r == ',' || unicode.IsSpace(r) }

func (f Field) bounds() (least, most float64) {
	return *cmp.Or(f.Min, new(-math.MaxFloat64)), *cmp.Or(f.Max, new(math.MaxFloat64))
}

// Check says what is wrong with a value as it is written in a URL, or returns nil. The error starts with what.
func (f Field) Check(what, value string) error {
	err := checkLength(what, value)
	if err != nil {
		return err
	}
	switch f.Type {
	case Color:
		if _, err := csscolorparser.Parse(value); err != nil {
			return fmt.Errorf("%s is %.40q; use a colour such as e10600 or red", what, value)
		}
	case Number:
		return f.checkNumber(what, value)
	case Choice:
		return f.checkChoices(what, strings.TrimSpace(value))
	case List:
		return f.checkChoices(what, strings.FieldsFunc(value, separatesList)...)
	}
	return nil
}

func (f Field) checkNumber(what, value string) error {
	n, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	least, most := f.bounds()
	if inRange := n >= least && n <= most; err != nil || !inRange {
		wanted := "a number"
		if f.Min != nil {
			wanted += " from " + plain(least)
		}
		if f.Max != nil {
			wanted += " to " + plain(most)
		}
		return fmt.Errorf("%s is %.40q; use %s", what, value, strings.Replace(wanted, "number to", "number up to", 1))
	}
	if f.Step == 1 && n != math.Trunc(n) {
		return fmt.Errorf("%s is %.40q; use a whole number", what, value)
	}
	return nil
}

func (f Field) checkChoices(what string, words ...string) error {
	for _, word := range words {
		if !slices.ContainsFunc(f.Choices, func(choice string) bool { return strings.EqualFold(choice, word) }) {
			return fmt.Errorf("%s has %.40q; the choices are %s", what, word, strings.Join(f.Choices, ", "))
		}
	}
	return nil
}

func plain(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
