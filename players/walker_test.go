package players_test

import (
	"fmt"
	"math"
	"testing"
	"testing/fstest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/grid"
)

// hall has a spawn point at (2, 5) m, a step from 4 m to 12 m, and a wall at 10 m.
const hall = `<map orientation="orthogonal" width="16" height="10" tilewidth="10" tileheight="10"><objectgroup>
<object id="1" type="spawn" x="20" y="50"><point/></object>
<object id="2" type="step" x="40" y="0" width="80" height="100"/>
<object id="3" type="wall" x="100" y="0" width="2" height="100"/>
</objectgroup></map>`

func atScale(scale float64, ground func(*foretick.Game)) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("scaled")
		g.SetScale(scale)
		ground(g)
		players.Install(g, players.Config{})
		return g
	}
}

func onHall(g *foretick.Game) {
	level.Install(g, level.Builtin(fstest.MapFS{"hall.tmx": {Data: []byte(hall)}}, "hall.tmx"))
}

func onGrid(g *foretick.Game) {
	grid.Install(g, grid.Config{Columns: 12, Rows: 12, Outside: 1, Origin: geom.Vec3{X: -2, Y: -2}.Scale(g.Scale())})
}

func TestWalkersCoverTheSameMetresAtAnyScale(t *testing.T) {
	for _, scale := range []float64{1, 0.1, 20, 32, 1000} {
		for name, test := range map[string]struct {
			ground func(*foretick.Game)
			want   geom.Vec3
		}{"level": {onHall, geom.Vec3{X: 9.6, Y: 5, Z: 0.25}}, "grid": {onGrid, geom.Vec3{X: 9.6, Y: 2}}} {
			t.Run(fmt.Sprint(name, scale), func(t *testing.T) {
				everyWay(t, atScale(scale, test.ground), func(t *testing.T, m *nettest.Match) {
					clients := []*nettest.Client{m.Join(lossy), m.Join(lossy)}
					m.Ready()
					m.Run(time.Second)
					a := clients[0]
					if a.Player() != 2 {
						a = clients[1]
					}
					nettest.Hold(a, east)
					m.Run(4 * time.Second)
					nettest.Hold(a, players.MoveInput{})
					m.Run(time.Second)
					m.RequireConverged()
					if got := pawnPos(a.World(), a.Player()).Scale(1 / scale); got.Dist(test.want) > 0.01 {
						t.Errorf("it ended at %v m; want %v", got, test.want)
					}
				})
			})
		}
	}
}

func TestAScaledWalkerJumpsAsHighAndNeedsNoCorrection(t *testing.T) {
	const scale = 20
	nettest.Run(t, atScale(scale, onHall), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		a.Control(wander(1))
		m.Ready()
		highest := 0.0
		for range 400 {
			m.Run(50 * ms)
			highest = max(highest, pawnPos(a.World(), a.Player()).Z/scale)
		}
		if r := a.Report(); r.Corrections != 0 || r.MetresMoved < 20 || highest < 1.25 || highest > 1.6 {
			t.Errorf("%d corrections over %v m, and jumps to %v m", r.Corrections, r.MetresMoved, highest)
		}
	})
}

func TestARestraintSetsThePace(t *testing.T) {
	for _, pace := range []float64{0, 0.5, 1.5} {
		restrained := func(g *foretick.Game) {
			components.AddRestraint(g, func(*foretick.Context, ecs.Entity) components.Restraint { return components.Restraint{Pace: pace} })
		}
		everyWay(t, newGame(players.Config{}, restrained), func(t *testing.T, m *nettest.Match) {
			a, _ := m.Join(lossy), m.Join(lossy)
			nettest.Hold(a, players.MoveInput{Move: east.Move, Yaw: 1, Buttons: components.Jump | components.Sprint})
			m.Ready()
			m.Run(2 * time.Second)
			pawn := players.PawnOf(m.Authority(), a.Player())
			jumped := false
			for range 20 {
				m.Run(50 * ms)
				jumped = jumped || pawnPos(m.Authority(), a.Player()).Z > 1
			}
			body, _ := ecs.Read[components.Body](m.Authority(), pawn)
			at, _ := ecs.Read[foretick.Transform](m.Authority(), pawn)
			if math.Abs(body.Vel.X-8*pace) > 0.01 || jumped != (pace > 0) || at.Yaw < 0.9 {
				t.Errorf("at a pace of %v it runs at %v and faces %v; jumped: %t", pace, body.Vel, at.Yaw, jumped)
			}
		})
	}
}
