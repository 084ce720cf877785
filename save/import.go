package save

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// Imported says what an import did.
type Imported struct {
	// Entities are the new ones, in the order in which they were exported.
	Entities []ecs.Entity
	// Dropped names, once each, what this build had no place for, and why.
	Dropped []string
}

func (r *Imported) drop(what, why string) {
	line := what + ": " + why
	if !slices.Contains(r.Dropped, line) {
		r.Dropped = append(r.Dropped, line)
	}
}

type renames map[string]string

// Renamed tells imports that a type, such as "game.Bag", or one of its fields, such as
// "game.Bag.Coins", has a new name. A field goes by its type's new name on both sides.
// Renames add up over patches. An old name may be used again for a new field, since a rename
// does not apply to a file that has the name it leads to.
func Renamed(g *foretick.Game, was, is string) {
	known, fresh := foretick.Attached[renames](g)
	if fresh {
		*known = renames{}
	}
	(*known)[was] = is
}

// follow returns the first of a name's later names that the build has, or else the last.
// It returns the name itself if the file has a later one too, and so is from after the rename.
func (n renames) follow(name string, inFile, inBuild func(string) bool) string {
	latest := name
	for range len(n) { // renames may form a ring
		next, ok := n.next(latest)
		if !ok {
			break
		}
		if inFile(next) {
			return name
		}
		if latest = next; inBuild(latest) {
			break
		}
	}
	return latest
}

// next applies one rename. That of a field covers all that lies within a struct or an array.
func (n renames) next(name string) (string, bool) {
	for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], ".[") {
		if is, ok := n[name[:end]]; ok {
			return is + name[end:], true
		}
	}
	return name, false
}

// within keeps the renames of a type's fields.
func (n renames) within(typeName string) renames {
	fields := maps.Clone(n)
	maps.DeleteFunc(fields, func(was, _ string) bool { return !strings.HasPrefix(was, typeName+".") })
	return fields
}

// A fit says where a saved type's fields go.
type fit struct {
	saved  *fileType
	to     *schema.Type
	fields []*schema.Field // nil for one that is dropped
	clamps bool            // to the fields' ranges, which may depend on a game's scale
}

func (n renames) fit(saved *fileType, to *schema.Type, r *Imported) fit {
	out, byName := fit{saved: saved, to: to}, map[string]*schema.Field{}
	for i := range to.Fields {
		byName[to.Name+"."+to.Fields[i].Name] = &to.Fields[i]
	}
	n, inFile := n.within(to.Name), map[string]bool{}
	for _, was := range saved.fields {
		inFile[to.Name+"."+was.name] = true
	}
	for _, was := range saved.fields {
		name := n.follow(to.Name+"."+was.name, func(s string) bool { return inFile[s] }, func(s string) bool { return byName[s] != nil })
		field := byName[name]
		if field == nil {
			r.drop(name, "this build has no such field")
		} else if field.Entity != (was.kind == kindEntity) {
			r.drop(name, "one of the two is an entity and the other a number")
			field = nil
		}
		out.fields = append(out.fields, field)
	}
	return out
}

// Invariant: p points at a value of the fit's type.
func (f *fit) unpack(words []int64, p unsafe.Pointer, ids map[ecs.Entity]ecs.Entity, r *Imported) {
	for i, field := range f.fields {
		if field == nil {
			continue
		}
		to := reflect.NewAt(goTypes[field.Kind], unsafe.Add(p, field.Offset)).Elem()
		if !field.Entity {
			exact := convert(f.saved.fields[i].kind, words[i], to)
			if f.clamps && !field.InRange(p) {
				exact = false
				field.SetLane(p, field.Lane(p))
			}
			if !exact {
				r.drop(f.to.Name+"."+field.Name, "a value did not fit, and became the nearest that does")
			}
		} else if to.SetUint(uint64(ids[ecs.Entity(words[i])])); words[i] != 0 && to.IsZero() {
			r.drop(f.to.Name+"."+field.Name, "it referred to an entity that was not saved")
		}
	}
}

var goTypes = [...]reflect.Type{
	reflect.Bool: reflect.TypeFor[bool](), reflect.Float32: reflect.TypeFor[float32](), reflect.Float64: reflect.TypeFor[float64](),
	reflect.Int8: reflect.TypeFor[int8](), reflect.Int16: reflect.TypeFor[int16](), reflect.Int32: reflect.TypeFor[int32](), reflect.Int64: reflect.TypeFor[int64](),
	reflect.Uint8: reflect.TypeFor[uint8](), reflect.Uint16: reflect.TypeFor[uint16](), reflect.Uint32: reflect.TypeFor[uint32](), reflect.Uint64: reflect.TypeFor[uint64](),
}

