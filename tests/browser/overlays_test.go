package browser

import (
	"testing"
)

func TestBattleShowsTheFocusedFightOrTheClosest(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio())
	g.runTo(10_000)
	p := open(browser, t, g.URL("/overlay/battle"), 960, 180)
	const battle = `["#title", "#ahead .plate", "#interval", "#behind .plate"].map((part) => words(one(part)))`
	lead := []string{"Battle for the lead", "1 Ada Alder", "+1.50", "2 Ben Birch"}
	second := []string{"Battle for P2", "2 Ben Birch", "+2.70", "3 Cy Cedar"}
	await(p, battle, lead)

	g.frame["focus"] = "c"
	g.step()
	await(p, battle, second)
	p.visit(g.URL("/overlay/battle?follow=closest"))
	await(p, battle, lead)
	p.visit(g.URL("/overlay/battle?racer=ced&within=1"))
	await(p, battle, second)

	g.cars[2].more["pit"] = true
	g.step()
	p.shows("#overlay")
}

func TestClosingAndSeparatingAreShownOnceConfirmed(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio()[:2])
	g.runTo(10_000)
	compact := open(browser, t, g.URL("/overlay/driver?racer=b"), 440, 200)
	expanded := open(browser, t, g.URL("/overlay/driver?racer=b&mode=expanded"), 440, 600)
	g.stepMs = 100
	apart := 40.0
	move := func(frames int, metres float64) {
		for range frames {
			apart += metres
			g.cars[0].more["x"], g.cars[0].more["y"], g.cars[1].more["x"], g.cars[1].more["y"] = apart, 0, 0, 0
			g.step()
		}
	}

	move(3, -0.5)
	compact.shows("#overlay", "2 Ben Birch Lap 1 / 10 Gap +1.5")

	move(7, -0.5)
	compact.shows("#overlay", "2 Ben Birch Lap 1 / 10 Gap +1.5 CLOSING 5.0 m/s Alder · 35 m")

	move(10, 0.3)
	expanded.shows("#rival", "SEPARATING 3.0 m/s Alder · 38 m")
	compact.shows("#overlay", "2 Ben Birch Lap 1 / 10 Gap +1.5")
}

func TestDriverDrawsOnlyWhatIsAvailable(t *testing.T) {
	browser := begin(t)
	g := newGame(t, trio()[:1])
	ada := g.cars[0].more
	p := open(browser, t, g.URL("/overlay/driver?mode=expanded"), 440, 600)
	g.clockMs, g.stepMs, ada["fwd_mps"] = -200, 200, 0
	g.runTo(200)
	p.shows("#overlay", "1 Ada Alder Lap 1 / 10 Race 0.2")

	// Twice 5 km/h at 0.4 s puts the launch half-way through the step.
	ada["fwd_mps"] = 10 / 3.6
	g.step()
	const launch = "Launch 0–5 km/h approx. ~0.30"
	g.stepMs = 1000
	g.runTo(12_000)
	p.shows("#facts div", "Last split S1 first 10.000", launch)

	g.runTo(32_000)
	ada["penalty_ms"] = 5000
	g.runTo(34_000)
	const best, theoretical, penalty = "Best lap 30.000", "Theoretical this run 30.000", "Penalty already in time +5.0"
	p.shows("#facts div", "Last split S3 first 10.000", "S1 target until best 1.0", "Lap potential 30.000", "Versus best +0.000",
		best, theoretical, penalty, launch)
	g.runTo(37_000)
	p.shows("[data-fact=target]", "S1 target over best +2.0")
	g.runTo(41_000)
	p.shows("#facts div", "Last split S1 +5.000 15.000", "S2 target until best 9.0", "Lap potential 35.000", "Versus best +5.000",
		best, theoretical, penalty, launch)
	p.shows("#time, #spin", "46.0")

	g.stepMs, ada["speed_mps"], ada["lat_mps"], ada["yaw_rad_s"] = 100, 30, 15, 2.5
	g.step()
	p.shows("#spin", "Spin warning")
}
