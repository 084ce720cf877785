package sim_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/smoothing"
)

// In this game a test scripts Rules, and the command Build spawns a Thing and announces it.
type (
	Thing struct {
		Label int32
		Knows ecs.Entity
	}
	Marked struct{}
	Noise  struct {
		Label int32
		About ecs.Entity
	}
	Build struct {
		Label int32
		Near  ecs.Entity `net:"any"`
	}
	sprite struct {
		label int32
		of    ecs.Entity
	}
)

const maxRollback = 8

// A rollbackPeer steps hand-made frames, and notes what presentation is told.
type rollbackPeer struct {
	t         *testing.T
	loop      *engine.Loop
	world     *ecs.World
	rules     func(c *foretick.Context)
	commands  map[engine.Tick][]engine.Command
	steps     map[engine.Tick]sim.Step
	confirmed engine.Tick

	played, cancelled []int32
	changes           []string
	renumberings      int
}

func newRollbackPeer(t *testing.T, more ...func(*foretick.Game)) *rollbackPeer {
	p := &rollbackPeer{t: t, rules: func(*foretick.Context) {}, commands: map[engine.Tick][]engine.Command{}}
	g := foretick.NewGame("things")
	foretick.Replicate[Thing](g)
	foretick.Replicate[Marked](g)
	foretick.DeclareEvent[Noise](g, foretick.EventOptions{})
	smoothing.Install(g, smoothing.Config{})
	g.AddSystem(foretick.Rules, "script", func(c *foretick.Context) { p.rules(c) })
	foretick.HandleCommand(g, foretick.CommandOptions{Predicted: true}, func(c *foretick.Context, from foretick.Caller, b Build) (foretick.None, error) {
		announce(c, spawn(c, from.Player, b.Label), b.Label)
		announce(c, b.Near, -b.Label)
		return foretick.None{}, nil
	})
	foretick.OnEvent(g, p.play)
	foretick.OnEventStatus(g, func(_ *foretick.Context, e foretick.Event[Noise]) {
		if e.Status == foretick.EventCancelled {
			p.cancelled = append(p.cancelled, e.Value.Label)
		}
	})
	foretick.OnChange(g, p.dress)
	foretick.OnRenumber(g, func(*foretick.Context, foretick.Renumbering) { p.renumberings++ })
	for _, install := range more {
		install(g)
	}
	l, err := engine.NewLoop((*engine.Game)(g), engine.Setup{TickRate: 60}, false)
	if err != nil {
		t.Fatal(err)
	}
	l.MaxRollback = maxRollback
	p.loop, p.world = l, (*ecs.World)(l.World)
	p.steps = map[engine.Tick]sim.Step{0: {After: sim.Take(l).World}}
	return p
}

func thing(label int32) (whole struct {
	Thing
	foretick.Transform
}) {
	whole.Label, whole.Pos = label, geom.Vec3{X: float64(100 * label)}
	return whole
}

func spawn(c *foretick.Context, owner foretick.PlayerID, label int32) ecs.Entity {
	return foretick.SpawnWith(c, owner, thing(label))
}

func announce(c *foretick.Context, source ecs.Entity, label int32) {
	foretick.Emit(c, source, foretick.ToAll(), Noise{label, source})
}

func (p *rollbackPeer) play(_ *foretick.Context, e foretick.Event[Noise]) {
	p.played = append(p.played, e.Value.Label)
	source, alive := ecs.Read[Thing](p.world, e.Source)
	if e.Value.About != e.Source || alive && e.Value.Label > 0 && source.Label != e.Value.Label {
		p.t.Errorf("%+v plays on %v, which is %+v", e.Value, e.Source, source)
	}
}

func (p *rollbackPeer) dress(_ *foretick.Context, change foretick.Change[Thing]) {
	p.changes = append(p.changes, fmt.Sprint(change.Old.Label, ">", change.New.Label))
	if change.Kind == foretick.Removed && p.world.Alive(change.Entity) {
		p.t.Errorf("%d is removed as %v, which is another's id", change.Old.Label, change.Entity)
	}
	if change.Kind == foretick.Added {
		s := p.world.SpawnLocal()
		ecs.Set(p.world, s, ecs.ChildOf{Parent: change.Entity})
		ecs.Set(p.world, s, sprite{change.New.Label, change.Entity})
	}
}

