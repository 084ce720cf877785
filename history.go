package foretick

import (
	"reflect"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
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

// A Sight is where a player was drawing an entity.
type Sight struct {
	Entity ecs.Entity
	Pos    geom.Vec3
	// Predicted is set if their machine predicts it, and so draws all of it as it is now.
	Predicted bool
}

// Sights completes ViewLag for the entities that a player does not draw at their view time.
// A hitbox or an obstacle that their machine predicts is given where it is now. An entity below the
// Critical tier is drawn up to two of its send intervals later still, and its place is rebuilt from
// the samples that they acked. It appends to list those for which matters holds. Keep them few,
// since a replay stores them. Without a server there are none. It belongs to the simulation.
func (c *Context) Sights(p PlayerID, viewLag float64, matters func(e ecs.Entity, drawn geom.Vec3) bool, list []Sight) []Sight {
	l := c.loop()
	l.Need(l.Stepping(), "Sights", "in the simulation")
	for _, s := range l.Sights(p, viewLag, matters) {
		list = append(list, Sight{ecs.Entity(s.Entity), l.PlaceOf(s), s.Predicted})
	}
	return list
}

// KeepHistory has the loop remember, for each tick that a view lag can reach, a
// list of the plain struct T. Lag compensation keeps hitboxes this way.
func KeepHistory[T any](g *Game) { g.def().AddHistory(reflect.TypeFor[T]()) }

// Remember adds to this tick's list of T.
func Remember[T any](c *Context, values ...T) { engine.Record(c.loop(), values...) }

// Recall returns what was remembered on a tick, and whether that tick is still
// kept. Do not change the list. Ask for no tick further back than a ViewLag: a
// peer that joined late has none.
func Recall[T any](c *Context, tick Tick) ([]T, bool) { return engine.Recall[T](c.loop(), tick) }
