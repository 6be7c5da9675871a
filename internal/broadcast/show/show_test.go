package show

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/racefeedd/racefeedd/internal/broadcast/manifest"
	"github.com/racefeedd/racefeedd/internal/league/races"
	"github.com/racefeedd/racefeedd/internal/server/web"
	"github.com/racefeedd/racefeedd/internal/state"
)

var running = []byte(`{"race":{"key":"heat","kind":"race","phase":"running"},
	"standings":[{"id":"3","name":"Ada Moss"},{"id":"4","name":"Bo Lind","number":"5"},{"id":"5","name":"Cy Ode"},{"id":"a","name":"Di Paz"}]}`)

// ours has the graphics that are built in.
var ours = func() manifest.Catalogue {
	graphics, err := web.FindGraphics("")
	if err != nil {
		panic(err)
	}
	return graphics.Catalogue()
}()

func on(s Settings, stage Stage) string {
	var names []string
	for _, name := range ours.Names() {
		if s.in(Scene{Stage: stage}, ours).Graphics[name].On {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

func patched(t *testing.T, s Settings, patches ...string) Settings {
	for _, patch := range patches {
		var err error
		s, err = s.patch([]byte(patch), running, SceneOf(running), ours)
		require.NoError(t, err, patch)
	}
	return s
}

func TestAutomaticDirectionFollowsTheSession(t *testing.T) {
	const won = `{"status":"finished","finish_ms":60000},{"status":"running","int_ms":9000}`
	const disqualified = `{"status":"running"},{"status":"disqualified","finish_ms":60000}`
	const timeUp = `"kind":"qualifying","phase":"running","duration_ms":600000,"fastest_lap":{"ms":100000},`
	for _, c := range []struct{ live, race, rows, want string }{
		{"false", `"phase":"waiting"`, ``, ""},
		{"true", `"kind":"race","phase":"countdown","t_ms":0`, ``, "grid"},
		{"true", `"kind":"race","phase":"paused","t_ms":-2000`, ``, "grid"},
		{"true", `"kind":"qualifying","phase":"countdown"`, ``, "tower"},
		{"true", `"kind":"qualifying","phase":"running"`, `{},{"status":"running","int_ms":10}`, "tower"},
		{"true", `"kind":"race","phase":"running"`, `{}],"battles":[{"ranked_ms":900}`, "tower"},
		{"true", `"kind":"race","phase":"running"`, `{}],"battles":[{"ranked_ms":900,"close":true}`, "battle tower"},
		{"true", timeUp + `"t_ms":599000`, `{"status":"running","run_state":"garage"}`, "tower"},
		{"true", timeUp + `"t_ms":601000`, `{"status":"running","run_state":"garage"},{"status":"running","run_state":"in_lap"}`, "results"},
		{"true", timeUp + `"t_ms":719000`, `{"status":"running","run_state":"garage"},{"status":"running"}`, "tower"},
		{"true", timeUp + `"t_ms":721000`, `{"status":"running","run_state":"garage"},{"status":"running"}`, "results"},
		{"true", timeUp + `"t_ms":721000`, `{"status":"running","run_state":"flying"}`, "tower"},
		{"true", `"kind":"race","phase":"chequered","t_ms":400000`, disqualified, "results"},
		{"false", `"kind":"race","phase":"chequered","t_ms":70000`, disqualified, "results"},
		{"true", `"kind":"race","phase":"chequered","t_ms":70000`, won, "tower"},
		{"true", `"kind":"race","phase":"chequered","t_ms":400000`, won, "results"},
		{"false", `"kind":"race","phase":"chequered","t_ms":70000`, won, "results"},
		{"true", `"kind":"race","phase":"finished"`, ``, "results"},
	} {
		assert.Equal(t, c.want, on(Settings{}, SceneOf(fmt.Appendf(nil, `{"live":%s,"race":{%s},"standings":[%s]}`, c.live, c.race, c.rows)).Stage), c)
	}
}

func TestWhatTheOperatorSwitchesStaysUntilHandedBack(t *testing.T) {
	held := patched(t, Settings{}, `{"graphics":{"tower":{"on":false},"map":{"on":true}}}`, `{"graphics":{"tower":{"options":{"rows":5}}}}`)
	assert.Equal(t, []string{"grid map", "map", "map results"}, []string{on(held, BeforeStart), on(held, Running), on(held, AfterFlag)})
	assert.Equal(t, "map tower", on(patched(t, held, `{"graphics":{"tower":{"on":null}}}`), Running))
	assert.Equal(t, "map tower", on(patched(t, held, `{"graphics":{"tower":{"auto":true}}}`), Running))
	back := patched(t, held, `{"auto":true}`)
	assert.Equal(t, []any{"tower", "5"}, []any{on(back, Running), back.Graphics[tower].Options["rows"]})

	assert.Equal(t, "tower", on(patched(t, Settings{}, `{"auto":false}`), AfterFlag), "turning direction off keeps the picture")
	assert.Equal(t, "results", on(patched(t, Settings{}, `{"graphics":{"results":{"on":true}}}`), BeforeStart))
	assert.Equal(t, "tower", on(patched(t, Settings{}, `{"graphics":{"results":{"on":false}}}`), AfterFlag))
}

func TestTheResultsAndTheGridAreNeverOnTogether(t *testing.T) {
	const gridOn, resultsOn = `{"graphics":{"grid":{"on":true}}}`, `{"graphics":{"results":{"on":true}}}`
	for _, first := range []string{`{}`, `{"auto":false}`} {
		assert.Contains(t, on(patched(t, Settings{}, first, gridOn, resultsOn), BeforeStart), "results")
		assert.NotContains(t, on(patched(t, Settings{}, first, gridOn, resultsOn), BeforeStart), "grid")
		assert.Contains(t, on(patched(t, Settings{}, first, resultsOn, gridOn), AfterFlag), "grid")
		assert.NotContains(t, on(patched(t, Settings{}, first, resultsOn, gridOn), AfterFlag), "results")
	}
	stored := Settings{Graphics: map[string]Setting{grid: {On: new(true)}, results: {On: new(true)}}}
	assert.Equal(t, "results", on(stored, Running))
}

func TestTheResultsGoBackToThePresentRaceOnceAnEarlierOneIsTakenOff(t *testing.T) {
	chosen := patched(t, Settings{}, `{"graphics":{"results":{"options":{"run":1,"title":"Heat"}}}}`, `{"graphics":{"results":{"on":true}}}`)
	assert.Equal(t, map[string]string{"run": "1", "title": "Heat"}, chosen.Graphics[results].Options)
	for _, off := range []string{
		`{"graphics":{"results":{"on":false}}}`, `{"graphics":{"results":{"on":false,"options":{"run":1}}}}`, `{"auto":true}`, `{"graphics":{"grid":{"on":true}}}`,
	} {
		assert.Equal(t, map[string]string{"title": "Heat"}, patched(t, chosen, off).Graphics[results].Options, off)
	}
	automatic := patched(t, Settings{}, `{"graphics":{"results":{"options":{"run":1}}}}`, `{"graphics":{"results":{"on":false}}}`)
	assert.Empty(t, automatic.Graphics[results].Options)
	assert.Equal(t, "1", chosen.Graphics[results].Options["run"], "the show that is on air is not changed in place")
}

func TestTheBannerShowsFlagsUntilItIsSwitchedOffAndForgetsAClearedMessage(t *testing.T) {
	bannerOf := func(patches ...string) Graphic {
		return patched(t, Settings{}, patches...).in(Scene{}, ours).Graphics[banner]
	}
	const manual, message, cleared = `{"auto":false}`, `{"graphics":{"banner":{"on":true,"options":{"text":"Hello"}}}}`, `{"graphics":{"banner":{"on":null}}}`
	assert.True(t, bannerOf(manual).Standby)
	assert.True(t, bannerOf(manual, message, cleared).Standby)
	assert.True(t, bannerOf(manual, `{"graphics":{"banner":{"on":false,"auto":false,"standby":true}}}`).Standby, "a document that is sent back")
	assert.False(t, bannerOf(`{"graphics":{"banner":{"on":false}}}`, manual).Standby)
	assert.Empty(t, bannerOf(message, cleared, `{"graphics":{"banner":{"on":true}}}`).Options)
	assert.Equal(t, "Hello", bannerOf(message, `{"graphics":{"banner":{"on":false}}}`, `{"graphics":{"banner":{"on":true}}}`).Options["text"])
}

func TestARacerNamedByIDIsTheSameDriverInTheNextRace(t *testing.T) {
	for text, later := range map[string]string{"a": "Di Paz", "3": "3", "id:3": "Ada Moss", "id:4": "Bo Lind", "id:5": "Cy Ode", "5": "5", "moss": "moss"} {
		s := patched(t, Settings{}, fmt.Sprintf(`{"racer":%q,"graphics":{"driver":{"options":{"racer":%[1]q}}}}`, text), `{"graphics":{"driver":{"on":true}}}`)
		for race, want := range map[string]string{"heat": text, "final": later} {
			doc := s.in(Scene{Stage: Running, Race: race}, ours)
			assert.Equal(t, []string{want, want}, []string{doc.Racer, doc.Graphics["driver"].Options["racer"]}, "%s in the %s", text, race)
		}
	}
}

func TestADocumentThatIsSentBackChangesOnlyWhatWasEdited(t *testing.T) {
	was := patched(t, Settings{}, `{"racer":"14","look":{"accent":"ff0000"},"graphics":{"map":{"on":true,"place":"left"}}}`)
	doc := was.in(SceneOf(running), ours)
	doc.Graphics[banner] = Graphic{On: true, Auto: true, Place: "top", Options: map[string]string{"text": "Hello"}}
	text, err := json.Marshal(doc)
	require.NoError(t, err)
	doc.Graphics[banner] = Graphic{On: true, Place: "top", Options: map[string]string{"text": "Hello"}}
	assert.Equal(t, doc, patched(t, was, string(text)).in(SceneOf(running), ours))
}

func TestABadPatchSaysWhyAndChangesNothing(t *testing.T) {
	was := patched(t, Settings{}, `{"graphics":{"tower":{"options":{"rows":"5"}}}}`)
	before := was.in(SceneOf(running), ours)
	for patch, says := range map[string]string{
		`[]`: "not a JSON object", "{\"racer\":\"\xff\"}": "UTF-8", `{"auto":"no"}`: "true or false", `{"grafics":{}}`: `no "grafics"`,
		`{"graphics":[]}`: "must be an object", `{"graphics":{"towr":{}}}`: "the graphics are", `{"graphics":{"tower":{"on":1}}}`: "true, false or null",
		`{"graphics":{"tower":{"place":"middle"}}}`: "top-left", `{"look":{"theme":"blue"}}`: "dark, light",
		`{"graphics":{"tower":{"options":{"rows":9,"colums":"gap"}}}}`:                    `no option "colums"`,
		`{"graphics":{"tower":{"options":{"columns":"name,gapp"}}}}`:                      `"gapp"`,
		`{"graphics":{"tower":{"options":{"rows":"NaN"}}}}`:                               "from 1 to 256",
		`{"graphics":{"tower":{"options":{"rows":2.5}}}}`:                                 "whole number",
		`{"graphics":{"tower":{"options":{"title":{}}}}}`:                                 "must be text",
		`{"graphics":{"banner":{"options":{"text":"` + strings.Repeat("é", 201) + `"}}}}`: "limit of 200",
	} {
		_, err := was.patch([]byte(patch), running, SceneOf(running), ours)
		require.ErrorContains(t, err, says)
		assert.Equal(t, before, was.in(SceneOf(running), ours), patch)
	}
}

type shelf struct {
	kept []byte
	err  error
}

func (s *shelf) Show() ([]byte, error) { return s.kept, s.err }

func (s *shelf) SaveShow(text []byte) error {
	if s.err == nil {
		s.kept = text
	}
	return s.err
}

func TestAChangeGoesOnAirWhileTheDiskFailsAndIsStoredLater(t *testing.T) {
	store, aired := &shelf{kept: []byte(`{"racer":"old"}`), err: errors.New("disk full")}, &OnAir{}
	d := NewDirector(Config{Catalogue: ours, Store: store, Air: func(o *OnAir) { aired = o }})
	d.Load()
	_, err := d.Change(t.Context(), running, func(Document) []byte { return []byte(`{"racer":"new"}`) })
	require.NoError(t, err)
	assert.Contains(t, d.Warning(), "disk full")
	store.err = nil
	d.Refresh(t.Context())
	assert.Equal(t, []string{"new", `{"racer":"new"}`, ""}, []string{aired.Racer, string(store.kept), d.Warning()})
}

func FuzzPatch(f *testing.F) {
	f.Add(`{"auto":false,"feed":"a","look":{"theme":"light"},"graphics":{"tower":{"on":true,"place":"left","options":{"rows":5,"title":null}}}}`)
	f.Fuzz(func(t *testing.T, patch string) {
		if s, err := (Settings{}).patch([]byte(patch), running, SceneOf(running), ours); err == nil {
			require.True(t, json.Valid((&OnAir{Settings: s, Catalogue: ours}).AddTo([]byte(`{"race":{}}`), time.Time{}, 0)))
		}
	})
}

func TestADelayedViewerGetsAFinalResultOnTimeAndNeverAStaleOrder(t *testing.T) {
	start := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	now := start
	d := NewDirector(Config{
		Catalogue: ours, Store: &shelf{}, Air: func(*OnAir) {}, MaxDelay: 5 * time.Minute, Now: func() time.Time { return now }, Feed: func(context.Context) string { return "f" },
		Results: func(_ context.Context, q races.Query) (*state.Results, error) {
			clock := now.Add(-q.Delay).Sub(start)
			race := state.Race{TMs: new(clock.Milliseconds()), Phase: state.PhaseRunning}
			if clock >= 200*time.Second {
				race.Phase = state.PhaseFinished
			}
			return &state.Results{Race: race}, nil
		},
	})
	_, err := d.Change(t.Context(), running, func(Document) []byte { return []byte(`{"graphics":{"results":{"on":true,"options":{"run":1}}}}`) })
	require.NoError(t, err)
	for s := range 400 {
		now = start.Add(time.Duration(s) * time.Second)
		d.Refresh(t.Context())
		phase := gjson.GetBytes(d.OnAir().AddTo([]byte(`{"race":{}}`), now, 30*time.Second), "show.results.race.phase").Str
		require.Equal(t, map[bool]string{true: state.PhaseFinished}[s >= 230], phase, s)
	}
}