// convert stores a saved word, and reports whether it kept its value.
func convert(kind reflect.Kind, word int64, to reflect.Value) (exact bool) {
	// Whole numbers go by sign and size, since a float cannot hold them all.
	number, negative, size := float64(word), word < 0, uint64(max(word, -word))
	switch kind {
	case reflect.Uint64:
		number, negative, size = float64(uint64(word)), false, uint64(word)
	case reflect.Float32, reflect.Float64:
		if number = math.Float64frombits(uint64(word)); kind == reflect.Float32 {
			number = float64(math.Float32frombits(uint32(word)))
		}
		if negative, size = number < 0, 0; !math.IsNaN(number) {
			size = uint64(min(math.Abs(math.Round(number)), 1<<63))
		}
	}
	switch {
	case to.CanFloat():
		if to.SetFloat(number); to.OverflowFloat(number) {
			to.SetFloat(math.Copysign(math.MaxFloat32, number))
		}
		return to.Float() == number || math.IsNaN(number)
	case to.Kind() == reflect.Bool:
		to.SetBool(size != 0)
		return size <= 1
	case to.CanUint() && negative:
		to.SetUint(0)
		return false
	case to.CanUint():
		to.SetUint(min(size, math.MaxUint64>>(64-to.Type().Bits())))
		return to.Uint() == size && float64(size) == number
	}
	most := uint64(1) << (to.Type().Bits() - 1)
	if to.SetInt(int64(min(size, most-1))); negative {
		to.SetInt(-int64(min(size, most)))
	}
	return float64(to.Int()) == number
}

// Import adds a file's entities to the world, as nobody's, and sets its resources. A
// field that the file lacks is zero, or in a resource stays as it is. References between
// the entities follow them. After an error the world is untouched.
//
// It belongs to Start and Rules, outside any query, and among peers every world must
// import the same file. play.Config.From sees to that.
func Import(c *foretick.Context, f *File) (r Imported, err error) {
	l := (*engine.Context)(c).Loop()
	if l.NeedRules("save.Import"); f.game != l.Def.Name {
		return r, fmt.Errorf("the save is of game %q, and this is %q", f.game, l.Def.Name)
	}
	known, _ := foretick.Attached[renames](c.Game())
	defs, fits := make([]*engine.ComponentDef, len(f.types)), make([]fit, len(f.types))
	inFile, inBuild := map[string]bool{}, map[string]*engine.ComponentDef{}
	for _, t := range f.types {
		inFile[t.name] = true
	}
	for _, def := range l.Def.Components {
		if !fleeting(def) {
			inBuild[def.Name] = def
		}
	}
	for i := range f.types {
		name := known.follow(f.types[i].name, func(s string) bool { return inFile[s] }, func(s string) bool { return inBuild[s] != nil })
		if defs[i] = inBuild[name]; defs[i] != nil {
			fits[i] = known.fit(&f.types[i], defs[i].Type, &r)
			fits[i].clamps = true
		} else {
			r.drop(name, "this build has no such component")
		}
	}
	ids := map[ecs.Entity]ecs.Entity{}
	for _, rec := range f.records {
		if rec.id != 0 {
			ids[rec.id] = c.Spawn(0)
			r.Entities = append(r.Entities, ids[rec.id])
		}
	}
	for _, rec := range f.records {
		for _, v := range rec.values {
			switch def := defs[v.of]; {
			case def == nil:
			case def.Resource != (rec.id == 0):
				r.drop(def.Name, "one of the two is a resource and the other a component")
			case def.Resource:
				fits[v.of].unpack(v.words, l.World.Resource(def.Store), ids, &r)
			default:
				p := def.New()
				if fits[v.of].unpack(v.words, p, ids, &r); def.Go != reflect.TypeFor[ecs.ChildOf]() || (*ecs.ChildOf)(p).Parent != 0 {
					set(l.World, ids[rec.id], def, p)
				}
			}
		}
	}
	return r, nil
}

func set(w *store.World, e ecs.Entity, def *engine.ComponentDef, value unsafe.Pointer) {
	slot := w.Slot(e, def.Store)
	copy(def.Bytes(slot), def.Bytes(value))
	w.Written(e, def.Store, slot)
}

// Resource reads one resource with no world at hand, as for a title screen, and
// reports whether the file has it. Its references are zero, and neither Renamed nor
// the ranges of its `net` tags apply.
func Resource[T any](f *File) (resource T, ok bool) {
	t := plain[T]()
	for _, rec := range f.records {
		for _, v := range rec.values {
			if rec.id == 0 && f.types[v.of].name == t.Name {
				var r Imported
				fit := renames{}.fit(&f.types[v.of], t, &r)
				fit.unpack(v.words, unsafe.Pointer(&resource), nil, &r)
				return resource, true
			}
		}
	}
	return resource, false
}
