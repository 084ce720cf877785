package flashback_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/flashback"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

const frame = time.Second / 60

// In the yard, player 1 watches. Player 2 is on their team, and player 3 is not.
type (
	member struct {
		Player foretick.PlayerID
		Team   foretick.Team
	}
	// A thing has a field for each clearance.
	thing struct {
		Name    uint8
		Team    uint8 `net:"team"`
		Owner   uint8 `net:"owner"`
		Private uint8 `net:"private"`
		Server  uint8 `net:"-"`
	}
	ledger struct{ Debt uint8 } // not replicated
	// A ping is every thing's, once a second.
	ping struct {
		Name  uint8
		Team  uint8 `net:"team"`
		Owner uint8 `net:"owner"`
		Of    ecs.Entity
	}
)

// The things, by name.
const (
	own = iota + 1
	allied
	enemy
	fogged
	foggedChild
	ownerOnly
	teamOnly
	hidden
	filtered
	shared
	neutral
	// glimpsed comes out of the fog on tick 200.
	glimpsed
)

func furnish(c *foretick.Context) {
	w := c.World()
	named := map[uint8]ecs.Entity{}
	for name, owner := range []foretick.PlayerID{own: 1, allied: 2, enemy: 3, 3, 3, 2, 3, 3, 3, 3, neutral: 0, glimpsed: 3} {
		if name == 0 {
			continue
		}
		e := c.Spawn(owner)
		named[uint8(name)] = e
		ecs.Set(w, e, thing{uint8(name), 1, 1, 1, 1})
		ecs.Set(w, e, ledger{1})
		if name != foggedChild {
			ecs.Set(w, e, foretick.Transform{})
		}
	}
	ecs.Set(w, named[foggedChild], ecs.ChildOf{Parent: named[fogged]})
	ecs.Set(w, named[ownerOnly], foretick.OwnerOnly{})
	ecs.Set(w, named[teamOnly], foretick.TeamOnly{})
	ecs.Set(w, named[shared], foretick.PredictedByViewers{})
	_ = c.Hide(named[hidden], foretick.ToPlayers(1))
}

func stir(c *foretick.Context) {
	w := c.World()
	for _, j := range c.Joins() {
		ecs.Set(w, c.Spawn(0), member{j.Player, foretick.Team(1 + j.Player/3)})
	}
	if c.Tick() == 90 {
		furnish(c)
	}
	var enemyThing, foggedThing ecs.Entity
	for q := ecs.NewFilter1[thing](w).Read(); q.Next(); {
		e, name := q.Entity(), q.Get().Name
		if at := ecs.Get[foretick.Transform](w, e); at != nil {
			at.Pos.X = float64(c.Tick()) / 8
		}
		var seen foretick.SeenBy
		if seen.Add(c.TeamOf(e)); name != fogged && (name != glimpsed || c.Tick() >= 200) {
			seen.Add(1)
		}
		ecs.Set(w, e, seen)
		switch name {
		case enemy:
			enemyThing = e
		case fogged:
			foggedThing = e
		}
		if c.Tick()%60 == 0 {
			foretick.Emit(c, e, foretick.ToViewers(), ping{name, 1, 1, 0})
		}
	}
	if c.Tick()%60 == 0 && enemyThing != 0 {
		foretick.Emit(c, enemyThing, foretick.ToAll(), ping{Name: 100, Of: foggedThing})
	}
}

func yard() *foretick.Game {
	g := foretick.NewGame("yard")
	foretick.Replicate[member](g)
	foretick.Replicate[thing](g)
	foretick.Register[ledger](g)
	foretick.UseTeams(g, func(m *member) (foretick.PlayerID, foretick.Team) { return m.Player, m.Team })
	g.UseFog(foretick.Fog{SeesPlace: func(*foretick.Context, foretick.Team, geom.Vec3) bool { return false }})
	g.SetInterestFilter(func(c *foretick.Context, _ foretick.PlayerID, e ecs.Entity) bool {
		t, _ := ecs.Read[thing](c.World(), e)
		return t.Name != filtered
	})
	foretick.DeclareEvent[ping](g, foretick.EventOptions{Reliable: true})
	foretick.OnSend(g, func(_ *foretick.Context, p *ping, to foretick.Recipient) bool {
		if !to.Sees(p.Of) {
			p.Of = 0
		}
		return true
	})
	g.AddSystem(foretick.Rules, "stir", stir)
	return g
}

// listening is the yard for a flashback.
func listening(heard *[]ping) func() *foretick.Game {
	return func() *foretick.Game {
		g := yard()
		foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[ping]) { *heard = append(*heard, e.Value) })
		return g
	}
}

func things(w *ecs.World) map[thing]ecs.Entity {
	all := map[thing]ecs.Entity{}
	for q := ecs.NewFilter1[thing](w).Read(); q.Next(); {
		all[q.Get()] = q.Entity()
	}
	return all
}

func drawnX(c *foretick.Context) float64 {
	for t, e := range things(c.World()) {
		if t.Name == enemy {
			at, _ := foretick.Drawn[foretick.Transform](c, e)
			return at.Pos.X
		}
	}
	return 0
}

func sorted[T any](all []T) string {
	var lines []string
	for _, v := range all {
		lines = append(lines, fmt.Sprint(v))
	}
	slices.Sort(lines)
	return strings.Join(lines, " ")
}

