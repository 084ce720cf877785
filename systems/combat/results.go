package combat

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// resultMemory is how long a settled key is remembered. It outlasts the link's
// timeout, so no word of the shot can come later.
const resultMemory = 30 * time.Second

// A Path is the way in which a machine learnt what came of a shot.
type Path uint8

// The paths.
const (
	ByReply   Path = iota // the answer to its request
	ByState               // the player's Stream
	ByTimeout             // nothing came
)

// A Result is what came of a local player's shot.
type Result struct {
	Player  foretick.PlayerID
	Key     Key
	Outcome Outcome
	Path    Path
}

// OnResult calls f in the Present phase, once for each shot of a local player,
// on the first word of it. It is the place for a hit marker.
func OnResult(g *foretick.Game, f func(*foretick.Context, Result)) {
	a := armouryOf(g)
	a.listeners = append(a.listeners, f)
}

// PendingShots counts a local player's shots that have no result yet.
func PendingShots(w *ecs.World, p foretick.PlayerID) (n int) {
	for _, shot := range ecs.Local[ledger](w).pending {
		if shot.player == p {
			n++
		}
	}
	return n
}

// LastRewound returns the hitbox that a local player's latest traced shot was judged
// against, and false if none was near it. A server's client learns only of one that it can see.
func LastRewound(w *ecs.World, p foretick.PlayerID) (Rewound, bool) {
	var newest Stream
	for q := ecs.NewFilter2[Stream, foretick.Owner](w).Read(); q.Next(); {
		s, owner := q.Get()
		if owner.Player != p || s.Resolved == 0 || s.Epoch <= newest.Epoch {
			continue
		}
		newest = s
		if ecs.Has[foretick.Predicted](w, q.Entity()) {
			newest.Rewound = ecs.Local[ledger](w).rewound(&s)
		}
	}
	return newest.Rewound, newest.Rewound.Target != 0
}

func (l *ledger) rewound(s *Stream) Rewound {
	if j := l.judged[s.Source]; j.Key.Epoch == s.Epoch {
		return j.Rewound
	}
	return Rewound{}
}

func hearJudged(c *foretick.Context, e foretick.Event[judged]) {
	l, j := ledgerOf(c), e.Value
	last := l.judged[j.Key.Source].Key
	if cmp.Or(cmp.Compare(j.Key.Epoch, last.Epoch), cmp.Compare(j.Key.Seq, last.Seq)) >= 0 {
		l.judged[j.Key.Source] = j
	}
}

// A ledger is this machine's history of its own shots. It is local to the world,
// so it outlives pawns and owners, and goes with the session.
type ledger struct {
	pending []openShot
	settled map[Key]Outcome
	order   []settledShot // the keys of settled, oldest first
	due     []Result
	hands   map[foretick.PlayerID]hand
	judged  map[uint32]judged // the latest, by source
	jumps   int
}

// ledgerOf empties the ledger if time has jumped, to a saved moment or within a
// replay, since the same ticks and keys may then come again.
func ledgerOf(c *foretick.Context) *ledger {
	l, jumps := ecs.Local[ledger](c.World()), c.TimeJumps()
	if l.hands == nil || l.jumps != jumps {
		*l = ledger{settled: map[Key]Outcome{}, hands: map[foretick.PlayerID]hand{}, judged: map[uint32]judged{}, jumps: jumps}
	}
	return l
}

type openShot struct {
	player    foretick.PlayerID
	key       Key
	since     foretick.Tick
	confirmed bool
}

type settledShot struct {
	key Key
	at  foretick.Tick
}

func (l *ledger) find(key Key) int {
	return slices.IndexFunc(l.pending, func(s openShot) bool { return s.key == key })
}

func (l *ledger) open(c *foretick.Context, p foretick.PlayerID, key Key) {
	if l.find(key) < 0 {
		l.pending = append(l.pending, openShot{player: p, key: key, since: c.Tick()})
		c.Count(p, "shots", 1)
	}
}

func (a *armoury) hearFired(c *foretick.Context, e foretick.Event[Fired]) {
	l, f := ledgerOf(c), e.Value
	if !c.IsLocal(f.Player) {
		return
	}
	if e.Status == foretick.EventCancelled {
		a.settle(c, Result{f.Player, f.Key, TimedOut, ByTimeout})
		return
	}
	// A held shot that was guessed but never fired leaves its key to a later one.
	if outcome, known := l.settled[f.Key]; known && (outcome != TimedOut || e.Status != foretick.EventConfirmed) {
		return
	}
	l.open(c, f.Player, f.Key)
	l.pending[l.find(f.Key)].confirmed = e.Status == foretick.EventConfirmed
}

func (a *armoury) hearReply(c *foretick.Context, r foretick.Result[ShotRequest, ShotReply]) {
	outcome := r.Value.Outcome
	if errors.Is(r.Err, foretick.Rejection(errFutureEpoch)) || errors.Is(r.Err, foretick.Rejection(errForeignSource)) {
		outcome = Stale // the key came from a respawn that was only guessed
	}
	if outcome != Pending {
		a.settle(c, Result{r.Player, r.Command.Key, outcome, ByReply})
	}
}

func (a *armoury) settleLocal(c *foretick.Context) {
	l := ledgerOf(c)
	l.due = l.due[:0]
	for _, shot := range l.pending {
		if outcome := stated(c.World(), shot); outcome != Pending {
			l.due = append(l.due, Result{shot.player, shot.key, outcome, ByState})
		} else if a.Timeout >= 0 && c.Tick() > shot.since+c.Ticks(a.Timeout) {
			l.due = append(l.due, Result{shot.player, shot.key, TimedOut, ByTimeout})
		}
	}
	for _, r := range l.due {
		a.settle(c, r)
	}
	for len(l.order) > 0 && l.order[0].at+c.Ticks(resultMemory) < c.Tick() {
		delete(l.settled, l.order[0].key)
		l.order = l.order[1:]
	}
}

// stated is what the player's stream says of a shot. Only Rules write a stream,
// so on a server's client it is the authority's word. A peer wrote it itself,
// perhaps on a guess, and must wait until the shot is confirmed.
func stated(w *ecs.World, shot openShot) Outcome {
	q := ecs.NewFilter1[Stream](w).Read()
	defer q.Close()
	for q.Next() {
		s := q.Get()
		if s.Epoch != shot.key.Epoch || !shot.confirmed && !ecs.Has[foretick.Predicted](w, q.Entity()) {
			continue
		}
		if outcome := s.Outcome(shot.key.Seq); outcome != Pending || s.ClosedAt == 0 {
			return outcome
		}
		return Stale
	}
	return Pending
}

func (a *armoury) settle(c *foretick.Context, r Result) {
	l := ledgerOf(c)
	i := l.find(r.Key)
	if i < 0 {
		return
	}
	l.pending = slices.Delete(l.pending, i, i+1)
	l.settled[r.Key], l.order = r.Outcome, append(l.order, settledShot{r.Key, c.Tick()})
	foretick.Settle(c, Fired{Key: r.Key}, r.Outcome.Fired() || r.Outcome == Forgotten)
	if r.Path == ByTimeout {
		c.Count(r.Player, "shots_timed_out", 1)
	} else {
		c.Count(r.Player, "shots_resolved", 1)
	}
	if r.Outcome == Hit {
		c.Count(r.Player, "hits", 1)
	}
	for _, listen := range a.listeners {
		listen(c, r)
	}
}