func (p *rollbackPeer) step(tick engine.Tick) {
	s := sim.Step{Frame: &engine.Frame{Tick: tick, Commands: p.commands[tick]}, Output: &engine.Output{}}
	p.loop.Step(s.Frame, s.Output)
	s.After = sim.Take(p.loop).World
	p.steps[tick] = s
	p.loop.Guess(s.Output)
}

// guess steps and presents each tick up to last.
func (p *rollbackPeer) guess(last engine.Tick) {
	for p.loop.Tick < last {
		p.step(p.loop.Tick + 1)
		p.loop.Present(1, 0)
	}
}

// rollBack runs the ticks from first again. Nothing in this game ever moves.
func (p *rollbackPeer) rollBack(first engine.Tick) {
	p.t.Helper()
	moved := sim.Correct(p.loop, first-1, p.steps[first-1].After, nil, p.step)
	if len(moved) > 0 {
		p.t.Errorf("the rollback claims to have moved %+v", moved)
	}
}

func (p *rollbackPeer) confirm(last engine.Tick) {
	for p.confirmed < last {
		p.confirmed++
		(&sim.Sim{Loop: p.loop, Shown: true}).Confirm(p.steps[p.confirmed])
	}
	p.loop.Present(1, 0)
}

func (p *rollbackPeer) find(label int32) (e ecs.Entity) {
	for q := ecs.NewFilter1[Thing](p.world).Read(); q.Next(); {
		if q.Get().Label == label {
			e = q.Entity()
		}
	}
	return e
}

func (p *rollbackPeer) build(player foretick.PlayerID, tick engine.Tick, b Build) []engine.Command {
	def := p.loop.Def.Command(reflect.TypeFor[Build]())
	return []engine.Command{{Player: player, Conn: engine.ConnID(player), Seq: 2, Tick: tick, Kind: def.Kind, Data: def.Encode(unsafe.Pointer(&b))}}
}

// expect compares what has played, been cancelled and changed, and checks that each thing has its one sprite.
func (p *rollbackPeer) expect(want string) {
	p.t.Helper()
	got := fmt.Sprint("played ", p.played, " cancelled ", p.cancelled, " changes ", p.changes)
	if got != want {
		p.t.Errorf("got  %s\nwant %s", got, want)
	}
	sprites := ecs.NewFilter2[sprite, ecs.ChildOf](p.world)
	for q := sprites.Read(); q.Next(); {
		s, of := q.Get()
		if e := p.find(s.label); of.Parent != e || s.of != e {
			p.t.Errorf("the sprite of %d, which is %v, hangs on %v and names %v", s.label, e, of.Parent, s.of)
		}
	}
	if things := ecs.NewFilter1[Thing](p.world).Count(); sprites.Count() != things {
		p.t.Errorf("%d things have %d sprites", things, sprites.Count())
	}
}

// on scripts one tick, which spawns and announces things.
func on(tick engine.Tick, labels ...int32) func(*foretick.Context) {
	return func(c *foretick.Context) {
		for _, label := range labels {
			if c.Tick() == tick {
				announce(c, spawn(c, 0, label), label)
			}
		}
	}
}

func all(scripts ...func(*foretick.Context)) func(*foretick.Context) {
	return func(c *foretick.Context) {
		for _, script := range scripts {
			script(c)
		}
	}
}

