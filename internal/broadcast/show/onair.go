package show

import (
	"bytes"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/racefeedd/racefeedd/internal/broadcast/manifest"
	"github.com/racefeedd/racefeedd/internal/state"
)

const (
	// keptVersions is the most versions of a race's results that are on air at once.
	keptVersions = 5
	// keptVariants is the most encodings of the show that are kept. Each new race adds some.
	keptVariants = 64
)

// OnAir is the settings with all that a hub or an edge needs to show them. It does not change.
type OnAir struct {
	Settings
	// Results has the race that the results graphic has been given, oldest version first.
	Results []Version `json:"versions,omitempty"`
	// Cues time the standings' turns.
	Cues []Cue `json:"cues,omitempty"`
	// Catalogue is not sent to edges. Each has its own, since it serves the files.
	Catalogue manifest.Catalogue `json:"-"`

	mu sync.Mutex
	// encoded has the show as viewers have lately been sent it.
	encoded map[variant][]byte
}

// In returns the show as it is in a scene.
func (o *OnAir) In(scene Scene) Document { return o.in(scene, o.Catalogue) }

// With returns the same show with other graphics.
func (o *OnAir) With(catalogue manifest.Catalogue) *OnAir {
	return &OnAir{Settings: o.Settings, Results: o.Results, Cues: o.Cues, Catalogue: catalogue}
}

// ForEdges returns the show without the graphics that the origin lacks, so that they go off air on an edge that still has them.
func (o *OnAir) ForEdges() *OnAir {
	sent := o.With(o.Catalogue)
	sent.Graphics = copyOf(o.Graphics)
	for _, name := range o.missing(o.Catalogue) {
		delete(sent.Graphics, name)
	}
	return sent
}

// MissingButOn names the graphics that are switched on, and so go on air as soon as their folders are back.
func (o *OnAir) MissingButOn() []string {
	return slices.DeleteFunc(o.missing(o.Catalogue), func(name string) bool { return !o.Graphics[name].switchedOn() })
}

// variant is one way in which the show can be sent. Version counts from 1, and is 0 for no results.
type variant struct {
	scene   Scene
	version int
}

// Version is a race's results from a time on, so that a delayed viewer gets a ruling when its picture does.
type Version struct {
	From    time.Time       `json:"from"`
	Results json.RawMessage `json:"results"`

	// final is Results without what goes on changing after the finish, such as the clock. It is empty for a race that is going on.
	final string
}

// with returns the versions after a new one, and drops those that no delay up to keep can show.
func with(versions []Version, next Version, keep time.Duration) []Version {
	if last := len(versions) - 1; last >= 0 && (bytes.Equal(versions[last].Results, next.Results) || (next.final != "" && versions[last].final == next.final)) {
		return versions
	}
	// A race that is going on changes too often to be kept. A delayed viewer has it in the state.
	versions = append(slices.DeleteFunc(slices.Clone(versions), func(v Version) bool { return v.final == "" }), next)
	for len(versions) > 1 && next.From.Sub(versions[1].From) >= keep {
		versions = versions[1:]
	}
	if len(versions) <= keptVersions {
		return versions
	}
	// Without the one that came soonest after another, viewers see the one before it for a little longer.
	soonest, after := 1, func(i int) time.Duration { return versions[i].From.Sub(versions[i-1].From) }
	for i := 2; i < len(versions)-1; i++ {
		if after(i) < after(soonest) {
			soonest = i
		}
	}
	return slices.Delete(versions, soonest, soonest+1)
}

// AddTo returns a state message with the show as its last field.
func (o *OnAir) AddTo(message []byte, now time.Time, delay time.Duration) []byte {
	n := len(o.Results)
	for delay > 0 && n > 0 && o.Results[n-1].From.After(now.Add(-delay)) {
		n--
	}
	return slices.Concat(message[:len(message)-1], []byte(`,"show":`), o.encode(variant{o.SceneOf(message), n}), []byte("}"))
}

func (o *OnAir) encode(v variant) []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.encoded[v] != nil {
		return o.encoded[v]
	}
	if o.encoded == nil || len(o.encoded) >= keptVariants {
		o.encoded = map[variant][]byte{}
	}
	doc := o.In(v.scene)
	if v.version > 0 && doc.Graphics[results].On {
		doc.Results = o.Results[v.version-1].Results
	}
	// It has only text, and results that were encoded or parsed here.
	o.encoded[v], _ = state.Marshal(doc)
	return o.encoded[v]
}
