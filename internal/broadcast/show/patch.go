package show

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/internal/broadcast/manifest"
	"github.com/racefeedd/racefeedd/internal/limits"
)

// patch returns the settings after a JSON merge patch of their Document, as it is beside a state message.
func (s Settings) patch(text, message []byte, scene Scene, catalogue manifest.Catalogue) (Settings, error) {
	patch, now := gjson.ParseBytes(text), s.in(scene, catalogue)
	if !utf8.Valid(text) || !gjson.ValidBytes(text) || !patch.IsObject() {
		return s, errors.New(`the body is not a JSON object in UTF-8; send such as {"graphics":{"tower":{"on":false}}}`)
	}
	next := s
	next.Graphics = copyOf(s.Graphics)
	// auto comes first, so that the same patch can then switch graphics.
	if auto := patch.Get("auto"); auto.Exists() {
		if auto.Type != gjson.Null && !auto.IsBool() {
			return s, errors.New("auto must be true or false")
		}
		next.direct(auto.Type != gjson.False, now)
	}
	err := eachField(patch, "the show", func(name string, value gjson.Result) (err error) {
		switch name {
		case "auto", "warnings", "catalogue":
		case "feed":
			next.Feed, err = textOf(value, name, manifest.Field{})
			if len(next.Feed) > limits.Text {
				return fmt.Errorf("feed is over the limit of %d bytes; /v1/feeds lists the names", limits.Text)
			}
		case "racer":
			next.Racer, err = textOf(value, name, manifest.Field{})
			next.Meant = meantBy(next.Racer, message)
		case "look":
			next.Look, err = patchOptions(s.Look, value, "look", lookOptions)
		case "graphics":
			if value.Type == gjson.Null {
				clear(next.Graphics)
			}
			err = eachField(value, name, func(graphic string, value gjson.Result) (err error) {
				m, known := catalogue.Find(graphic)
				if !known && (!s.Graphics[graphic].switchedOn() || !switchesOff(value)) {
					return fmt.Errorf("%.40q: %w; the graphics are %s", graphic, ErrNoGraphic, strings.Join(catalogue.Names(), ", "))
				}
				m.Name = graphic
				next.Graphics[graphic], err = next.Graphics[graphic].patch(value, m, now.Graphics[graphic].On, message)
				return err
			})
		default:
			return fmt.Errorf("the show has no %.40q; it has auto, feed, racer, look and graphics", name)
		}
		return err
	})
	next.tidyAfter(s)
	// Settings wait for a folder to come back, but not in any number.
	if missing := next.missing(catalogue); len(missing) > limits.Graphics {
		maps.DeleteFunc(next.Graphics, func(name string, _ Setting) bool { return slices.Contains(missing[limits.Graphics:], name) })
	}
	return next, err
}

// switchesOff reports whether a graphic's patch takes it off air. One whose folder has gone takes no other.
func switchesOff(patch gjson.Result) bool {
	on := patch.Get("on")
	return patch.Type == gjson.Null || (on.Exists() && !on.Bool())
}

// tidyAfter does what follows from a change, so that the next switch airs nothing that is left over.
func (s *Settings) tidyAfter(was Settings) {
	// Each of these can fill the picture, so one that has just come on takes the place of the others.
	sheets := []string{results, grid, standings}
	newest := slices.IndexFunc(sheets, func(name string) bool { return s.Graphics[name].switchedOn() && !was.Graphics[name].switchedOn() })
	for i, name := range sheets {
		if set := s.Graphics[name]; newest >= 0 && i != newest && set.switchedOn() {
			set.On = nil
			s.Graphics[name] = set
		}
	}
	before, now := was.Graphics[results], s.Graphics[results]
	if !now.switchedOn() && (before.switchedOn() || (before.On == nil && now.On != nil && !s.Manual)) {
		s.dropOptions(results, "race", "run", "feed")
	}
	if was.Graphics[banner].On != nil && s.Graphics[banner].On == nil {
		s.dropOptions(banner, "text")
	}
}

func (s *Settings) dropOptions(graphic string, names ...string) {
	set := s.Graphics[graphic]
	set.Options = copyOf(set.Options)
	maps.DeleteFunc(set.Options, func(name, _ string) bool { return slices.Contains(names, name) })
	s.Graphics[graphic] = set
}

