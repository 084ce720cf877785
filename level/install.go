package level

import (
	"fmt"
	"io/fs"
	"sync"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/revision"
)

// A played level remembers its Bytes, which are slow to make and which every
// session asks for.
type played struct {
	level *Level
	bytes func() []byte
}

func (p played) Bytes() []byte { return p.bytes() }

// Install has a game played on a level: the one that builtin gives for the mode,
// unless the host names a file. Joiners and replays receive it. In each world
// the level is the collider, gives the spawn points, and is returned by Of. A
// spawn point's "team" property keeps it for that team.
//
// The collider and the spawn points are in the game's units. The Level itself, with its
// objects and paths, stays in metres.
//
// A session fails to open on a level that is not Playable.
func Install(g *foretick.Game, builtin func(mode string) (*Level, error)) {
	play := func(l *Level, err error) (played, error) {
		if err != nil {
			return played{}, err
		}
		return played{l, l.sharedBytes}, l.Playable()
	}
	foretick.UseMaps(g, foretick.Maps[played]{
		Builtin: func(mode string) (played, error) { return play(builtin(mode)) },
		Read:    func(path string) (played, error) { return play(Read(path)) },
		Decode: func(data []byte) (played, error) {
			p, err := play(Decode(data))
			p.bytes = func() []byte { return data }
			return p, err
		},
	})
	g.OnLoad(func(c *foretick.Context) error {
		l := Of(c.World())
		if l == nil {
			return fmt.Errorf("level: game %q was started with no map", c.Game().Name())
		}
		scale := c.Game().Scale()
		if revision.Of(c.World()) < revision.ScaledLevels {
			scale = 1
		}
		points := make(components.SpawnPoints, len(l.Spawns()))
		for i, s := range l.Spawns() {
			points[i].Transform = foretick.Transform{Pos: s.Pos.Scale(scale), Yaw: s.Yaw}
			points[i].Team = components.Team(s.Properties.Float("team", 0))
		}
		ecs.SetStatic(c.World(), points)
		components.SetCollider(c.World(), l.atScale(scale))
		return nil
	})
}

// Of returns the level that a world is played on, or nil.
func Of(w *ecs.World) *Level {
	p, _ := ecs.Static[played](w)
	return p.level
}

// Builtin returns, for Install, a function that gives one map for every mode. It
// loads the map once, so keep it if many games are made, as in a test.
func Builtin(fsys fs.FS, name string) func(mode string) (*Level, error) {
	load := sync.OnceValues(func() (*Level, error) { return Load(fsys, name) })
	return func(string) (*Level, error) { return load() }
}

func (l *Level) sharedBytes() []byte {
	l.shared.once.Do(func() { l.shared.bytes = l.Bytes() })
	return l.shared.bytes
}

type sharedBytes struct {
	once  sync.Once
	bytes []byte
}
