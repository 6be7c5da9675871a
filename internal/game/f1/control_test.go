package f1_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFlashbackAcrossTheLineUndoesTheLap(t *testing.T) {
	for _, announced := range []bool{true, false} {
		eachF1Format(t, 2, func(t *testing.T, r *f1Rig) {
			r.start()
			r.driveTo(38)
			r.Cars[0].Penalty = 5
			r.driveTo(43)
			if announced && r.Format > 2020 {
				r.send(r.Event("FLBK"))
			}
			r.flashBackTo(36)
			r.Cars[0].Penalty, r.laps[0] = 0, []time.Duration{secs(20), secs(20.05), secs(19)}
			r.driveTo(37)
			assert.Equal(t, []int64{20000}, r.lapTimes(0))
			assert.Nil(t, r.row(0).Penalty)
			assert.Len(t, r.events("rewind"), 1)

			r.driveTo(61)
			assert.Equal(t, []int64{20000, 20050, 19000}, r.lapTimes(0))
			assert.Equal(t, []any{int64(59_050), 1}, []any{*r.row(0).FinishMs, r.feed.Run()})
			assert.Empty(t, r.problems)
		})
	}
}

func TestFlashbacksChainAndUndoAFinish(t *testing.T) {
	r := newF1Rig(t, 2025, 2)
	r.start()
	r.driveTo(62)
	r.flashBackTo(57)
	r.driveTo(58)
	r.flashBackTo(50)
	r.laps[0] = []time.Duration{secs(20), secs(20), secs(20.2)}
	r.driveTo(55)
	assert.Equal(t, []any{"running", "running"}, []any{r.state().Race.Phase, r.row(0).Status})
	r.driveTo(62)
	assert.EqualValues(t, 60_200, *r.row(0).FinishMs)
}

func TestShortFlashbackIsNotMistakenForALatePacket(t *testing.T) {
	for _, format := range []int{2022, 2025} {
		r := newF1Rig(t, format, 1)
		r.start()
		r.driveTo(20.3)
		r.send(r.Event("FLBK"))
		r.flashBackTo(19.6)
		r.driveTo(19.8)
		assert.Empty(t, r.lapTimes(0), "format %d", format)
	}
}

func TestFormationLapIsNoPartOfTheRace(t *testing.T) {
	// What real games do here is not known, so each likely way is tried.
	for name, way := range map[string]struct{ timeResets, distanceStays, lapStays, lightsLost, clocksRunOn bool }{
		"everything is reset":        {timeResets: true},
		"the session time runs on":   {},
		"the distance keeps its lap": {distanceStays: true},
		"the lap number rises too":   {distanceStays: true, lapStays: true},
		"lights out is lost":         {lightsLost: true},
		"the lap clocks run on":      {clocksRunOn: true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newF1Rig(t, 2025, 2)
			grid := slices.Clone(r.Cars)
			r.SafetyCar = 3
			r.stand(time.Second)
			r.driveTo(19)
			assert.Equal(t, "countdown", r.state().Race.Phase)
			assert.Nil(t, r.row(1).GapMs)

			copy(r.Cars, grid)
			r.SafetyCar, r.since = 0, 0
			r.adjust = func() {
				for i := range r.Cars {
					c := &r.Cars[i]
					if way.distanceStays && (r.since > 0 || c.TotalDistance == 0) {
						c.TotalDistance += 1000
					}
					if way.lapStays && (r.since > 0 || c.Lap == 1) {
						c.Lap++
					}
					if way.clocksRunOn && r.since == 0 {
						c.Current = r.Time
					}
				}
			}
			if r.Step(gameFrame); way.timeResets {
				r.Time = 0
			}
			r.stand(3 * time.Second)
			assert.Equal(t, "countdown", r.state().Race.Phase)
			if !way.lightsLost {
				r.send(r.Event("LGOT"))
			}
			r.driveTo(30)
			m := r.state()
			assert.Equal(t, []any{int64(30_000), 1, 2, "green"}, []any{*m.Race.TMs, m.Race.Run, m.Race.Lap, m.Race.TrackStatus})
			assert.Equal(t, 1.5, *r.row(0).Dist)
			assert.Equal(t, []int64{20100}, r.lapTimes(1))
			assert.InDelta(t, 30_000*(1-20/20.1), *r.row(1).GapMs, 1)
		})
	}
}

