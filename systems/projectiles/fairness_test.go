package projectiles_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/projectiles"
)

var usual = nettest.Link{RTT: 100 * time.Millisecond, Loss: 0.02}

func apart(m *nettest.Match) []*nettest.Client {
	return []*nettest.Client{m.Join(usual), m.Join(usual)}
}
func onACouch(m *nettest.Match) []*nettest.Client { return m.JoinTogether(usual, 2) }

// agreement fires 150 shots at a target who runs to and fro, and returns the share on which the
// shooter's screen and the server agree.
func agreement(t *testing.T, c nettest.Config, kind projectiles.Kind, join func(*nettest.Match) []*nettest.Client) (share float64) {
	const shots, every = 150, 50 // ticks
	var spent bool
	newGame := archery(kind, func(g *foretick.Game) {
		g.AddSystem(foretick.Present, "look", func(c *foretick.Context) {
			for q := ecs.NewFilter1[projectiles.Projectile](c.World()).Read(); q.Next(); {
				spent = spent || projectiles.Spent(c.World(), q.Entity())
			}
		})
	})
	nettest.Run(t, newGame, c, func(t *testing.T, m *nettest.Match) {
		clients := join(m)
		shooter, target := clients[0], clients[1]
		m.Ready()
		nettest.Script(target, func(c *foretick.Context, _ foretick.PlayerID) players.MoveInput {
			return players.MoveInput{Move: geom.Vec2{Y: float64(int(c.Tick()+18)/37%2*2 - 1)}}
		})
		m.Run(3 * time.Second)
		random, hits := rand.New(rand.NewPCG(1, 1)), 0
		for range shots {
			pawn := players.PawnOf(m.Authority(), 2)
			before := hitsOn(m.Authority(), pawn)
			spent = false
			at, _ := ecs.Read[foretick.Transform](m.Authority(), pawn)
			nettest.Hold(shooter, players.MoveInput{Yaw: at.Pos.XY().Angle() + 0.3*(random.Float64()-0.5), Buttons: components.Fire})
			m.Run(50 * time.Millisecond)
			nettest.Hold(shooter, players.MoveInput{})
			m.Run(every * time.Second / 60)
			hit := hitsOn(m.Authority(), pawn) > before
			if hit {
				hits++
			}
			if hit == spent {
				share += 1.0 / shots
			}
		}
		if hits < shots/5 || hits > shots*4/5 || shooter.Report().PacketsLost == 0 {
			t.Errorf("%d of %d shots hit, and %d packets were lost", hits, shots, shooter.Report().PacketsLost)
		}
	})
	return share
}

func TestAShotHitsWhatItTouchesOnTheShootersScreen(t *testing.T) {
	rewound := arrow(func(k *projectiles.Kind) { k.Rewind = true })
	seldom := nettest.Config{Tune: func(p *foretick.Profile) { p.SendRate = 15 }}
	off := nettest.Config{Tune: func(p *foretick.Profile) { p.RewindWindow = -1 }}
	with, slow, without := agreement(t, nettest.Config{}, rewound, apart), agreement(t, seldom, rewound, apart), agreement(t, off, rewound, apart)
	t.Logf("agreement is %.3f, %.3f at 15 sends a second, and %.3f with no rewind window", with, slow, without)
	if with < 0.97 || slow < 0.95 || without > 0.8 {
		t.Error("want at least 0.97 and 0.95, and no more than 0.8")
	}
}

// The shooter's machine draws this target in the present.
func TestAShotHitsATargetThatItsShooterPredicts(t *testing.T) {
	rewound := arrow(func(k *projectiles.Kind) { k.Rewind = true })
	if share := agreement(t, nettest.Config{}, rewound, onACouch); share < 0.97 {
		t.Errorf("agreement is %.3f", share)
	}
}

func TestEveryModelAgreesOnWhatWasHit(t *testing.T) {
	impacts := map[[2]uint32]int{}
	newGame := archery(arrow(func(k *projectiles.Kind) { k.Rewind = true }), func(g *foretick.Game) {
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[projectiles.Impact]) {
			for p := range c.LocalPlayers() {
				impacts[[2]uint32{uint32(p), e.Value.Key}]++
			}
		})
	})
	nettest.EveryModel(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		clear(impacts)
		link := nettest.Link{RTT: 100 * time.Millisecond, Loss: 0.05}
		shooter := m.Join(link)
		m.Join(link)
		m.Ready()
		m.Run(time.Second)
		for range 10 {
			nettest.Hold(shooter, players.MoveInput{Buttons: components.Fire})
			m.Run(100 * time.Millisecond)
			nettest.Hold(shooter, players.MoveInput{})
			m.Run(100 * time.Millisecond)
		}
		m.Run(time.Second)
		m.RequireConverged()
		if hits := hitsOn(m.Authority(), players.PawnOf(m.Authority(), 2)); hits != 10 || len(impacts) < 18 || len(impacts) > 20 {
			t.Errorf("got %d hits, and impacts %v", hits, impacts)
		}
	})
}
