package combat_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/internal/looptest"
	"github.com/foretick/foretick/systems/match"
)

func Example() {
	g := foretick.NewGame("range")
	players.Install(g, players.Config{OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
		combat.Arm(c, pawn, combat.Slot{Weapon: 1, Loaded: 30})
		ecs.Set(c.World(), pawn, combat.HumanHitbox())
		ecs.Set(c.World(), pawn, components.Health{Current: 100, Max: 100})
	}})
	combat.Install(g, combat.Config{Weapons: []combat.Weapon{
		{Name: "rifle", Automatic: true, Interval: 100 * time.Millisecond, Magazine: 30, Damage: 40},
	}})
	combat.OnResult(g, func(_ *foretick.Context, r combat.Result) { fmt.Println("shot", r.Key.Seq, r.Outcome) })
	foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[combat.Killed]) {
		fmt.Println("player", e.Value.Killer, "killed player", e.Value.Victim)
	})

	l := looptest.New(g) // in a game, a session runs the ticks
	l.Join(1, 2)
	looptest.Hold(l, 1, players.MoveInput{Yaw: math.Pi / 2, Buttons: components.Fire}, 0)
	l.Step(20)
	// Output:
	// shot 1 hit
	// shot 2 hit
	// player 1 killed player 2
	// shot 3 hit
	// shot 4 missed
}

func TestEachProtocolFiresOncePerPressUnderEveryModel(t *testing.T) {
	for _, weapon := range []combat.WeaponID{rifle, pistol, hose, launcher} {
		seen := newWitness()
		nettest.EveryModel(t, setup{weapon: weapon, extra: seen.install}.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
			seen.results = nil
			a, b := pair(m)
			var device players.Latch
			a.Control(device.Controls())
			// One press in a frame that runs four ticks, and one in a frame that runs none.
			a.SetFrames(func(int) time.Duration { return 67 * ms })
			m.Run(3 * time.Second)
			pressForAFrame := func(frame time.Duration) int {
				before := a.Context().Tick()
				device.Set(players.MoveIntent{Buttons: components.Fire})
				m.Run(frame)
				device.Set(players.MoveIntent{})
				return int(a.Context().Tick() - before)
			}
			long := pressForAFrame(67 * ms)
			a.SetFrames(func(int) time.Duration { return 4 * ms })
			m.Run(time.Second)
			last := a.Context().Tick()
			m.RunUntil(time.Second, func() bool { return a.Context().Tick() != last })
			if short := pressForAFrame(4 * ms); long < 3 || short != 0 {
				t.Errorf("the frames ran %d and %d ticks", long, short)
			}
			m.Run(3 * time.Second)
			r := a.Report()
			got := [...]int{r.Shots, r.ShotsResolved, len(seen.results), seen.effects[a.World()], seen.effects[b.World()], int(shooter(m.Authority(), 1).Last.Seq)}
			if got != [...]int{2, 2, 2, 2, 2, 2} || r.Corrections != 0 || (r.Hits == 2) == (weapon == launcher) {
				t.Errorf("weapon %d: shots, resolved, results, effects on each client, and the authority's shots: %v; %d hits, wrong %v", weapon, got, r.Hits, a.Mispredictions())
			}
			m.RequireConverged()
		})
	}
}

func TestASilentPlayerStopsFiring(t *testing.T) {
	for weapon, most := range map[combat.WeaponID]float64{rifle: 7, hose: 10} {
		nettest.Run(t, setup{weapon: weapon}.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
			a, _ := pair(m)
			nettest.Hold(a, press(components.Fire))
			m.Run(300 * ms)
			a.Partition(true)
			before := damageTo(m.Authority(), 2)
			if m.Run(3 * time.Second); before == 0 || damageTo(m.Authority(), 2)-before > 10*most {
				t.Errorf("weapon %d: %v damage before the silence and %v after", weapon, before, damageTo(m.Authority(), 2)-before)
			}
		})
	}
}

func TestAGrenadeAppearsAtOnceAndSurvivesACorrection(t *testing.T) {
	nettest.Run(t, setup{weapon: launcher}.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, _ := pair(m)
		fireOnce(a)
		m.Run(20 * ms)
		m.InRules(func(c *foretick.Context) { pawnsOwn[components.Health](c.World(), 1).Current-- })
		x := 0.0
		for range 80 {
			q := ecs.NewFilter1[foretick.Transform](a.World()).With(ecs.Type[grenade]())
			if q.Count() != 1 {
				t.Fatalf("%d grenades at X %v", q.Count(), x)
			}
			for q := q.Query(); q.Next(); {
				if step := q.Get().Pos.X - x; x > 0 && (step < 0 || step > 0.25) {
					t.Fatalf("it jumped %v m", step)
				}
				x = q.Get().Pos.X
			}
			m.Run(10 * ms)
		}
		if m.Run(time.Second); x < 5 || ecs.NewFilter1[grenade](a.World()).Count() != 0 || a.Report().Resimulations == 0 {
			t.Errorf("it flew %v m, with %d rewinds", x, a.Report().Resimulations)
		}
	})
}

