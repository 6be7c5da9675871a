package show

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestTheStandingsTakeTurnsWhileARaceCountsForASeason(t *testing.T) {
	onAir := &OnAir{Catalogue: ours}
	for _, stage := range []Stage{BeforeStart, Running, AfterFlag} {
		onAir.Cues = append(onAir.Cues, Cue{Race: "heat", Stage: stage, Epoch: "e", Seq: 1000, Sheet: 20 * time.Second})
	}
	picture := func(race, phase string, clockS, sinceCueS int) string {
		message := fmt.Appendf(nil, `{"epoch":"e","seq":%d,"live":true,"race":{"key":%q,"kind":"race","phase":%q,"t_ms":%d}}`, 1000+5*sinceCueS, race, phase, 1000*clockS)
		graphics := onAir.In(onAir.SceneOf(message)).Graphics
		return strings.Join(slices.DeleteFunc(ours.Names(), func(name string) bool { return !graphics[name].On }), " ")
	}
	assert.Equal(t, "grid", picture("heat", "countdown", -60, 19))
	assert.Equal(t, "standings", picture("heat", "countdown", -60, 20))
	assert.Equal(t, "grid", picture("heat", "countdown", -5, 20))
	assert.Equal(t, "tower", picture("heat", "running", 59, 0))
	assert.Equal(t, "standings tower", picture("heat", "running", 60, 0))
	assert.Equal(t, "results", picture("heat", "finished", 600, -10))
	assert.Equal(t, "standings", picture("heat", "finished", 600, 34))
	assert.Equal(t, "results", picture("heat", "finished", 600, 35))
	assert.Equal(t, "results", picture("another", "finished", 600, 34))

	onAir.Settings = patched(t, Settings{}, `{"graphics":{"standings":{"on":false}}}`)
	assert.Equal(t, "results", picture("heat", "finished", 600, 34))
	onAir.Settings = patched(t, Settings{}, `{"graphics":{"results":{"on":true}}}`, `{"graphics":{"standings":{"on":true}}}`)
	assert.Equal(t, "standings", picture("heat", "finished", 600, 0))
}
