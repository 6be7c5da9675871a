package tests

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"net"
	"os"
	"runtime"
	"slices"
	"sort"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/racefeedd/racefeedd/internal/frame"
	"github.com/racefeedd/racefeedd/internal/game/f1/f1test"
	"github.com/racefeedd/racefeedd/internal/game/native"
	"github.com/racefeedd/racefeedd/internal/recording/format"
	"github.com/racefeedd/racefeedd/internal/state"
	"github.com/racefeedd/racefeedd/tests/gamekit"
	"github.com/racefeedd/racefeedd/tests/harness"
	"github.com/racefeedd/racefeedd/tests/realdata"
)

const (
	spaRace       = "f1game/f1-2020-spa-race"
	spaQualifying = "f1game/f1-2020-spa-qualifying"
)

// gameFigures are the game's own figures for a session.
type gameFigures struct {
	Session struct {
		UID              string
		LapClockStartsAt float64
	}
	FinalClassification []struct {
		Car, Laps, Grid, PitStops, ResultStatus    int
		BestLapMs, TotalRaceTimeMs, PenaltySeconds int64
	}
	GapsAtLine []struct {
		Lap          int
		Order        []int
		GapToFirstMs []int64
	}
	Cars []struct {
		Laps []struct{ LapMs, S1Ms, S2Ms, S3Ms, CumulativeMs int64 }
	}
}

func gameFiguresOf(t *testing.T, session string) (figures gameFigures) {
	text, err := os.ReadFile(realdata.Path(t, session+".expected.json"))
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &figures))
	return figures
}

func gamePackets(t *testing.T, session string) (packets []frame.Datagram) {
	file, err := os.Open(realdata.Path(t, session+".pcap.gz"))
	require.NoError(t, err)
	defer file.Close()
	reader, err := format.NewReader(file, native.Times, nil)
	require.NoError(t, err)
	for {
		d, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return packets
		}
		require.NoError(t, err)
		packets = append(packets, d)
	}
}

// gameTicks replays a capture, which must raise no warning.
func gameTicks(t *testing.T, session string, args ...string) (ticks []state.Message) {
	exit := harness.Run(t, nil, append([]string{"replay", realdata.Path(t, session+".pcap.gz"), "--print"}, args...)...)
	require.Zero(t, exit.Status, exit.Stderr)
	assert.NotContains(t, exit.Stderr, "warning")
	for line := range strings.Lines(exit.Stdout) {
		var m state.Message
		require.NoError(t, json.Unmarshal([]byte(line), &m))
		ticks = append(ticks, m)
	}
	return ticks
}

func assertGameClassification(t *testing.T, session string, results state.Results) {
	t.Helper()
	figures := gameFiguresOf(t, session)
	assert.Equal(t, []string{figures.Session.UID, "Spa", "finished"}, []string{results.Race.ID, results.Race.Track, results.Race.Phase})
	require.Len(t, results.Results, len(figures.FinalClassification))
	names := map[string]bool{}
	for i, want := range figures.FinalClassification {
		ours := results.Results[i]
		require.Equal(t, strconv.Itoa(want.Car), ours.ID, "position %d", i+1)
		assert.Equal(t, want.Laps, ours.LapsCompleted, "car %d", want.Car)
		assert.Equal(t, want.BestLapMs, ours.BestLapMs, "car %d", want.Car)
		assert.Equal(t, map[int]string{3: "finished", 4: "retired", 7: "retired"}[want.ResultStatus], ours.Status, "car %d", want.Car)
		assert.True(t, strings.HasPrefix(ours.Name, "Player #") && !names[ours.Name], "the name %q", ours.Name)
		names[ours.Name] = true
		if results.Race.Kind != "race" {
			assert.Nil(t, ours.FinishMs)
			continue
		}

		assert.Equal(t, []int{want.Grid, want.PitStops}, []int{ours.Grid, ours.Stops}, "car %d", want.Car)
		if want.ResultStatus == 3 {
			assert.Equal(t, new(want.TotalRaceTimeMs+1000*want.PenaltySeconds), ours.FinishMs, "car %d", want.Car)
		} else {
			assert.Nil(t, ours.FinishMs, "car %d", want.Car)
		}
		laps := []*int64{}
		for _, lap := range figures.Cars[want.Car].Laps {
			laps = append(laps, &lap.LapMs)
		}
		assert.Equal(t, laps, ours.LapTimesMs, "car %d", want.Car)
	}
}

