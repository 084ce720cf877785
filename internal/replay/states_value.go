package replay

import (
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/refit"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/internal/tape"
)

// A pairing puts the values of a stored type in one of this build's. Only a type that is used
// can lose anything, so nothing is matched until the first value comes.
type pairing struct {
	fitter *refit.Fitter
	stored *Type
	// to is nil if this build has no place for the type, whose latest name is then name.
	to   *schema.Type
	name string
	// changed is set unless each stored lane is one of to's.
	changed bool

	matched bool
	write   func(lanes []int64, value unsafe.Pointer)
	fit     *refit.Fit
	lists   []listPairing
	lanes   []int64
}

// A listPairing has no to for a list that is dropped, and no items for a string.
type listPairing struct {
	to    *schema.List
	items *pairing
}

func newPairing(fitter *refit.Fitter, stored *Type, to *schema.Type, name string) *pairing {
	return &pairing{fitter: fitter, stored: stored, to: to, name: name, changed: to == nil || !stored.same(describe(to))}
}

// pairAll pairs the types of one sort by name, and says which of the build's each is, or -1.
func pairAll(fitter *refit.Fitter, stored []*Type, built []*schema.Type) (pairings []*pairing, found []int) {
	plain := make([]refit.Type, len(stored))
	for i, t := range stored {
		plain[i] = t.Type
	}
	names, found := fitter.Match(plain, built)
	for i, at := range found {
		var to *schema.Type
		if at >= 0 {
			to = built[at]
		}
		pairings = append(pairings, newPairing(fitter, stored[i], to, names[i]))
	}
	return pairings, found
}

func sameEntity(_ *refit.Fit, _ *schema.Field, e store.Entity) store.Entity { return e }

func (p *pairing) match() {
	if p.matched {
		return
	}
	p.matched = true
	p.matchLists()
	if p.to == nil {
		if p.name != "" {
			p.fitter.Lose(p.stored.Name, p.name, "this build has no such type")
		}
		return
	}
	p.fit = p.fitter.Fit(&p.stored.Type, p.to)
	p.fit.Blanks = p.stored.blanks()
	p.write = p.convert
	if !p.changed {
		p.write = tape.SetLanes(p.to)
	}
}

func (p *pairing) convert(lanes []int64, value unsafe.Pointer) {
	for i, lane := range lanes {
		lanes[i] = p.stored.word(i, lane)
	}
	p.fit.Unpack(lanes, value, sameEntity)
}

func (p *pairing) matchLists() {
	p.lists = make([]listPairing, len(p.stored.lists))
	if p.to != nil {
		p.placeLists()
	}
	for i, was := range p.stored.lists {
		switch l := &p.lists[i]; {
		case was.item == nil:
		case l.to == nil:
			l.items = newPairing(p.fitter, was.item, nil, "") // the loss of the list has been noted
		default:
			l.items = newPairing(p.fitter, was.item, itemsOf(p.to, l.to), "")
		}
	}
}

func (p *pairing) placeLists() {
	var were, are []string
	for _, l := range p.stored.lists {
		were = append(were, l.name)
	}
	for _, l := range p.to.Lists {
		are = append(are, l.Name)
	}
	for i, at := range p.fitter.Members(p.stored.Name, p.to.Name, were, are) {
		switch {
		case at < 0:
		case (p.to.Lists[at].Elem == nil) != (p.stored.lists[i].item == nil):
			p.fitter.Lose(p.stored.Name+"."+were[i], p.to.Name+"."+are[at], "one of the two is a string and the other a slice")
		default:
			p.lists[i].to = &p.to.Lists[at]
		}
	}
}

// Write puts a component's lanes in value, and may alter them. Fields that were not stored stay as they are.
func (p *pairing) Write(lanes []int64, value unsafe.Pointer) {
	p.match()
	if p.to != nil {
		p.write(lanes, value)
	}
}

// decode reads a whole message into value, which is nil if the type has no place.
func (p *pairing) decode(data []byte, value unsafe.Pointer) bool {
	r := byteio.Reader{Rest: data}
	p.read(&r, value)
	return r.Done()
}

// decodeFresh is decode into a value that is made zero first.
func (p *pairing) decodeFresh(data []byte, value unsafe.Pointer) bool {
	if p.to != nil {
		reflect.NewAt(p.to.Go, value).Elem().SetZero()
	}
	return p.decode(data, value)
}

// read undoes writeMessage.
func (p *pairing) read(r *byteio.Reader, value unsafe.Pointer) {
	if len(p.stored.Fields)+len(p.stored.lists) == 0 {
		r.Count(0)
	}
	if !r.Need(len(p.stored.Fields)+len(p.stored.lists) <= len(r.Rest)) {
		return
	}
	p.lanes = p.lanes[:0]
	for range p.stored.Fields {
		p.lanes = append(p.lanes, r.Signed())
	}
	p.Write(p.lanes, value)
	for _, l := range p.lists {
		l.read(r, value)
	}
}

func (l listPairing) read(r *byteio.Reader, value unsafe.Pointer) {
	if l.items == nil {
		s := r.Bytes(len(r.Rest))
		if l.to != nil {
			listIn(l.to, value).SetString(string(s))
		}
		return
	}
	n := r.Count(len(r.Rest))
	if l.to == nil {
		for ; n > 0 && !r.Bad; n-- {
			l.items.read(r, nil)
		}
		return
	}
	// The slice grows with what is there, and not with what its count claims.
	held := listIn(l.to, value)
	held.SetZero()
	for k := 0; k < n && !r.Bad; k++ {
		held.Grow(1)
		held.SetLen(k + 1)
		l.items.read(r, held.Index(k).Addr().UnsafePointer())
	}
}
