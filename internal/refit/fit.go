// Package refit holds the rules by which a stored value fits a build whose types have changed.
// Saves and recordings of states both follow them. docs/saves.md gives them for games.
package refit

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// ErrLoss is what every refusal is, for errors.Is.
var ErrLoss = errors.New("part of the save would be lost")

// A Type is one as it was stored.
type Type struct {
	Name   string
	Fields []Field
}

// A Field is one scalar of a stored type.
type Field struct {
	Name string
	Kind reflect.Kind
}

// These are no kinds that plain data can have.
const (
	KindEntity  = reflect.Complex64
	KindInstant = reflect.Complex128
)

// A Fitter matches stored types with a build's, and keeps account of what does not fit.
type Fitter struct {
	// Rebase moves a stored instant to the clock that it is loaded on. It is needed only for a KindInstant.
	Rebase func(field *schema.Field, word int64) int64
	// Dropped names, once each, all that did not fit, and why.
	Dropped []string
	// Partial is set if what was stored is a client's, which is not sent all fields.
	Partial bool

	renames  Renames
	discards Discards
	// clamps applies the fields' ranges, which may depend on a game's scale.
	clamps bool
	lost   []string // those of Dropped that the game has not let go
	noted  map[[2]string]bool
}

// New follows a game's renames and discards. With no game, neither they nor ranges apply.
func New(def *engine.Definition) *Fitter {
	t := &Fitter{noted: map[[2]string]bool{}, clamps: def != nil}
	if def == nil {
		return t
	}
	if renamed := engine.AttachedTo[Renames](def); renamed != nil {
		t.renames = *renamed
	}
	if discarded := engine.AttachedTo[Discards](def); discarded != nil {
		t.discards = *discarded
	}
	return t
}

// AlsoAt has what the game has said of a type's fields hold for a copy of that type, at a path within another.
func (t *Fitter) AlsoAt(typeName, path string) {
	renames := Renames{}
	for was, is := range t.renames {
		renames[was] = is
		if strings.HasPrefix(was, typeName+".") {
			renames[path+was[len(typeName):]] = path + strings.TrimPrefix(is, typeName)
		}
	}
	discards := slices.Clone(t.discards)
	for _, name := range t.discards {
		if layout.Within(name, typeName) {
			discards = append(discards, path+name[len(typeName):])
		}
	}
	t.renames, t.discards = renames, discards
}

// Note reports whether this is the first that it hears of something.
func (t *Fitter) Note(what, why string) bool {
	if t.noted[[2]string{what, why}] {
		return false
	}
	t.noted[[2]string{what, why}] = true
	t.Dropped = append(t.Dropped, what+": "+why)
	return true
}

// Lose notes a loss of something that was stored under one name and may now have another.
func (t *Fitter) Lose(stored, name, why string) {
	first := t.Note(name, why)
	if first && !t.discards.cover(stored) && !t.discards.cover(name) {
		if stored != name {
			why += ", and save.Renamed leads there from " + stored
		}
		t.lost = append(t.lost, name+": "+why)
	}
}

type lossError string

func (e lossError) Error() string { return string(e) }
func (lossError) Unwrap() error   { return ErrLoss }

// Err refuses the losses that the game has not let go. noun is what was stored, such as "save".
func (t *Fitter) Err(noun string) error {
	const most = 8
	if len(t.lost) == 0 {
		return nil
	}
	list := strings.Join(t.lost[:min(len(t.lost), most)], "; ")
	if len(t.lost) > most {
		list += fmt.Sprintf("; and %d more", len(t.lost)-most)
	}
	return lossError("part of the " + noun + " would be lost: " + list + ". Name what has moved with save.Renamed, and what may be lost with save.Discard, by whole names such as these")
}

// Match returns, for each stored type, its latest name and which of the build's it
// is, or -1. A type is known by its Go name too, which is all that save.Of has.
func (t *Fitter) Match(stored []Type, build []*schema.Type) (names []string, found []int) {
	inFile, inBuild := map[string]bool{}, map[string]int{}
	for _, was := range stored {
		inFile[was.Name] = true
	}
	for i, typ := range build {
		inBuild[layout.Name(typ.Go)] = i + 1
	}
	for i, typ := range build {
		inBuild[typ.Name] = i + 1
	}
	for _, was := range stored {
		name := t.renames.follow(was.Name, func(s string) bool { return inFile[s] }, func(s string) bool { return inBuild[s] != 0 })
		names, found = append(names, name), append(found, inBuild[name]-1)
	}
	return names, found
}

