package engine

import "reflect"

const (
	// MaxDocument bounds an account's document, in bytes of memory.
	MaxDocument = 4 << 10
	// MaxEncodedDocument bounds it as a frame carries it, where a number may take over thrice its size.
	MaxEncodedDocument = 14 << 10
	// MaxBoard bounds the name of a leaderboard, in bytes.
	MaxBoard = 64
	// MaxRows bounds a page of a leaderboard.
	MaxRows = 100
	// MaxChanges bounds one write.
	MaxChanges = 256
	// MaxScore bounds a score either way. A float64 holds it exactly, and the sum of two cannot wrap.
	MaxScore = 1 << 53
)

// A DocumentCodec converts between a document as a frame carries it and as it is stored, in an F.
// Both functions are safe on any goroutine.
type DocumentCodec[F any] struct {
	ToFile   func(Encoded) F
	FromFile func(F) (Encoded, error)
}

// AttachedTo is the game's one T, or nil. It only reads the game.
func AttachedTo[T any](d *Definition) *T {
	value, _ := d.Attached[reflect.TypeFor[T]()].(*T)
	return value
}

// A Version names one occasion on which Rules were given a player's document. A write names the
// version that it was derived from, and only the latest is good. Zero is none.
type Version uint32

// A WriteID names a write within its world. Ids rise in the order of asking, and zero is none.
type WriteID uint64

// Tick is the one on which the write was asked for.
func (id WriteID) Tick() Tick { return Tick(id >> 32) }

// A Write is changes that are stored together or not at all.
type Write struct {
	ID      WriteID
	Changes []Change
}

// A ChangeKind is what a change does.
type ChangeKind uint8

// The kinds of change.
const (
	PutDocument ChangeKind = iota
	AddScore
	SetScore
	RaiseScore
)

// A Change is to one player's document, or to their score on a board.
type Change struct {
	Kind     ChangeKind
	Player   PlayerID
	Version  Version
	Document Encoded
	Board    string
	Score    int64
}

// A Query asks for part of a leaderboard.
type Query struct {
	Board string
	// Skip is how many rows lie above the first, and Count the most to give.
	Skip, Count int
	// Player, if set, asks for that player's row alone.
	Player PlayerID
}

// A Row is one line of a leaderboard.
type Row struct {
	// Rank counts from 1. Equal scores share one.
	Rank int
	// Name is the one that the player had when the score was last written.
	Name  string
	Score int64
	// Player is zero unless they are in this match.
	Player PlayerID
}

// A Failure is why a write or a query failed. Zero is none.
type Failure uint8

// The failures. Replays hold these numbers.
const (
	QueueFull Failure = iota + 1
	LeaseLost
	Stale
	Unknown
	Unavailable
)

// Error says what happened.
func (f Failure) Error() string {
	switch f {
	case QueueFull:
		return "too much is waiting for the account store"
	case LeaseLost:
		return "the match no longer holds the account"
	case Stale:
		return "it follows a write that failed"
	case Unknown:
		return "the write may or may not have been stored"
	}
	return "the account store is unavailable"
}

// AddWrite asks the host to store some changes.
func (l *Loop) AddWrite(changes []Change) WriteID {
	id := WriteID(l.Now)<<32 | WriteID(len(l.out.Writes)+1)
	l.out.Writes = append(l.out.Writes, Write{id, changes})
	return id
}

// AddQuery asks the host for part of a leaderboard.
func (l *Loop) AddQuery(q Query) { l.out.Queries = append(l.out.Queries, q) }
