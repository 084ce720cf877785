package foretick

import (
	"fmt"
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// UseSettings declares the game's match settings and their defaults. The host
// chooses them, and joiners and replays receive them. S may hold what an event may. A
// server's clients get zero for a field that is tagged `-` or `owner`.
func UseSettings[S any](g *Game, defaults S) {
	d := g.def()
	d.Settings, d.Defaults = d.Compile(reflect.TypeFor[S](), "use as settings", schema.Report), unsafe.Pointer(&defaults)
}

// SettingsOf returns the match's settings.
func SettingsOf[S any](c *Context) S {
	l := c.loop()
	if t := reflect.TypeFor[S](); t != l.Def.Settings.Go {
		panic(fmt.Sprintf("foretick: the game's settings are %s, not %s; see UseSettings", l.Def.Settings.Name, layout.Name(t)))
	}
	return *(*S)(l.Settings)
}

// Settings carries a game's own settings struct to a session. The zero value
// means the game's defaults.
type Settings engine.Boxed

// WithSettings wraps s for a session.
func WithSettings[S any](s S) Settings {
	return Settings(engine.Box(reflect.TypeFor[S](), unsafe.Pointer(&s)))
}

// A Map is an immutable level that can be rebuilt from its bytes, so that a
// host can send it to a client and store it in a replay.
type Map interface{ Bytes() []byte }

// Maps says where a game's maps come from.
type Maps[M Map] struct {
	// Builtin returns the map that a mode is played on unless the host names a file.
	Builtin func(mode string) (M, error)
	// Read reads the file that the host names.
	Read func(path string) (M, error)
	// Decode rebuilds a map from its Bytes, which it must not trust.
	Decode func(data []byte) (M, error)
}

// UseMaps gives the game a map, which each world has as its static resource M.
func UseMaps[M Map](g *Game, maps Maps[M]) {
	g.def().Change()
	if maps.Builtin == nil || maps.Read == nil || maps.Decode == nil {
		panic("foretick: UseMaps needs Builtin, Read and Decode")
	}
	loaded := func(m M, err error) (engine.Map, error) {
		if err != nil {
			return engine.Map{}, err
		}
		return engine.Map{Bytes: m.Bytes(), Install: func(w *store.World) { ecs.SetStatic((*ecs.World)(w), m) }}, nil
	}
	g.def().Maps = &engine.Maps{
		Builtin: func(mode string) (engine.Map, error) { return loaded(maps.Builtin(mode)) },
		Open:    func(path string) (engine.Map, error) { return loaded(maps.Read(path)) },
		Decode:  func(data []byte) (engine.Map, error) { return loaded(maps.Decode(data)) },
	}
}
