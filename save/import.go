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
	"github.com/foretick/foretick/internal/refit"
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
	if err := im.Err("save"); err != nil && l.Def.Revision >= revision.StrictImport {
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
	return Imported{entities, im.Dropped}, nil
}

func (f *File) checkGame(g *foretick.Game) error {
	if f.game != g.Name() {
		return fmt.Errorf("the save is of game %q, and this is %q", f.game, g.Name())
	}
	return nil
}

type importer struct {
	*refit.Fitter
	file *File
	loop *engine.Loop
	// defs and fits are by the file's types, and nil for one that has no place.
	defs []*engine.ComponentDef
	fits []*refit.Fit
	ids  map[ecs.Entity]ecs.Entity
}

func newImporter(c *foretick.Context, f *File) *importer {
	l := (*engine.Context)(c).Loop()
	im := &importer{refit.New(l.Def), f, l, make([]*engine.ComponentDef, len(f.types)), make([]*refit.Fit, len(f.types)), map[ecs.Entity]ecs.Entity{}}
	im.Rebase = f.rebaser(func(clock string) moment { return present(l, clock) })
	defs := slices.DeleteFunc(slices.Clone(l.Def.Components), func(def *engine.ComponentDef) bool { return def.Unsaved && def.Resource || def.Unrecorded })
	var tables []*schema.Type
	for _, def := range defs {
		tables = append(tables, def.Type)
	}
	names, found := im.Match(f.types, tables)
	for i, at := range found {
		if at < 0 {
			im.Lose(f.types[i].Name, names[i], "this build has no such component")
			continue
		}
		im.defs[i], im.fits[i] = defs[at], im.Fit(&f.types[i], tables[at])
	}
	return im
}

// placeOf is nil for a value that has no place.
func (im *importer) placeOf(id ecs.Entity, v value) *engine.ComponentDef {
	def := im.defs[v.of]
	if def != nil && def.Resource != (id == 0) {
		im.Lose(im.file.types[v.of].Name, def.Name, "one of the two is a resource and the other a component")
		return nil
	}
	return def
}

// try finds what a value would lose, and changes nothing.
func (im *importer) try(id ecs.Entity, v value) {
	if def := im.placeOf(id, v); def != nil {
		clear(def.Bytes(def.Scratch))
		im.fits[v.of].Unpack(v.words, def.Scratch, noEntity)
	}
}

func (im *importer) apply(id ecs.Entity, v value) {
	w, def := im.loop.World, im.placeOf(id, v)
	if def == nil {
		return
	}
	if def.Resource {
		im.fits[v.of].Unpack(v.words, w.Resource(def.Store), im.refer)
		return
	}
	clear(def.Bytes(def.Scratch))
	im.fits[v.of].Unpack(v.words, def.Scratch, im.refer)
	if def.Go == reflect.TypeFor[store.ChildOf]() && (*store.ChildOf)(def.Scratch).Parent == 0 {
		return
	}
	slot := w.Slot(store.Entity(im.ids[id]), def.Store)
	copy(def.Bytes(slot), def.Bytes(def.Scratch))
	w.Written(store.Entity(im.ids[id]), def.Store, slot)
}

func noEntity(*refit.Fit, *schema.Field, store.Entity) store.Entity { return 0 }

// refer makes a reference follow its entity. If that was not saved the file holds nothing
// of it, so nothing that the file has is lost.
func (im *importer) refer(f *refit.Fit, field *schema.Field, was store.Entity) store.Entity {
	now := im.ids[ecs.Entity(was)]
	if was != 0 && now == 0 {
		im.Note(f.To.Name+"."+field.Name, "it referred to an entity that was not saved")
	}
	return store.Entity(now)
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
	return read[T](refit.New(def), f, table)
}

// Resource is ResourceOf with no game at hand, so that neither renames nor the ranges of
// `net` tags apply. It is false if the file lacks the resource, and also, with a warning in
// slog.Default, if T has no place for all that was saved of it.
func Resource[T any](f *File) (resource T, ok bool) {
	table := tableOf[T](schema.Options{Scale: 1, Revision: revision.Newest, Tick: reflect.TypeFor[foretick.Tick]()})
	resource, err := read[T](refit.New(nil), f, table)
	if errors.Is(err, ErrLoss) {
		slog.Warn("cannot read a saved resource; save.ResourceOf follows a game's renames", "error", err)
	}
	return resource, err == nil
}

func read[T any](t *refit.Fitter, f *File, table *schema.Type) (resource T, err error) {
	t.Rebase = f.rebaser(func(string) moment { return moment{0, f.tickRate} })
	names, found := t.Match(f.types, []*schema.Type{table})
	err = fmt.Errorf("%w: %s is not among %q", ErrNoResource, table.Name, names[:min(len(names), 8)])
	var saved T
	f.values(func(id ecs.Entity, v value) {
		if id == 0 && found[v.of] == 0 {
			t.Fit(&f.types[v.of], table).Unpack(v.words, unsafe.Pointer(&saved), noEntity)
			err = t.Err("save")
		}
	})
	if err != nil {
		return resource, err
	}
	return saved, nil
}
