package foretick

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/schema"
)

// UsePayload declares what a player joins with, such as a chosen character. P may
// hold what a command may, up to 1,000 bytes. It comes from the player's machine,
// so trust it only if the host's admission hook has checked or replaced it.
func UsePayload[P any](g *Game) {
	g.def().Payload = g.def().Compile(reflect.TypeFor[P](), "use as a payload", schema.Request)
}

// PayloadOf is what a player joins with, or zero if they brought nothing.
func PayloadOf[P any](c *Context, j Join) (payload P) {
	d := c.loop().Def
	if t := reflect.TypeFor[P](); t != d.Payload.Go {
		panic(fmt.Sprintf("foretick: the game's payload is %s, not %s; see UsePayload", d.Payload.Name, layout.Name(t)))
	}
	if b, err := d.DecodePayload(engine.Encoded(j.Payload)); err == nil {
		payload, _ = OpenPayload[P](Payload(b))
	}
	return payload
}

// SetPayload replaces what a player will join the next world with, should the match travel.
// Call it when that changes, or just before Context.Travel. It belongs to Rules. It fails, and
// changes nothing, if the payload is out of its ranges or over 1,000 bytes.
func SetPayload[P any](c *Context, p PlayerID, payload P) error {
	l := c.loop()
	l.NeedRules("SetPayload")
	encoded, err := l.Def.EncodePayload(engine.Boxed(WithPayload(payload)))
	if err != nil {
		return fmt.Errorf("cannot set the payload of player %d: %w", p, err)
	}
	l.AddEffect(engine.Effect{Kind: engine.PayloadEffect, Player: p, Payload: encoded})
	return nil
}

// A Payload carries a game's own payload struct to a session. The zero value is none.
type Payload engine.Boxed

// WithPayload wraps p for a session.
func WithPayload[P any](p P) Payload {
	return Payload(engine.Box(reflect.TypeFor[P](), unsafe.Pointer(&p)))
}

// OpenPayload unwraps a payload, and reports whether it was a P.
func OpenPayload[P any](p Payload) (payload P, ok bool) {
	if value := engine.Boxed(p).Open(reflect.TypeFor[P]()); value != nil {
		return *(*P)(value), true
	}
	return payload, false
}
