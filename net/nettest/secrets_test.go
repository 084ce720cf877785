package nettest_test

import (
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/rng"
)

type (
	houseRules struct {
		Rounds  uint8
		Traitor uint32 `net:"-"`
	}
	// A deal is what Rules first drew from a stream that they open on command.
	deal struct {
		Card    uint64
		Traitor uint32
	}
	dealNow struct{ Stream uint8 }
)

func dealer() *foretick.Game {
	g := foretick.NewGame("dealer")
	foretick.UseSettings(g, houseRules{3, 987654321})
	foretick.ReplicateResource[deal](g)
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, _ foretick.Caller, d dealNow) (foretick.None, error) {
		card := c.RandomSequence(rng.Stream(fmt.Sprint("deck", d.Stream))).Uint64()
		*ecs.Resource[deal](c.World()) = deal{card, foretick.SettingsOf[houseRules](c).Traitor}
		return foretick.None{}, nil
	})
	return g
}

func dealt(t *testing.T, m *nettest.Match, c *nettest.Client, stream uint8) deal {
	t.Helper()
	before := *ecs.Resource[deal](c.World())
	if _, err := foretick.SendCommand(c.Context(), c.Player(), dealNow{stream}); err != nil {
		t.Fatal(err)
	}
	m.RunUntil(5*sec, func() bool { return *ecs.Resource[deal](c.World()) != before })
	return *ecs.Resource[deal](c.World())
}

// dealtOffline is what anyone who had a seed could work out.
func dealtOffline(t *testing.T, seed uint64, stream uint8) (d deal) {
	nettest.Run(t, dealer, nettest.Config{Model: foretick.Offline, Seed: seed}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(near)
		m.Ready()
		d = dealt(t, m, a, stream)
	})
	return d
}

func TestAServersClientIsToldNeitherTheSeedNorSecretSettings(t *testing.T) {
	const secret = 0x1234_5678_9abc_def1
	var card deal
	var known uint64
	nettest.Run(t, dealer, nettest.Config{Seed: secret}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(lossy)
		m.Ready()
		card, known = dealt(t, m, a, 0), a.Context().Seed()
		if offered := (*engine.Context)(a.Context()).Loop().Setup; offered.Secret != 0 || known == secret || known == 0 {
			t.Errorf("the client was offered the seeds %d and %d", offered.Secret, known)
		}
		if got := foretick.SettingsOf[houseRules](a.Context()); got != (houseRules{Rounds: 3}) || card.Traitor == 0 {
			t.Errorf("the client has the settings %+v, and Rules the traitor %d", got, card.Traitor)
		}
	})
	if dealtOffline(t, secret, 0) != card || dealtOffline(t, known, 0) == card {
		t.Error("want the secret to give the same card again, and the public seed another")
	}
}

func TestTheSecretsOutliveAMigrationAndChangeWithATravel(t *testing.T) {
	want := dealtOffline(t, 5, 1)
	var afterTravel []deal
	for _, model := range append([]foretick.Model{foretick.Server}, peerModels...) {
		nettest.Run(t, dealer, nettest.Config{Model: model, Seed: 5, Hosted: true}, func(t *testing.T, m *nettest.Match) {
			a, b := m.Join(poor), m.Join(poor)
			m.Ready()
			m.Run(3 * sec)
			seed := a.Context().Seed()
			m.Host().Kill()
			m.RunUntil(10*sec, func() bool { return a.Hosting() || b.Hosting() })
			m.Run(3 * sec)
			if got := dealt(t, m, a, 1); got != want || b.Context().Seed() != seed {
				t.Errorf("%s: the new host dealt %+v; want %+v", model, got, want)
			}
			m.InRules(func(c *foretick.Context) { c.Travel(foretick.Destination{}) })
			m.Run(5 * sec)
			if a.Context().Seed() == seed || a.Context().Seed() != b.Context().Seed() {
				t.Errorf("%s: the seed %d became %d and %d", model, seed, a.Context().Seed(), b.Context().Seed())
			}
			afterTravel = append(afterTravel, dealt(t, m, b, 1))
		})
	}
	if cards := slices.Compact(afterTravel); len(cards) != 1 || cards[0].Card == want.Card || cards[0].Traitor != want.Traitor {
		t.Errorf("after a travel they dealt %+v; want one new card under every model", cards)
	}
}

