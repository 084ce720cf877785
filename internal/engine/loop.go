package engine

import (
	"fmt"
	"math"
	"reflect"
	"time"
	"unsafe"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/store"
)

// LastTick ends a match after 414 days at 60 Hz. It leaves room below 1<<31 for the
// ticks that peers guess, so that no arithmetic on ticks can wrap.
const LastTick = 1<<31 - 1<<16

// A Context is what systems are given. Like Game, it hides its content.
type Context struct{ loop *Loop }

// Loop opens the context.
func (c *Context) Loop() *Loop { return c.loop }

// A Watcher is called on either side of a system. One that reconciles has others run in between.
type Watcher interface {
	Before(*System)
	After(*System)
}

// A Loop is one world and the schedule that runs on it.
type Loop struct {
	Game     *Game
	Def      *Definition
	World    *store.World
	Setup    Setup
	Settings unsafe.Pointer
	Dt       float64 // seconds per tick
	Tick     Tick    // the last tick stepped
	Stepped  uint32  // the change version that it closed
	Seats    []*Seat

	// Predicting is set on a client of the server model, which runs no Rules.
	Predicting bool
	// Peer is set on one of several worlds with authority, whose players may act on a
	// guess at what Rules did.
	Peer bool
	// MaxRollback, on a rollback peer, is the most ticks that Correct may run again or move a command by. Entities
	// and events then keep their identity through it. It is the same on every peer of a match,
	// and is set before the first step and before RememberEvents.
	MaxRollback Tick
	// Predictor, if set, brings the world in line with news from elsewhere.
	Predictor func()
	// Remote, if set, knows the past of entities that this world does not simulate.
	Remote Remote
	// Seer, if set, yields where a player drew, at a view time, what they draw at another.
	Seer func(p PlayerID, view float64, yield func(Sight))

	// OnProblem, if set, hears what went wrong in a tick and did not end the match.
	OnProblem func(error)
	// Clock, if set, times each system.
	Clock func() time.Duration
	// AfterSystem, if set, is called after each system of a tick.
	AfterSystem func(*System)
	// Watcher, if set, is told of each system of every phase.
	Watcher Watcher
	// Stepper, if set, is called in place of a step, and takes it with StepOnce.
	Stepper func(*Frame, *Output)

	Owner, Predicted, Transform, SpawnKey  *store.Component
	OnTeam, Visibility, PredictedByViewers *store.Component

	// Where the loop is. Now is the tick being stepped or sampled.
	Phase   Phase
	Now     Tick
	Running *System
	Frame   *Frame
	Counts  Counts
	// Rewinds counts the ticks in which a system recalled an earlier one.
	Rewinds int
	rewound Tick
	// Jumps counts the calls to Forget, so that others who remember ticks can forget too.
	Jumps int

	context   Context
	out       *Output
	idle      Frame
	scope     store.Scope // for the Simulate phase
	writer    bitio.Writer
	spawns    map[PlayerID]uint16 // how many keyed spawns each owner has made in this tick
	questions int                 // calls to Sights in this tick
	firstLoan uint64              // of the running system
	// departed has the allegiance of what was despawned in this tick, for its events.
	departed map[store.Entity]allegiance
	// BeforeDespawn, if set, hears of each simulation entity while it is still whole. It must only read.
	BeforeDespawn func(store.Entity)
	random
	history
	seeing
	others
	outbox
	ledger
	drawing
	namer       namer
	renumbering renumbering
	tuned       tuned
	onPlay      []func(*Event)
	onDespawn   []func(store.Entity)
}

// NewLoop builds a world for g, and unless it is predicting runs the Start phase.
func NewLoop(g *Game, setup Setup, predicting bool) (*Loop, error) {
	d, w := g.Def(), store.New()
	d.Freeze()
	if d.Components[0].Store != nil {
		d.Change()
	}
	l := &Loop{Game: g, Def: d, World: w, Setup: setup, Predicting: predicting, Dt: 1 / float64(setup.TickRate), Phase: phaseCount}
	l.context.loop, l.Frame, l.out = l, &l.idle, &Output{}
	l.spawns, l.departed = map[PlayerID]uint16{}, map[store.Entity]allegiance{}
	l.Settings = d.Settings.New()
	if err := d.Settings.Decode(setup.Settings, l.Settings); err != nil {
		return nil, fmt.Errorf("bad match settings: %w", err)
	}
	l.Owner, l.Predicted = store.ComponentOf[Owner](w), store.ComponentOf[Predicted](w)
	l.Transform, l.SpawnKey = store.ComponentOf[Transform](w), store.ComponentOf[SpawnKey](w)
	l.OnTeam, l.Visibility = store.ComponentOf[OnTeam](w), store.ComponentOf[Visibility](w)
	l.PredictedByViewers = store.ComponentOf[PredictedByViewers](w)
	for _, c := range d.Components {
		c.Store = w.Component(c.Go)
		c.Store.Name, c.Store.Unrecorded = c.Name, c.Unrecorded
		w.Track(c.Store)
		if c.Rounds() {
			c.Store.Settle = func(value, _ unsafe.Pointer) { l.round(c, value) }
		}
		if c.Resource {
			w.Resource(c.Store)
		}
	}
	w.LogLoans(l.Transform)
	w.BeforeDespawn(l.despawning)
	w.Seal()
	if d.Revision < revision.NoOrphans {
		w.SpareOrphans()
	}
	l.scope = store.Scope{Simulation: true}
	if predicting {
		w.Mirror()
		l.privateFields = findPrivateFields(d)
		l.unshared = []*store.Component{store.ComponentOf[Unpredicted](w), store.ComponentOf[OwnerOnly](w), store.ComponentOf[TeamOnly](w), l.Visibility}
		l.scope.Only, l.scope.Key = l.Predicted, func() store.Entity { return l.nextKey(0).Entity() }
	}
	l.ReserveHistory(0)
	revision.Set(w, d.Revision)
	if setup.Map.Install != nil {
		setup.Map.Install(w)
	}
	if err := l.loadTuning(); err != nil {
		return nil, err
	}
	for _, load := range d.Loaders {
		if err := load(&l.context); err != nil {
			return nil, err
		}
	}
	if !predicting {
		w.SetScope(l.scope)
		if l.Phase = Start; setup.Resume != nil {
			if err := setup.Resume(&l.context); err != nil {
				return nil, err
			}
		}
		l.Phase = phaseCount
		l.Run(Start)
		w.SetScope(store.Scope{})
	}
	w.Advance()
	return l, nil
}

