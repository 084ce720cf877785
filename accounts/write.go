package accounts

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
)

// ErrNotKept is the error of a Write that names a player who is not Kept.
var ErrNotKept = errors.New("the player has no stored account")

// A Failure is why the store did not carry out a write or a read. Zero is none.
type Failure uint8

// Error says what happened.
func (f Failure) Error() string { return engine.Failure(f).Error() }

// Err is f as an error, which is nil for zero.
func (f Failure) Err() error {
	if f == 0 {
		return nil
	}
	return f
}

// The errors of an Outcome. All but ErrUnknown mean that nothing of the write was stored.
const (
	// ErrQueueFull is for a write that found no room to wait. A Page may have it too.
	ErrQueueFull = Failure(engine.QueueFull)
	// ErrLeaseLost is for a write of an account that this match no longer holds.
	ErrLeaseLost = Failure(engine.LeaseLost)
	// ErrStale is for a write that was asked for after one that failed, and before the reload.
	ErrStale = Failure(engine.Stale)
	// ErrUnknown is for a write whose outcome was lost in a migration, a desync or a play.Time.Restore.
	// It was stored whole or not at all, and is not tried again.
	ErrUnknown = Failure(engine.Unknown)
)

// A WriteID names a write within its world. A component can hold it. Zero is none.
type WriteID uint64

// Tick is the one on which the write was asked for.
func (id WriteID) Tick() foretick.Tick { return engine.WriteID(id).Tick() }

// An Outcome is what became of a write.
type Outcome struct {
	Write WriteID
	// Err is nil for one that is durable.
	Err error
}

// A Change is one part of a write.
type Change struct {
	change engine.Change
	err    error
}

// Put replaces a player's document.
func Put[D any](c *foretick.Context, p foretick.PlayerID, document D) Change {
	table, value := tableOf[D](c), unsafe.Pointer(&document)
	if err := table.CheckValues(value); err != nil {
		return Change{err: fmt.Errorf("the document of player %d: %w", p, err)}
	}
	return Change{change: engine.Change{Kind: engine.PutDocument, Player: p, Document: engine.Encoded(table.Encode(value))}}
}

// Write asks for up to 256 changes to be stored, all or none, once this tick is confirmed. An
// account's writes are applied in order, each at most once, and Config.OnOutcome hears of each.
// It belongs to Rules, from the tick of a player's join to that of their leave.
//
// It fails, and asks for nothing, if a value is out of its range, or with ErrNotKept.
func Write(c *foretick.Context, changes ...Change) (WriteID, error) {
	l := rules(c, "accounts.Write")
	if len(changes) == 0 || len(changes) > engine.MaxChanges {
		return 0, fmt.Errorf("cannot write %d changes: a write has from 1 to %d", len(changes), engine.MaxChanges)
	}
	list := make([]engine.Change, len(changes))
	for i, change := range changes {
		if change.err != nil {
			return 0, fmt.Errorf("cannot write %w", change.err)
		}
		_, account := find(c.World(), change.change.Player)
		if account == nil {
			return 0, ErrNotKept
		}
		list[i] = change.change
		list[i].Version = account.Version
	}
	id := WriteID(l.AddWrite(list))
	spawnHidden(c, pending{id})
	return id, nil
}

// Kept reports whether a player's document is in a store. It is false if they have no account,
// if the host has no store, and once the match has changed hosts. It belongs to Rules.
func Kept(c *foretick.Context, p foretick.PlayerID) bool {
	rules(c, "accounts.Kept")
	_, account := find(c.World(), p)
	return account != nil
}
