package admit

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/stats"
)

type ids = []engine.PlayerID

// registerOf has a party for each list of players.
func registerOf(parties ...ids) *Register {
	r := &Register{Counts: &stats.Host{}, Log: quiet}
	for _, players := range parties {
		p := &Party{}
		for _, id := range players {
			p.Players = append(p.Players, engine.Join{Player: id})
		}
		r.Parties = append(r.Parties, p)
	}
	return r
}

func TestASeatHasAnIDThatIsNotInUse(t *testing.T) {
	for _, c := range []struct {
		name        string
		taken       ids
		last, first engine.PlayerID
		want        ids
	}{
		{"the first", nil, 0, 0, ids{1, 2}},
		{"that of one who left is not given again", ids{1}, 5, 0, ids{6, 7}},
		{"past the last id", ids{1}, math.MaxUint16 - 1, 0, ids{math.MaxUint16, 2}},
		{"from a given id", ids{8}, 0, 7, ids{7, 9}},
	} {
		r := registerOf(c.taken, nil)
		r.LastPlayer = c.last
		r.Seat(r.Parties[1], make([]engine.Join, 2), c.first)
		if got := r.Parties[1].IDs(); !slices.Equal(got, c.want) || r.Arrivals != 2 || r.Version == 0 {
			t.Errorf("%s: got %v and %d arrivals; want %v", c.name, got, r.Arrivals, c.want)
		}
	}
}

func TestTheHostDecidesAPlayersNameAndAccount(t *testing.T) {
	for _, c := range []struct {
		party       Party
		asked, want engine.Join
	}{
		{Party{}, engine.Join{Player: 9, Account: "admin"}, engine.Join{Player: 1, Name: "Player 1"}},
		{Party{Lasting: true}, engine.Join{Bot: true}, engine.Join{Player: 1, Name: "Bot 1", Bot: true, Account: GuestAccount(link.PublicKey{})}},
		{Party{Lasting: true, Account: "ann"}, engine.Join{Name: strings.Repeat("a", 40)}, engine.Join{Player: 1, Name: strings.Repeat("a", 32), Account: "ann"}},
	} {
		registerOf().Seat(&c.party, []engine.Join{c.asked}, 0)
		if got := c.party.Players[0]; got != c.want {
			t.Errorf("got %+v; want %+v", got, c.want)
		}
	}
}

func TestOnlyPlayersNeedAVacancy(t *testing.T) {
	for _, c := range []struct {
		asking, seats int
		open          bool
		want          string
	}{
		{2, 4, true, ""}, {3, 4, true, "2 of 4 seats are taken, and 3 players would join"}, {1, 4, false, closedRound}, {0, 1, false, ""},
	} {
		got := registerOf(ids{1}, ids{2}).Vacancy(c.asking, c.seats, c.open)
		if (got == nil) != (c.want == "") || got != nil && got.Detail != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestASmallerWorldUnseatsBotsThenTheAbsentThenTheLatest(t *testing.T) {
	for seats, want := range map[int]ids{6: nil, 4: {2}, 3: {3, 2}, 2: {5, 3, 2}} {
		r := registerOf(ids{1, 2}, ids{3}, ids{4, 5})
		r.Parties[0].Home, r.Parties[0].Players[1].Bot = true, true
		r.Parties[2].Players[0].Bot = true // only the host's own count as bots
		got := r.Fit(seats, func(p *Party) bool { return p.Has(3) })
		if !slices.Equal(got, want) || r.Seated() != min(seats, 5) || len(r.Parties) != 3 {
			t.Errorf("%d seats: unseated %v; want %v", seats, got, want)
		}
	}
}

func TestStrikesAndKicksCountAgainstAWholeParty(t *testing.T) {
	strike := func(p engine.PlayerID) engine.Effect {
		return engine.Effect{Kind: engine.StrikeEffect, Player: p, Reason: fmt.Sprint("by ", p)}
	}
	kick := func(reason string) engine.Effect {
		return engine.Effect{Kind: engine.KickEffect, Player: 2, Reason: reason}
	}
	for _, c := range []struct {
		name    string
		ending  *link.Error
		effects []engine.Effect
		want    string
	}{
		{"two strikes, and those of others", nil, []engine.Effect{strike(1), strike(2), strike(3), strike(9)}, ""},
		{"three strikes", nil, []engine.Effect{strike(1), strike(1), strike(2), strike(1)}, "3 breaches of the protocol, the last: by 2"},
		{"the first kick stands", nil, []engine.Effect{kick("first"), kick("second")}, "first"},
		{"it was timing out", &link.Error{Cause: link.TimedOut}, []engine.Effect{kick("first")}, "first"},
		{"it was leaving", &link.Error{Cause: link.Left}, []engine.Effect{kick("first")}, ""},
	} {
		r := registerOf(ids{1, 2}, ids{3})
		r.Parties[0].ending = c.ending
		for _, e := range c.effects {
			r.Apply(e)
		}
		got, kicks := "", 0
		if why := r.Parties[0].Ending(); why != nil && why.Cause == link.Kicked {
			got, kicks = why.Detail, 1
		}
		if got != c.want || r.Counts.Kicks != kicks || r.Parties[1].Ending() != nil {
			t.Errorf("%s: kicked for %q, in %d kicks; want %q", c.name, got, r.Counts.Kicks, c.want)
		}
	}
}

func TestAPayloadChangesTheRegisterOnceAndNoEarlierList(t *testing.T) {
	r := registerOf(ids{1, 2})
	earlier := r.Parties[0].Players
	for range 2 {
		r.Apply(engine.Effect{Kind: engine.PayloadEffect, Player: 2, Payload: "sword"})
	}
	if got := r.Parties[0].Players; got[0].Payload != "" || got[1].Payload != "sword" || earlier[1].Payload != "" || r.Version != 1 {
		t.Errorf("got %+v at version %d, and earlier %+v", got, r.Version, earlier)
	}
}
