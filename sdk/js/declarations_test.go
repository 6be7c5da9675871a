package js

import (
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/state"
)

// renamed has the types whose Go names mean something else in a browser.
var renamed = map[string]string{"Message": "State", "Event": "RaceEvent"}

var member = regexp.MustCompile(`(?m)^  (\w+\??): (.*);$`)

// kindOf reduces a Go type to what TypeScript would call it.
func kindOf(t reflect.Type) string {
	if t == reflect.TypeFor[time.Time]() || t == reflect.TypeFor[state.Instant]() {
		return "string"
	}
	if t == reflect.TypeFor[state.Extra]() {
		return "Record<string, unknown>"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return kindOf(t.Elem())
	case reflect.Slice:
		return kindOf(t.Elem()) + "[]"
	case reflect.Struct:
		if name, ok := renamed[t.Name()]; ok {
			return name
		}
		return t.Name()
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	}
	return "number"
}

func TestDeclarationsMatchTheMessage(t *testing.T) {
	declarations, err := Files.ReadFile("racefeed.d.ts")
	require.NoError(t, err)

	var check func(reflect.Type)
	check = func(goType reflect.Type) {
		for goType.Kind() == reflect.Pointer || goType.Kind() == reflect.Slice {
			goType = goType.Elem()
		}
		if goType.Kind() != reflect.Struct || goType == reflect.TypeFor[time.Time]() {
			return
		}
		name := kindOf(goType)
		match := regexp.MustCompile(`(?s)export interface ` + name + ` ([^{]*)\{(.*?)\n\}`).FindSubmatch(declarations)
		require.NotNil(t, match, "racefeed.d.ts has no %s", name)

		sent := map[string]string{}
		for field := range goType.Fields() {
			check(field.Type)
			key, option, _ := strings.Cut(field.Tag.Get("json"), ",")
			switch {
			case key == "-":
			case field.Anonymous:
				assert.Contains(t, string(match[1]), field.Name, "what %s extends", name)
			case option != "":
				sent[key+"?"] = kindOf(field.Type)
			default:
				sent[key] = kindOf(field.Type)
			}
		}
		declared := map[string]string{}
		for _, m := range member.FindAllStringSubmatch(string(match[2]), -1) {
			declared[m[1]] = m[2]
			if strings.Contains(m[2], `"`) || m[2] == "TrackStatus" || m[2] == "EventType" {
				declared[m[1]] = "string"
			}
		}
		assert.Equal(t, sent, declared, name)
	}
	check(reflect.TypeFor[state.Message]())
}
