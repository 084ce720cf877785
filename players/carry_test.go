package players_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/motion"
)

var lossy = nettest.Link{RTT: 100 * ms, Jitter: 10 * ms, Loss: 0.05}

// everyWay runs a test under every model, and then checks that its ticks can be rewound and reordered.
func everyWay(t *testing.T, game func() *foretick.Game, body func(*testing.T, *nettest.Match)) {
	t.Helper()
	nettest.EveryModel(t, game, nettest.Config{Seed: 1}, body)
	t.Run("sync", func(t *testing.T) { nettest.SyncTest(t, game, nettest.Config{}, body) })
	t.Run("order", func(t *testing.T) { nettest.OrderTest(t, game, nettest.Config{}, body) })
}

type ferry struct{}

// withFerry adds an obstacle that everyone predicts. It waits for the players, and then follows a schedule.
func withFerry(box geom.Box, order foretick.SystemOption, schedule func(seconds float64) foretick.Transform) func(*foretick.Game) {
	const departure = 3 // seconds
	return func(g *foretick.Game) {
		foretick.Replicate[ferry](g)
		g.AddSystem(foretick.Start, "launch", func(c *foretick.Context) {
			foretick.SpawnWith(c, 0, struct {
				F ferry
				foretick.AlwaysPredicted
				foretick.Transform
				components.Obstacle
			}{Transform: schedule(0), Obstacle: components.Obstacle{Box: box}})
		})
		g.AddSystem(foretick.Simulate, "sail", func(c *foretick.Context) {
			for q := ecs.NewFilter1[foretick.Transform](c.World()).With(ecs.Type[ferry]()).Query(); q.Next(); {
				*q.Get() = schedule(max(0, float64(float64(c.Tick())*c.Dt())-departure))
			}
		}, order)
	}
}

func startAt(pos geom.Vec3) players.Config {
	return players.Config{Place: func(*foretick.Context, foretick.PlayerID) foretick.Transform { return foretick.Transform{Pos: pos} }}
}

func orders() map[string]foretick.SystemOption {
	return map[string]foretick.SystemOption{"before": foretick.Before(motion.WalkSystem), "after": foretick.After(motion.WalkSystem)}
}

func TestAPredictedPlatformCarriesItsRidersWithNoCorrection(t *testing.T) {
	deck := geom.Box{Min: geom.Vec3{X: -4, Y: -4}, Max: geom.Vec3{X: 4, Y: 4, Z: 1}}
	schedule := func(seconds float64) foretick.Transform {
		done := min(seconds/3, 1)
		return foretick.Transform{Pos: geom.Vec3{X: 10, Z: 2}.Scale(done), Yaw: float64(math.Pi / 2 * done)}
	}
	for name, order := range orders() {
		t.Run(name, func(t *testing.T) {
			everyWay(t, newGame(startAt(geom.Vec3{X: 3, Z: 1}), withFerry(deck, order, schedule)), func(t *testing.T, m *nettest.Match) {
				riders := []*nettest.Client{m.Join(lossy), m.Join(lossy)}
				m.Ready()
				m.RunUntil(20*time.Second, func() bool { return m.Tick() > 420 })
				m.RequireConverged()
				for _, rider := range riders {
					got := pawnPos(rider.World(), rider.Player())
					if want := (geom.Vec3{X: 10, Y: 3, Z: 3}); got.Dist(want) > 0.01 || rider.Report().Corrections != 0 {
						t.Errorf("it ended at %v after %d corrections; want %v and none: %v", got, rider.Report().Corrections, want, rider.Mispredictions())
					}
				}
			})
		})
	}
}

func TestBoardingAndLeavingAPlatformNeedNoCorrection(t *testing.T) {
	deck := geom.Box{Min: geom.Vec3{X: -5, Y: -5}, Max: geom.Vec3{X: 5, Y: 5, Z: 0.25}}
	spin := func(seconds float64) foretick.Transform { return foretick.Transform{Yaw: seconds / 2} }
	game := newGame(startAt(geom.Vec3{X: 6}), withClutter, withFerry(deck, foretick.Before(motion.WalkSystem), spin))
	nettest.Run(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		a.Control(wander(1))
		m.Ready()
		aboard := 0
		for range 600 {
			m.Run(100 * ms)
			if pos := pawnPos(m.Authority(), a.Player()); pos.Z == 0.25 && pos.XY().Len() < 5 {
				aboard++
			}
		}
		if r := a.Report(); r.Corrections != 0 || aboard < 10 || aboard > 590 {
			t.Errorf("aboard for %d samples of 600, with %d corrections: %v", aboard, r.Corrections, a.Mispredictions())
		}
	})
}

func TestAPredictedRamPushesWithNoCorrection(t *testing.T) {
	blade := geom.Box{Min: geom.Vec3{X: -0.25, Y: -3}, Max: geom.Vec3{X: 0.25, Y: 3, Z: 2}}
	schedule := func(seconds float64) foretick.Transform {
		return foretick.Transform{Pos: geom.Vec3{X: min(float64(4*seconds), 10)}}
	}
	for name, order := range orders() {
		t.Run(name, func(t *testing.T) {
			everyWay(t, newGame(startAt(geom.Vec3{X: 2, Y: 1}), withFerry(blade, order, schedule)), func(t *testing.T, m *nettest.Match) {
				a, _ := m.Join(lossy), m.Join(lossy)
				m.Ready()
				m.RunUntil(20*time.Second, func() bool { return m.Tick() > 420 })
				m.RequireConverged()
				got := pawnPos(a.World(), a.Player())
				if want := (geom.Vec3{X: 10.65, Y: 1}); got.Dist(want) > 0.01 || a.Report().Corrections != 0 {
					t.Errorf("it ended at %v after %d corrections; want %v and none", got, a.Report().Corrections, want)
				}
			})
		})
	}
}

func TestAPawnThatRulesPutAboardIsCorrectedOnce(t *testing.T) {
	deck := geom.Box{Min: geom.Vec3{X: -5, Y: -5}, Max: geom.Vec3{X: 5, Y: 5, Z: 1}}
	spin := func(seconds float64) foretick.Transform { return foretick.Transform{Yaw: seconds / 2} }
	game := newGame(startAt(geom.Vec3{X: 20}), withFerry(deck, foretick.Before(motion.WalkSystem), spin))
	for _, delay := range []foretick.Tick{0, 1} { // so that a snapshot follows at once, and later
		nettest.Run(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
			a := m.Join(far)
			m.RunUntil(10*time.Second, func() bool { return m.Tick() >= 240+delay })
			m.InRules(func(c *foretick.Context) {
				ecs.Get[foretick.Transform](c.World(), players.PawnOf(c.World(), a.Player())).Teleport(geom.Vec3{X: 3, Z: 1})
			})
			m.Run(2 * time.Second)
			if pos := pawnPos(a.World(), a.Player()); pos.Y < 2 || a.Report().Corrections != 1 {
				t.Errorf("it is at %v after %d corrections", pos, a.Report().Corrections)
			}
		})
	}
}
