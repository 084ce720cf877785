package admit

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

func TestSeatsAreHeldOnlyForThoseWhoMayComeBack(t *testing.T) {
	crash := func(r *room, g *Guest) {
		r.kill(g)
		r.run(6 * time.Second)
	}
	for _, c := range []struct {
		name   string
		hold   time.Duration
		happen func(*room, *Guest)
		after  time.Duration
		held   bool
	}{
		{"it leaves", time.Minute, func(r *room, g *Guest) { g.End(r.now, match.Finished("")) }, time.Second, false},
		{"it is kicked", time.Minute, func(r *room, _ *Guest) { r.Kick(r.Holder(1), "") }, time.Second, false},
		{"it crashes", 10 * time.Second, crash, 8 * time.Second, true},
		{"it stays away", 10 * time.Second, crash, 10 * time.Second, false},
		{"for the whole match", foretick.WholeMatch, crash, 6 * time.Minute, true},
		{"the host sleeps too", 10 * time.Second, func(r *room, g *Guest) {
			crash(r, g)
			r.now = r.now.Add(time.Hour)
		}, time.Second, true},
	} {
		r := newRoom(Guard{}, 1)
		r.holdSeats(c.hold)
		c.happen(r, r.join(GuestConfig{}, 1))
		r.run(c.after)
		present := slices.Contains(r.present, 1)
		if other := r.join(GuestConfig{}, 1); present != c.held || other.State.Is(link.Full) != c.held {
			t.Errorf("%s: it is in the world: %v, and a newcomer gets %q", c.name, present, standing(other))
		}
	}
}

func TestOneWhoComesBackIsLetInOrToldWhyNot(t *testing.T) {
	for _, c := range []struct {
		name      string
		meanwhile func(*room)
		want      string
	}{
		{"nothing", func(*room) {}, "[1 2]"},
		{"a closed round and a drain", func(r *room) { r.closed, r.Draining = true, "draining" }, "[1 2]"},
		{"a travel", func(r *room) { r.travel(2, engine.Map{}) }, "[1 2]"},
		{"a travel to a smaller world", func(r *room) { r.travel(1, engine.Map{}) }, "[1]"},
		{"a kick", func(r *room) { r.Kick(r.Holder(2), "cheating") }, "cheating"},
		{"too long", func(r *room) { r.run(r.plan.Profile.SeatHold) }, seatLost},
		{"the end", func(r *room) { r.Shut(r.now, link.Finished, "blue won") }, "blue won"},
	} {
		r := newRoom(Guard{}, 2)
		g := r.join(GuestConfig{}, 2)
		r.kill(g)
		r.run(6 * time.Second)
		c.meanwhile(r)
		r.guests = append(r.guests, g)
		r.run(7 * time.Second)
		if got := standing(g); !strings.HasSuffix(got, c.want) || r.Arrivals != 2 {
			t.Errorf("after %s: got %q and %d arrivals; want %q", c.name, got, r.Arrivals, c.want)
		}
	}
}

func TestANewSessionTakesTheSeatsOfALiveOneInOrder(t *testing.T) {
	for _, c := range []struct {
		seats, players int
		want           string
		present        ids
	}{
		{2, 2, "[1 2]", ids{1, 2}},
		{2, 1, "[1]", ids{1, 2}},
		{2, 3, "[1 2]", ids{1, 2}},
		{3, 3, "[1 2 3]", ids{1, 2, 3}},
	} {
		r := newRoom(Guard{}, c.seats)
		older := r.join(GuestConfig{}, 2)
		newer := r.join(again(older), c.players)
		if standing(newer) != c.want || !slices.Equal(r.present, c.present) || r.Arrivals != len(c.present) || !older.State.Is(link.Superseded) {
			t.Errorf("%+v: the newer has %q, the older %q, and the world %v", c, standing(newer), standing(older), r.present)
		}
	}
}