func TestMatchesWithNoSeedDiffer(t *testing.T) {
	seeds := map[uint64]bool{}
	for range 3 {
		s, err := play.Offline(dealer, play.Config{})
		if err != nil {
			t.Fatal(err)
		}
		s.Time().Step()
		_ = s.Inspect(func(c *foretick.Context) { seeds[c.Seed()] = true })
		_ = s.Close()
	}
	if len(seeds) != 3 {
		t.Errorf("three matches had the seeds %v", seeds)
	}
}

type hand struct {
	Shown  uint8
	Mine   uint8   `net:"owner"`
	Note   string  `net:"owner"`
	Never  []uint8 `net:"-"`
	Code   uint16  `net:"-,max=999"`
	Others []struct {
		Open uint8
		Shut uint8 `net:"owner"`
	}
}

func fullHand() hand {
	h := hand{Shown: 1, Mine: 2, Note: "bluff", Never: []uint8{3}}
	h.Others = slices.Grow(h.Others, 1)[:1]
	h.Others[0].Open, h.Others[0].Shut = 4, 5
	return h
}

func TestAServerKeepsTheSecretFieldsOfEventsAndResults(t *testing.T) {
	owners, others := fullHand(), fullHand()
	owners.Never = nil
	others.Mine, others.Note, others.Never, others.Others[0].Shut = 0, "", nil, 0
	heard, answers := map[foretick.PlayerID][]hand{}, []hand{}
	newGame := with(func(g *foretick.Game) {
		foretick.DeclareEvent[hand](g, foretick.EventOptions{Reliable: true})
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[hand]) {
			for p := range c.LocalPlayers() {
				heard[p] = append(heard[p], e.Value)
			}
		})
		foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, from foretick.Caller, _ dealNow) (hand, error) {
			foretick.Emit(c, fixture.BodyOf(c.World(), from.Player), foretick.ToAll(), fullHand())
			foretick.Emit(c, 0, foretick.ToPlayers(1, 2), fullHand())
			foretick.Emit(c, 0, foretick.ToPlayers(2), fullHand())
			result := fullHand()
			result.Code = 4321 // no error may tell of it either
			return result, nil
		})
		foretick.OnResult(g, func(_ *foretick.Context, r foretick.Result[dealNow, hand]) { answers = append(answers, r.Value) })
	})
	served(t, newGame, func(t *testing.T, m *nettest.Match) {
		a, _ := m.Join(lossy), m.Join(lossy)
		m.Ready()
		if _, err := foretick.SendCommand(a.Context(), a.Player(), dealNow{}); err != nil {
			t.Fatal(err)
		}
		m.Run(3 * sec)
	})
	want := map[foretick.PlayerID][]hand{1: {owners, others}, 2: {others, others, owners}}
	if !reflect.DeepEqual(heard, want) || !reflect.DeepEqual(answers, []hand{owners}) {
		t.Errorf("they heard %+v, and the result was %+v", heard, answers)
	}
}

func TestAModeThatHidesAnythingTakesSpectatorsOnlyByTheHostsLeave(t *testing.T) {
	filtered := with(func(g *foretick.Game) {
		g.SetInterestFilter(func(*foretick.Context, foretick.PlayerID, ecs.Entity) bool { return true })
	})
	for name, c := range map[string]struct {
		newGame func() *foretick.Game
		radius  float64
	}{"nothing": {fixture.New, 0}, "a radius": {fixture.New, 50}, "a filter": {filtered, 0}} {
		for _, allowed := range []bool{false, true} {
			config := seeing(c.radius)
			config.Adjust = func(c *play.Config) { c.Spectators = allowed }
			nettest.Run(t, c.newGame, config, func(t *testing.T, m *nettest.Match) {
				stranger := m.JoinWith(lossy, func(c *play.Config) { c.Players = nil })
				m.Run(3 * sec)
				got := stranger.Status()
				if want := allowed || name == "nothing"; (got.State == play.Playing) != want || !want && !strings.Contains(got.Reason, "no spectators") {
					t.Errorf("hiding %s, with Spectators %t: got %+v", name, allowed, got)
				}
			})
		}
	}
}