func TestThingsKeepTheirIdentityThroughARollback(t *testing.T) {
	for _, c := range []struct {
		name         string
		guess, truth func(*foretick.Context)
		want         string
	}{
		{"a late spawn", on(3, 1), all(on(2, 2), on(3, 1)), "played [1 2] cancelled [] changes [0>1 0>2]"},
		{"a late equal", on(3, 1, 2), on(3, 3, 1, 2), "played [1 2 3] cancelled [] changes [0>1 0>2 0>3]"},
		{"a cycle", on(3, 1, 2, 3), on(3, 2, 3, 1), "played [1 2 3] cancelled [] changes [0>1 0>2 0>3]"},
		{"a survivor takes the id of what is gone", on(3, 1, 2), on(3, 2), "played [1 2] cancelled [1] changes [0>1 0>2 1>0]"},
		{"a newcomer takes it", on(3, 1), on(2, 2), "played [1 2] cancelled [1] changes [0>1 1>0 0>2]"},
		{"a later spawn takes it", on(3, 1), on(5, 2), "played [1 2] cancelled [1] changes [0>1 1>0 0>2]"},
	} {
		for _, twice := range []bool{false, true} {
			t.Run(fmt.Sprint(c.name, ", each tick twice: ", twice), func(t *testing.T) {
				p := newRollbackPeer(t)
				if twice {
					p.loop.Stepper = p.stepTwice
				}
				p.rules = c.guess
				p.guess(4)
				p.rules = c.truth
				p.rollBack(2)
				p.guess(5)
				p.confirm(5)
				p.expect(c.want)
				if p.renumberings != 1 {
					t.Errorf("there were %d renumberings; want 1", p.renumberings)
				}
			})
		}
	}
}

// stepTwice does as a sync test does.
func (p *rollbackPeer) stepTwice(f *engine.Frame, out *engine.Output) {
	before := sim.Take(p.loop)
	p.loop.StepOnce(f, out)
	sim.Rewind(p.loop, before.Tick, before.World, func() { p.loop.StepOnce(f, out) })
}

