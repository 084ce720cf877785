package combat_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
)

// A witness keeps what each world presented.
type witness struct {
	effects  map[*ecs.World]int
	statuses map[*ecs.World][]foretick.EventStatus
	results  []combat.Result
	// naive counts the effects of a presenter that keeps no history: it plays its
	// own guesses, and plays a confirmed shot unless it controls the shooter now.
	naive map[*ecs.World]int
}

func newWitness() *witness {
	return &witness{effects: map[*ecs.World]int{}, statuses: map[*ecs.World][]foretick.EventStatus{}, naive: map[*ecs.World]int{}}
}

func (w *witness) install(g *foretick.Game) {
	foretick.OnEvent(g, func(c *foretick.Context, _ foretick.Event[combat.Fired]) { w.effects[c.World()]++ })
	foretick.OnEventStatus(g, func(c *foretick.Context, e foretick.Event[combat.Fired]) {
		w.statuses[c.World()] = append(w.statuses[c.World()], e.Status)
		if e.Status == foretick.EventPredicted || e.Status == foretick.EventConfirmed && !c.IsLocal(c.OwnerOf(e.Source)) {
			w.naive[c.World()]++
		}
	})
	combat.OnResult(g, func(_ *foretick.Context, r combat.Result) { w.results = append(w.results, r) })
}

func pair(m *nettest.Match) (a, b *nettest.Client) { return pairOn(m, nettest.Link{RTT: 100 * ms}) }

// pairOn returns players 1 and 2.
func pairOn(m *nettest.Match, link nettest.Link) (a, b *nettest.Client) {
	a, b = m.Join(link), m.Join(link)
	m.Ready()
	m.Run(time.Second)
	if a.Player() > b.Player() {
		return b, a
	}
	return a, b
}

func TestEachOrderingGivesOneEffectAndOneOutcome(t *testing.T) {
	type list = []nettest.Messages
	state, broadcast := nettest.States(), nettest.EventsOf[combat.Fired]()
	request, reply := nettest.CommandsOf[combat.ShotRequest](), nettest.ResultsOf[combat.ShotRequest]()
	for name, c := range map[string]struct {
		hold, drop, twice list
		outcome           combat.Outcome
		paths             []combat.Path
	}{
		"reply first":     {hold: list{state, broadcast}, outcome: combat.Hit, paths: []combat.Path{combat.ByReply}},
		"state first":     {hold: list{reply, broadcast}, outcome: combat.Hit, paths: []combat.Path{combat.ByState}},
		"broadcast first": {hold: list{reply, state}, outcome: combat.Hit, paths: []combat.Path{combat.ByReply, combat.ByState}},
		"request lost":    {drop: list{request}, outcome: combat.TimedOut, paths: []combat.Path{combat.ByTimeout}},
		"reply lost":      {drop: list{reply}, outcome: combat.Hit, paths: []combat.Path{combat.ByState}},
		"broadcast lost":  {drop: list{broadcast}, outcome: combat.Hit, paths: []combat.Path{combat.ByReply, combat.ByState}},
		"handlers twice":  {twice: list{request, reply, state, broadcast}, outcome: combat.Hit, paths: []combat.Path{combat.ByReply, combat.ByState}},
	} {
		t.Run(name, func(t *testing.T) {
			seen := newWitness()
			nettest.Run(t, setup{weapon: pistol, extra: seen.install}.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
				a, b := pair(m)
				for _, kind := range c.hold {
					a.Withhold(kind)
				}
				for _, kind := range c.drop {
					a.Drop(kind)
				}
				for _, kind := range c.twice {
					a.Twice(kind)
				}
				fireOnce(a)
				if m.Run(40 * ms); seen.effects[a.World()] != 1 || len(seen.results) != 0 {
					t.Errorf("before any answer: %d effects and results %v", seen.effects[a.World()], seen.results)
				}
				if m.Run(400 * ms); name == "broadcast first" && (len(seen.statuses[a.World()]) != 2 || len(seen.results) != 0) {
					t.Errorf("the broadcast did not come first: %v, %v", seen.statuses[a.World()], seen.results)
				}
				for _, kind := range c.hold {
					a.Release(kind)
				}
				m.Run(4 * time.Second)

				fired, fate := 0, foretick.EventCancelled
				if c.outcome.Fired() {
					fired, fate = 1, foretick.EventConfirmed
				}
				if len(seen.results) != 1 || seen.results[0].Outcome != c.outcome || !slices.Contains(c.paths, seen.results[0].Path) {
					t.Errorf("results %+v, want one %v by %v", seen.results, c.outcome, c.paths)
				}
				if got := seen.statuses[a.World()]; !slices.Equal(got, []foretick.EventStatus{foretick.EventPredicted, fate}) {
					t.Errorf("the effect was %v, want predicted and %v", got, fate)
				}
				got := [...]int{seen.effects[a.World()], seen.effects[b.World()], spent(a.World(), 1), spent(m.Authority(), 1), int(damageTo(m.Authority(), 2))}
				if want := [...]int{1, fired, fired, fired, 10 * fired}; got != want {
					t.Errorf("effects on each client, rounds spent on client and server, and damage: %v, want %v", got, want)
				}
			})
		})
	}
}

