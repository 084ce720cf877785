package foretick

import (
	"reflect"

	"github.com/foretick/foretick/internal/engine"
)

// ViewLag is how many ticks behind this one the world was drawn when the player
// gave this tick's input. The server bounds what a client claims. It is zero
// offline, among peers, and in a client's own prediction.
func (c *Context) ViewLag(p PlayerID) float64 {
	if in := c.loop().InputOf(p); in != nil {
		return in.Lag.Ticks()
	}
	return 0
}

// KeepHistory has the loop remember, for each tick that a view lag can reach, a
// list of the plain struct T. Lag compensation keeps hitboxes this way.
func KeepHistory[T any](g *Game) { g.def().AddHistory(reflect.TypeFor[T]()) }

// Record adds to this tick's list of T.
func Record[T any](c *Context, values ...T) { engine.Record(c.loop(), values...) }

// Recall returns what was recorded on a tick, and whether that tick is still
// kept. Do not change the list. Ask for no tick further back than a ViewLag: a
// peer that joined late has none.
func Recall[T any](c *Context, tick Tick) ([]T, bool) { return engine.Recall[T](c.loop(), tick) }
