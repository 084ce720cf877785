package combat_test

import (
	"context"
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
)

func TestAnObstacleShieldsOthersFromAGunAndNotItself(t *testing.T) {
	whole := geom.Box{Min: geom.Vec3{X: -1, Y: -1}, Max: geom.Vec3{X: 1, Y: 1, Z: 3}}
	aside := geom.Box{Min: geom.Vec3{X: -1, Y: 0.5}, Max: whole.Max}
	for name, c := range map[string]struct {
		hitbox func(*ecs.World, ecs.Entity)
		want   float64
	}{
		"the same box": {func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, components.BoxHitbox{Box: whole}) }, 10},
		"inside it":    {func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, components.CircleHitbox{Radius: 0.5}) }, 10},
		"behind a door": {func(w *ecs.World, e ecs.Entity) {
			ecs.Set(w, e, components.CircleHitbox{Radius: 0.5})
			door := w.Spawn()
			ecs.Set(w, door, foretick.Transform{Pos: geom.Vec3{X: 4.25}})
			ecs.Set(w, door, components.Obstacle{Box: geom.Box{Min: geom.Vec3{Y: -1}, Max: geom.Vec3{X: 0.125, Y: 1, Z: 3}}})
		}, 0},
		"beside the aim": {func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, components.BoxHitbox{Box: aside}) }, 0},
	} {
		l := setup{weapon: pistol}.start()
		var crate ecs.Entity
		l.InRules(func(ctx *foretick.Context) {
			crate = addDoor(ctx)
			ecs.Set(ctx.World(), crate, components.Obstacle{Box: whole})
			ecs.Set(ctx.World(), crate, components.Health{Current: 100, Max: 100})
			c.hitbox(ctx.World(), crate)
		})
		ask(l, 1, nextRequest(l, 1), 0)
		health, _ := ecs.Read[components.Health](l.World(), crate)
		if got := health.Max - health.Current; got != c.want || spent(l.World(), 1) != 1 || damageTo(l.World(), 2) != 0 {
			t.Errorf("with a hitbox that is %s, the crate took %v and the player behind it %v", name, got, damageTo(l.World(), 2))
		}
	}
}

// A shutter is what stands between players 1 and 2, and is in the line of fire for part of each period.
type shutter struct{}

const shutterPeriod = 48 // ticks

// shutterRange has every machine move a shutter by the share of its period that has passed.
func shutterRange(furnish func(*ecs.World, ecs.Entity), move func(w *ecs.World, e ecs.Entity, share float64)) func() *foretick.Game {
	return setup{weapon: rifle, extra: func(g *foretick.Game) {
		foretick.Replicate[shutter](g)
		g.AddSystem(foretick.Start, "furnish", func(c *foretick.Context) {
			e := addDoor(c)
			ecs.Set(c.World(), e, shutter{})
			ecs.Set(c.World(), e, foretick.AlwaysPredicted{})
			furnish(c.World(), e)
		})
		g.AddSystem(foretick.Simulate, "shutter", func(c *foretick.Context) {
			for q := ecs.NewFilter1[foretick.Transform](c.World()).With(ecs.Type[shutter]()).Read(); q.Next(); {
				move(c.World(), q.Entity(), float64(c.Tick()%shutterPeriod)/shutterPeriod)
			}
		})
	}}.game
}

