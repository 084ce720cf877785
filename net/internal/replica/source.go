package replica

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/interest"
)

// batchLanes is how many lanes are quantized at once. They stay in the first-level cache.
const batchLanes = 2048

// A Source is the server's world as histories, brought up to date once per send for all
// clients. Between two updates feeds only read it, so they may be coded at once.
type Source struct {
	*catalog
	archive
	scene   *interest.Scene
	profile foretick.Profile
	rates   *rates
	workers []*Worker
	counts  bool // where the bits go

	now     send
	due     [engine.TierCount]uint64
	version uint32
	entries []entry // by entity index
	// changed lists the indexes whose histories have changed in this update. The first so many have
	// in the form that all others include.
	changed, changedInPart []uint32
	changedInAll           int
	kinds                  map[*store.Table]*kind

	transform *engine.ComponentDef
	poses     [2]engine.Transform

	journal      []store.Entity
	restructured []store.Entity // since the last update
	stamps       [][]uint32
	merged       []uint32
	rows         []int32
	lanes        []int64
}

// An entry is an entity's history in each form. A form with the same fields as the one before it
// has that one's history, and one that nobody can be given has none.
type entry [interest.Forms]*history

// A kind is what the rows of one table have in common.
type kind struct {
	// shapes has nil for each form with no history of its own.
	shapes  [interest.Forms]*shape
	columns []*store.Column
}

// NewSource reads l's world. With profile set it counts where the bits go.
func NewSource(l *engine.Loop, p foretick.Profile, profile bool) *Source {
	rates := newRates(p)
	l.World.Journal()
	return &Source{
		catalog: newCatalog(l), archive: newArchive(rates), scene: interest.NewScene(l, p),
		profile: p, rates: rates, counts: profile, kinds: map[*store.Table]*kind{},
		transform: componentOf[engine.Transform](l),
	}
}

// Filtered reports whether Feed.Look calls the game, so that feeds must look one at a time.
func (s *Source) Filtered() bool { return s.scene.Filtered() }

// Whereabouts is where an entity was when last observed.
func (s *Source) Whereabouts(e store.Entity) interest.Whereabouts { return s.scene.Whereabouts(e) }

// Drivers lists the players whose inputs some clients may need, as of the last Update.
func (s *Source) Drivers() []interest.Driver { return s.scene.Drivers() }

// Observe brings who sees what up to the tick just stepped, for its events.
func (s *Source) Observe() {
	w := s.loop.World
	var whole bool
	s.journal, whole = w.TakeJournal(s.journal)
	if whole {
		s.journal = s.everything(s.journal)
	}
	s.scene.Observe(s.journal)
	s.restructured = append(s.restructured, s.journal...)
}

// everything appends all that is in the world, or was when it was last observed.
func (s *Source) everything(list []store.Entity) []store.Entity {
	list = append(list, s.restructured...)
	for i := range s.entries {
		if h := s.entries[i][interest.Onlooker]; h != nil {
			list = append(list, h.entity)
		}
	}
	for _, t := range s.loop.World.Tables() {
		if !t.Local() {
			list = append(list, t.Entities...)
		}
	}
	return list
}

// Update takes in what has changed, for the send of a tick. Every feed must then Look, and
// Sent ends the send.
func (s *Source) Update(tick engine.Tick) {
	w := s.loop.World
	s.now = s.rates.sendAt(tick)
	for tier := range s.due {
		s.due[tier] = s.rates.due(engine.Tier(tier), s.now)
	}
	for _, worker := range s.workers {
		s.reach(worker.reach)
	}
	s.tidy(s.now)
	s.changed, s.changedInPart = s.changed[:0], s.changedInPart[:0]
	s.Observe()
	if len(s.kinds) > 2*len(w.Tables()) {
		clear(s.kinds) // most are of tables that have been dropped
	}
	for _, e := range s.restructured {
		s.restructure(e)
	}
	s.restructured = s.restructured[:0]
	for _, t := range w.Tables() {
		if len(t.Entities) > 0 && !t.Local() {
			s.readTable(t)
		}
	}
	s.changedInAll = len(s.changed)
	s.changed = append(s.changed, s.changedInPart...)
	s.version = w.Version()
	s.scene.Publish(s.changed, s.changedInAll)
}

// Sent follows the last feed of a send.
func (s *Source) Sent() { s.scene.ForgetGhosts() }

func has[T any](l *engine.Loop, t *store.Table) bool { return t.Column(componentOf[T](l).Store) != nil }

