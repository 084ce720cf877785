package combat

import (
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/revision"
)

const (
	// window is how many results a Stream holds: over 2 s at a shot a tick.
	window = 128
	// wrapAt is the sequence at which the epoch changes. The margin below 65,536
	// is for requests that are on their way.
	wrapAt = 60000
	// streamMemory is how long a closed stream stays, so that its owner reads its
	// last results and a request for it is stale and not foreign.
	streamMemory = 15 * time.Second
)

// A Key names a shot. The authority assigns the source, which is a shooter or
// the series of one player's pawns. The epoch changes on a respawn, a change of
// owner and a wrap of the sequence, and no two streams of a match share one.
type Key struct {
	Source, Epoch uint32
	Seq           uint16 // from 1
}

// An Outcome is what came of a shot.
type Outcome uint8

// The outcomes. Those after Launched spent nothing.
const (
	Pending      Outcome = iota // not known yet
	Missed                      // it hit no hitbox
	Hit                         // a pellet hit a hitbox
	Launched                    // it made a projectile
	Forgotten                   // it was resolved, but too long ago to say how
	Lost                        // its request never came, and a later one did
	TimedOut                    // nothing was heard of it
	Stale                       // its epoch is over
	NotEquipped                 // that slot is not in hand, or does not take requests
	Empty                       // the magazine is empty
	Reloading                   // a reload is under way
	TooFast                     // it is over the rate of fire
	BadTiming                   // it was meant for a tick too far from the one it came on
	BadAim                      // it aims too far from the shooter's view
	CannotRewind                // there is no history of what the shooter saw
)

// Fired reports whether the shot is known to have left the weapon.
func (o Outcome) Fired() bool { return o >= Missed && o <= Launched }

// String gives the outcome in words.
func (o Outcome) String() string {
	return [...]string{
		"pending", "missed", "hit", "launched", "forgotten", "lost", "timed out", "stale", "not equipped",
		"empty", "reloading", "too fast", "bad timing", "bad aim", "cannot rewind", "unknown",
	}[min(o, CannotRewind+1)]
}

// A Stream is the authority's record of one player's shots in one epoch. It is on
// an entity of its own that only that player gets, and stays theirs whatever
// becomes of the weapon. The ammunition is in the Shooter.
type Stream struct {
	Source, Epoch uint32 `net:"snap"`
	Shooter       ecs.Entity
	// Resolved is the end of the contiguous run of sequences that have an outcome.
	Resolved uint16 `net:"snap"`
	// Recent holds the latest outcomes, four bits each. Read it with Outcome.
	Recent [window / 4]uint16 `net:"snap"`
	// ClosedAt is the tick on which the epoch ended, or zero.
	ClosedAt foretick.Tick `net:"snap"`
	// Rewound is for the latest traced shot. It may be of something that the player cannot
	// see, so it stays with the authority; LastRewound works on every machine.
	Rewound Rewound `net:"-"`
}

// accepted is beside each Stream, and counts the shots in it that left the weapon. Spread
// follows from that and not from the sequence, which a client could skip along to a tight one.
type accepted struct {
	Shots uint16 `net:"owner,snap"`
}

// acceptedIn is nil for an NPC, which has no stream and skips nothing.
func acceptedIn(w *ecs.World, epoch uint32) (count *accepted) {
	for q := ecs.NewFilter2[Stream, accepted](w).Query(); q.Next(); {
		if s, a := q.Get(); s.Epoch == epoch {
			count = a
		}
	}
	return count
}

// Outcome returns what came of a sequence.
func (s *Stream) Outcome(seq uint16) Outcome {
	switch {
	case seq > s.Resolved || seq == 0:
		return Pending
	case s.Resolved-seq >= window:
		return Forgotten
	}
	return Outcome(s.Recent[seq%window/4] >> (seq % 4 * 4) & 15)
}

