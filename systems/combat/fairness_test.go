package combat_test

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/testrun"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/smoothing"
)

const ms = time.Millisecond

// strafe sprints to and fro across the line of fire, turning at uneven times.
func strafe(c *nettest.Client) {
	random, way, left := rng.New(5), 1.0, 0
	nettest.Script(c, func(ctx *foretick.Context, p foretick.PlayerID) players.MoveInput {
		if at := pawnsOwn[foretick.Transform](ctx.World(), p); at != nil && left == 0 {
			if way, left = -way, 20+random.IntN(50); at.Pos.Y*way > 5 {
				way = -way
			}
		}
		left = max(left-1, 0)
		return players.MoveInput{Move: geom.Vec2{Y: way}, Buttons: components.Sprint}
	})
}

// track fires every eighth tick at where a player is drawn.
func track(c *nettest.Client, target foretick.PlayerID) {
	nettest.Script(c, func(ctx *foretick.Context, p foretick.PlayerID) (in players.MoveInput) {
		me := pawnsOwn[foretick.Transform](ctx.World(), p)
		if at, ok := smoothing.Drawn(ctx, players.PawnOf(ctx.World(), target)); ok && me != nil {
			if in.Yaw = at.Pos.Sub(me.Pos).XY().Angle(); ctx.Tick()%8 == 0 {
				in.Buttons = components.Fire
			}
		}
		return in
	})
}

func ceaseFire(m *nettest.Match, c *nettest.Client) foretick.PlayerReport {
	nettest.Hold(c, players.MoveInput{})
	m.Run(3 * time.Second)
	return c.Report()
}

// hitRate is the share that hit, of the shots that the server fired.
func hitRate(t *testing.T, weapon combat.WeaponID, link nettest.Link, config nettest.Config) (rate float64) {
	d := testrun.Length(15*time.Second, time.Minute)
	nettest.Run(t, setup{weapon: weapon}.game, config, func(t *testing.T, m *nettest.Match) {
		a, b := pairOn(m, link)
		strafe(b)
		m.Run(2 * time.Second)
		track(a, b.Player())
		m.Run(d)
		r := ceaseFire(m, a)
		fired := spent(m.Authority(), a.Player())
		rate = float64(r.Hits) / float64(fired)
		t.Logf("weapon %d, %v: %d hits of %d fired (%.1f%%); %d shots, %d resolved", weapon, link, r.Hits, fired, 100*rate, r.Shots, r.ShotsResolved)
		if float64(fired) < 7*d.Seconds() || b.Report().MetresMoved < 5*d.Seconds() || damageTo(m.Authority(), b.Player()) != float64(10*r.Hits) {
			t.Errorf("%d fired at a target that ran %v m and took %v damage", fired, b.Report().MetresMoved, damageTo(m.Authority(), b.Player()))
		}
	})
	return rate
}

func rough(rtt time.Duration) nettest.Link {
	return nettest.Link{RTT: rtt, Jitter: 10 * ms, Loss: 0.02}
}

func TestShotsAtTheDrawnCentreHit(t *testing.T) {
	for _, weapon := range []combat.WeaponID{rifle, pistol} {
		for _, rtt := range []time.Duration{0, 100 * ms, 180 * ms} {
			if rate := hitRate(t, weapon, rough(rtt), nettest.Config{Seed: 1}); rate < 0.99 {
				t.Errorf("weapon %d at %v hit %.3f", weapon, rtt, rate)
			}
		}
	}
}

func TestWithoutCompensationTheyMostlyMiss(t *testing.T) {
	off := nettest.Config{Seed: 1, Tune: func(p *foretick.Profile) { p.RewindWindow = -1 }}
	if rate := hitRate(t, rifle, rough(180*ms), off); rate > 0.3 {
		t.Errorf("hit %.3f", rate)
	}
}

// The shooter's machine draws this target in the present.
func TestShotsHitAPlayerOnTheSameCouchAndDoInAReplay(t *testing.T) {
	newGame, file := setup{weapon: rifle}.game, filepath.Join(t.TempDir(), "couch.replay")
	var damage float64
	nettest.Run(t, newGame, nettest.Config{Record: file}, func(t *testing.T, m *nettest.Match) {
		couch := m.JoinTogether(rough(100*ms), 2)
		m.Ready()
		strafe(couch[1])
		m.Run(2 * time.Second)
		track(couch[0], 2)
		m.Run(10 * time.Second)
		hits, fired := ceaseFire(m, couch[0]).Hits, spent(m.Authority(), 1)
		if damage = damageTo(m.Authority(), 2); fired < 70 || hits < fired*95/100 || couch[1].Report().MetresMoved < 50 {
			t.Errorf("%d of %d shots hit a target that ran %v m", hits, fired, couch[1].Report().MetresMoved)
		}
	})
	s, err := play.Replay(newGame, file, play.Config{})
	if err == nil {
		err = errors.Join(s.Run(t.Context()), s.Close())
	}
	if err != nil || damageTo(s.World(), 2) != damage {
		t.Errorf("the replay gave error %v, or other damage than %v", err, damage)
	}
}

func onlyDummy(w *ecs.World) (e ecs.Entity) {
	for q := ecs.NewFilter1[components.Hitbox](w).Without(ecs.Type[players.Pawn]()).Query(); q.Next(); {
		e = q.Entity()
	}
	return e
}

