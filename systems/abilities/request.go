package abilities

import (
	"errors"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// A Request is the command that asks for a cast. Ask sends it. The view time travels with every command.
type Request struct {
	Caster ecs.Entity
	// Number is above that of any earlier request for the caster.
	Number uint32 `net:"min=1,max=2147483647"`
	Slot   uint8  `net:"enum=8"`
	Aim    Aim
}

// A Reply is the answer to a Request. Its Refusal is zero if the cast began.
type Reply struct {
	Refusal Refusal `net:"enum=15"`
}

// errRepeated is no strike, since a player who has reconnected may number afresh.
const errRepeated foretick.Rejection = "that cast has been asked for already"

func (t *table) handleRequest(c *foretick.Context, from foretick.Caller, r Request) (Reply, error) {
	// One who is hidden gets the answer that one who is gone does, and ahead of any other.
	if r.Aim.Entity != 0 && !c.EntitySees(r.Caster, r.Aim.Entity) {
		return Reply{}, foretick.ErrNoEntity
	}
	k := ecs.Get[Caster](c.World(), r.Caster)
	if k == nil {
		return Reply{NoAbility}, nil
	}
	if r.Number <= k.asked {
		return Reply{}, errRepeated
	}
	k.asked = r.Number
	attempt := trial{c: c, table: t, entity: r.Caster, caster: k, margin: slack, lag: from.ViewLag}
	aim, refusal := attempt.judge(int(r.Slot), r.Aim)
	if refusal == allowed {
		attempt.begin(int(r.Slot), aim, r.Number)
		// One with no cast time goes off now, and so leaves the caster free for another on this tick.
		t.advance(c, r.Caster)
	}
	return Reply{refusal}, nil
}

// Check returns the Refusal that a cast would get, as far as this machine knows, or nil. It is for
// bots, and for greying a button. It belongs to the Input and Present phases.
func Check(c *foretick.Context, caster ecs.Entity, slot int, aim Aim) error {
	_, refusal := check(c, caster, slot, aim)
	return refusal.asError()
}

func check(c *foretick.Context, caster ecs.Entity, slot int, aim Aim) (Aim, Refusal) {
	l := ledgerOf(c)
	k, is := ecs.Read[Caster](c.World(), caster)
	if !is {
		return aim, NoAbility
	}
	l.caster = k
	attempt := trial{c: c, table: tableOf(c.Game()), entity: caster, caster: &l.caster, margin: rounding, onScreen: true}
	aim, refusal := attempt.judge(slot, aim)
	// Under input delay the world has yet to hear of the last press.
	waiting := slices.ContainsFunc(l.open, func(o openCast) bool {
		return o.id.Caster == k.serial && o.id.Number > k.asked && o.slot == slot
	})
	if refusal == allowed && (waiting || k.serial == 0) {
		refusal = Busy
	}
	return aim, refusal
}

// Ask has a local player's caster cast the ability in a slot, with their next input. If this
// machine can tell that it would be refused, it sends nothing and returns the Refusal. It belongs
// to the Input and Present phases, and to code outside the loop.
func Ask(c *foretick.Context, caster ecs.Entity, slot int, aim Aim) (CastID, error) {
	l, player := ledgerOf(c), c.OwnerOf(caster)
	aim, refusal := check(c, caster, slot, aim)
	err := refusal.asError()
	id := CastID{l.caster.serial, max(l.number, l.caster.asked) + 1}
	var sent foretick.Request
	if err == nil {
		sent, err = foretick.SendCommand(c, player, Request{caster, id.Number, uint8(slot), aim})
	}
	if err != nil {
		l.refuse(Refused{Player: player, Slot: slot, Err: err})
		return CastID{}, err
	}
	l.number = id.Number
	l.open = append(l.open, openCast{sent, id, slot})
	c.Count(player, "casts", 1)
	return id, nil
}

// Refused tells a local player why a cast of theirs did not begin.
type Refused struct {
	Player foretick.PlayerID
	Slot   int
	// ID is zero if this machine refused it.
	ID CastID
	// Err is a Refusal, or else one of the framework's, such as foretick.ErrNoReply.
	Err error
}

// OnRefused calls f in the Present phase, once for each Ask on this machine that is refused,
// whether here or by the authority.
func OnRefused(g *foretick.Game, f func(*foretick.Context, Refused)) {
	t := tableOf(g)
	t.listeners = append(t.listeners, f)
}

// maxUntold bounds the refusals that wait for a frame, on a machine that draws none.
const maxUntold = 256

// A ledger is this machine's account of its players' casts.
type ledger struct {
	number        uint32
	open          []openCast
	untold, spare []Refused
	jumps         int
	// caster is a copy of the one being checked.
	caster Caster
}

// An openCast has been sent, and has no reply yet.
type openCast struct {
	request foretick.Request
	id      CastID
	slot    int
}

// ledgerOf forgets the open casts if time has jumped, since no reply to them will come.
func ledgerOf(c *foretick.Context) *ledger {
	l := ecs.Local[ledger](c.World())
	if jumps := c.TimeJumps(); jumps != l.jumps {
		l.open, l.jumps = l.open[:0], jumps
	}
	return l
}

func (l *ledger) refuse(r Refused) {
	if len(l.untold) < maxUntold {
		l.untold = append(l.untold, r)
	}
}

func hearReply(c *foretick.Context, r foretick.Result[Request, Reply]) {
	l := ledgerOf(c)
	at := slices.IndexFunc(l.open, func(o openCast) bool { return o.request == r.Request })
	if at < 0 {
		return
	}
	asked, err := l.open[at], r.Err
	l.open = slices.Delete(l.open, at, at+1)
	switch {
	case errors.Is(err, foretick.ErrNoEntity) && c.World().Alive(r.Command.Caster):
		err = Unseen
	case err == nil:
		err = r.Value.Refusal.asError()
	}
	if err == nil {
		return
	}
	// With no reply it may have been cast all the same.
	if !errors.Is(err, foretick.ErrNoReply) {
		foretick.Settle(c, Event{ID: asked.id, Stage: Began}, false)
		foretick.Settle(c, Event{ID: asked.id, Stage: Released}, false)
	}
	c.Count(r.Player, "casts_refused", 1)
	l.refuse(Refused{r.Player, asked.slot, asked.id, err})
}

func (t *table) tellRefusals(c *foretick.Context) {
	l := ledgerOf(c)
	// A listener may ask again, and that waits for the next frame.
	l.untold, l.spare = l.spare[:0], l.untold
	for _, r := range l.spare {
		for _, listen := range t.listeners {
			listen(c, r)
		}
	}
}