// Members returns, for each stored field of a type, which of the build's it is, or -1 for one
// that is lost. The type was stored under one name, and now has another.
func (t *Fitter) Members(storedType, builtType string, stored, built []string) (found []int) {
	inBuild, inFile := map[string]int{}, map[string]bool{}
	for i, name := range built {
		inBuild[builtType+"."+name] = i + 1
	}
	for _, was := range stored {
		inFile[builtType+"."+was] = true
	}
	renamed := t.renames.within(builtType)
	for _, was := range stored {
		name := renamed.follow(builtType+"."+was, func(s string) bool { return inFile[s] }, func(s string) bool { return inBuild[s] != 0 })
		if inBuild[name] == 0 {
			t.Lose(storedType+"."+was, name, "this build has no such field")
		}
		found = append(found, inBuild[name]-1)
	}
	return found
}

// A Fit says where a stored type's fields go.
type Fit struct {
	To *schema.Type
	// Fields has the place of each stored one, or nil if it is dropped.
	Fields []*schema.Field
	// Blanks has the word that each stored field reads as when it is withheld. It is needed only if the fitter is Partial.
	Blanks []int64

	fitter *Fitter
	stored *Type
}

// Fit matches the fields of a stored type with those of the build's.
func (t *Fitter) Fit(stored *Type, to *schema.Type) *Fit {
	var were, are []string
	for _, f := range stored.Fields {
		were = append(were, f.Name)
	}
	for i := range to.Fields {
		are = append(are, to.Fields[i].Name)
	}
	out := &Fit{To: to, Fields: make([]*schema.Field, len(were)), fitter: t, stored: stored}
	for i, at := range t.Members(stored.Name, to.Name, were, are) {
		switch {
		case at < 0:
		case to.Fields[at].Entity != (stored.Fields[i].Kind == KindEntity):
			t.Lose(stored.Name+"."+were[i], to.Name+"."+are[at], "one of the two is an entity and the other a number")
		default:
			out.Fields[i] = &to.Fields[at]
		}
	}
	return out
}

// Unpack writes a stored value to p. Its words are as schema.Raw reads them, and refer gives
// what each reference becomes.
// Invariant: p points at a value of To.
func (f *Fit) Unpack(words []int64, p unsafe.Pointer, refer func(*Fit, *schema.Field, store.Entity) store.Entity) {
	for i, field := range f.Fields {
		switch {
		case field == nil:
		case field.Entity:
			*(*store.Entity)(unsafe.Add(p, field.Offset)) = refer(f, field, store.Entity(words[i]))
		default:
			exact := f.number(field, f.stored.Fields[i].Kind, words[i], p)
			if !exact {
				f.misfit(i)
			}
		}
	}
	// Only now is it known which slots of a list are in use.
	for i, field := range f.Fields {
		if !f.fitter.clamps || field == nil || field.InRange(p) {
			continue
		}
		if !field.JustOutside(p) && !f.withheld(i, words[i]) {
			f.misfit(i)
		}
		field.SetLane(p, field.Lane(p))
	}
}

// withheld reports whether a word may stand for a value that was never sent, and so cannot be lost.
func (f *Fit) withheld(i int, word int64) bool {
	return f.fitter.Partial && f.Fields[i].Secrecy != schema.Anyone && word == f.Blanks[i]
}

func (f *Fit) misfit(i int) {
	f.fitter.Lose(f.stored.Name+"."+f.stored.Fields[i].Name, f.To.Name+"."+f.Fields[i].Name, "a value did not fit")
}

func (f *Fit) number(field *schema.Field, kind reflect.Kind, word int64, p unsafe.Pointer) (exact bool) {
	if kind == KindInstant && field.Instant {
		word = f.fitter.Rebase(field, word)
	}
	return convert(kind, word, reflect.NewAt(goTypes[field.Kind], unsafe.Add(p, field.Offset)).Elem())
}