// Context is the context of this loop's systems.
func (l *Loop) Context() *Context { return &l.context }

// Ticks converts a duration to the nearest number of ticks.
func (l *Loop) Ticks(d time.Duration) Tick {
	return Tick(min(math.Round(max(d.Seconds(), 0)*float64(l.Setup.TickRate)), math.MaxInt32))
}

// Run runs the systems of one phase. A system may step the loop, as the one
// that reconciles does.
func (l *Loop) Run(p Phase) { l.run(p, l.Def.schedule[p]) }

func (l *Loop) run(p Phase, systems []*System) {
	outerPhase, outerSystem := l.Phase, l.Running
	l.Phase = p
systems:
	for _, s := range systems {
		l.Running, l.firstLoan = s, l.World.Loans().Count
		for _, holds := range s.Conditions {
			if !holds(&l.context) {
				continue systems
			}
		}
		if l.Clock != nil {
			s.Spent -= l.Clock()
		}
		watcher := l.Watcher
		if watcher != nil {
			watcher.Before(s)
		}
		s.Run(&l.context)
		l.World.Flush()
		if l.World.HasSpawns() {
			l.nameBirths()
		}
		if watcher != nil {
			watcher.After(s)
		}
		if l.Clock != nil {
			s.Spent += l.Clock()
		}
		if p >= Simulate && p <= Publish {
			l.countDraws(s)
			if l.AfterSystem != nil {
				l.AfterSystem(s)
			}
		}
	}
	l.Phase, l.Running = outerPhase, outerSystem
}

// Step advances the world by the frame's tick, and leaves what came of it in out.
func (l *Loop) Step(f *Frame, out *Output) {
	if l.Stepper != nil {
		l.Stepper(f, out)
	} else {
		l.StepOnce(f, out)
	}
}

// StepOnce is Step without the Stepper.
func (l *Loop) StepOnce(f *Frame, out *Output) {
	out.reset()
	l.Frame, l.out, l.Now = f, out, f.Tick
	clear(l.spawns)
	clear(l.departed)
	l.questions = 0
	l.resetDraws()
	l.followTuning(f.Tick)
	l.beginHistory(f.Tick)
	l.lived(f.Tick)
	if l.keepsNames() {
		l.beginNaming(f.Tick)
	}
	if l.Predicting && l.Stepped > 0 {
		// News from the server closes versions of its own between ticks.
		l.scope.Since = l.Stepped - 1
	}
	outer := l.World.SetScope(l.scope)
	l.Run(Simulate)
	if !l.Predicting {
		l.Run(Rules)
	}
	l.Run(Publish)
	if f.Tick == LastTick {
		l.AddEffect(Effect{Kind: EndEffect, Reason: "the match has run for as many ticks as one can"})
	}
	l.carryTuning()
	l.forgetLeavers(f.Leaves)
	l.finishEvents()
	if l.Predicting {
		l.dropRemoteSpawns()
		l.clearPrivateFields()
	}
	if l.keepsNames() {
		l.nameEvents()
		l.World.LogSpawns(false)
	}
	l.World.Advance()
	l.World.SetScope(outer)
	l.Frame, l.Tick, l.Stepped = &l.idle, f.Tick, l.World.Version()
}

// Seek tells the loop which tick a restored world is at.
func (l *Loop) Seek(tick Tick) { l.Tick, l.Now = tick, tick }

// Stepping reports whether a tick, or the Start phase, is running.
func (l *Loop) Stepping() bool { return l.Phase == Start || l.Phase >= Simulate && l.Phase <= Publish }

// Need panics, naming the running system, unless ok.
func (l *Loop) Need(ok bool, call, where string) {
	if ok {
		return
	}
	caller := "code outside any system"
	if l.Running != nil {
		caller = fmt.Sprintf("system %q in the %v phase", l.Running.Name, l.Phase)
	}
	panic(fmt.Sprintf("foretick: %s calls %s, which belongs %s", caller, call, where))
}

// NeedRules panics unless the world has authority in this phase.
func (l *Loop) NeedRules(call string) {
	l.Need(l.Phase == Rules || l.Phase == Start, call, "in the Rules phase, since a client cannot predict it")
}

// AddEffect asks the host for something lasting.
func (l *Loop) AddEffect(e Effect) { l.out.Effects = append(l.out.Effects, e) }

// Admitting reports whether Rules let players join.
func (l *Loop) Admitting() bool {
	return !(*Admission)(l.World.Peek(store.Globals, l.Def.Component(reflect.TypeFor[Admission]()).Store)).Closed
}

// Abandon leaves a tick that a panic cut short, so that the world can be read.
func (l *Loop) Abandon() {
	l.World.CloseQueries()
	l.World.LogSpawns(false)
	l.namer.handling = nil
	l.World.SetScope(store.Scope{})
	l.Phase, l.Running, l.Frame = phaseCount, nil, &l.idle
}
