package accounts

import (
	"fmt"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/text"
)

// ErrUnavailable is the error of a Page that the store could not read, and of a write after it has been closed.
const ErrUnavailable = Failure(engine.Unavailable)

// A Board names a leaderboard, in one line of up to 64 bytes. The highest score is first, so
// store a lap time as a negative number. A score stops at 2^53 either way.
type Board string

// A Row is one line of a leaderboard.
type Row struct {
	// Rank counts from 1. Equal scores share one.
	Rank int
	// Name is the one that the player had when the score was last written.
	Name string
	// Score is what the rows are ranked by, highest first.
	Score int64
	// Player is zero unless they are in this match.
	Player foretick.PlayerID
}

func rowsOf(twins []engine.Row) (rows []Row) {
	for _, row := range twins {
		rows = append(rows, Row(row))
	}
	return rows
}

// A Page is part of a leaderboard.
type Page struct {
	Board Board
	// Skip is as it was given to ReadPage, and Player to ReadRank.
	Skip   int
	Player foretick.PlayerID
	Rows   []Row
	// Err is nil, ErrUnavailable or ErrQueueFull.
	Err error
}

// Add adds to a player's score.
func (b Board) Add(p foretick.PlayerID, points int64) Change {
	return b.change(engine.AddScore, p, points)
}

// Set replaces a player's score.
func (b Board) Set(p foretick.PlayerID, score int64) Change {
	return b.change(engine.SetScore, p, score)
}

// Raise replaces a player's score unless they have a higher one.
func (b Board) Raise(p foretick.PlayerID, score int64) Change {
	return b.change(engine.RaiseScore, p, score)
}

func (b Board) change(kind engine.ChangeKind, p foretick.PlayerID, score int64) Change {
	b.check()
	if score > engine.MaxScore || score < -engine.MaxScore {
		return Change{err: fmt.Errorf("a score of %d on board %q: it is beyond 2^53", score, b)}
	}
	return Change{change: engine.Change{Kind: kind, Player: p, Board: string(b), Score: score}}
}

func (b Board) check() {
	if b == "" || len(b) > engine.MaxBoard || !text.Safe(string(b)) {
		panic(fmt.Sprintf("accounts: cannot call a board %q; give one line of up to %d bytes", b, engine.MaxBoard))
	}
}

// ReadPage asks for up to count rows, from 1 to 100, after the first skip. Config.OnPage hears
// them on a later tick, unless the match has no store or leaves this world or this host first.
// They hold every write whose outcome Rules have heard. It belongs to Rules.
func (b Board) ReadPage(c *foretick.Context, skip, count int) {
	b.check()
	if skip < 0 || skip > math.MaxInt32 || count < 1 || count > engine.MaxRows {
		panic(fmt.Sprintf("accounts: cannot read %d rows after %d; a page has from 1 to %d, after 0 or more", count, skip, engine.MaxRows))
	}
	rules(c, "accounts.ReadPage").AddQuery(engine.Query{Board: string(b), Skip: skip, Count: count})
}

// ReadRank is ReadPage for one player's row. The page is empty if they have no score.
func (b Board) ReadRank(c *foretick.Context, p foretick.PlayerID) {
	b.check()
	rules(c, "accounts.ReadRank").AddQuery(engine.Query{Board: string(b), Player: p})
}
