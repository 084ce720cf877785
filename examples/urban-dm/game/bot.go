package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/rng"
)

// A bot plays as a person does: it reads its own client's world and sends input.
// Its memory lies outside the simulation, and is never rewound.
type bot struct {
	random rng.Source
	fights bool
	// skill, from 0 to 1, quickens its reactions and steadies its aim.
	skill float64

	// These are of the present tick.
	c    *foretick.Context
	w    *ecs.World
	pawn ecs.Entity
	pos  geom.Vec3

	yaw    float64
	kills  uint16
	route  route
	duel   duel
	outing outing
}

func newBot(seed uint64, behave foretick.Behaviour) foretick.Controls {
	b := &bot{random: rng.New(seed), fights: behave != foretick.Walk}
	b.skill = b.random.Float()
	return foretick.Control(b.sample)
}

func (b *bot) sample(c *foretick.Context, p foretick.PlayerID) Input {
	w, pawn := c.World(), players.LocalPawn(c, p)
	at := ecs.Get[foretick.Transform](w, pawn)
	if at == nil || ecs.Has[components.Dead](w, pawn) {
		return Input{Walker: players.MoveInput{Yaw: b.yaw}}
	}
	if pawn != b.pawn {
		b.yaw, b.route, b.duel = at.Yaw, route{path: b.route.path[:0]}, duel{}
		b.outing = outing{}
	}
	b.c, b.w, b.pawn, b.pos = c, w, pawn, at.Pos

	var in Input
	switch {
	case ecs.Has[Car](w, pawn):
		b.drive(&in.Walker)
	case b.fights && b.spot():
		b.fight(&in)
	case !b.fights || !roaming(c) || !b.fetchCar(&in.Walker):
		b.travel(&in.Walker)
	}
	if b.fights && roaming(c) {
		b.useItems(&in.Walker)
	}
	if b.fights {
		b.boast(p)
	}
	in.Walker.Yaw = b.yaw
	return in
}

// every is true about once in so many seconds.
func (b *bot) every(seconds float64) bool { return b.random.Chance(b.c.Dt() / seconds) }

// later is a tick from lo to hi seconds ahead.
func (b *bot) later(lo, hi float64) foretick.Tick {
	return b.c.Tick() + foretick.Tick(b.random.Range(lo, hi)/b.c.Dt())
}

// turn swings its view at a human speed, and returns how far it has yet to go.
func (b *bot) turn(towards float64) float64 {
	limit := float64(geom.Lerp(6, 11, b.skill) * b.c.Dt())
	b.yaw = geom.WrapAngle(b.yaw + geom.Clamp(geom.AngleDiff(b.yaw, towards), -limit, limit))
	return math.Abs(geom.AngleDiff(b.yaw, towards))
}

func (b *bot) boast(p foretick.PlayerID) {
	state := components.StateOf(b.w, p)
	if state == nil {
		return
	}
	if state.Kills > b.kills && b.random.Chance(0.15) {
		lines := [...]string{"got you", "too slow", "that one was close", "who's next?", "nice try", "this street is mine"}
		// A boast that is over the chat's rate is no loss.
		_, _ = foretick.SendCommand(b.c, p, Say{lines[b.random.IntN(len(lines))]})
	}
	b.kills = state.Kills
}
