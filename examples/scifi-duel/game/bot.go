package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/rng"
)

// A bot plays as a person does: it reads its own client's world and sends input.
// It judges speeds by eye, and its memory lies outside the simulation.
type bot struct {
	random rng.Source
	fights bool

	// These are of the present tick.
	c        *foretick.Context
	me       foretick.PlayerID
	solids   Solids
	pos, vel geom.Vec2

	foe            ecs.Entity
	foePos, foeVel geom.Vec2
	// On tick shift it picks a new way to circle, range to keep, slip of aim and place to wander to.
	shift            foretick.Tick
	side, keep, slip float64
	goal             geom.Vec2
	// resting holds its fire until the reactor can afford a torpedo again.
	resting bool
}

func newBot(seed uint64, behave foretick.Behaviour) foretick.Controls {
	b := &bot{random: rng.New(seed), fights: behave != foretick.Walk, side: 1}
	return foretick.Control(b.sample)
}

func (b *bot) sample(c *foretick.Context, p foretick.PlayerID) (in Input) {
	w, pawn := c.World(), players.LocalPawn(c, p)
	at, drive, ship := ecs.Get[foretick.Transform](w, pawn), ecs.Get[Drive](w, pawn), ecs.Get[presets.Ship](w, pawn)
	if at == nil || drive == nil || ship == nil {
		return in
	}
	b.c, b.me, b.solids, b.pos, b.vel = c, p, SolidsOf(c), at.Pos.XY(), drive.Vel
	if c.Tick() >= b.shift {
		b.rethink()
	}
	want := b.goal.Sub(b.pos).ClampLen(cruise)
	if in.Aim = want.Angle(); b.fights && b.spot() {
		want = b.attack(&in, at.Yaw, ship)
	}
	const firmness = 0.12 // of the stick, for each m/s that it is off
	in.Thrust = want.Add(b.shun()).Sub(b.vel).Scale(firmness).ClampLen(1)
	return in
}

func (b *bot) rethink() {
	b.shift = b.c.Tick() + foretick.Tick(b.random.Range(0.5, 1.3)/b.c.Dt())
	if b.random.Chance(0.35) {
		b.side = -b.side
	}
	// It patrols near the rim, out of a capital ship's reach.
	b.goal = b.pos.Normalize().Rotate(b.side / 2).Scale(b.solids.Radius * b.random.Range(0.82, 0.92))
	b.keep, b.slip = b.random.Range(22, 44), b.random.Range(-0.07, 0.07)
}

// spot follows a foe, and reports whether there is one.
func (b *bot) spot() bool {
	foe, pos := b.chooseFoe()
	if foe != b.foe {
		b.foePos, b.foeVel = pos, geom.Vec2{}
	}
	// It takes about a sixth of a second to notice a change of course.
	b.foeVel = b.foeVel.Lerp(pos.Sub(b.foePos).Scale(1/b.c.Dt()), 0.1).ClampLen(topSpeed)
	b.foe, b.foePos = foe, pos
	return foe != 0
}

// chooseFoe looks round on every tick, but only now and then in a melee, where there are many to look at.
func (b *bot) chooseFoe() (ecs.Entity, geom.Vec2) {
	const glance = 20 // ticks
	c := b.c
	// Each player has its own turn, so that bots on one machine share the work among ticks.
	due := (c.Tick()+foretick.Tick(b.me))%glance == 0
	if c.Mode() != Melee || due {
		return b.nearestFoe()
	}
	at, there := foretick.Drawn[foretick.Transform](c, b.foe)
	if !there || ecs.Has[components.Dead](c.World(), b.foe) {
		return 0, geom.Vec2{}
	}
	return b.foe, at.Pos.XY()
}

// nearestFoe picks the nearest thing worth shooting, and favours the one that it has.
func (b *bot) nearestFoe() (foe ecs.Entity, pos geom.Vec2) {
	c, w, nearest := b.c, b.c.World(), math.Inf(1)
	consider := func(e ecs.Entity, at geom.Vec2, weight float64) {
		if e == b.foe {
			weight *= 0.7
		}
		if d := weight * at.Dist(b.pos); d < nearest {
			foe, pos, nearest = e, at, d
		}
	}
	for q := ecs.NewFilter1[Drive](w).Without(ecs.Type[components.Dead](), ecs.Type[Grace]()).Query(); q.Next(); {
		if at, ok := foretick.Drawn[foretick.Transform](c, q.Entity()); ok && Hostile(c, b.me, c.OwnerOf(q.Entity())) {
			consider(q.Entity(), at.Pos.XY(), 1)
		}
	}
	shielded := Standing(w, Generator) > 0
	for q := ecs.NewFilter1[Part](w).Query(); q.Next(); {
		if p := q.Get(); !p.Wrecked && (p.Kind != Core || !shielded) {
			consider(q.Entity(), p.At(Seconds(c, Flight.Now(c))), [...]float64{Turret: 1, Launcher: 1, Generator: 0.8, Core: 0.4}[p.Kind])
		}
	}
	return foe, pos
}

