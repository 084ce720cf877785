package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick/internal/store"
)

// eventMemory is how long an event's id is remembered after its fate is known.
// It outlasts the link's timeout, so no repeat can arrive later.
const eventMemory = 30 * time.Second

// movePatience is how long the guesses of a command that has been moved stay open. It outlasts any outage that a link does.
const movePatience = 6 * time.Second

// A Status is how certain an event is.
type Status uint8

// The statuses.
const (
	Guessed Status = iota
	Confirmed
	Cancelled
)

// String gives the status in a word.
func (s Status) String() string {
	return [...]string{"predicted", "confirmed", "cancelled"}[min(s, Cancelled)]
}

// EffectOf ties a local entity to the event that it shows.
type EffectOf struct{ Event EventID }

// A Notice tells listeners of one step in an event's life.
type Notice struct {
	ID     EventID
	Kind   int
	Tick   Tick
	Source store.Entity
	Status Status
	Play   bool // this is the one notice on which to show the event

	data []byte
	// event is set while anybody has called OnPlay.
	event *Event
	// command is the one whose handler emitted a guess. While unpinned, a rollback has taken
	// that command out of its tick and it has yet to come in another.
	command  name
	unpinned bool
	// oldIDs is set as a rollback starts. A notice that it makes itself has the new ids already.
	oldIDs bool
	// A movable guess may come on another tick, and is undone while it is on none. Once it has moved,
	// firstID is the id that listeners know it by. See reguess.go.
	movable, undone bool
	firstID         EventID
	// signature is that of a movable guess.
	signature EventID
}

// Counts are the counters that a loop keeps for the report.
type Counts struct {
	EventsPlayed, EventsConfirmed, EventsCancelled int
	// CommandsLost counts the reliable commands of which no word came back.
	CommandsLost int
	// Tallies are what games count per local player.
	Tallies map[PlayerID]map[string]int
}

// The ledger sees to it that each event plays once, however often it is
// simulated or delivered. It belongs to the process and not to the world, so
// neither a rewind nor a change of pawn or owner touches it.
type ledger struct {
	fates map[EventID]fate
	// echoes has each event that played on a tick which has since been undone.
	echoes map[EventID]fate
	// unsettled counts, by likeness, the guesses that an earlier copy of the world played on ticks
	// that this one has skipped. Another peer tells of those ticks, and may name an event otherwise.
	unsettled map[name]int
	guesses   []Notice
	expiry    []expiring
	notices   []Notice
	notice    Notice // the one being presented
	bytes     []byte
	// age counts the ticks that have been stepped, of which latest is the highest. Those
	// skipped in a pause do not count, since repeats from before it may yet be read.
	age, latest Tick
	reguessing
	formerKeys formerKeys
}

func (g *ledger) lived(tick Tick) {
	if tick > g.latest {
		g.age, g.latest = g.age+1, tick
	}
}

type fate struct {
	status Status
	played bool
	kind   int
	tick   Tick
	value  uint64 // its hash
	// likeness digests, on a rollback peer, all that a listener is told but the id.
	likeness name
}

type expiring struct {
	id   EventID
	from Tick // the ledger's age
}

func (l *Loop) seated(p PlayerID) bool { return l.Seat(p) != nil }

// Guess takes the events of a tick that may yet be rewound.
func (l *Loop) Guess(out *Output) {
	for i := range out.Events {
		ev := &out.Events[i]
		id, ok := l.id(ev)
		if !ok || !ev.Hears(l.seated) || l.awaitsServer(ev) {
			continue
		}
		if f, known := l.fates[id]; known {
			if f.status != Confirmed {
				f.tick = ev.Tick // a keyed one may have moved
				l.fates[id] = f
				l.redo(id)
			}
			continue
		}
		n := Notice{
			ID: id, Kind: ev.Kind, Tick: ev.Tick, Source: ev.Subject, Status: Guessed, Play: !l.Def.Events[ev.Kind].Wait,
			data: l.guessedData(ev), command: ev.command, movable: l.movable(ev),
		}
		n.event = l.keptForPlay(ev, n.data)
		if l.keepsNames() {
			// A rollback can change a spawn key too, and only ids are renumbered.
			n.Source = ev.Source
		}
		if n.movable {
			n.signature = l.signatureByKeys(ev)
			l.unpaired = append(l.unpaired, n)
		} else {
			l.openGuess(n)
		}
	}
	if !l.rewinding {
		l.pairGuesses()
	}
}