func TestUnannouncedFormationLapGivesWayToTheRace(t *testing.T) {
	r := newF1Rig(t, 2020, 2)
	grid := slices.Clone(r.Cars)
	r.start()
	r.driveTo(19)
	copy(r.Cars, grid)
	r.since = 0
	r.Step(gameFrame)
	r.start()
	assert.Equal(t, "countdown", r.state().Race.Phase)
	r.driveTo(21)
	assert.EqualValues(t, 21_000, *r.state().Race.TMs)
	assert.Equal(t, []int64{6000, 8000, 6000}, r.splits(0, 1))
}

func TestLightsOutOnLapOneRestartsOnlyAFieldThatIsStanding(t *testing.T) {
	r := newF1Rig(t, 2022, 2)
	r.start()
	r.driveTo(10)
	r.send(r.Event("LGOT"))
	r.driveTo(19)
	assert.EqualValues(t, 19_000, *r.state().Race.TMs)

	r.Step(gameFrame)
	r.stand(time.Second)
	r.send(r.Event("LGOT"))
	r.since = 0
	r.driveTo(21)
	assert.Equal(t, []any{int64(21_000), []int64{20000}}, []any{*r.state().Race.TMs, r.lapTimes(0)})
}

func TestSafetyCarsSetTheTrackStatus(t *testing.T) {
	eachF1Format(t, 1, func(t *testing.T, r *f1Rig) {
		r.start()
		for _, status := range []int{2, 1, 0} {
			r.SafetyCar = status
			r.driveTo(r.since.Seconds() + 1)
		}
		var shown []string
		for _, e := range r.events("track_status") {
			shown = append(shown, e.Status)
		}
		assert.Equal(t, []string{"virtual_safety_car", "safety_car", "green"}, shown)
	})
}

func TestRedFlagEndsAtTheLightsAndKeepsTheRace(t *testing.T) {
	r := newF1Rig(t, 2024, 2)
	r.start()
	r.driveTo(25)
	r.send(r.Event("RDFL"))
	r.driveTo(26)
	assert.Equal(t, "red", r.state().Race.TrackStatus)
	r.send(r.Event("STLG", 1))
	r.driveTo(28)
	r.send(r.Event("LGOT"))
	r.driveTo(30)
	race := r.state().Race
	assert.Equal(t, []any{"green", 1, int64(30_000)}, []any{race.TrackStatus, race.Run, *race.TMs})
	assert.Equal(t, []int64{20000}, r.lapTimes(0))
}

func TestRedFlagEndsWithRacingWhenTheLightsAreMissed(t *testing.T) {
	r := newF1Rig(t, 2024, 1)
	r.Laps = 10
	r.start()
	r.driveTo(25)
	r.send(r.Event("RDFL"))
	r.driveTo(80)
	assert.Equal(t, "red", r.state().Race.TrackStatus)
	r.driveTo(90)
	assert.Equal(t, "green", r.state().Race.TrackStatus)
}

func TestOfflinePauseEndsNothing(t *testing.T) {
	r := newF1Rig(t, 2025, 2)
	r.start()
	r.driveTo(10)
	r.now = r.now.Add(10 * time.Minute)
	assert.False(t, r.state().Live)
	r.driveTo(21)
	assert.Equal(t, []any{true, 1, []int64{20000}}, []any{r.state().Live, r.feed.Run(), r.lapTimes(0)})
}

func TestOnlinePauseStopsTheClockOnlyIfTheCarsStop(t *testing.T) {
	r := newF1Rig(t, 2025, 2)
	r.start()
	r.Paused = true
	r.driveTo(10)
	assert.Equal(t, "running", r.state().Race.Phase)
	r.Step(gameFrame)
	r.stand(30 * time.Second)
	assert.Equal(t, "paused", r.state().Race.Phase)
	r.Paused = false
	r.driveTo(61)
	assert.InDelta(t, 61_000, *r.state().Race.TMs, 100)
	assert.Equal(t, []int64{20000, 20000, 20000}, r.lapTimes(0))
	assert.Empty(t, r.problems)
}

// qualify makes the session a qualifying, in which each car drives its laps one after another.
func (r *f1Rig) qualify() {
	r.SessionType, r.Laps = 5, 99
	r.sendFrame()
}

