package game

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/systems/physics"
)

// A bot plays as a person does: it reads its own client's world and sends input. Its
// memory lies outside the simulation. This file has what it sees, tactics.go where
// it decides to go, and driver.go how it gets there.
type bot struct {
	random rng.Source
	plays  bool
	driver driver

	// It takes stock five or so times a second, next on the tick thinkAt.
	thinkAt foretick.Tick
	role    role
	// aimY is where across the goal's mouth it shoots.
	aimY float64
	// stroll is where it is going, if it does not play.
	stroll geom.Vec2
}

// A sight is what a bot sees on one tick. The pitch is turned so that its team attacks +X.
type sight struct {
	c       *foretick.Context
	me      foretick.PlayerID
	forward float64

	pos, ahead    geom.Vec2
	speed, spin   float64
	boost         float64
	ball, ballVel geom.Vec2
}

func newBot(seed uint64, behave foretick.Behaviour) foretick.Controls {
	b := &bot{random: rng.New(seed), plays: behave != foretick.Walk}
	b.driver = driver{random: &b.random, keys: b.random.Chance(0.5)}
	return foretick.Control(b.sample)
}

func (b *bot) sample(c *foretick.Context, p foretick.PlayerID) Input {
	s, ok := look(c, p)
	if !ok || ScheduleOf(c.World()).Holds(c.Tick()) {
		b.driver.rest()
		return Input{}
	}
	if c.Tick() >= b.thinkAt {
		b.think(&s)
	}
	if !b.plays {
		return b.driver.follow(&s, course{to: b.stroll, speed: TopSpeed})
	}
	return b.driver.follow(&s, b.plot(&s))
}

func (b *bot) think(s *sight) {
	const arrived = 8 // m
	b.thinkAt = s.c.Tick() + foretick.Tick(b.random.Range(0.12, 0.28)/s.c.Dt())
	b.role = s.chooseRole(b.role)
	if b.random.Chance(0.2) {
		b.aimY = b.random.Range(-0.5, 0.5) * HalfGoal
	}
	if b.stroll == (geom.Vec2{}) || s.pos.Dist(b.stroll) < arrived {
		b.stroll = geom.Vec2{X: b.random.Range(-0.8, 0.8) * HalfLength, Y: b.random.Range(-0.8, 0.8) * HalfWidth}
	}
}

// look is false while the bot has no car, or its client no ball.
func look(c *foretick.Context, p foretick.PlayerID) (s sight, ok bool) {
	w := c.World()
	own := players.LocalPawn(c, p)
	ball := BallOf(w)
	car, hasCar := ecs.Read[Car](w, own)
	if !hasCar || ball == 0 {
		return s, false
	}
	s = sight{c: c, me: p, forward: Forward(c.TeamOfPlayer(p)), boost: car.Boost}
	s.pos, s.ahead = s.locate(own)
	vel, _ := ecs.Read[physics.Velocity](w, own)
	s.speed = vel.Linear.Scale(s.forward).Dot(s.ahead)
	s.spin = vel.Spin
	s.ball, _ = s.locate(ball)
	ballVel, _ := ecs.Read[physics.Velocity](w, ball)
	s.ballVel = ballVel.Linear.Scale(s.forward)
	return s, true
}

// locate returns where an entity is, and the way that it faces.
func (s *sight) locate(e ecs.Entity) (pos, ahead geom.Vec2) {
	at, _ := ecs.Read[foretick.Transform](s.c.World(), e)
	return at.Pos.XY().Scale(s.forward), heading(at.Yaw).Scale(s.forward)
}