func (l *Loop) openGuess(n Notice) {
	l.guesses = append(l.guesses, n)
	l.record(n)
}

// unpinGuesses is called as a tick starts. Commands that were handled from there on may have moved.
func (g *ledger) unpinGuesses(tick Tick) {
	for i := range g.guesses {
		if n := &g.guesses[i]; n.command != 0 && n.Tick >= tick {
			n.unpinned = true
		}
	}
}

// pinGuesses carries a command's open guesses to the tick that is handling it.
func (l *Loop) pinGuesses(command name) {
	for i := range l.guesses {
		if n := &l.guesses[i]; n.command == command {
			n.Tick = l.Now
			n.unpinned = false
			l.refreshFate(n)
		}
	}
}

// refreshFate follows a change to an open guess.
func (l *Loop) refreshFate(n *Notice) { l.fates[n.ID] = l.fateOf(n, l.fates[n.ID].played) }

func (l *Loop) fateOf(n *Notice, played bool) fate {
	f := fate{status: n.Status, played: played, kind: n.Kind, tick: n.Tick, value: xxh3.Hash(n.data)}
	if l.keepsNames() {
		f.likeness = makeName(name(n.Kind), name(n.Tick), name(n.Source), name(f.value))
	}
	return f
}

// RememberEvents takes over what another copy of the same world had played, so that nothing
// plays twice. The ticks after through are to be run again, and of their events only those
// that turn out otherwise will play.
func (l *Loop) RememberEvents(old *Loop, through Tick) {
	l.fates, l.echoes = map[EventID]fate{}, map[EventID]fate{}
	for id, f := range old.fates {
		switch {
		case f.tick > through:
			if f.played {
				l.echoes[id] = f
			}
		case f.status != Confirmed && l.Def.Events[f.kind].freesKey():
			// The new world will never hear of this guess. Forget it, or a real shot or cast that
			// takes its key would not play.
		default:
			l.fates[id] = f
			l.expiry = append(l.expiry, expiring{id, l.age})
		}
	}
	if l.keepsNames() {
		l.namer.inherit(&old.namer, l.Tick)
		l.countUnsettled()
	}
}

// freesKey reports whether a new copy of the world may give an event's key to another.
func (def *EventDef) freesKey() bool { return def.Key != nil && !def.Reliable }

// repeats reports whether an event is the one that played on a tick which was undone, and not a
// later one with its key.
func (l *Loop) repeats(now, echo fate) bool {
	def, moved := l.Def.Events[echo.kind], max(now.tick, echo.tick)-min(now.tick, echo.tick)
	switch {
	case now.value != echo.value:
		return false
	case !def.freesKey():
		return true
	case l.Predicting && echo.status != Confirmed:
		// A client's inputs go with its old world. So a guess can happen again only if it follows
		// from state, as a cast's release does, and then it falls on the same tick.
		return moved == 0
	}
	return def.Patience < 0 || moved <= l.Ticks(def.Patience)
}

func (g *ledger) countUnsettled() {
	g.unsettled = map[name]int{}
	for _, f := range g.fates {
		if f.played && f.status != Confirmed {
			g.unsettled[f.likeness]++
		}
	}
}

// ConfirmHeard takes those of some events that are for this machine's players.
func (l *Loop) ConfirmHeard(events []Event) {
	for i := range events {
		if ev := &events[i]; ev.Hears(l.seated) {
			l.Confirm(ev)
		}
	}
}

// Confirm takes an event that did happen.
func (l *Loop) Confirm(ev *Event) {
	if id, ok := l.id(ev); ok {
		l.pairConfirmed(id, ev)
		l.decide(Notice{ID: id, Kind: ev.Kind, Tick: ev.Tick, Source: ev.Source, Status: Confirmed, data: ev.Data, event: l.keptForPlay(ev, ev.Data)})
	}
}

// Settle decides a guess by its id, if it is still open.
func (l *Loop) Settle(id EventID, status Status) {
	if i := slices.IndexFunc(l.guesses, func(n Notice) bool { return n.ID == id }); i >= 0 {
		n := l.guesses[i]
		n.Status = status
		l.decide(n)
	}
}

