// Package looptest steps a game by hand, for tests that must choose every detail
// of a frame.
package looptest

import (
	"cmp"
	"reflect"
	"slices"
	"time"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
)

// A Loop is one world with authority, on which every player is local.
type Loop struct {
	// Out is what came of the last tick.
	Out engine.Output

	loop   *engine.Loop
	frame  engine.Frame
	inputs []engine.PlayerInput
	todo   func(*foretick.Context)
}

// New starts g at 60 Hz, with history for a view lag of 21 ticks.
func New(g *foretick.Game) *Loop {
	l := &Loop{}
	g.AddSystem(foretick.Rules, "test", func(c *foretick.Context) {
		if todo := l.todo; todo != nil {
			l.todo = nil
			todo(c)
		}
	}, foretick.Before(foretick.CommandsSystem))
	def := (*engine.Game)(g).Def()
	setup := engine.Setup{Seed: 1, TickRate: 60, MaxLag: 21 * engine.LagUnits, Settings: must(def.EncodeSettings(engine.Boxed{}))}
	if def.Maps != nil {
		setup.Map = must(def.Maps.Builtin(""))
	}
	l.loop = must(engine.NewLoop((*engine.Game)(g), setup, false))
	return l
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Context is for use between ticks.
func (l *Loop) Context() *foretick.Context { return (*foretick.Context)(l.loop.Context()) }

// World is the world.
func (l *Loop) World() *ecs.World { return l.Context().World() }

// Tick is the last tick stepped.
func (l *Loop) Tick() foretick.Tick { return l.loop.Tick }

// Admitting reports whether Rules let players join.
func (l *Loop) Admitting() bool { return l.loop.Admitting() }

// ForgetHistory leaves the loop as one that has just loaded a snapshot.
func (l *Loop) ForgetHistory() { l.loop.ReserveHistory(0) }

// Join adds players, and steps.
func (l *Loop) Join(players ...foretick.PlayerID) {
	for _, p := range players {
		l.frame.Joins = append(l.frame.Joins, engine.Join{Player: p, Name: "player"})
		l.loop.Seats = append(l.loop.Seats, &engine.Seat{Player: p, Log: engine.NewLog(l.loop.Def)})
	}
	l.Step(1)
}

// Leave removes players, and steps.
func (l *Loop) Leave(players ...foretick.PlayerID) {
	l.frame.Leaves = players
	l.Step(1)
}

// InRules steps once, calling f early in Rules.
func (l *Loop) InRules(f func(*foretick.Context)) {
	l.todo = f
	l.Step(1)
}

// Step runs n ticks, each confirmed and presented.
func (l *Loop) Step(n int) {
	for range n {
		l.frame.Tick, l.frame.Inputs = l.loop.Tick+1, l.inputs
		l.loop.Step(&l.frame, &l.Out)
		(&sim.Sim{Loop: l.loop, Shown: true}).Confirm(sim.Step{Frame: &l.frame, Output: &l.Out})
		l.frame = engine.Frame{}
		l.loop.Present(1, l.loop.Dt)
	}
}

// StepUnseen runs n ticks of the simulation alone, whose events nobody hears.
func (l *Loop) StepUnseen(n int) {
	for range n {
		l.frame = engine.Frame{Tick: l.loop.Tick + 1, Inputs: l.inputs}
		l.loop.Step(&l.frame, &l.Out)
	}
}

func lagOf(ticks float64) engine.Lag { return engine.Lag(ticks * engine.LagUnits) }

// Hold gives a player this input, which must be the game's, on every tick from now.
func Hold[T any](l *Loop, p foretick.PlayerID, input T, viewLag float64) {
	l.inputs = slices.DeleteFunc(l.inputs, func(in engine.PlayerInput) bool { return in.Player == p })
	l.inputs = append(l.inputs, engine.PlayerInput{Player: p, Lag: lagOf(viewLag), Value: unsafe.Pointer(&input)})
	slices.SortFunc(l.inputs, func(a, b engine.PlayerInput) int { return cmp.Compare(a.Player, b.Player) })
}

// Queue puts a command in the next frame.
func Queue[C any](l *Loop, p foretick.PlayerID, command C, viewLag float64) {
	def := l.loop.Def.Command(reflect.TypeFor[C]())
	l.frame.Commands = append(l.frame.Commands, engine.Command{
		Player: p, Kind: def.Kind, Reply: true, Lag: lagOf(viewLag), Data: def.Encode(unsafe.Pointer(&command)),
	})
}

// Result returns the answer to the last tick's i-th command: its value, or why it was refused.
func Result[R any](l *Loop, i int) (value R, rejection string) {
	r := l.Out.Results[i]
	if r.Rejection == "" {
		must(0, l.loop.Def.Commands[r.Kind].Result.Decode(r.Data, unsafe.Pointer(&value)))
	}
	return value, r.Rejection
}

// Effects counts the last tick's effects of one kind.
func (l *Loop) Effects(kind engine.EffectKind) (n int) {
	for _, e := range l.Out.Effects {
		if e.Kind == kind {
			n++
		}
	}
	return n
}

// TimeSystems starts timing, and returns what gives a system's total so far.
func (l *Loop) TimeSystems() func(system string) time.Duration {
	start := time.Now()
	l.loop.Clock = func() time.Duration { return time.Since(start) }
	return func(system string) time.Duration { return l.loop.Def.System(system).Spent }
}