func TestSpaEndsInTheGamesClassificationWithEveryLapExact(t *testing.T) {
	t.Parallel()
	for _, file := range []string{spaRace, spaRace + "-full"} {
		assertGameClassification(t, spaRace, resultsOf(t, realdata.Path(t, file+".pcap.gz")))
	}
}

// Each gap is read from the last tick before the car crosses the line, so it
// rests on distances alone and not on the lap time that it is compared with.
func TestSpaGapsAtTheLineAreTheGames(t *testing.T) {
	t.Parallel()
	figures := gameFiguresOf(t, spaRace)
	ticks := slices.DeleteFunc(gameTicks(t, spaRace, "--view", "tower"), func(m state.Message) bool { return m.Race.TMs == nil })
	var errs []float64
	within := 0
	for _, line := range figures.GapsAtLine {
		for k := 1; k < len(line.Order); k++ {
			crossed := figures.Cars[line.Order[k]].Laps[line.Lap-1].CumulativeMs
			rows := ticks[sort.Search(len(ticks), func(i int) bool { return *ticks[i].Race.TMs >= crossed })-1].Standings
			row := rows[slices.IndexFunc(rows, func(r state.Row) bool { return r.ID == strconv.Itoa(line.Order[k]) })]
			require.NotNil(t, row.GapMs, "car %s, lap %d", row.ID, line.Lap)
			if errs = append(errs, math.Abs(float64(*row.GapMs-line.GapToFirstMs[k]))); errs[len(errs)-1] <= 100 {
				within++
			}
		}
	}
	t.Logf("%d of %d gaps within 100 ms; median %.0f ms, worst %.0f ms", within, len(errs), quantile(errs, 0.5), slices.Max(errs))
	assert.Len(t, errs, 41)
	assert.GreaterOrEqual(t, 4*within, 3*len(errs))
}

func TestSpaLaunchesAndSpinsArePlausible(t *testing.T) {
	t.Parallel()
	ticks := gameTicks(t, spaRace+"-full", "--every", "1s")
	var launches []float64
	for _, row := range ticks[len(ticks)-1].Standings {
		require.Equal(t, "captured", row.Launch.State, "car %s", row.ID)
		launches = append(launches, float64(*row.Launch.Ms))
	}
	// Nobody reacts in under a fifth of a second, or sat on this grid for two.
	assert.Len(t, launches, 15)
	assert.Greater(t, slices.Min(launches), 200.0)
	assert.Less(t, slices.Max(launches), 2000.0)

	spins, spun := map[int64]bool{}, map[string]bool{}
	for _, m := range ticks {
		for _, e := range m.Events {
			if e.Type == state.EventSpin {
				spins[e.N], spun[e.ID] = true, true
			}
		}
		for _, row := range m.Standings {
			require.True(t, row.Guard == nil || row.Guard.State != "fault", "car %s at %d ms", row.ID, *m.Race.TMs)
		}
	}
	t.Logf("%d launches, %.0f to %.0f ms, median %.0f ms; %d spins by %d cars",
		len(launches), slices.Min(launches), slices.Max(launches), quantile(launches, 0.5), len(spins), len(spun))
	assert.Less(t, len(spins), 46, "fewer than one for each lap driven")
	for i, car := range gameFiguresOf(t, spaRace).FinalClassification {
		if id := strconv.Itoa(car.Car); i < 3 {
			assert.False(t, spun[id], "car %s lost no time, and reached the podium", id)
		} else if car.Laps < 2 {
			assert.True(t, spun[id], "car %s retired within two laps", id)
		}
	}
}

func TestSpaRunsClockwiseOnTheMap(t *testing.T) {
	t.Parallel()
	var lap []state.Row
	for _, m := range gameTicks(t, spaRace+"-full", "--every", "2s") {
		if m.Race.Lap == 5 && m.Race.Phase == "running" {
			lap = append(lap, m.Standings[0])
		}
	}
	twiceArea := 0.0
	for i, a := range lap {
		b := lap[(i+1)%len(lap)]
		twiceArea += *a.X**b.Y - *a.Y**b.X
	}
	assert.Negative(t, twiceArea)
}

