package foretick

import (
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
)

// UseInput makes the plain struct T what each player sends on every tick. Its
// fields take the tags of Replicate. To add to a package's input, such as
// players.MoveInput, use a struct that has that input as a field.
//
// A late input is replaced by the one before it, so an input holds state (the
// button is down) and the simulation finds the edges.
func UseInput[T any](g *Game) { g.def().UseInput(reflect.TypeFor[T]()) }

// InputOf returns a player's input for this tick, or zero if there is none. T
// is the game's input or one of its fields. A server's client knows its own players'
// inputs, and those of players whose entities it predicts by PredictedByViewers. For those
// it repeats the newest that it has been sent, and their `private` fields are zero.
func InputOf[T any](c *Context, p PlayerID) (input T) {
	l := c.loop()
	l.Need(l.Stepping(), "InputOf", "in the simulation; elsewhere use LocalInputs")
	offset := l.Def.InputOffset(reflect.TypeFor[T]())
	if in := l.InputOf(p); in != nil {
		input = *(*T)(unsafe.Add(in.Value, offset))
	}
	return input
}

// An InputLog is a local player's recent inputs, by the tick on which each
// executes. Packets and resimulation both read it, so they cannot differ.
type InputLog[T any] struct {
	log    *engine.Log
	offset uintptr
}

// LocalInputs returns a local player's log. That of anyone else is empty.
func LocalInputs[T any](c *Context, p PlayerID) InputLog[T] {
	if !c.IsLocal(p) {
		return InputLog[T]{}
	}
	return InputLog[T]{c.loop().Seat(p).Log, c.loop().Def.InputOffset(reflect.TypeFor[T]())}
}

// At returns the input for a tick, or nil. An Input system may change the one
// for Context.Tick; the earlier ones have been sent.
func (l InputLog[T]) At(tick Tick) *T {
	if l.log != nil {
		if p, _ := l.log.At(tick); p != nil {
			return (*T)(unsafe.Add(p, l.offset))
		}
	}
	return nil
}

// Controls produce one player's input, from a device, a script or a bot. The
// zero value holds nothing down.
type Controls engine.Controls

// Control makes controls from a function, which is called once a tick in the
// Input phase. It sees the world as that player's machine has it, may send
// commands, and may keep memory of its own.
func Control[T any](sample func(c *Context, p PlayerID) T) Controls {
	return Controls(engine.NewControls(reflect.TypeFor[T](), func(c *engine.Context, p PlayerID, dst unsafe.Pointer) {
		*(*T)(dst) = sample((*Context)(c), p)
	}))
}

// A Behaviour is what bots do.
type Behaviour string

// The behaviours that every game's bots know.
const (
	Fight Behaviour = "fight" // play to win
	Walk  Behaviour = "walk"  // move, turn and jump; never fire or use anything
)

type botMaker func(seed uint64, behave Behaviour) Controls

// SetBot says how to make the controls of one bot.
func (g *Game) SetBot(bot func(seed uint64, behave Behaviour) Controls) {
	maker, _ := Attached[botMaker](g)
	*maker = bot
}

// Bot makes the controls of a bot. In a game that has none it stands still.
func (g *Game) Bot(seed uint64, behave Behaviour) Controls {
	if maker, _ := Attached[botMaker](g); *maker != nil {
		return (*maker)(seed, behave)
	}
	return Controls{}
}