// CancelThrough cancels the guesses that would have been confirmed by now,
// given that all events up to tick are known. Under the server model a keyed
// event may come on a later tick, so it gets its patience. So may a command among peers.
func (l *Loop) CancelThrough(tick Tick) {
	for i := 0; i < len(l.guesses); i++ {
		n := l.guesses[i]
		patience := l.Def.Events[n.Kind].Patience
		due := n.Tick + l.Ticks(patience)
		if n.movable {
			due += l.Ticks(eventSlack)
		}
		if n.unpinned {
			due += l.Ticks(movePatience)
		}
		if patience >= 0 && due <= tick {
			l.Settle(n.ID, Cancelled)
			i--
		}
	}
}

func (l *Loop) decide(n Notice) {
	old, known := l.fates[n.ID]
	if known && old.status == Confirmed {
		return
	}
	if i := slices.IndexFunc(l.guesses, func(g Notice) bool { return g.ID == n.ID }); i >= 0 {
		n.firstID = l.guesses[i].firstID
		l.guesses = slices.Delete(l.guesses, i, i+1)
	}
	if n.Status == Confirmed {
		l.Counts.EventsConfirmed++
	} else {
		l.Counts.EventsCancelled++
	}
	n.Play = n.Status == Confirmed && !old.played
	l.expiry = append(l.expiry, expiring{n.ID, l.age})
	l.record(n)

	over := 0
	for ; l.expiry[over].from+l.Ticks(eventMemory) < l.age; over++ {
		delete(l.fates, l.expiry[over].id)
	}
	l.expiry = l.expiry[over:]
}

func (l *Loop) record(n Notice) {
	if l.fates == nil {
		l.fates = map[EventID]fate{}
	}
	f := l.fateOf(&n, n.Play || l.fates[n.ID].played)
	l.fates[n.ID] = f
	if l.unsettled[f.likeness] > 0 {
		l.unsettled[f.likeness]--
		n.Play = false
	}
	if echo, ok := l.echoes[n.ID]; ok {
		n.Play = n.Play && !l.repeats(f, echo)
		delete(l.echoes, n.ID)
	}
	if n.Play {
		l.Counts.EventsPlayed++
		l.tellPlayed(&n)
	}
	if def := l.Def.Events[n.Kind]; len(def.Listeners) > 0 {
		l.bytes = append(l.bytes, n.data...)
		n.data = l.bytes[len(l.bytes)-len(n.data):]
		n.ID = cmp.Or(n.firstID, n.ID)
		l.notices = append(l.notices, n)
	}
}

// Forget clears the ledger, the names and the commands' rates, for a world whose time has jumped.
func (l *Loop) Forget() {
	l.ledger, l.limiter, l.stamp = ledger{}, Limiter{}, l.Tick
	l.namer = namer{}
	l.Jumps++
}

// notify is the system that calls listeners. They may add notices as it runs.
func (l *Loop) notify() {
	l.presentAnswers()
	for i := 0; i < len(l.notices); i++ {
		l.notice = l.notices[i]
		n, def := &l.notice, l.Def.Events[l.notices[i].Kind]
		n.Source = l.Find(n.Source)
		for _, listen := range def.Listeners {
			if def.Decode(n.data, def.Scratch) != nil {
				continue
			}
			if l.Predicting {
				l.findSpawns(def)
			}
			listen(&l.context, n)
			l.World.Flush()
		}
		if n.Status == Cancelled && def.Undo {
			l.despawnEffects(n.ID)
		}
	}
	l.notices, l.bytes = l.notices[:0], l.bytes[:0]
}

func (l *Loop) despawnEffects(id EventID) {
	var f store.Filter
	f.Fetch[0] = store.ComponentOf[EffectOf](l.World)
	f.With.Set(f.Fetch[0])
	c := l.World.Open(&f)
	for serial := c.Serial; c.NextRun(serial); {
		for _, e := range c.Entities[c.Row:c.End] {
			if (*EffectOf)(l.World.Peek(e, f.Fetch[0])).Event == id {
				l.World.Despawn(e)
			}
		}
	}
}

// Tally adds to one of a local player's named counters.
func (l *Loop) Tally(p PlayerID, name string, n int) {
	if l.Counts.Tallies == nil {
		l.Counts.Tallies = map[PlayerID]map[string]int{}
	}
	if l.Counts.Tallies[p] == nil {
		l.Counts.Tallies[p] = map[string]int{}
	}
	l.Counts.Tallies[p][name] += n
}