// attack aims and fires, and returns the velocity that it wants.
func (b *bot) attack(in *Input, yaw float64, ship *presets.Ship) geom.Vec2 {
	const gunRange, torpedoRange, torpedoPace, onTarget = 75, 50, 58, 0.09 // m, m, m/s and radians
	to := b.foePos.Sub(b.pos)
	distance, ahead := to.Len(), to.Normalize()
	inSight := b.solids.Open(b.pos, b.foePos.Sub(ahead.Scale(PartRadius)))
	arms := ecs.Get[Armament](b.c.World(), players.LocalPawn(b.c, b.me))
	t := foretick.TuningOf[Tuning](b.c)
	heavy := distance < torpedoRange && ship.Reactor >= t.Torpedo.Cost+float64(2*t.Gun.Cost) && arms != nil && Guns.Now(b.c) >= arms.TorpedoAt
	aim := intercept(to, b.foeVel.Sub(b.vel), boltSpeed)
	if heavy {
		aim = intercept(to, b.foeVel, torpedoPace)
	}
	in.Aim = aim.Angle() + b.slip
	b.resting = ship.Reactor < t.Gun.Cost || b.resting && ship.Reactor < t.Torpedo.Cost+float64(3*t.Gun.Cost)
	lined := math.Abs(geom.AngleDiff(yaw, in.Aim)) < onTarget && inSight
	in.Torpedo, in.Fire = lined && heavy, lined && !heavy && !b.resting && distance < gunRange
	in.Boost = lined && distance > gunRange+15 && ship.Reactor > 70

	keep := b.keep
	if ship.Shield == 0 && b.resting {
		keep += 25
	}
	around, want := geom.Vec2{X: -ahead.Y, Y: ahead.X}, ahead.Scale(geom.Clamp(distance-keep, -cruise, cruise))
	side := b.side
	if !inSight && ecs.Has[Part](b.c.World(), b.foe) {
		side = math.Copysign(1, around.Dot(b.foePos)) // the short way round the hull
	}
	return want.Add(around.Scale(20 * side)).Add(b.dodge()).Add(b.spread())
}

// spread leads away from other ships, since one torpedo's blast can reach several.
func (b *bot) spread() (away geom.Vec2) {
	const room, urgency = 2 * BlastRadius, 3 // m, and m/s for each metre too near
	for q := ecs.NewFilter1[foretick.Transform](b.c.World()).With(ecs.Type[Drive]()).Read(); q.Next(); {
		from := b.pos.Sub(q.Get().Pos.XY())
		if from.LenSq() < room*room {
			away = away.Add(from.Normalize().Scale(urgency * (room - from.Len())))
		}
	}
	return away
}

// dodge leads off the path of each torpedo that it has had time to see coming.
func (b *bot) dodge() (away geom.Vec2) {
	const reaction, reach, width = 0.3, 55, 8 // seconds, m and m
	now := Flight.Now(b.c)
	for q := ecs.NewFilter1[Torpedo](b.c.World()).Query(); q.Next(); {
		t := q.Get()
		age := Seconds(b.c, now-min(now, t.Launch))
		if age <= reaction || b.pos.Dist(t.From) > torpedoFlown(age)+reach+width {
			continue
		}
		way := Heading(t.Yaw)
		from := b.pos.Sub(t.At(age))
		along := from.Dot(way)
		off := from.Sub(way.Scale(along))
		inPath := along > 0 && along < reach && off.Len() < width
		if inPath && Hostile(b.c, b.me, b.c.OwnerOf(q.Entity())) {
			away = away.Add(off.Normalize().Scale(topSpeed))
		}
	}
	return away
}

// shun leads away from whatever it is about to fly into.
func (b *bot) shun() geom.Vec2 {
	const foresight, berth, urgency = 0.4, 8, 5 // seconds, m, and m/s for each metre too near
	soon := b.pos.Add(b.vel.Scale(foresight))
	gap, out := b.solids.Nearest(soon)
	if rim := b.solids.Radius - soon.Len(); rim < gap {
		gap, out = rim, soon.Normalize().Scale(-1)
	}
	return out.Scale(urgency * max(0, berth-gap))
}
