package lobby

import (
	"context"
	"log/slog"
	"time"
)

// A Board is somewhere to list a room.
type Board interface {
	// Post lists a room or renews it, and says how long the listing lasts.
	Post(ctx context.Context, r Room) (lasts time.Duration, err error)
	// Remove takes down a room that was posted.
	Remove(ctx context.Context, r Room) error
}

const (
	// lookEvery is how stale a listed player count can be, and the least time between posts.
	lookEvery = time.Second
	// renewals is how many posts fit in a listing's life, so that one can be lost.
	renewals     = 3
	longestRetry = 15 * time.Second
	// removePatience is short because it delays a program's exit, and a listing expires anyway.
	removePatience = time.Second
)

// Advertise keeps a room on a board until ctx is done, and then takes it down.
// It calls room once a second, which reports false while there is nothing to list.
//
// A board that fails is tried again, ever more slowly, and costs the match nothing.
// If outcome is not nil, it hears of the first post and of each that ends otherwise
// than the one before. If it is nil, the failures among those go to slog.Default.
func Advertise(ctx context.Context, b Board, room func() (Room, bool), outcome func(Room, error)) {
	if outcome == nil {
		outcome = warnOfFailure
	}
	a := advert{board: b, outcome: outcome}
	defer a.remove(ctx)
	for ctx.Err() == nil {
		r, ok := room()
		if !ok || r.Address != a.posted.Address {
			a.remove(ctx)
		}
		if ok && (r != a.posted && a.retry == 0 || !time.Now().Before(a.due)) {
			a.post(ctx, r)
		}
		select {
		case <-ctx.Done():
		case <-time.After(lookEvery):
		}
	}
}

func warnOfFailure(r Room, err error) {
	if err != nil {
		slog.Warn("the room is not listed; trying again", "name", r.Name, "cause", err)
	}
}

type advert struct {
	board   Board
	outcome func(Room, error)

	posted Room // zero unless the board may hold it
	due    time.Time
	retry  time.Duration // zero unless the last post failed
	told   string
}

func (a *advert) post(ctx context.Context, r Room) {
	began, news := time.Now(), "listed"
	lasts, err := a.board.Post(ctx, r)
	if a.posted = r; err != nil {
		a.retry = min(max(2*a.retry, lookEvery), longestRetry)
		a.due, news = began.Add(a.retry), err.Error()
	} else {
		a.retry, a.due = 0, began.Add(lasts/renewals-lookEvery/2)
	}
	if news != a.told && ctx.Err() == nil {
		a.outcome(r, err)
	}
	a.told = news
}

func (a *advert) remove(ctx context.Context) {
	if a.posted == (Room{}) {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), removePatience)
	defer cancel()
	_ = a.board.Remove(ctx, a.posted) // failing that, it expires
	*a = advert{board: a.board, outcome: a.outcome}
}