// Under the server model the server rules, so that run holds the others to its verdicts.
func TestAFlashbackShowsWhatWasDrawnAndNoSecretUnderEveryModel(t *testing.T) {
	for _, model := range foretick.Models() {
		t.Run(string(model), func(t *testing.T) {
			config := nettest.Config{Model: model}
			if model == foretick.Offline {
				// All of an offline match's players share its screen, but for the host's bots.
				requireSecrecyOffline(t)
				return
			}
			nettest.Run(t, yard, config, func(t *testing.T, m *nettest.Match) {
				link := nettest.Link{RTT: 60 * time.Millisecond, Loss: 0.03}
				watcher := m.Join(link)
				m.Join(link)
				m.Join(link)
				m.Ready()
				requireSecrecy(t, watcher.Context, func() { m.Run(frame) })
			})
		})
	}
}

func requireSecrecyOffline(t *testing.T) {
	s, err := play.Offline(func() *foretick.Game {
		g := yard()
		g.SetBot(func(uint64, foretick.Behaviour) foretick.Controls { return foretick.Controls{} })
		return g
	}, play.Config{Players: []play.Player{{}}, Bots: 2, Manual: true})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close() //nolint:errcheck // nothing is recorded
	now := time.Unix(0, 0)
	s.Update(now)
	requireSecrecy(t, s.Context, func() {
		now = now.Add(frame)
		s.Update(now)
	})
}

func requireSecrecy(t *testing.T, live func() *foretick.Context, update func()) {
	var heard []ping
	reel := flashback.New(listening(&heard), 3*time.Second)
	drawn := map[foretick.Tick]float64{}
	for live().Tick() < 280 {
		update()
		reel.Record(live())
		if _, again := drawn[live().Tick()]; !again {
			drawn[live().Tick()] = drawnX(live())
		}
	}
	if err := reel.Play(2 * time.Second); err != nil {
		t.Fatal(err)
	}
	shown, frames, began := map[thing]ecs.Entity{}, 0, live().Tick()
	for ; reel.Context() != nil; frames++ {
		past := reel.Context()
		maps.Copy(shown, things(past.World()))
		_, glimpse := things(past.World())[thing{Name: glimpsed}]
		if glimpse && past.Tick() < 200 || ecs.NewFilter1[ledger](past.World()).Count() > 0 {
			t.Fatalf("tick %d shows too much", past.Tick())
		}
		// It is drawn on its way to this tick, at an eighth of a metre in each.
		if behind := drawn[past.Tick()] - drawnX(past); behind < -1e-4 || behind > 0.4 {
			t.Fatalf("tick %d has the enemy at %v; it was drawn at %v", past.Tick(), drawnX(past), drawn[past.Tick()])
		}
		update()
		reel.Record(live())
		reel.Update(frame.Seconds() / 2)
	}
	if frames < 235 || frames > 248 || live().Tick() < began+230 {
		t.Errorf("2 s at half speed took %d frames, and the match went from tick %d to %d", frames, began, live().Tick())
	}
	want := []thing{{own, 1, 1, 1, 0}, {allied, 1, 0, 0, 0}, {Name: enemy}, {shared, 1, 1, 0, 0}, {Name: neutral}, {Name: glimpsed}}
	if got := sorted(slices.Collect(maps.Keys(shown))); got != sorted(want) {
		t.Errorf("it showed %s; want %s", got, sorted(want))
	}
	second := []ping{{own, 1, 1, 0}, {allied, 1, 0, 0}, {Name: enemy}, {shared, 1, 1, 0}, {Name: neutral}, {Name: 100}}
	if want := slices.Concat(second, second, []ping{{Name: glimpsed}}); sorted(heard) != sorted(want) {
		t.Errorf("it played %s; want %s", sorted(heard), sorted(want))
	}
}

func TestAReelKeepsOnlySoLongAndForgetsWhenTimeJumps(t *testing.T) {
	s, err := play.Offline(yard, play.Config{Players: []play.Player{{}}, Manual: true})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close() //nolint:errcheck // nothing is recorded
	reel := flashback.New(yard, 2*time.Second)
	if err := reel.Play(time.Second); !errors.Is(err, flashback.ErrEmpty) {
		t.Errorf("a new reel got %v", err)
	}
	run := func(ticks int) {
		for range ticks {
			s.Time().Step()
			reel.Record(s.Context())
		}
	}
	run(100)
	moment := s.Time().Save()
	run(900)
	if err := reel.Play(time.Hour); err != nil || reel.Context().Tick() > 880 || reel.Context().Tick() < 760 {
		t.Fatalf("got %v, and tick %d", err, reel.Context().Tick())
	}
	if err := s.Time().Restore(moment); err != nil {
		t.Fatal(err)
	}
	if run(10); reel.Context() != nil {
		t.Error("it plays on")
	}
	if err := reel.Play(time.Hour); err != nil || reel.Context().Tick() != 101 {
		t.Errorf("got %v, and tick %d", err, reel.Context().Tick())
	}

	other := flashback.New(func() *foretick.Game { return foretick.NewGame("other") }, time.Second)
	other.Record(s.Context())
	if err := other.Play(time.Second); err == nil || !strings.Contains(err.Error(), `"other"`) {
		t.Errorf("another game got %v", err)
	}
}