func TestOnlyARejectionsOwnTextReachesAPlayer(t *testing.T) {
	const private = "postgres://game:hunter2@db"
	errs := []error{errors.New(private), fmt.Errorf("at %s: %w", private, foretick.Rejection("sold out")), fmt.Errorf("at %s: %w", private, foretick.Strike("forged"))}
	var told []string
	newGame := with(func(g *foretick.Game) {
		foretick.HandleCommand(g, foretick.CommandOptions{}, func(_ *foretick.Context, _ foretick.Caller, d dealNow) (foretick.None, error) {
			return foretick.None{}, errs[d.Stream]
		})
		foretick.OnResult(g, func(_ *foretick.Context, r foretick.Result[dealNow, foretick.None]) {
			told = append(told, r.Err.Error())
		})
	})
	var log strings.Builder
	c := nettest.Config{Adjust: func(c *play.Config) {
		c.Log = slog.New(slog.NewTextHandler(&log, nil))
		c.Admit = func(a *play.Applicant) error {
			if len(a.Credential) == 0 {
				return nil
			}
			return errs[a.Credential[0]]
		}
	}}
	nettest.Run(t, newGame, c, func(t *testing.T, m *nettest.Match) {
		a := m.Join(lossy)
		m.Ready()
		for i := range uint8(len(errs)) {
			if _, err := foretick.SendCommand(a.Context(), a.Player(), dealNow{i}); err != nil {
				t.Fatal(err)
			}
		}
		m.Run(2 * sec)
		for i := range byte(2) {
			b := m.JoinWith(near, func(c *play.Config) { c.Credential = []byte{i} })
			m.Run(sec)
			told = append(told, b.Status().Reason)
		}
	})
	want := []string{foretick.ErrFailed.Error(), "sold out", "forged", "refused: the host did not admit this player", "refused: sold out"}
	if !slices.Equal(told, want) || strings.Count(log.String(), private) != len(want) {
		t.Errorf("players read %q, and the log has:\n%s", told, &log)
	}
}

func TestACommandCannotAskWhatIsAliveOutOfSight(t *testing.T) {
	type poke struct{ Target ecs.Entity }
	var got []error
	newGame := with(func(g *foretick.Game) {
		foretick.HandleCommand(g, foretick.CommandOptions{}, func(*foretick.Context, foretick.Caller, poke) (foretick.None, error) { return foretick.None{}, nil })
		foretick.OnResult(g, func(_ *foretick.Context, r foretick.Result[poke, foretick.None]) { got = append(got, r.Err) })
	})
	nettest.Run(t, newGame, seeing(100), func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		var targets []ecs.Entity
		m.InRules(func(c *foretick.Context) {
			targets = []ecs.Entity{fixture.Drift(c, geom.Vec3{X: 50}, geom.Vec2{}), fixture.Drift(c, geom.Vec3{X: 5000}, geom.Vec2{})}
		})
		for _, e := range targets {
			if _, err := foretick.SendCommand(a.Context(), a.Player(), poke{e}); err != nil {
				t.Fatal(err)
			}
		}
		m.Run(sec)
	})
	if want := []error{foretick.ErrNotOwner, foretick.ErrNoEntity}; !slices.Equal(got, want) {
		t.Errorf("got %v; want %v", got, want)
	}
}

func TestWhatHangsFromSomethingHiddenIsHidden(t *testing.T) {
	type (
		card    struct{ Rank uint8 }
		stealth struct{}
	)
	for name, hide := range map[string]func(*ecs.World, ecs.Entity){
		"OwnerOnly": func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, foretick.OwnerOnly{}) },
		"a filter":  func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, stealth{}) },
	} {
		newGame := with(func(g *foretick.Game) {
			foretick.Replicate[card](g)
			foretick.Register[stealth](g)
			if name == "a filter" {
				g.SetInterestFilter(func(c *foretick.Context, _ foretick.PlayerID, e ecs.Entity) bool {
					return !ecs.Has[stealth](c.World(), e)
				})
			}
		})
		served(t, newGame, func(t *testing.T, m *nettest.Match) {
			holder, rival := m.Join(lossy), m.Join(lossy)
			m.Ready()
			var held ecs.Entity
			hang := func(c *foretick.Context, from ecs.Entity) ecs.Entity {
				e := c.Spawn(0)
				ecs.Set(c.World(), e, ecs.ChildOf{Parent: from})
				ecs.Set(c.World(), e, card{})
				return e
			}
			m.InRules(func(c *foretick.Context) {
				held = c.Spawn(holder.Player())
				ecs.Set(c.World(), hang(c, hang(c, held)), foretick.Transform{})
				ring := hang(c, 0)
				ecs.Set(c.World(), ring, ecs.ChildOf{Parent: hang(c, ring)})
			})
			m.Run(sec)
			shown := count[card](rival.World())
			m.InRules(func(c *foretick.Context) { hide(c.World(), held) })
			m.Run(2 * sec)
			if own, seen := count[card](holder.World()), count[card](rival.World()); shown != 4 || own != 4 || seen != 2 {
				t.Errorf("%s: the rival saw %d cards and now %d, and the holder sees %d; want 4, 2 and 4", name, shown, seen, own)
			}
		})
	}
}
