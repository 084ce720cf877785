package admit

import (
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/transport"
)

func TestASearchFindsTheMatchOrTheMostTellingFailure(t *testing.T) {
	host, nowhere := Target{Address: transport.NamedAddr("host")}, Target{Address: transport.NamedAddr("nowhere")}
	impostor := Target{host.Address, link.NewKey().Public()}
	for _, c := range []struct {
		name   string
		seated bool // by an earlier session
		asked  Target
		others []Target
		want   string
	}{
		{"nobody is there", false, nowhere, nil, link.NoAnswer.String()},
		{"another key", false, impostor, nil, link.WrongKey.String()},
		{"the match has moved to a successor", true, nowhere, []Target{host}, "[1]"},
		{"a successor is asked for no new seat", false, nowhere, []Target{host}, seatLost},
		{"a successor's address is now another's", true, nowhere, []Target{impostor}, link.NoAnswer.String()},
		{"the successors are gone", false, host, []Target{nowhere}, "[1]"},
	} {
		r := newRoom(Guard{}, 1)
		first := r.dial(GuestConfig{}, 1)
		if c.seated {
			r.run(time.Second)
		}
		r.kill(first)
		g := r.dialAt(again(first), 1, c.asked, c.others)
		r.run(leastHold + 6*time.Second)
		if got := standing(g); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q; want %q", c.name, got, c.want)
		}
	}
}

func TestAGuestLooksForALostHostForAsLongAsSeatsAreHeld(t *testing.T) {
	for _, c := range []struct {
		hold        time.Duration
		noReconnect bool
		want        time.Duration
	}{
		{time.Second, false, leastHold}, {time.Minute, false, time.Minute}, {time.Hour, false, longestSearch}, {time.Minute, true, 0},
	} {
		r := newRoom(Guard{}, 1)
		r.holdSeats(c.hold)
		g := r.join(GuestConfig{NoReconnect: c.noReconnect}, 1)
		began := r.now
		for g.Lose(r.now, &link.Error{Cause: link.TimedOut}); g.Lost() != nil && r.now.Sub(began) < time.Hour; {
			r.now = r.now.Add(100 * time.Millisecond)
			r.stepGuest(g)
		}
		if took := r.now.Sub(began); (took-c.want).Abs() > time.Second || !g.State.Is(link.TimedOut) {
			t.Errorf("%+v: it ended after %v, with %+v", c, took, g.State)
		}
	}
}

func TestAGuestIsToldThatItsServerHasBeenRestarted(t *testing.T) {
	r := newRoom(Guard{}, 1)
	g := r.join(GuestConfig{}, 1)
	g.Host.Key = link.NewKey().Public() // as if the one at that address now had another
	g.Lose(r.now, &link.Error{Cause: link.TimedOut})
	r.run(time.Second)
	if !g.State.Is(link.TimedOut) || !strings.Contains(g.State.Reason, "restarted") {
		t.Errorf("got %+v", g.State)
	}
}