func TestALostRequestIsCancelledByALaterSequence(t *testing.T) {
	seen := newWitness()
	game := setup{weapon: pistol, extra: seen.install, config: combat.Config{Timeout: -1}}.game
	nettest.Run(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, _ := pair(m)
		a.Drop(nettest.CommandsOf[combat.ShotRequest]())
		fireOnce(a)
		m.Run(5 * time.Second)
		a.Release(nettest.CommandsOf[combat.ShotRequest]())
		fireOnce(a)
		m.Run(time.Second)
		outcomes := map[uint16]combat.Outcome{}
		for _, r := range seen.results {
			outcomes[r.Key.Seq] = r.Outcome
		}
		if r := a.Report(); len(seen.results) != 2 || outcomes[1] != combat.Lost || outcomes[2] != combat.Hit || r.EventsCancelled != 1 || seen.effects[a.World()] != 2 {
			t.Errorf("results %+v, %d effects, %d cancelled", seen.results, seen.effects[a.World()], r.EventsCancelled)
		}
	})
}

func TestStateAloneSettlesAHundredShots(t *testing.T) {
	seen := newWitness()
	game := setup{weapon: stutter, extra: seen.install, config: combat.Config{Timeout: -1}}.game
	nettest.Run(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, _ := pair(m)
		reply, p := nettest.ResultsOf[combat.ShotRequest](), a.Player()
		a.Drop(reply)
		a.Drop(nettest.EventsOf[combat.Fired]())
		a.Withhold(nettest.States())
		nettest.Script(a, func(c *foretick.Context, p foretick.PlayerID) players.MoveInput {
			if combat.PendingShots(c.World(), p) < 100 {
				return press(components.Fire)
			}
			return press(0)
		})
		m.Run(4 * time.Second)
		nettest.Hold(a, press(0))
		last := shooter(m.Authority(), p).Last
		if n, s := combat.PendingShots(a.World(), p), streamOf(m.Authority(), last.Epoch); n != 100 || s.Resolved != 100 || len(seen.results) != 0 {
			t.Fatalf("%d pending, %d resolved on the server, %d results", n, s.Resolved, len(seen.results))
		}
		a.Release(nettest.States())
		m.Run(500 * ms)
		if s := streamOf(a.World(), last.Epoch); s.Source != last.Source || s.Resolved != 100 || combat.PendingShots(a.World(), p) != 0 || len(seen.results) != 100 {
			t.Fatalf("the client has %+v, %d pending and %d results", s, combat.PendingShots(a.World(), p), len(seen.results))
		}
		for i, r := range seen.results {
			if key := (combat.Key{Source: last.Source, Epoch: last.Epoch, Seq: uint16(i + 1)}); r != (combat.Result{Player: p, Key: key, Outcome: combat.Hit, Path: combat.ByState}) {
				t.Fatalf("result %d is %+v", i, r)
			}
		}
		got := [...]int{spent(a.World(), p), spent(m.Authority(), p), seen.effects[a.World()], a.Report().Hits, a.Seen(reply)}
		if want := [...]int{100, 100, 100, 100, 0}; got != want {
			t.Errorf("spent on client and server, effects, hits and replies: %v, want %v", got, want)
		}
	})
}