// Each shutter is in the way as its period begins, and well clear a quarter of the way through, which is a
// view lag later.
func TestWhatAShooterPredictsIsInTheWayWhereTheyDrawIt(t *testing.T) {
	leave := func(*ecs.World, ecs.Entity) {}
	asHitbox := func(w *ecs.World, e ecs.Entity) {
		door, _ := ecs.Read[components.Obstacle](w, e)
		ecs.Set(w, e, components.BoxHitbox{Box: door.Box})
		ecs.Remove[components.Obstacle](w, e)
	}
	slide := func(w *ecs.World, e ecs.Entity, share float64) {
		ecs.Get[foretick.Transform](w, e).Pos.Y = 3 * geom.Sin(2*math.Pi*share)
	}
	turn := func(w *ecs.World, e ecs.Entity, share float64) {
		at := ecs.Get[foretick.Transform](w, e)
		at.Pos.Y, at.Yaw = 0.7, geom.WrapAngle(2*math.Pi*share)
	}
	open := func(w *ecs.World, e ecs.Entity, share float64) {
		ecs.Get[components.Obstacle](w, e).Open = share > 0.125 && share < 0.875
	}
	for name, game := range map[string]func() *foretick.Game{
		"an obstacle that slides": shutterRange(leave, slide),
		"an obstacle that turns":  shutterRange(leave, turn),
		"an obstacle that opens":  shutterRange(leave, open),
		"a hitbox that turns":     shutterRange(asHitbox, turn),
	} {
		t.Run(name, func(t *testing.T) {
			file := filepath.Join(t.TempDir(), "range.replay")
			nettest.Run(t, game, nettest.Config{Record: file}, shootPastTheShutter)
			s, err := play.Replay(game, file, play.Config{})
			if err != nil {
				t.Fatal(err)
			}
			if err := s.Run(context.Background()); err != nil {
				t.Error(err)
			}
		})
	}
}

func shootPastTheShutter(t *testing.T, m *nettest.Match) {
	link := nettest.Link{RTT: 100 * time.Millisecond}
	a, _ := m.Join(link), m.Join(link)
	m.Ready()
	m.Run(time.Second)
	for _, c := range []struct {
		on   foretick.Tick
		hits bool
	}{{0, false}, {shutterPeriod / 4, true}} {
		fired, hurt := spent(m.Authority(), 1), damageTo(m.Authority(), 2)
		nettest.Script(a, func(ctx *foretick.Context, _ foretick.PlayerID) (in players.MoveInput) {
			if ctx.Tick()%shutterPeriod == c.on {
				in.Buttons = components.Fire
			}
			return in
		})
		m.Run(3 * time.Second)
		ceaseFire(m, a)
		fired, hurt = spent(m.Authority(), 1)-fired, damageTo(m.Authority(), 2)-hurt
		if fired < 3 || c.hits && hurt < float64(10*fired) || !c.hits && hurt != 0 {
			t.Errorf("%d shots on tick %d of the period did %v damage", fired, c.on, hurt)
		}
	}
}

func TestADistantObstacleStopsShotsWhereItIsDrawn(t *testing.T) {
	var door ecs.Entity
	game := setup{weapon: rifle, extra: func(g *foretick.Game) {
		g.AddSystem(foretick.Start, "furnish", func(c *foretick.Context) {
			door = addDoor(c)
			ecs.Set(c.World(), addDummy(c, geom.Vec3{X: 40}), components.Health{Current: 1e6, Max: 1e6})
		})
		g.AddSystem(foretick.Rules, "weave", func(c *foretick.Context) {
			ecs.Get[foretick.Transform](c.World(), door).Pos = geom.Vec3{X: 30, Y: 4 * geom.Sin(float64(c.Tick())/37)}
		})
	}}.game
	tune := func(p *foretick.Profile) {
		p.InterestRadius, p.Tiers = 300, foretick.Tiers{CriticalRadius: 10, ImportantRadius: 20}
	}
	nettest.Run(t, game, nettest.Config{Tune: tune}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(nettest.Link{RTT: 100 * time.Millisecond})
		m.Run(6 * time.Second)
		nettest.Script(a, func(c *foretick.Context, _ foretick.PlayerID) (in players.MoveInput) {
			if at, _ := foretick.Drawn[foretick.Transform](c, door); math.Abs(at.Pos.Y) < 0.7 {
				in.Buttons = components.Fire
			}
			return in
		})
		m.Run(8 * time.Second)
		if r, fired := ceaseFire(m, a), spent(m.Authority(), a.Player()); r.Hits != 0 || fired < 8 {
			t.Errorf("%d of %d shots at the door hit what is behind it", r.Hits, fired)
		}
	})
}