func TestSpaPassesTheConformanceKit(t *testing.T) {
	t.Parallel()
	session := func(name string) gamekit.Session {
		return gamekit.Session{Packets: gamePackets(t, name), Check: func(t *testing.T, r state.Results) { assertGameClassification(t, name, r) }}
	}
	gamekit.Run(t, session(spaQualifying), session(spaRace))
}

func TestSpaQualifyingThenRaceGiveTheGamesGapsAndSplitsLive(t *testing.T) {
	t.Parallel()
	d := harness.Options{Plain: true}.Start(t, "serve")
	ended := func(run int) func(state.Message) bool {
		return func(m state.Message) bool { return m.Race.Run == run && m.Race.Phase == "finished" }
	}

	gamekit.Send(d, gamePackets(t, spaQualifying))
	m := harness.Await(d, "/v1/state", ended(1))
	assert.Equal(t, []string{"f1-127.0.0.1", "qualifying"}, []string{m.Feed, m.Race.Kind})
	assert.EqualValues(t, 118_009-116_785, *m.Standings[1].GapMs)

	gamekit.Send(d, gamePackets(t, spaRace))
	assert.Equal(t, "race", harness.Await(d, "/v1/state", ended(2)).Race.Kind)

	figures := gameFiguresOf(t, spaRace)
	for _, racer := range harness.JSON[state.Laps](d, "/v1/laps").Racers {
		for i, lap := range figures.Cars[whole(t, racer.ID)].Laps {
			splits := map[int]int64{}
			for _, split := range racer.Laps[i].Splits {
				splits[split.Sector] = split.Ms
				assert.True(t, racer.Laps[i].Invalid || !split.Invalid, "a valid lap has an invalid sector")
			}
			assert.Equal(t, map[int]int64{1: lap.S1Ms, 2: lap.S2Ms, 3: lap.S3Ms}, splits, "car %s, lap %d", racer.ID, i+1)
		}
	}
	ingest := harness.JSON[state.Ingest](d, "/v1/ingest")
	assert.Equal(t, ingest.Datagrams, ingest.Outcomes["accepted"])
	assert.Equal(t, "f1-2020", ingest.Senders[0].Format)
}

func TestF1GamesOnTwoHostsAreTwoFeeds(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("skipped: only Linux has 127.0.0.2 without being set up")
	}
	t.Parallel()
	d := harness.Start(t, "serve")
	d.Send(`{"t_ms":0,"racers":[{"id":"a","dist":0}]}`)
	for host, game := range map[string]*f1test.Game{"127.0.0.1": f1test.NewRace(2024, 2), "127.0.0.2": f1test.NewRace(2026, 24)} {
		dialer := net.Dialer{LocalAddr: &net.UDPAddr{IP: net.ParseIP(host)}}
		conn, err := dialer.Dial("udp", d.UDP)
		require.NoError(t, err)
		for _, data := range [][]byte{game.Session(), game.Participants(), game.LapData()} {
			_, err = conn.Write(data)
			require.NoError(t, err)
		}
		require.NoError(t, conn.Close())
	}
	harness.Await(d, "/v1/feeds", func(list struct{ Feeds []state.FeedInfo }) bool { return len(list.Feeds) == 3 })
	for feed, cars := range map[string]int{"default": 1, "f1-127.0.0.1": 2, "f1-127.0.0.2": 24} {
		harness.Await(d, "/v1/state?feed="+feed, func(m state.Message) bool { return len(m.Standings) == cars })
	}
}

func TestUnsupportedF1FormatGetsOneLineInTheLog(t *testing.T) {
	t.Parallel()
	d := harness.Start(t, "serve")
	const format2019 = "\xe3\x07"
	for range 20 {
		d.Send(format2019 + strings.Repeat("\x00", 841))
	}
	harness.Await(d, "/v1/ingest", func(i state.Ingest) bool { return i.Outcomes["unsupported"] == 20 })
	harness.Until(t, "the log names the format", func() bool { return strings.Contains(d.Log(), "format 2019") })
	assert.Equal(t, 1, strings.Count(d.Log(), "UDP Format"))
}
