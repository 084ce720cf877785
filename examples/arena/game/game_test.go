package game_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/match"
)

var (
	lossy = nettest.Link{RTT: 100 * time.Millisecond, Loss: 0.02}
	quick = nettest.Config{Settings: foretick.WithSettings(game.Settings{PickSeconds: 1, RoundSeconds: 300})}
)

func joinBots(m *nettest.Match, n int) (bots []*nettest.Client) {
	for range n {
		bots = append(bots, m.Join(lossy))
		bots[len(bots)-1].Bot(foretick.Fight)
	}
	m.Ready()
	return bots
}

// hurt counts the units of some kinds that have lost health.
func hurt(w *ecs.World, kinds ...game.Kind) (n int) {
	for q := ecs.NewFilter2[game.Unit, presets.Combat](w).Read(); q.Next(); {
		if unit, set := q.Get(); slices.Contains(kinds, unit.Kind) && set.Health < set.MaxHealth {
			n++
		}
	}
	return n
}

// skirmish plays until the first waves and the heroes have met.
func skirmish(t *testing.T, m *nettest.Match) {
	bots := joinBots(m, 4)
	m.Run(15 * time.Second)
	bots = append(bots, joinBots(m, 1)...)
	m.Run(5 * time.Second)
	m.RequireConverged()
	casts, lost := 0, 0
	for _, bot := range bots {
		casts += bot.Report().Counters["casts"]
		lost += bot.Report().PacketsLost
	}
	heroes := hurt(m.Authority(), game.Knight, game.Ranger, game.Mage)
	if casts < 20 || heroes == 0 || lost == 0 && m.Model() != foretick.Offline {
		t.Errorf("%d casts hurt %d heroes, with %d packets lost", casts, heroes, lost)
	}
}

func TestEveryModel(t *testing.T) {
	c := quick
	c.Seats = 6
	nettest.EveryModel(t, game.New, c, skirmish)
}

func TestSync(t *testing.T)  { nettest.SyncTest(t, game.New, quick, skirmish) }
func TestOrder(t *testing.T) { nettest.OrderTest(t, game.New, quick, skirmish) }

func TestARoundBeginsSoonAfterEveryoneHasPicked(t *testing.T) {
	nettest.Run(t, game.New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		ditherer := m.Join(lossy)
		joinBots(m, 1)
		m.Run(10 * time.Second)
		waited := match.State(m.Authority()).Phase == components.Warmup
		send(t, m, ditherer, game.Pick{Hero: game.Knight})
		m.Run(4500 * time.Millisecond)
		if phase := match.State(m.Authority()).Phase; !waited || phase != components.Playing {
			t.Errorf("it waited: %t; it is now %v", waited, phase)
		}
	})
}

func TestGauntlet(t *testing.T) {
	nettest.Gauntlet(t, game.New, nettest.GauntletConfig{Match: quick, Sample: 4})
}

func TestBotsPlayARoundToItsEnd(t *testing.T) {
	c := quick
	c.Model = foretick.Offline
	nettest.Run(t, game.New, c, func(t *testing.T, m *nettest.Match) {
		joinBots(m, 6)
		m.RunUntil(302*time.Second, func() bool { return match.State(m.Authority()).Phase > components.Playing })
		w, kills, items := m.Authority(), 0, 0
		for _, p := range match.Standings(w, nil) {
			kills += int(p.Kills)
			for _, n := range game.PurseOf(w, p.Player).Owned {
				items += int(n)
			}
		}
		ruins := ecs.NewFilter1[components.Obstacle](w).With(ecs.Type[components.Dead]()).Count()
		t.Logf("team %d won after %d s, with %d kills, %d ruins and %d items", match.State(w).Winner.Team, m.Tick()/60, kills, ruins, items)
		if match.State(w).Winner.Team == 0 || kills < 5 || ruins == 0 || items < 12 {
			t.Error("too little happened")
		}
		m.Run(15 * time.Second)
		if state := match.State(m.Authority()); state.Phase != components.Playing || hurt(m.Authority(), game.Tower, game.Core) > 0 {
			t.Errorf("the rematch is at %+v, or has damaged buildings", state)
		}
	})
}