// direct turns automatic direction on, which hands every graphic back to it, or
// off, which keeps the picture as it is.
func (s *Settings) direct(auto bool, now Document) {
	s.Manual = !auto
	for name, set := range s.Graphics {
		set.On = nil
		s.Graphics[name] = set
	}
	for name, g := range now.Graphics {
		if set := s.Graphics[name]; !auto && !g.Standby {
			set.On = &g.On
			s.Graphics[name] = set
		}
	}
}

// ErrNoGraphic is the error for a name that no graphic has.
var ErrNoGraphic = errors.New("there is no such graphic")

func (s Setting) patch(patch gjson.Result, m manifest.Manifest, onNow bool, message []byte) (Setting, error) {
	graphic := m.Name
	if patch.Type == gjson.Null {
		return Setting{}, nil
	}
	err := eachField(patch, graphic, func(name string, value gjson.Result) (err error) {
		switch name {
		case "on", "auto", "standby":
			if value.Type != gjson.Null && !value.IsBool() {
				return fmt.Errorf("%s: %s must be true, false or null", graphic, name)
			}
		case "place":
			s.Place, err = textOf(value, graphic+": place", placeField)
			s.Place = strings.ToLower(strings.TrimSpace(s.Place))
		case "options":
			s.Options, err = patchOptions(s.Options, value, graphic, optionsOf(m))
			if value.Get("racer").Exists() {
				s.Meant = meantBy(s.Options["racer"], message)
			}
			if graphic != results {
				break
			}
			// These are two ways to name one race, so either takes the other's place.
			if byKey, byRun := value.Get("race").Exists(), value.Get("run").Exists(); byKey && !byRun {
				delete(s.Options, "run")
			} else if byRun && !byKey {
				delete(s.Options, "race")
			}
		default:
			return fmt.Errorf("%s has no %.40q; it has on, auto, place and options", graphic, name)
		}
		return err
	})
	// A document that was read, changed and sent back has both. An on that differs from the picture is the change.
	switch on, auto := patch.Get("on"), patch.Get("auto"); {
	case graphic == banner && s.On == nil && patch.Get("standby").Bool() && !on.Bool():
	case on.IsBool() && (auto.Type != gjson.True || on.Bool() != onNow):
		s.On = new(on.Bool())
	case auto.Type == gjson.False:
		s.On = &onNow
	case on.Exists() || auto.Exists():
		s.On = nil
	}
	return s, err
}

func patchOptions(was map[string]string, patch gjson.Result, owner string, known manifest.Options) (map[string]string, error) {
	if patch.Type == gjson.Null {
		return nil, nil
	}
	options := copyOf(was)
	return options, eachField(patch, owner+": options", func(name string, value gjson.Result) (err error) {
		o, ok := known.Find(name)
		if !ok {
			return fmt.Errorf("%s has no option %.40q; it has %s", owner, name, strings.Join(known.Names(), ", "))
		}
		options[name], err = textOf(value, owner+": "+name, o.Field)
		if options[name] == "" {
			delete(options, name)
		}
		return err
	})
}

// textOf reads a value as it would be written in a URL. Null and blanks are "", which stands for the default.
func textOf(value gjson.Result, name string, field manifest.Field) (string, error) {
	if value.Type == gjson.Null || (value.Type == gjson.String && strings.TrimSpace(value.Str) == "") {
		return "", nil
	}
	if value.Type != gjson.String && value.Type != gjson.Number {
		return "", fmt.Errorf("%s must be text, a number or null", name)
	}
	text := cmp.Or(value.Str, value.Raw)
	if err := field.Check(name, text); err != nil {
		return "", err
	}
	return text, nil
}

// eachField visits the fields of an object, until one fails. Null has none.
func eachField(object gjson.Result, name string, visit func(string, gjson.Result) error) (err error) {
	if object.Type == gjson.Null {
		return nil
	}
	if !object.IsObject() {
		return fmt.Errorf("%s must be an object", name)
	}
	object.ForEach(func(key, value gjson.Result) bool {
		err = visit(key.Str, value)
		return err == nil
	})
	return err
}