func TestAnOlderSessionThatWakesDoesNotTakeTheSeatsBack(t *testing.T) {
	r := newRoom(Guard{}, 1)
	older := r.join(GuestConfig{}, 1)
	older.Lose(r.now, &link.Error{Cause: link.TimedOut})
	r.kill(older)
	newer := r.join(again(older), 1)
	r.guests = append(r.guests, older)
	r.run(time.Second)
	if standing(newer) != "[1]" || !older.State.Is(link.Superseded) {
		t.Errorf("the newer has %q, and the older %q", standing(newer), standing(older))
	}
}

func TestASpareSeatIsHeldForThePlayerWhomASessionMayAdd(t *testing.T) {
	for _, c := range []struct {
		name    string
		happen  func(*room, *Guest)
		present ids
	}{
		{"it adds one", func(r *room, g *Guest) {
			r.closed = true
			g.Add(&match.Local{})
		}, ids{1, 2}},
		{"it adds none", func(*room, *Guest) {}, ids{1}},
		{"a third session has both", func(r *room, g *Guest) { r.dial(again(g), 2) }, ids{1, 2}},
		{"it leaves", func(r *room, g *Guest) { g.End(r.now, match.Finished("")) }, nil},
	} {
		r := newRoom(Guard{}, 2)
		r.holdSeats(2 * time.Second)
		c.happen(r, r.join(again(r.join(GuestConfig{}, 2)), 1))
		r.run(3 * time.Second)
		if !slices.Equal(r.present, c.present) || r.Seated() != len(c.present) || len(r.Parties) > 1 {
			t.Errorf("%s: the world has %v, and the register %d in %d parties", c.name, r.present, r.Seated(), len(r.Parties))
		}
	}
}

func TestASuccessorHoldsTheOldHostsSeatsOnlyIfItCouldComeBack(t *testing.T) {
	for _, c := range []struct{ lasting, handedOver, held bool }{{true, false, true}, {true, true, false}, {false, false, false}} {
		r := newRoom(Guard{}, 3)
		r.Register = *registerOf(ids{1}, ids{2}, ids{3})
		r.Parties[0].Home, r.Parties[0].Lasting, r.Parties[1].Identity = true, c.lasting, link.PublicKey{2}
		r.holdSeats(time.Second)
		r.Inherit(r.now, link.PublicKey{2}, c.handedOver)
		r.run(leastHold - time.Second)
		if old := r.Holder(1); (old != nil) != c.held || c.held && old.Home || !r.Holder(2).Home || !r.Holder(3).Awaited() || r.Epoch != 1 {
			t.Errorf("%+v: the old host has %+v", c, old)
		}
	}
}

func TestAnotherMachinesExpulsionIsNoBarToASessionOfTheSameName(t *testing.T) {
	r := newRoom(Guard{}, 2)
	victim, other := r.join(GuestConfig{}, 1), NewIdentity(link.NewKey())
	other.session = victim.Identity.session
	r.join(again(r.join(GuestConfig{Identity: other}, 1)), 1)
	victim.Lose(r.now, &link.Error{Cause: link.TimedOut})
	r.run(time.Second)
	if got := standing(victim); got != "[1]" {
		t.Errorf("got %s", got)
	}
}

func TestASeatWhoseAnswerWasLostIsStillThePlayers(t *testing.T) {
	r := newRoom(Guard{}, 2)
	g := r.join(again(r.join(GuestConfig{}, 2)), 1)
	g.Add(&match.Local{})
	r.run(10 * time.Millisecond)
	g.Lose(r.now, &link.Error{Cause: link.TimedOut})
	r.run(time.Second)
	if got := standing(g); got != "[1 2]" {
		t.Errorf("got %s", got)
	}
}

func TestTheNewerSessionWinsThoughTheOlderLoadsLast(t *testing.T) {
	r := newRoom(Guard{}, 2)
	older := r.dial(GuestConfig{}, 1)
	r.slow = older
	r.run(time.Second)
	newer := r.join(again(older), 1)
	older.Ready(wire.Ready{})
	r.run(time.Second)
	if standing(newer) != "[1]" || !older.State.Is(link.Superseded) {
		t.Errorf("the newer is %s, and the older %s", standing(newer), standing(older))
	}
}
