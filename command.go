package foretick

import (
	"cmp"
	"fmt"
	"math"
	"reflect"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
)

// CommandOptions say how a type of command travels. The zero value is a
// reliable command, handled in Rules, at most 10 a second.
type CommandOptions struct {
	// Unreliable sends it once, and accepts loss. Peers lose nothing either way.
	Unreliable bool
	// Predicted handles it in Simulate, on the sender's client as well, where it
	// is logged and replayed with the inputs.
	Predicted bool
	// FromHost keeps it from players. Only play.Submit sends it, and its Caller is zero.
	FromHost bool
	// PerSecond and Burst limit how often one player may send it. Burst defaults
	// to a second's worth.
	PerSecond float64
	Burst     int
}

// A ConnID names one connection to a match. It is a uint32, and zero is the host process.
type ConnID = engine.ConnID

// A Caller is who sent a command, as the authority established it.
type Caller struct {
	Player PlayerID
	Conn   ConnID
	// ViewLag is as Context.ViewLag, for the moment the command was sent.
	ViewLag float64
}

// A Rejection is a refusal that is written for the player to read. Return
// Rejection("sold out") from a handler, or from play.Config.Admit. Nothing that wraps it
// is sent. A handler's other errors reach the sender as ErrFailed, and the host's log whole.
type Rejection string

// Error returns the reason.
func (r Rejection) Error() string { return string(r) }

// A Strike is the error for a command that no honest client could have sent.
// A connection that earns three is kicked.
type Strike string

// Error returns the reason.
func (s Strike) Error() string { return string(s) }

// Premature is the error for a command that names something which Rules have not given its sender.
// It earns a Strike from a client, which knows only what Rules have
// done. A peer may have acted on a guess, so there it is a Rejection.
type Premature string

// Error returns the reason.
func (p Premature) Error() string { return string(p) }

// Rejections that come from the framework.
const (
	ErrNotOwner = Rejection(engine.ErrNotOwner) // it names an entity of someone else's
	ErrNoEntity = Rejection(engine.ErrNoEntity) // it names an entity that is gone
	ErrTooFast  = Rejection(engine.ErrTooFast)  // it is over the rate
	ErrNoReply  = Rejection(engine.ErrNoReply)  // it, or its reply, was lost
	ErrFailed   = Rejection(engine.ErrFailed)   // its handler returned an error that is no Rejection
)

// None is the result of a command that has nothing to say.
type None struct{}

// HandleCommand declares the command C, whose result is an R.
//
// Both may hold strings and slices, and take the tags of Replicate. In a command those are
// bounded by a `len=N` tag (255 bytes and 64 items without one). Before the handler runs,
// the command's rate, size and ranges are checked, and that no float is NaN or
// infinite. Each ecs.Entity in it must be zero or alive, and the sender's own
// unless the field is tagged `any`.
//
// A result may hold what an event may, and its fields that are tagged `-` stay with the
// authority. One that cannot arrive whole arrives as a Rejection that says why.
func HandleCommand[C, R any](g *Game, o CommandOptions, handle func(c *Context, from Caller, command C) (R, error)) {
	d := g.def()
	def := &engine.CommandDef{
		Message:    d.Compile(reflect.TypeFor[C](), "use as a command", schema.Request),
		Result:     d.Compile(reflect.TypeFor[R](), "use as a result", schema.Report),
		Unreliable: o.Unreliable, Predicted: o.Predicted, FromHost: o.FromHost, PerSecond: cmp.Or(o.PerSecond, 10),
	}
	if def.Burst = cmp.Or(o.Burst, int(math.Ceil(def.PerSecond))); !(def.PerSecond > 0) || def.Burst < 1 {
		panic(fmt.Sprintf("foretick: command %s needs a positive PerSecond and Burst", def.Name))
	}
	def.Handle = func(c *engine.Context, cmd *engine.Command) (err error) {
		*(*R)(def.Result.Scratch), err = handle((*Context)(c), Caller{cmd.Player, cmd.Conn, cmd.Lag.Ticks()}, *(*C)(def.Scratch))
		if err != nil {
			return handlerError{err}
		}
		return nil
	}
	d.AddCommand(def)
}

// A Request identifies one command that this machine sent.
type Request uint32

// SendCommand sends a command for a local player, with their next input. It
// belongs to the Input and Present phases, and to code outside the loop. It
// fails, and sends nothing, if the authority's checks of rate, size or range would, or
// with ErrNoReply if c's world has ended.
func SendCommand[C any](c *Context, from PlayerID, command C) (Request, error) {
	l := c.loop()
	def := l.Def.Command(reflect.TypeFor[C]())
	*(*C)(def.Scratch) = command
	seq, err := l.Send(from, def)
	return Request(seq), publicError(err)
}

// A Result is the authority's answer to a command.
type Result[C, R any] struct {
	Request Request
	Player  PlayerID
	Command C
	Value   R
	// Err is nil, or a Rejection.
	Err error
}

// OnResult calls listen in the Present phase, once for each C that this machine
// sends. One that has no result when its world ends gets ErrNoReply, as does an unreliable
// one after 3 s. It may have been carried out all the same.
func OnResult[C, R any](g *Game, listen func(*Context, Result[C, R])) {
	def := g.def().Command(reflect.TypeFor[C]())
	if def.Result.Go != reflect.TypeFor[R]() {
		panic(fmt.Sprintf("foretick: the result of %s is %s, not %v", def.Name, def.Result.Name, reflect.TypeFor[R]()))
	}
	def.Listeners = append(def.Listeners, func(c *engine.Context, p PlayerID, seq uint32, err error) {
		r := Result[C, R]{Request: Request(seq), Player: p, Command: *(*C)(def.Scratch), Err: publicError(err)}
		if err == nil {
			r.Value = *(*R)(def.Result.Scratch)
		}
		listen((*Context)(c), r)
	})
}
