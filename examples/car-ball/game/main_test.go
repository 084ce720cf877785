package game_test

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/physics"
)

// TestMain uses one thread, since matches in virtual time would only wake a second to no purpose.
func TestMain(m *testing.M) {
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(400)
	m.Run()
}

var (
	offline = nettest.Config{Model: foretick.Offline}
	steady  = nettest.Link{RTT: 100 * time.Millisecond}
	lossy   = nettest.Link{RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.03}
)

// lasting is a match with so much time in play and in overtime.
func lasting(c nettest.Config, length, overtime time.Duration) nettest.Config {
	c.Settings = foretick.WithSettings(game.Settings{Length: length, Overtime: overtime})
	return c
}

// kickOff seats players, Blue and Orange in turn, and waits for play to start.
func kickOff(m *nettest.Match, link nettest.Link, seats int) (clients []*nettest.Client) {
	for range seats {
		clients = append(clients, m.Join(link))
	}
	m.Ready()
	awaitPlay(m)
	return clients
}

func awaitPlay(m *nettest.Match) {
	m.RunUntil(15*time.Second, func() bool { return schedule(m).InPlay(m.Tick()) })
}

func schedule(m *nettest.Match) game.Schedule { return game.ScheduleOf(m.Authority()) }

func score(m *nettest.Match) [2]int32 {
	scores := match.State(m.Authority()).Scores
	return [2]int32{scores[game.Blue], scores[game.Orange]}
}

// of reads a component of a client's car, as the authority has it.
func of[T any](m *nettest.Match, c *nettest.Client) T {
	value, _ := ecs.Read[T](m.Authority(), players.PawnOf(m.Authority(), c.Player()))
	return value
}

func carPos(m *nettest.Match, c *nettest.Client) geom.Vec2 {
	return of[foretick.Transform](m, c).Pos.XY()
}

func carSpeed(m *nettest.Match, c *nettest.Client) float64 {
	return of[physics.Velocity](m, c).Linear.Len()
}

func ballPos(m *nettest.Match) geom.Vec2 {
	at, _ := ecs.Read[foretick.Transform](m.Authority(), game.BallOf(m.Authority()))
	return at.Pos.XY()
}

func put(w *ecs.World, e ecs.Entity, pos, vel geom.Vec2, yaw float64) {
	at := ecs.Get[foretick.Transform](w, e)
	at.Teleport(pos.WithZ(0))
	at.Yaw = yaw
	ecs.Set(w, e, physics.Velocity{Linear: vel})
}

func putBall(m *nettest.Match, pos, vel geom.Vec2) {
	m.InRules(func(c *foretick.Context) { put(c.World(), game.BallOf(c.World()), pos, vel, 0) })
}

func putCar(m *nettest.Match, client *nettest.Client, pos geom.Vec2, yaw, speed float64) {
	m.InRules(func(c *foretick.Context) {
		put(c.World(), players.PawnOf(c.World(), client.Player()), pos, geom.Vec2{X: speed}.Rotate(yaw), yaw)
	})
}

// shoot sends the ball into the goal that a team attacks, clear of any keeper on its spot.
func shoot(m *nettest.Match, team foretick.Team) {
	before := score(m)
	putBall(m, geom.Vec2{X: game.HalfLength - 1, Y: 4}.Scale(game.Forward(team)), geom.Vec2{X: 20 * game.Forward(team)})
	m.RunUntil(time.Second, func() bool { return score(m) != before })
}