// The guess spawns 1 and the truth spawns 2 in its place, which only the one difference tells apart.
func TestWhatMakesASpawnAnotherThing(t *testing.T) {
	inQuery := func(c *foretick.Context, label int32, do func()) {
		for q := ecs.NewFilter1[Thing](c.World()).Read(); q.Next(); {
			if q.Get().Label == 10*label {
				do()
			}
		}
	}
	for name, create := range map[string]func(c *foretick.Context, label int32){
		"its owner": func(c *foretick.Context, label int32) { spawn(c, foretick.PlayerID(label), label) },
		"its components": func(c *foretick.Context, label int32) {
			e := c.Spawn(0)
			ecs.Set(c.World(), e, Thing{Label: label})
			if label == 2 {
				ecs.Set(c.World(), e, Marked{})
			}
		},
		"what SpawnWith was visiting": func(c *foretick.Context, label int32) {
			inQuery(c, label, func() { spawn(c, 0, label) })
		},
		"what World.Spawn was visiting": func(c *foretick.Context, label int32) {
			inQuery(c, label, func() { ecs.Set(c.World(), c.World().Spawn(), Thing{Label: label}) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			p, label := newRollbackPeer(t), int32(1)
			p.rules = all(on(1, 10, 20), func(c *foretick.Context) {
				if c.Tick() == 2 {
					create(c, label)
				}
			})
			p.guess(3)
			label = 2
			p.rollBack(2)
			p.confirm(3)
			p.expect("played [10 20] cancelled [] changes [0>10 0>20 0>1 1>0 0>2]")
		})
	}
}

func TestAllThatHoldsAnIDFollowsBeforeTheNextFrame(t *testing.T) {
	var held ecs.Entity
	p := newRollbackPeer(t, func(g *foretick.Game) {
		foretick.OnRenumber(g, func(_ *foretick.Context, r foretick.Renumbering) { held = r.Of(held) })
	})
	p.loop.Seats = []*engine.Seat{{Player: 1, Log: engine.NewLog(p.loop.Def)}}
	c := (*foretick.Context)(p.loop.Context())
	script := all(on(2, 1), on(3, 2), func(c *foretick.Context) {
		if c.Tick() == 2 {
			ecs.Get[Thing](p.world, p.find(1)).Knows = p.find(1)
		}
	})
	p.rules = script
	p.guess(2)
	p.step(3) // its event is still queued
	held = p.find(1)
	old, visual := held, smoothing.Of(p.world, held)
	_, err := foretick.SendCommand(c, 1, Build{Label: 9, Near: held})
	if err != nil {
		t.Fatal(err)
	}

	p.rules = all(on(1, 3), script)
	p.rollBack(1)
	if held != p.find(1) || held == old {
		t.Errorf("the hook made %v of %v; want %v", held, old, p.find(1))
	}
	if visual == 0 || smoothing.Of(p.world, held) != visual || smoothing.Of(p.world, old) != 0 {
		t.Errorf("visual %v did not go from %v to %v", visual, old, held)
	}
	sent := p.loop.Sample(4, 0)[0].Data
	if want := p.build(1, 4, Build{9, held})[0].Data; !slices.Equal(sent, want) {
		t.Errorf("the command that was waiting is %x; want %x", sent, want)
	}
	p.confirm(3)
	p.expect("played [1 2 3] cancelled [] changes [0>1 0>3 0>2]")

	p.rules = on(4, 4)
	p.guess(4)
	held = p.find(4)
	p.rules = all()
	p.rollBack(4)
	if held != 0 {
		t.Errorf("the hook made %v of an undone spawn", held)
	}
}

func TestARenumberedPawnStaysBound(t *testing.T) {
	var bound []ecs.Entity
	p := newRollbackPeer(t, func(g *foretick.Game) {
		players.Install(g, players.Config{OnBind: func(_ *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) { bound = append(bound, pawn) }})
	})
	p.loop.Seats = []*engine.Seat{{Player: 1, Log: engine.NewLog(p.loop.Def)}}
	c := (*foretick.Context)(p.loop.Context())
	joins := []engine.Join{{Player: 1}}
	p.loop.Stepper = func(f *engine.Frame, out *engine.Output) {
		if f.Tick == 2 {
			f.Joins = joins
		}
		p.loop.StepOnce(f, out)
	}
	p.guess(3)
	p.rules = on(1, 1)
	p.rollBack(1)
	pawn := players.LocalPawn(c, 1)
	p.guess(4)
	if len(bound) != 1 || pawn == bound[0] || pawn != players.PawnOf(p.world, 1) {
		t.Errorf("OnBind heard %v, and the local pawn was %v; want one call, and a new id", bound, pawn)
	}
	joins = nil
	p.rollBack(2)
	p.guess(5)
	if len(bound) != 2 || bound[1] != 0 {
		t.Errorf("OnBind heard %v; want to hear that the pawn is gone", bound)
	}
}

func TestALateEventDoesNotTakeTheIDOfAnEqual(t *testing.T) {
	for _, hasSource := range []bool{false, true} {
		p, labels := newRollbackPeer(t), []int32{-1}
		p.rules = all(on(1, 5), func(c *foretick.Context) {
			var source ecs.Entity
			if hasSource {
				source = p.find(5)
			}
			for _, label := range labels {
				if c.Tick() == 2 {
					announce(c, source, label)
				}
			}
		})
		p.guess(3)
		labels = []int32{-2, -1}
		p.rollBack(2)
		p.confirm(3)
		p.expect("played [5 -1 -2] cancelled [] changes [0>5]")
	}
}

func TestAnEventKeepsItsIDAtEveryAgeOfItsSource(t *testing.T) {
	const last = 6 * maxRollback
	p := newRollbackPeer(t)
	p.rules = all(on(1, 1), func(c *foretick.Context) { announce(c, p.find(1), -int32(c.Tick())) })
	for tick := engine.Tick(1); tick <= last; tick++ {
		p.guess(tick)
		p.rollBack(p.confirmed + 1)
		p.confirm(tick - min(tick, maxRollback-1))
	}
	p.confirm(last)
	if len(p.played) != last+1 || len(p.cancelled) > 0 {
		t.Errorf("played %v and cancelled %v; want %d events, each once", p.played, p.cancelled, last+1)
	}
}

func TestASpawnThatItsOwnSystemDespawnsIsStillItself(t *testing.T) {
	p := newRollbackPeer(t)
	p.rules = on(2, 1)
	p.guess(3)
	p.rules = all(on(1, 2), on(2, 1), func(*foretick.Context) { p.world.Despawn(p.find(1)) })
	p.rollBack(1)
	p.confirm(3)
	p.expect("played [1 2] cancelled [] changes [0>1 1>0 0>2]")
}

func TestAVisitDisturbsNoName(t *testing.T) {
	p := newRollbackPeer(t)
	p.rules = on(3, 1)
	p.guess(4)
	sim.Visit(p.loop, 1, p.steps[1].After, func() {
		p.rules = on(2, 7, 8)
		step(p.loop, engine.Frame{})
	})
	p.rules = all(on(2, 2), on(3, 1))
	p.rollBack(2)
	p.confirm(4)
	p.expect("played [1 2] cancelled [] changes [0>1 0>2]")
}

func TestAMovedCommandKeepsWhatItMade(t *testing.T) {
	// Thing 5 passes the age at which it is named by its id while the command moves.
	const sent = maxRollback
	start := func(t *testing.T, present engine.Tick) (*rollbackPeer, func(from, to engine.Tick)) {
		p := newRollbackPeer(t)
		p.rules = all(on(1, 5), on(sent+1, 2))
		p.guess(sent - 1)
		p.confirm(sent - 1)
		p.commands[sent] = p.build(1, sent, Build{Label: 1, Near: p.find(5)})
		p.guess(present)
		return p, func(from, to engine.Tick) {
			p.commands[to] = p.commands[from]
			delete(p.commands, from)
			p.rollBack(from)
			p.confirm(from)
		}
	}
	t.Run("twice", func(t *testing.T) {
		p, move := start(t, sent+6)
		old := p.find(1)
		move(sent, sent+3)
		move(sent+3, sent+5)
		p.confirm(sent + 6)
		p.expect("played [5 1 -1 2] cancelled [] changes [0>5 0>1 0>2]")
		if p.find(1) == old || p.loop.Counts.EventsConfirmed != 4 {
			t.Errorf("it was %v and is %v; %+v", old, p.find(1), p.loop.Counts)
		}
	})
	t.Run("beyond the present", func(t *testing.T) {
		p, move := start(t, sent+1)
		move(sent, sent+3)
		p.guess(sent + 3)
		p.confirm(sent + 3)
		p.expect("played [5 1 -1 2] cancelled [] changes [0>5 0>1 0>2 1>0 0>1]")
	})
	t.Run("to no tick at all", func(t *testing.T) {
		p, move := start(t, sent+1)
		move(sent, 0)
		for tick := engine.Tick(sent + 2); tick <= sent+p.loop.Ticks(6*time.Second); tick++ {
			if p.loop.Counts.EventsCancelled > 0 {
				t.Fatalf("on tick %d it has given up, though an outage may be longer", tick)
			}
			p.guess(tick)
			p.confirm(tick)
		}
		p.expect("played [5 1 -1 2] cancelled [1 -1] changes [0>5 0>1 0>2 1>0]")
	})
}

// load makes a peer of another's world after a tick.
func load(t *testing.T, from *rollbackPeer, tick engine.Tick) *rollbackPeer {
	p := newRollbackPeer(t)
	err := sim.At(from.loop, tick, from.steps[tick].After).Image().Load(p.loop)
	if err != nil {
		t.Fatal(err)
	}
	p.rules, p.confirmed = from.rules, tick
	return p
}

func TestARebuiltWorldPlaysNothingTwice(t *testing.T) {
	chatter := all(on(1, 1), func(c *foretick.Context) {
		const first = store.Globals + 1
		announce(c, ecs.Entity(first), -int32(c.Tick()))
	})
	for _, donorIsLate := range []bool{false, true} {
		old := newRollbackPeer(t)
		old.rules = chatter
		old.guess(5)
		old.confirm(1)
		// A donor that joined after the source was born has no name for it.
		donor := newRollbackPeer(t)
		donor.rules = chatter
		if donorIsLate {
			donor = load(t, old, 1)
		}
		donor.guess(3)
		carried, err := json.Marshal(slices.Concat(donor.steps[2].Output.Events, donor.steps[3].Output.Events))
		if err != nil {
			t.Fatal(err)
		}
		var missed []engine.Event
		err = json.Unmarshal(carried, &missed)
		if err != nil {
			t.Fatal(err)
		}

		p := load(t, donor, 3)
		p.loop.RememberEvents(old.loop, 3)
		p.loop.ConfirmHeard(missed)
		p.guess(6)
		p.confirm(6)
		p.expect("played [-6] cancelled [] changes [0>1]")
	}
}