// resolve gives seq its outcome, and gives up on any before it that have none.
func (s *Stream) resolve(seq uint16, o Outcome) {
	if seq <= s.Resolved {
		return
	}
	put := func(seq uint16, o Outcome) {
		word, shift := &s.Recent[seq%window/4], seq%4*4
		*word = *word&^(15<<shift) | uint16(o)<<shift
	}
	for back := uint16(1); back < min(seq-s.Resolved, window); back++ {
		put(seq-back, Lost)
	}
	put(seq, o)
	s.Resolved = seq
}

// counters is the resource from which sources and epochs are assigned.
type counters struct{ Sources, Epochs uint32 }

// streamOf returns a player's stream for a key, or nil, and the newest epoch that
// the player has had of its source, or zero.
func streamOf(w *ecs.World, p foretick.PlayerID, key Key) (found *Stream, newest uint32) {
	for q := ecs.NewFilter1[foretick.Owner](w).With(ecs.Type[Stream]()).Read(); q.Next(); {
		if q.Get().Player != p {
			continue
		}
		if s := ecs.Get[Stream](w, q.Entity()); s.Source == key.Source {
			newest = max(newest, s.Epoch)
			if s.Epoch == key.Epoch {
				found = s
			}
		}
	}
	return found, newest
}

func assignStreams(c *foretick.Context) {
	w := c.World()
	var waiting []ecs.Entity
	dead := ecs.NewMap[components.Dead](w)
	for q := ecs.NewFilter1[Shooter](w).Query(); q.Next(); {
		switch s, e := q.Get(), q.Entity(); {
		case dead.Has(e):
			s.Last.Epoch, s.Reloading, s.BurstEnds = 0, false, 0
		case s.Last.Epoch == 0 || s.Holder != c.OwnerOf(e) || s.Last.Seq >= wrapAt:
			waiting = append(waiting, e)
		}
	}
	slices.Sort(waiting)
	for _, e := range waiting {
		openStream(c, e)
	}
	for q := ecs.NewFilter1[Stream](w).Query(); q.Next(); {
		s := q.Get()
		if shooter := ecs.Get[Shooter](w, s.Shooter); s.ClosedAt == 0 && (shooter == nil || shooter.Last.Epoch != s.Epoch) {
			s.ClosedAt = c.Tick()
		} else if s.ClosedAt != 0 && c.Tick() >= s.ClosedAt+c.Ticks(streamMemory) {
			w.Despawn(q.Entity())
		}
	}
}

func openStream(c *foretick.Context, e ecs.Entity) {
	w, p := c.World(), c.OwnerOf(e)
	s, count := ecs.Get[Shooter](w, e), ecs.Resource[counters](w)
	if own := ownSource(p); s.Last.Source == 0 && p != 0 && !sourceInUse(w, own) {
		s.Last.Source = own
	} else if s.Last.Source == 0 {
		s.Last.Source = 2*count.Sources + 1
		count.Sources++
	}
	count.Epochs++
	s.Last.Epoch, s.Last.Seq, s.Holder, s.Burst, s.BurstEnds, s.ViewChanged = count.Epochs, 0, p, 0, 0, c.Tick()
	if p != 0 {
		stream := Stream{Source: s.Last.Source, Epoch: s.Last.Epoch, Shooter: e}
		record := c.Spawn(p)
		ecs.Set(w, record, foretick.OwnerOnly{})
		ecs.Set(w, record, stream)
		if revision.Of(w) >= revision.CountedSpread {
			ecs.Set(w, record, accepted{})
		}
	}
}

// ownSource passes from each of a player's pawns to the next. All other sources are odd.
func ownSource(p foretick.PlayerID) uint32 { return 2 * uint32(p) }

func sourceInUse(w *ecs.World, source uint32) (used bool) {
	for q := ecs.NewFilter1[Shooter](w).Query(); q.Next(); {
		used = used || q.Get().Last.Source == source
	}
	return used
}
