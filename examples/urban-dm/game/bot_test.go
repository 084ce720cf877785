package game_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/systems/combat"
)

func TestBotsPlayTheWholeGame(t *testing.T) {
	long(t)
	killed, taken, blasts := log[combat.Killed]{}, log[game.PickedUp]{}, log[game.Exploded]{}
	nettest.Run(t, gameWith(killed.listen, taken.listen, blasts.listen), endless, func(t *testing.T, m *nettest.Match) {
		bots, doors := joinBots(m, 8, lossy, foretick.Fight), 0
		for range 60 {
			m.Run(time.Second)
			doors = max(doors, len(openDoors(m.Authority())))
		}
		w := bots[0].World()
		t.Logf("%d kills, %d pickups, %d grenades, up to %d doors open", len(killed[w]), len(taken[w]), len(blasts[w]), doors)
		if len(killed[w]) < 20 || len(taken[w]) < 5 || len(blasts[w]) < 5 || doors == 0 {
			t.Error("that is too quiet for a deathmatch")
		}
		for _, weapon := range []combat.WeaponID{game.Rifle, game.Shotgun, game.Frag} {
			if !slices.ContainsFunc(killed[w], func(k combat.Killed) bool { return k.Weapon == weapon }) {
				t.Errorf("weapon %d killed nobody", weapon)
			}
		}
		for _, b := range bots {
			if r := b.Report(); r.MetresMoved < 150 || r.Hits == 0 || r.Hits == r.Shots {
				t.Errorf("bot %d moved %.0f m and hit with %d of %d shots; want one that roams, hits and misses", r.ID, r.MetresMoved, r.Hits, r.Shots)
			}
		}
		if r := m.Report().Server; r.Strikes != 0 {
			t.Errorf("honest bots earned %d strikes", r.Strikes)
		}
	})
}

func TestWalkingBotsAreNeverCorrected(t *testing.T) {
	long(t)
	nettest.Run(t, game.New, nettest.Config{Seed: 1}, func(t *testing.T, m *nettest.Match) {
		bots := joinBots(m, 4, far, foretick.Walk)
		m.Run(30 * time.Second)
		for _, b := range bots {
			if r := b.Report(); r.Corrections != 0 || r.SnapshotsCompared < 500 || r.MetresMoved < 100 || r.Shots != 0 {
				t.Errorf("got %+v and %v; want a long walk with no shot and no correction", r, b.Mispredictions())
			}
		}
	})
}