// withLaps has a target cross the range again and again at 1 m a tick, which is
// more than its width.
func withLaps(g *foretick.Game) {
	g.AddSystem(foretick.Start, "runner", func(c *foretick.Context) {
		ecs.Remove[components.Health](c.World(), addDummy(c, geom.Vec3{}))
	})
	g.AddSystem(foretick.Rules, "run", func(c *foretick.Context) {
		at := ecs.Get[foretick.Transform](c.World(), onlyDummy(c.World()))
		if at.Pos = lapAt(float64(c.Tick())); c.Tick()%lap == 0 {
			at.Teleport(at.Pos)
		}
	})
}

const lap = 120

func lapAt(tick float64) geom.Vec3 {
	return geom.Vec3{X: 90, Y: tick - float64(lap*int(tick/lap)) - lap/2}
}

// snipe fires once in each lap, as the target is drawn near the middle, at a place chosen from where it is drawn.
func snipe(c *nettest.Client, choose func(c *foretick.Context, drawn geom.Vec3) geom.Vec3) {
	loaded := false
	nettest.Script(c, func(ctx *foretick.Context, _ foretick.PlayerID) (in players.MoveInput) {
		at, _ := smoothing.Drawn(ctx, onlyDummy(ctx.World()))
		if in.Yaw = choose(ctx, at.Pos).XY().Angle(); loaded && at.Pos.Y > 0 {
			in.Buttons = components.Fire
		}
		loaded = at.Pos.Y <= 0
		return in
	})
}

func TestTheRewindIsNotOffByOneTick(t *testing.T) {
	for _, rtt := range []time.Duration{0, 100 * ms, 200 * ms} {
		for _, ticks := range []float64{0, 1, -1} {
			nettest.Run(t, setup{weapon: pistol, extra: withLaps}.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
				a := m.Join(nettest.Link{RTT: rtt})
				m.Ready()
				m.Run(2 * time.Second)
				snipe(a, func(_ *foretick.Context, drawn geom.Vec3) geom.Vec3 { return drawn.Add(geom.Vec3{Y: ticks}) })
				m.Run(10 * time.Second)
				r := ceaseFire(m, a)
				if fired := spent(m.Authority(), a.Player()); fired < 4 || ticks == 0 && r.Hits != fired || ticks != 0 && r.Hits != 0 {
					t.Errorf("at %v, aiming %v ticks ahead: %d hits of %d", rtt, ticks, r.Hits, fired)
				}
			})
		}
	}
}

func TestAForgedViewTimeGainsNothingPastTheBound(t *testing.T) {
	for claim, hits := range map[float64]bool{12: true, 30: false} {
		nettest.Run(t, setup{weapon: pistol, extra: withLaps}.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
			a := m.Join(nettest.Link{RTT: 100 * ms})
			m.Ready()
			m.Run(2 * time.Second)
			a.ClaimViewLag(claim)
			snipe(a, func(c *foretick.Context, _ geom.Vec3) geom.Vec3 { return lapAt(float64(c.Tick()) - claim) })
			m.Run(10 * time.Second)
			r := ceaseFire(m, a)
			if fired := spent(m.Authority(), a.Player()); fired < 4 || hits && r.Hits != fired || !hits && r.Hits != 0 {
				t.Errorf("claiming %v ticks: %d hits of %d", claim, r.Hits, fired)
			}
		})
	}
}

func TestAShotThatClaimsNoViewTimeGetsHalfTheClampedRoundTrip(t *testing.T) {
	for _, rtt := range []time.Duration{200 * ms, 400 * ms} {
		var firedOn foretick.Tick
		game := setup{weapon: pistol, extra: func(g *foretick.Game) {
			withLaps(g)
			foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[combat.Fired]) { firedOn = e.Tick })
		}}.game
		nettest.Run(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
			a := m.Join(nettest.Link{RTT: rtt})
			m.Ready()
			m.Run(2 * time.Second)
			a.ClaimViewLag(-1)
			snipe(a, func(c *foretick.Context, _ geom.Vec3) geom.Vec3 { return lapAt(float64(c.Tick()) - 6) })
			m.Run(6 * time.Second)
			r := ceaseFire(m, a)
			if got, _ := combat.LastRewound(a.World(), a.Player()); r.Shots < 3 || r.Hits != r.Shots || got.Hitbox.Base != lapAt(float64(firedOn)-6) {
				t.Errorf("at %v: %d hits of %d; the last, on tick %d, was judged against %+v", rtt, r.Hits, r.Shots, firedOn, got)
			}
		})
	}
}

func TestADoorThatWasShutInTheShootersViewBlocksTheShot(t *testing.T) {
	nettest.Run(t, setup{weapon: pistol}.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, b := pairOn(m, nettest.Link{RTT: 180 * ms})
		var door ecs.Entity
		m.InRules(func(c *foretick.Context) { door = addDoor(c) })
		m.Run(2 * time.Second)
		m.InRules(func(c *foretick.Context) { ecs.Get[components.Obstacle](c.World(), door).Open = true })
		for _, open := range []bool{false, true} {
			if drawn, _ := foretick.Drawn[components.Obstacle](a.Context(), door); drawn.Open != open {
				t.Fatalf("the door is drawn as %+v", drawn)
			}
			fireOnce(a)
			m.Run(time.Second)
			if r := a.Report(); r.ShotsResolved != r.Shots || (r.Hits == 1) != open || (damageTo(m.Authority(), b.Player()) == 10) != open {
				t.Errorf("drawn open %t: player %d had %d hits of %d", open, a.Player(), r.Hits, r.Shots)
			}
		}
		if spent(m.Authority(), a.Player()) != 2 {
			t.Errorf("fired %d, want 2", spent(m.Authority(), a.Player()))
		}
	})
}

func fireOnce(c *nettest.Client) {
	var device players.Latch
	device.Tap(components.Fire)
	c.Control(device.Controls())
}