func TestQualifyingTimesFlyingLapsAndNotTheWaitBetween(t *testing.T) {
	eachF1Format(t, 1, func(t *testing.T, r *f1Rig) {
		r.qualify()
		r.driveTo(30)
		// Back to the garage in mid-lap, and out again under the same lap number.
		c := &r.Cars[0]
		c.DriverStatus, c.Pit, c.Current, c.Sector1, c.Sector, c.TotalDistance = 0, 1, 0, 0, 0, -950
		r.Step(gameFrame)
		r.stand(5 * time.Second)
		assert.True(t, r.row(0).Pit)
		c.DriverStatus, c.Pit = 3, 0
		r.stand(5 * time.Second)

		c.DriverStatus, r.since, r.laps[0] = 1, secs(20), []time.Duration{secs(20), secs(19.5)}
		r.driveTo(24)
		assert.EqualValues(t, 4000, *r.row(0).Timing.LapMs)
		r.driveTo(41)
		assert.Equal(t, []int64{20000, 0, 0, 19500}, r.lapTimes(0))
		assert.Equal(t, []int64{5850, 7800, 5850}, r.splits(0, 4))
		race := r.state().Race
		assert.Equal(t, []any{"qualifying", 0, int64(1_080_000), int64(19_500)}, []any{race.Kind, race.Laps, race.DurationMs, race.FastestLap.Ms})
		assert.Nil(t, r.row(0).Launch)
		assert.Empty(t, r.problems)
	})
}

func TestInLapThatEndsInThePitsIsNoLapTime(t *testing.T) {
	r := newF1Rig(t, 2025, 1)
	r.qualify()
	r.driveTo(35)
	c := &r.Cars[0]
	c.Lap, c.DriverStatus, c.Pit, c.Current, c.Sector1, c.Sector2, c.Sector = 3, 2, 1, 0, 0, 0, 0
	r.Step(gameFrame)
	r.stand(time.Second)
	assert.Equal(t, []int64{20000}, r.lapTimes(0))

	// Skipping ahead, the game makes up a lap that nobody drove.
	c.Lap, c.Last = 4, secs(14.5)
	r.stand(time.Second)
	assert.Equal(t, []int64{20000, 0, 14500}, r.lapTimes(0))
	assert.Equal(t, []int64{6000, 8000}, r.splits(0, 2))
}

func TestInvalidLapSetsNoBestAndSparesTheNext(t *testing.T) {
	r := newF1Rig(t, 2025, 1)
	r.laps[0] = []time.Duration{secs(18), secs(20)}
	r.adjust = func() {
		// Online, the word of a lap comes a moment after the crossing.
		if r.since >= secs(18) && r.since < secs(18.2) {
			r.Drive(0, secs(17.99), r.laps[0]...)
		}
		r.Cars[0].Invalid = r.since > secs(5) && r.since < secs(18.2)
	}
	r.qualify()
	r.driveTo(30)
	assert.Equal(t, []int64{18000, 0}, []int64{r.row(0).LastLapMs, r.row(0).BestLapMs})
	r.driveTo(39)
	assert.EqualValues(t, 20_000, r.row(0).BestLapMs)
}

func TestFlashbackInQualifyingUndoesTheLap(t *testing.T) {
	r := newF1Rig(t, 2025, 1)
	r.qualify()
	r.driveTo(22)
	r.send(r.History(0, secs(20)))
	r.flashBackTo(17)
	r.laps[0] = []time.Duration{secs(20.4)}
	r.driveTo(22)
	assert.Equal(t, []any{[]int64{20400}, int64(20_400)}, []any{r.lapTimes(0), r.row(0).BestLapMs})
}

func TestLateJoinInQualifyingTakesBestLapsFromTheHistory(t *testing.T) {
	r := newF1Rig(t, 2025, 2)
	r.Laps = 99
	r.skipTo(70)
	r.qualify()
	r.send(r.History(0, secs(19.9), -secs(18), secs(20)), r.History(1, secs(20.3), secs(20.2)))
	r.driveTo(71)
	require.NotNil(t, r.row(1).GapMs)
	assert.Equal(t, []int64{19_900, 300}, []int64{r.row(0).BestLapMs, *r.row(1).GapMs})
	r.driveTo(81)
	assert.EqualValues(t, 20_100, r.row(1).BestLapMs, "a better lap does not wait for the next history")
}

func TestSessionTypesDependOnTheFormat(t *testing.T) {
	for _, c := range []struct {
		format, sessionType int
		kind                string
	}{
		{2020, 4, "practice"}, {2020, 9, "qualifying"}, {2020, 11, "race"}, {2020, 12, "time_attack"},
		{2023, 12, "race"}, {2023, 13, "time_attack"},
		{2024, 10, "qualifying"}, {2025, 14, "qualifying"}, {2026, 17, "race"}, {2026, 18, "time_attack"},
	} {
		r := newF1Rig(t, c.format, 1)
		r.SessionType = c.sessionType
		r.sendFrame()
		assert.Equal(t, c.kind, r.state().Race.Kind, "%+v", c)
	}
}
