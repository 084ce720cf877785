package admit

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

func TestAHelloIsRefusedByName(t *testing.T) {
	r := newRoom(Guard{}, 4)
	g, other := r.join(GuestConfig{}, 0), r.join(GuestConfig{}, 0)
	id := NewIdentity(link.NewKey())
	for _, c := range []struct {
		name   string
		change func(*wire.Hello)
		cause  link.Cause
		want   string
	}{
		{"a sound one", func(*wire.Hello) {}, 0, ""},
		{"another protocol", func(h *wire.Hello) { h.Protocol++ }, link.WrongProtocol, "the host speaks protocol"},
		{"another version", func(h *wire.Hello) { h.Version = "1.2" }, link.WrongSchema, `no declared version, and this game's of version "1.2"`},
		{"the proof of another connection", func(h *wire.Hello) { h.Proof = id.Prove(other.Conn) }, link.Refused, "could not prove its identity"},
		{"the identity of another", func(h *wire.Hello) { h.Proof.Identity = other.Identity.Public() }, link.Refused, "could not prove its identity"},
		{"no seat to return to", func(h *wire.Hello) { h.Returning = true }, link.Refused, seatLost},
		{"too many players", func(h *wire.Hello) { h.Players = make([]engine.Join, 5) }, link.Full, "0 of 4 seats"},
	} {
		h := g.hello(nil)
		h.Proof = id.Prove(g.Conn)
		c.change(&h)
		got := r.greet(r.now, &entry{conn: r.Parties[0].Conn}, wire.JSON(wire.KindHello, h)[1:])
		if (got == nil) != (c.want == "") || got != nil && (got.Cause != c.cause || !strings.Contains(got.Detail, c.want)) {
			t.Errorf("%s: got %v; want %q", c.name, got, c.want)
		}
	}
}

func TestAGuestWithOtherDataIsToldWhatDiffers(t *testing.T) {
	r := newRoom(Guard{}, 1)
	g := r.dial(GuestConfig{}, 1)
	type Mana struct{ Left int32 }
	game := fixture.New()
	foretick.Replicate[Mana](game)
	g.def = (*engine.Game)(game).Def()
	g.def.Freeze()
	r.run(time.Second)
	if !g.State.Is(link.WrongSchema) || !strings.Contains(g.State.Reason, "Mana") {
		t.Errorf("got %+v", g.State)
	}
}

func TestTheRulesOfEntryHoldWhenAMachineIsReady(t *testing.T) {
	for _, c := range []struct {
		name      string
		players   int
		meanwhile func(*room)
		want      string
	}{
		{"nothing", 1, func(*room) {}, "[1]"},
		{"the last seat goes", 1, func(r *room) { r.join(GuestConfig{}, 1) }, "1 of 1 seats are taken"},
		{"the round closes", 1, func(r *room) { r.closed = true }, closedRound},
		{"the round closes on a spectator", 0, func(r *room) { r.closed = true }, "[]"},
		{"a drain", 1, func(r *room) { r.Draining = "back soon" }, "back soon"},
		{"a drain, for a spectator", 0, func(r *room) { r.Draining = "back soon" }, "back soon"},
		{"a travel", 1, func(r *room) { r.travel(1, engine.Map{}) }, "[1]"},
		{"it takes too long", 1, func(r *room) { r.run(stepPatience) }, tooSlow},
	} {
		r := newRoom(Guard{}, 1)
		r.plan.Spectators = true
		g := r.dial(GuestConfig{}, c.players)
		r.slow = g
		r.run(time.Second)
		if g.State.Stage != match.Loading || r.Seated() != 0 {
			t.Fatalf("%s: while loading, got %+v and %d seated", c.name, g.State, r.Seated())
		}
		c.meanwhile(r)
		r.run(time.Second)
		g.Ready(wire.Ready{})
		r.run(time.Second)
		if got := standing(g); !strings.HasSuffix(got, c.want) {
			t.Errorf("%s: got %q; want %q", c.name, got, c.want)
		}
	}
}