// brawl uses every built-in system. Its players start in pairs that face each
// other, so that they die and respawn on the same tick.
func brawl() *foretick.Game {
	g := foretick.NewGame("brawl")
	foretick.Replicate[grenade](g)
	foretick.AddStatic(g, components.SpawnPoints{
		{Transform: foretick.Transform{Pos: geom.Vec3{X: -4}}}, {Transform: foretick.Transform{Pos: geom.Vec3{X: 4}}},
		{Transform: foretick.Transform{Pos: geom.Vec3{Y: -4}}}, {Transform: foretick.Transform{Pos: geom.Vec3{Y: 4}}},
	}, nil)
	players.Install(g, players.Config{OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
		combat.Arm(c, pawn, combat.Slot{Weapon: rifle, Loaded: 12, Reserve: 20}, combat.Slot{Weapon: stutter, Loaded: 99}, combat.Slot{Weapon: hose}, combat.Slot{Weapon: launcher})
		ecs.Set(c.World(), pawn, combat.HumanHitbox())
		ecs.Set(c.World(), pawn, presets.NewCombat())
	}})
	attributes.Install[presets.Combat](g)
	combat.Install(g, combat.Config{Weapons: weapons(), Health: presets.CombatHealth, OnKill: func(c *foretick.Context, _ combat.Killed) {
		clocks.Hitstop(c, 50*ms, clocks.Motion, clocks.Weapons)
	}})
	match.Install(g, match.Config{Rules: match.Rules{MinPlayers: 4, Warmup: 500 * ms, Round: 8 * time.Second, Intermission: time.Second, RespawnDelay: 500 * ms}})
	g.AddSystem(foretick.Start, "door", func(c *foretick.Context) { addDoor(c) })
	g.AddSystem(foretick.Rules, "grenades", func(c *foretick.Context) {
		for q := ecs.NewFilter2[foretick.Transform, grenade](c.World()).Query(); q.Next(); {
			if at, nade := q.Get(); c.Tick() >= nade.Fuse {
				combat.Blast(c, combat.Blow{Attacker: c.OwnerOf(q.Entity()), Weapon: launcher, Amount: 60, From: at.Pos}, 9)
				c.World().Despawn(q.Entity())
			}
		}
	})
	return g
}

// brawler stands and fires through the centre, then throws grenades in step with
// the others, and then runs riot.
func brawler(seed uint64) foretick.Controls {
	random, in := rng.New(seed), players.MoveIntent{}
	return players.Control(func(c *foretick.Context, p foretick.PlayerID) players.MoveIntent {
		if me := pawnsOwn[foretick.Transform](c.World(), p); me != nil {
			in.Yaw = me.Pos.Scale(-1).XY().Angle()
		}
		if tick := c.Tick(); tick < 300 {
			in.Buttons = components.Fire * components.Buttons(min(tick/100, 1))
		} else if tick < 400 {
			in.Buttons = [...]components.Buttons{components.Slot4, components.Fire}[tick/20%2]
		} else if random.Chance(0.1) {
			in.Buttons = components.Buttons(random.Uint64()>>20&(random.Uint64()>>20)) | components.Fire*components.Buttons(random.IntN(2))
			in.Move = geom.Direction(in.Yaw+random.Range(-2, 2), 0).XY()
		}
		return in
	})
}

func playBrawl(t *testing.T, m *nettest.Match) {
	var clients []*nettest.Client
	for i := range 4 {
		c := m.Join(nettest.Link{RTT: 60 * ms, Jitter: 5 * ms, Loss: 0.02})
		c.Control(brawler(uint64(i)))
		clients = append(clients, c)
	}
	m.Ready()
	together, deaths := 0, map[ecs.Entity]bool{}
	for range 140 {
		m.Run(100 * ms)
		ticks := map[foretick.Tick]int{}
		for q := ecs.NewFilter1[components.Dead](m.Authority()).Query(); q.Next(); {
			deaths[q.Entity()] = true
			ticks[q.Get().Tick]++
			together = max(together, ticks[q.Get().Tick])
		}
	}
	for _, c := range clients {
		nettest.Hold(c, players.MoveInput{})
	}
	m.Run(3 * time.Second)
	m.RequireConverged()
	if round := match.State(m.Authority()).Round; together < 2 || len(deaths) < 6 || round < 2 {
		t.Errorf("%d deaths, at most %d on one tick, by round %d", len(deaths), together, round)
	}
	for _, c := range clients {
		r := c.Report()
		if r.Hits == 0 || r.Desyncs != 0 || r.ShotsResolved+r.Counters["shots_timed_out"] != r.Shots || r.ShotsResolved < r.Shots*9/10 || r.EndReason != "" {
			t.Errorf("player %d: %+v", c.Player(), r)
		}
	}
	if s := m.Report().Server; s != nil && s.Strikes != 0 {
		t.Errorf("honest players earned %d strikes", s.Strikes)
	}
}

func TestTheBuiltInSystemsRunUnderEveryModel(t *testing.T) {
	nettest.EveryModel(t, brawl, nettest.Config{}, playBrawl)
}

func TestTheBuiltInSystemsSurviveARewindOnEveryTick(t *testing.T) {
	nettest.SyncTest(t, brawl, nettest.Config{}, playBrawl)
}

func TestTheBuiltInSystemsIgnoreTheOrderOfEntities(t *testing.T) {
	nettest.OrderTest(t, brawl, nettest.Config{}, playBrawl)
}
