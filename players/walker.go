package players

import (
	"cmp"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/clearing"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/systems/motion"
)

// walkers is the kind of body that package motion moves, steered by MoveInput.
type walkers struct {
	params   motion.Params
	tuned    foretick.Tuned[motion.Params]
	movement Movement
	// custom is set if the movement is the game's own.
	custom bool
}

func newWalkers(c Config) *walkers {
	if c.Params != (motion.Params{}) && !c.Tuned.IsZero() {
		panic("players: the Config has both Params and Tuned; set one of them")
	}
	k := &walkers{params: cmp.Or(c.Params, motion.DefaultParams()), tuned: c.Tuned, movement: c.Movement, custom: c.Movement != nil}
	if !k.custom {
		k.movement = PredictedMovement{}
	}
	return k
}

func (k *walkers) install(g *foretick.Game) {
	foretick.UseInput[MoveInput](g)
	motion.Install(g)
	g.AddSystem(foretick.Input, TriggerSystem, pullTriggers, foretick.After(foretick.SampleInputSystem))
	g.AddSystem(foretick.Simulate, IntentSystem, applyInputs, foretick.Before(motion.WalkSystem))
	k.followTuning(g)
	k.takeOver(g, motion.WalkSystem, func(c *foretick.Context) { walk(c, k.movement) })
	k.takeOver(g, foretick.ReconcileSystem, func(c *foretick.Context) { k.movement.Reconcile(c) })
	if weaponry, _ := foretick.Attached[components.Weaponry](g); weaponry.System != "" {
		g.Configure(weaponry.System, foretick.After(motion.WalkSystem))
	}
	foretick.OnSave(g, func(c *foretick.Context, e ecs.Entity, in *components.Intent) bool {
		if ecs.Has[Pawn](c.World(), e) {
			*in = idle(*in)
		}
		return true
	})
}

// takeOver has a system run the movement, unless the game has replaced that system itself.
func (k *walkers) takeOver(g *foretick.Game, system string, run func(*foretick.Context)) {
	switch {
	case !g.Replaced(system):
		g.Replace(system, run)
	case k.custom:
		panic(fmt.Sprintf("players: Config.Movement would not run, since system %q was replaced already; move that code into the Movement, and leave smoothing.Install to players.Install", system))
	}
}

func (k *walkers) build(c *foretick.Context, pawn ecs.Entity, at foretick.Transform) {
	at.Pos = k.clearOfSolids(c, at.Pos)
	motion.AddWalker(c.World(), pawn, k.params, at)
}

// clearOfSolids moves a walker's starting place out of any wall or door that it is too close to.
func (k *walkers) clearOfSolids(c *foretick.Context, pos geom.Vec3) geom.Vec3 {
	if revision.Of(c.World()) < revision.ClearOfSolids {
		return pos
	}
	p, scale := k.params, c.Game().Scale()
	body := geom.Cylinder{Base: pos, Radius: float64(p.Radius * scale), Height: float64(p.Height * scale)}
	pos, fits := clearing.Nearest(motion.Solids(c), scale, body, float64(p.StepHeight*scale), clearing.Around)
	if !fits {
		c.Warn(fmt.Errorf("a walker has no room to start at or near %.2f; move the spawn point into the open, or check its Params, which are in metres at any scale (Radius is %v)", pos, p.Radius))
	}
	return pos
}

// possess gives the body an Intent. A button that is down already must not count as pressed in
// the new body, or the Use that enters a car would leave it again.
func (*walkers) possess(c *foretick.Context, p foretick.PlayerID, body ecs.Entity) {
	in := foretick.InputOf[MoveInput](c, p)
	ecs.Set(c.World(), body, components.Intent{Yaw: in.Yaw, Pitch: in.Pitch, Held: in.Buttons, Since: c.Tick()})
}