func TestThoseWhoAreReadyWaitForASlowHost(t *testing.T) {
	r := newRoom(Guard{}, 1)
	r.World = nil
	g := r.join(GuestConfig{}, 1)
	first := g.Conn
	r.run(2 * stepPatience)
	r.World = lobby{r}
	r.run(time.Second)
	if got := standing(g); got != "[1]" || g.Conn != first {
		t.Errorf("got %q, on its first connection: %v", got, g.Conn == first)
	}
}

func TestAVerifiedAccountTakesItsSeatBackOnAFullServer(t *testing.T) {
	guard := Guard{Admit: func(a Applicant) (string, error) {
		h := a.Hello
		if len(h.Credential) == 0 {
			return "", errors.New("sign in first")
		}
		return string(h.Credential), nil
	}}
	for credential, want := range map[string]string{"ann": "[1]", "bob": "1 of 1 seats are taken", "": "sign in first"} {
		synctest.Test(t, func(t *testing.T) {
			r := newRoom(guard, 1)
			signIn := func(credential string) *Guest {
				g := r.dial(GuestConfig{Hello: wire.Hello{Credential: []byte(credential)}}, 1)
				for range 20 {
					r.run(10 * time.Millisecond)
					synctest.Wait()
				}
				return g
			}
			first, second := signIn("ann"), signIn(credential)
			if !strings.HasSuffix(standing(second), want) || first.State.Is(link.Superseded) != (credential == "ann") || r.Holder(1).Players[0].Account != "ann" {
				t.Errorf("%q: the first has %q, and the second %q", credential, standing(first), standing(second))
			}
		})
	}
}

func TestACouchPlayerMeetsTheRulesOfEntry(t *testing.T) {
	for want, before := range map[string]func(*room){
		"":                       func(*room) {},
		"2 of 2 seats are taken": func(r *room) { r.join(GuestConfig{}, 1) },
		closedRound:              func(r *room) { r.closed = true },
		"back soon":              func(r *room) { r.Draining = "back soon" },
	} {
		r := newRoom(Guard{}, 2)
		g := r.join(GuestConfig{}, 1)
		before(r)
		var answers []error
		g.Add(&match.Local{Answered: func(_ engine.PlayerID, err error) { answers = append(answers, err) }})
		r.run(time.Second)
		switch {
		case len(answers) != 1:
			t.Errorf("%q: got the answers %v", want, answers)
		case want == "" && standing(g) != "[1 2]", want != "" && (standing(g) != "[1]" || !strings.HasSuffix(answers[0].Error(), want)):
			t.Errorf("%q: got %v, and %q", want, answers[0], standing(g))
		}
	}
}

func TestATravelGoesOnPastANewcomerWhoHasJustGone(t *testing.T) {
	r := newRoom(Guard{}, 2)
	r.World = nil
	gone, stays := r.join(GuestConfig{}, 1), r.join(GuestConfig{}, 1)
	r.kill(gone)
	for r.entries[0].conn.Open() {
		r.run(10 * time.Millisecond)
	}
	r.travel(2, engine.Map{})
	r.run(time.Second)
	if got := standing(stays); got != "[1]" {
		t.Errorf("got %s", got)
	}
}

func TestANewcomerIsToldOnceASuccessorKnowsThemOrASecondHasPassed(t *testing.T) {
	r := newRoom(Guard{}, 3)
	r.Copied = 0
	first := r.dial(GuestConfig{}, 1)
	r.run(copyPatience / 2)
	if first.Admitted() || r.Seated() != 1 {
		t.Fatalf("with %d seats taken, it is %s", r.Seated(), standing(first))
	}
	r.Copied = r.Version
	second := r.dial(GuestConfig{}, 1)
	r.run(copyPatience / 2)
	if !first.Admitted() || second.Admitted() {
		t.Fatalf("they are %s and %s", standing(first), standing(second))
	}
	r.run(copyPatience)
	third := r.dial(GuestConfig{}, 1)
	r.run(copyPatience / 2)
	r.closed = true
	r.run(copyPatience)
	if !second.Admitted() || third.State.Reason != ClosedRound().Error() || r.Seated() != 2 {
		t.Errorf("with %d seats taken, they are %s and %s", r.Seated(), standing(second), standing(third))
	}
}
