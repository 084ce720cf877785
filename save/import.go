package save

import (
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// Imported says what an import did.
type Imported struct {
	// Entities are the new ones, in the order in which they were exported.
	Entities []ecs.Entity
	// Dropped names, once each and with the reason, what Discard let go, and the references
	// that led out of the save and are now zero.
	Dropped []string
}

// Import adds a file's entities to the world, as nobody's, and sets its resources. A
// field that the file lacks is zero, or in a resource stays as it is. References between
// the entities follow them, and each Tick keeps its distance from now. It fails with ErrLoss
// if anything in the file has no place, or does not fit it. After an error the world is untouched.
//
// It belongs to Start and Rules, outside any query, and among peers every world must
// import the same file. play.Config.From sees to that.
func Import(c *foretick.Context, f *File) (Imported, error) {
	l := (*engine.Context)(c).Loop()
	l.NeedRules("save.Import")
	if err := f.checkGame(c.Game()); err != nil {
		return Imported{}, err
	}
	im := newImporter(c, f)
	f.values(im.try)
	if err := im.err(); err != nil && l.Def.Revision >= revision.StrictImport {
		return Imported{}, err
	}
	var entities []ecs.Entity
	f.walk(func(id ecs.Entity) {
		if id != 0 {
			im.ids[id] = c.Spawn(0)
			entities = append(entities, im.ids[id])
		}
	}, func(ecs.Entity, value) {})
	f.values(im.apply)
	for _, imported := range l.Def.Imported {
		imported(l.Context(), layout.AsTwins[store.Entity](entities))
	}
	return Imported{entities, im.dropped}, nil
}

func (f *File) checkGame(g *foretick.Game) error {
	if f.game != g.Name() {
		return fmt.Errorf("the save is of game %q, and this is %q", f.game, g.Name())
	}
	return nil
}

type importer struct {
	*fitter
	loop *engine.Loop
	// defs and fits are by the file's types, and nil for one that has no place.
	defs []*engine.ComponentDef
	fits []*fit
	ids  map[ecs.Entity]ecs.Entity
}

func newImporter(c *foretick.Context, f *File) *importer {
	l := (*engine.Context)(c).Loop()
	im := &importer{newFitter(c.Game(), f), l, make([]*engine.ComponentDef, len(f.types)), make([]*fit, len(f.types)), map[ecs.Entity]ecs.Entity{}}
	im.present = func(clock string) moment { return present(l, clock) }
	defs := slices.DeleteFunc(slices.Clone(l.Def.Components), func(def *engine.ComponentDef) bool { return def.Unsaved && def.Resource || def.Unrecorded })
	var tables []*schema.Type
	for _, def := range defs {
		tables = append(tables, def.Type)
	}
	names, found := im.match(tables)
	for i, at := range found {
		if at < 0 {
			im.lose(f.types[i].name, names[i], "this build has no such component")
			continue
		}
		im.defs[i], im.fits[i] = defs[at], im.fit(&f.types[i], tables[at])
	}
	return im
}

// placeOf is nil for a value that has no place.
func (im *importer) placeOf(id ecs.Entity, v value) *engine.ComponentDef {
	def := im.defs[v.of]
	if def != nil && def.Resource != (id == 0) {
		im.lose(im.file.types[v.of].name, def.Name, "one of the two is a resource and the other a component")
		return nil
	}
	return def
}

// try finds what a value would lose, and changes nothing.
func (im *importer) try(id ecs.Entity, v value) {
	if def := im.placeOf(id, v); def != nil {
		clear(def.Bytes(def.Scratch))
		im.fits[v.of].unpack(v.words, def.Scratch, nil)
	}
}

func (im *importer) apply(id ecs.Entity, v value) {
	w, def := im.loop.World, im.placeOf(id, v)
	if def == nil {
		return
	}
	if def.Resource {
		im.fits[v.of].unpack(v.words, w.Resource(def.Store), im.ids)
		return
	}
	clear(def.Bytes(def.Scratch))
	im.fits[v.of].unpack(v.words, def.Scratch, im.ids)
	if def.Go == reflect.TypeFor[store.ChildOf]() && (*store.ChildOf)(def.Scratch).Parent == 0 {
		return
	}
	slot := w.Slot(store.Entity(im.ids[id]), def.Store)
	copy(def.Bytes(slot), def.Bytes(def.Scratch))
	w.Written(store.Entity(im.ids[id]), def.Store, slot)
}

// ResourceOf reads one resource with no world at hand, as for a title screen, by the rules
// of Import and with g's renames. Its references are zero, and its ticks are as in a match
// that starts from the file. It fails with ErrNoResource or ErrLoss.
func ResourceOf[T any](g *foretick.Game, f *File) (resource T, err error) {
	if err := f.checkGame(g); err != nil {
		return resource, err
	}
	def := (*engine.Game)(g).Def()
	table := tableOf[T](def.TableOptions())
	table.Name = def.StoredName(table.Go)
	return read[T](newFitter(g, f), table)
}

// Resource is ResourceOf with no game at hand, so that neither renames nor the ranges of
// `net` tags apply. It is false if the file lacks the resource, and also, with a warning in
// slog.Default, if T has no place for all that was saved of it.
func Resource[T any](f *File) (resource T, ok bool) {
	table := tableOf[T](schema.Options{Scale: 1, Revision: revision.Newest, Tick: reflect.TypeFor[foretick.Tick]()})
	resource, err := read[T](newFitter(nil, f), table)
	if errors.Is(err, ErrLoss) {
		slog.Warn("cannot read a saved resource; save.ResourceOf follows a game's renames", "error", err)
	}
	return resource, err == nil
}

func read[T any](t *fitter, table *schema.Type) (resource T, err error) {
	names, found := t.match([]*schema.Type{table})
	err = fmt.Errorf("%w: %s is not among %q", ErrNoResource, table.Name, names[:min(len(names), 8)])
	var saved T
	t.file.values(func(id ecs.Entity, v value) {
		if id == 0 && found[v.of] == 0 {
			t.fit(&t.file.types[v.of], table).unpack(v.words, unsafe.Pointer(&saved), nil)
			err = t.err()
		}
	})
	if err != nil {
		return resource, err
	}
	return saved, nil
}