func TestAHeldEffectPlaysOnceWhateverBecomesOfTheShooter(t *testing.T) {
	for name, change := range map[string]func(*foretick.Context){
		"death":           func(c *foretick.Context) { spawnerOf(c).Respawn(c, 1) },
		"unpossession":    func(c *foretick.Context) { spawnerOf(c).Unpossess(c, 1) },
		"change of owner": func(c *foretick.Context) { spawnerOf(c).Possess(c, 2, players.PawnOf(c.World(), 1)) },
	} {
		t.Run(name, func(t *testing.T) {
			seen := newWitness()
			// The event is delivered, but the system that checks and plays it is held.
			held := false
			gate := func(g *foretick.Game) {
				seen.install(g)
				g.Configure(foretick.EventsSystem, foretick.If(func(*foretick.Context) bool { return !held }))
			}
			nettest.Run(t, setup{weapon: pistol, extra: gate}.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
				a, b := pair(m)
				broadcast := nettest.EventsOf[combat.Fired]()
				a.Withhold(broadcast)
				b.Withhold(broadcast)
				fireOnce(a)
				m.Run(40 * ms)
				held = true
				m.Run(300 * ms)
				m.InRules(func(c *foretick.Context) {
					if name == "death" {
						combat.Damage(c, combat.Blow{Target: players.PawnOf(c.World(), 1), Amount: 1e7})
					}
				})
				m.Run(200 * ms)
				m.InRules(change)
				m.Run(500 * ms)
				if seen.effects[a.World()] != 1 || seen.effects[b.World()] != 0 {
					t.Fatalf("while held: %d and %d effects", seen.effects[a.World()], seen.effects[b.World()])
				}
				a.Release(broadcast)
				b.Release(broadcast)
				held = false
				m.Run(3 * time.Second)
				if a.Seen(broadcast) == 0 || seen.effects[a.World()] != 1 || seen.effects[b.World()] != 1 || len(seen.results) != 1 || seen.results[0].Outcome != combat.Hit {
					t.Errorf("%d and %d effects, results %+v", seen.effects[a.World()], seen.effects[b.World()], seen.results)
				}
				if seen.naive[a.World()] == 1 && seen.naive[b.World()] == 1 {
					t.Error("asking who controls the shooter now would pass too, so this proves nothing")
				}
			})
		})
	}
}

func TestAResultReachesWhoAskedAfterTheWeaponChangesHands(t *testing.T) {
	seen := newWitness()
	nettest.Run(t, setup{weapon: pistol, extra: seen.install}.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, b := pair(m)
		a.Drop(nettest.ResultsOf[combat.ShotRequest]())
		a.Withhold(nettest.States())
		fireOnce(a)
		m.Run(300 * ms)
		m.InRules(func(c *foretick.Context) { spawnerOf(c).Possess(c, b.Player(), players.PawnOf(c.World(), a.Player())) })
		fireOnce(a) // which still thinks that it has the weapon
		m.Run(300 * ms)
		a.Release(nettest.States())
		m.Run(time.Second)
		if r := seen.results; len(r) != 2 || r[0].Outcome != combat.Hit || r[1].Outcome != combat.Stale || r[1].Player != a.Player() {
			t.Errorf("results %+v", r)
		}
		if m.Report().Server.Strikes != 0 || spent(m.Authority(), b.Player()) != 1 || b.Report().Shots != 0 {
			t.Errorf("%d strikes, %d spent", m.Report().Server.Strikes, spent(m.Authority(), b.Player()))
		}
	})
}