func (s *Source) kindOf(t *store.Table) *kind {
	k := s.kinds[t]
	if k != nil {
		return k
	}
	k = &kind{}
	owned, unpredicted := t.Column(s.loop.Owner) != nil, has[engine.Unpredicted](s.loop, t)
	lesser := s.shapeOf(t, interest.Onlooker)
	k.shapes[interest.Onlooker] = lesser
	if team := s.shapeOf(t, interest.Teammate); len(team.lanes) > len(lesser.lanes) {
		k.shapes[interest.Teammate], lesser = team, team
	}
	if owned && unpredicted {
		if keeper := s.shapeOf(t, interest.Keeper); len(keeper.lanes) > len(lesser.lanes) {
			k.shapes[interest.Keeper] = keeper
		}
	}
	copredicted := has[engine.PredictedByViewers](s.loop, t) && !unpredicted
	if owned && !unpredicted || copredicted || has[engine.AlwaysPredicted](s.loop, t) {
		k.shapes[interest.Predictor] = s.shapeOf(t, interest.Predictor)
	}
	if copredicted {
		if shape := s.shapeOf(t, interest.Copredictor); len(shape.lanes) < len(k.shapes[interest.Predictor].lanes) {
			k.shapes[interest.Copredictor] = shape
		}
	}
	for _, p := range lesser.segments {
		k.columns = append(k.columns, t.Column(p.def.Store))
	}
	s.kinds[t] = k
	return k
}

// restructure gives an entity the histories that its table calls for, and ends the others.
func (s *Source) restructure(e store.Entity) {
	index := store.Index(e)
	s.entries = lengthened(s.entries, int(index)+1)
	en := &s.entries[index]
	t, at := s.loop.World.Locate(e)
	held := en[interest.Onlooker]
	switch {
	case t == nil && (held == nil || held.entity != e):
		return
	case t == nil:
		s.endForms(en, &kind{})
		return
	case held != nil && held.entity != e:
		s.endForms(en, &kind{})
	}
	k := s.kindOf(t)
	s.endForms(en, k)
	s.rows = append(s.rows[:0], int32(at))
	for form, shape := range k.shapes {
		switch {
		case shape != nil && en[form] != nil:
			s.readRows(t, shape, s.rows)
		case shape != nil:
			s.lanes = sized(s.lanes, len(shape.lanes))
			shape.capture(t, s.rows, s.lanes)
			en[form] = s.start(e, s.now, row{shape, s.lanes})
		case form > int(interest.Onlooker) && form != int(interest.Predictor):
			en[form] = en[form-1]
		}
	}
}

// endForms leaves an entry only the histories that are its forms' own, and that a kind has too.
func (s *Source) endForms(en *entry, k *kind) {
	for form, h := range en {
		switch {
		case h == nil:
		case int(h.shape.form) != form:
			en[form] = nil
		case k.shapes[form] == nil:
			s.end(h)
			en[form] = nil
		}
	}
}

func (s *Source) readTable(t *store.Table) {
	k := s.kindOf(t)
	s.stamps = s.stamps[:0]
	for _, col := range k.columns {
		if stamps := col.Stamps(s.version); stamps != nil {
			s.stamps = append(s.stamps, stamps[:len(t.Entities)])
		}
	}
	if len(s.stamps) == 0 {
		return
	}
	s.rows = changedRows(s.rows, s.stamps, s.version, &s.merged)
	for _, shape := range k.shapes {
		if shape == nil {
			continue
		}
		for rows := range slices.Chunk(s.rows, max(1, batchLanes/(len(shape.lanes)+1))) {
			s.readRows(t, shape, rows)
		}
	}
}

// changedRows lists the rows that are later than a version in any column. It does not branch on
// a row, since which have changed cannot be guessed.
func changedRows(rows []int32, columns [][]uint32, since uint32, merged *[]uint32) []int32 {
	newest := columns[0]
	if len(columns) > 1 {
		*merged = append((*merged)[:0], newest...)
		newest = *merged
	}
	for _, stamps := range columns[1:] {
		for at, stamp := range stamps[:len(newest)] {
			newest[at] = max(newest[at], stamp)
		}
	}
	rows = sized(rows, len(newest)+1)
	n := 0
	for at, stamp := range newest {
		rows[n] = int32(at)
		n += int((uint64(since) - uint64(stamp)) >> 63)
	}
	return rows[:n]
}

func (s *Source) readRows(t *store.Table, shape *shape, rows []int32) {
	width := len(shape.lanes)
	s.lanes = sized(s.lanes, len(rows)*width)
	shape.capture(t, rows, s.lanes)
	changed := &s.changedInPart
	if shape.form == interest.Onlooker {
		changed = &s.changed
	}
	entries, entities, form, lanes := s.entries, t.Entities, shape.form%interest.Forms, s.lanes
	list := slices.Grow(*changed, len(rows))
	for _, at := range rows {
		index := store.Index(entities[at])
		h, next := entries[index][form], lanes[:width]
		lanes = lanes[width:]
		var differs bool
		if s.steady(h, s.now, shape) {
			differs = h.turn(next)
		} else {
			differs = s.update(h, s.now, row{shape, next})
		}
		if differs {
			list = append(list, index)
		}
	}
	*changed = list
}
