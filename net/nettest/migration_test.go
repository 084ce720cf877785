package nettest_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

var poor = nettest.Link{RTT: 150 * ms, Loss: 0.05}

// hosted runs body under the server model and the peers', with a host who plays.
func hosted(t *testing.T, c nettest.Config, newGame func() *foretick.Game, body func(*testing.T, *nettest.Match)) {
	t.Helper()
	c.Hosted = true
	for _, c.Model = range append([]foretick.Model{foretick.Server}, peerModels...) {
		t.Run(string(c.Model), func(t *testing.T) {
			nettest.Run(t, newGame, c, func(t *testing.T, m *nettest.Match) {
				nettest.Script(m.Host(), fixture.Wander(7, 9, true))
				body(t, m)
			})
		})
	}
}

func uploading(m *nettest.Match, link nettest.Link, kbps int) *nettest.Client {
	c := m.JoinWith(link, func(c *play.Config) { c.UploadKbps = kbps })
	nettest.Script(c, fixture.Wander(7, 9, true))
	return c
}

func order(c *nettest.Client) (players []foretick.PlayerID) {
	for _, s := range c.Successors() {
		players = append(players, s.Player)
	}
	return players
}

func hosts(clients ...*nettest.Client) (players []foretick.PlayerID) {
	for _, c := range clients {
		if c.Hosting() {
			players = append(players, c.Player())
		}
	}
	return players
}

// requirePlaying checks that each client has had so many migrations, and plays on.
func requirePlaying(t *testing.T, m *nettest.Match, migrations int, clients ...*nettest.Client) {
	t.Helper()
	var before []float64
	for _, c := range clients {
		before = append(before, c.Report().MetresMoved)
	}
	m.Run(2 * sec)
	for i, c := range clients {
		if r := c.Report(); c.Status().State != play.Playing || r.Migrations != migrations || r.MetresMoved < before[i]+1 || r.Desyncs > 0 || bodyOf(m, c) == 0 {
			t.Fatalf("player %d: got %+v and %+v; want play after %d migrations", c.Player(), c.Status(), r, migrations)
		}
	}
	m.RequireConverged()
}

func TestTheOrderOfSuccessionIsPublished(t *testing.T) {
	hosted(t, nettest.Config{}, fixture.New, func(t *testing.T, m *nettest.Match) {
		slow, distant, best := uploading(m, near, 1000), uploading(m, nettest.Link{RTT: 200 * ms}, 5000), uploading(m, nettest.Link{RTT: 38 * ms}, 5000)
		web := m.JoinWith(near, func(c *play.Config) { c.UploadKbps, c.Device.Platform = 90000, foretick.Web })
		m.Ready()
		m.Run(3 * sec)
		if got, want := order(web), []foretick.PlayerID{best.Player(), distant.Player(), slow.Player()}; !slices.Equal(got, want) {
			t.Fatalf("the order is %v; want %v", got, want)
		}
		for _, s := range slow.Successors() {
			if s.Takeover < 600*ms || s.Takeover > 2*sec {
				t.Errorf("player %d would take %v", s.Player, s.Takeover)
			}
		}
		if score := slow.Successors()[0].Score; score < 3500-2*44 || score > 3500-2*32 {
			t.Errorf("5 Mbps at 38 ms scores %v", score)
		}
	})
}

func TestATieGoesToTheLowestID(t *testing.T) {
	hosted(t, nettest.Config{}, fixture.New, func(t *testing.T, m *nettest.Match) {
		a, b := uploading(m, near, 3000), uploading(m, near, 3000)
		m.Ready()
		m.Run(3 * sec)
		if s := b.Successors(); len(s) != 2 || s[0].Score != s[1].Score || s[0].Player != a.Player() {
			t.Errorf("the order is %+v", s)
		}
	})
}

func TestPlayResumesAfterTheHostDiesTwice(t *testing.T) {
	// Each machine sees only what is near it, so a successor must have been told the rest.
	c := nettest.Config{Tune: func(p *foretick.Profile) { p.InterestRadius = 100 }}
	hosted(t, c, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := []*nettest.Client{uploading(m, poor, 9000), uploading(m, poor, 6000), uploading(m, poor, 2000), uploading(m, poor, 1000)}
		m.Ready()
		var hidden ecs.Entity
		m.InRules(func(c *foretick.Context) {
			hidden = fixture.Drift(c, geom.Vec3{X: 5000}, geom.Vec2{})
			ecs.Get[fixture.Body](c.World(), fixture.BodyOf(c.World(), clients[3].Player())).Score = 42
		})
		body, host := bodyOf(m, clients[3]), m.Host()
		for n := 1; n <= 2; n++ {
			m.Run(6 * sec)
			tick, died := m.Tick(), time.Now()
			host.Kill()
			m.RunUntil(2*sec, clients[0].Hosting)
			if lost := int(tick) - int(m.Tick()); lost > 60 {
				t.Errorf("%d ticks were lost", lost)
			}
			m.Run(2*sec - time.Since(died))
			for _, c := range clients {
				if c.Status().State != play.Playing || c.Status().Stalled && m.Model() == foretick.Rollback && c.Context().Tick() < tick {
					t.Errorf("2 s on, player %d is %+v", c.Player(), c.Status())
				}
			}
			requirePlaying(t, m, n, clients...)
			if w := m.Authority(); fixture.BodyOf(w, host.Player()) != 0 || bodyOf(m, clients[len(clients)-1]) != body || ecs.Get[fixture.Body](w, body).Score != 42 || !w.Alive(hidden) {
				t.Fatal("the world did not persist, or the old host's pawn did")
			}
			for _, c := range clients {
				if r := c.Report(); r.LongestSilenceMillis > 2000 || r.LongestSilenceMillis < 1000 || r.PacketsLost == 0 || r.Reconnects > 0 {
					t.Errorf("got %+v; want from 1 to 2 s of silence, and loss", r)
				}
			}
			t.Logf("the longest silence is %d ms", clients[len(clients)-1].Report().LongestSilenceMillis)
			host, clients = clients[0], clients[1:]
		}
	})
}

func TestRandomStateSurvivesAMigration(t *testing.T) {
	luck := map[bool]uint32{}
	for _, dies := range []bool{false, true} {
		nettest.Run(t, fixture.New, nettest.Config{Hosted: true}, func(_ *testing.T, m *nettest.Match) {
			wandering(m, poor, poor)
			m.Ready()
			if m.Run(2 * sec); dies {
				m.Host().Kill()
			}
			m.RunUntil(20*sec, func() bool { return m.Tick() >= 600 })
			luck[dies] = ecs.Resource[fixture.Tally](m.Authority()).Luck
		})
	}
	if luck[true] != luck[false] || luck[true] == 0 {
		t.Errorf("the stream drew %v", luck)
	}
}

func TestNoConfirmedTickIsLostAmongPeers(t *testing.T) {
	for _, model := range peerModels {
		nettest.Run(t, fixture.New, nettest.Config{Model: model, Hosted: true}, func(t *testing.T, m *nettest.Match) {
			nettest.Script(m.Host(), fixture.Wander(7, 1, true))
			heir, witness := uploading(m, near, 9000), uploading(m, near, 1000)
			m.Ready()
			m.Run(2 * sec)
			// Only the witness gets the host's last inputs.
			heir.SetLink(nettest.Link{Loss: 1})
			m.Run(100 * ms)
			m.Host().Kill()
			heir.SetLink(near)
			m.Run(500 * ms)
			if model == foretick.Rollback && heir.Context().Tick() >= witness.Context().Tick() {
				t.Fatal("the witness has confirmed no tick that the heir lacks")
			}
			m.Run(2 * sec)
			requirePlaying(t, m, 1, heir, witness)
			if heir.Report().HashesCompared == 0 || witness.Report().Reconnects > 0 || !heir.Hosting() {
				t.Errorf("got %+v", heir.Report())
			}
		})
	}
}

func TestTheSecondHeirStepsUp(t *testing.T) {
	hosted(t, nettest.Config{}, fixture.New, func(t *testing.T, m *nettest.Match) {
		first, second := uploading(m, poor, 9000), uploading(m, poor, 8000)
		rest := append(wandering(m, poor, poor), second)
		m.Ready()
		m.Run(4 * sec)
		m.Host().Kill()
		first.Kill()
		m.Run(3 * sec)
		requirePlaying(t, m, 1, rest...)
		if got := hosts(rest...); !slices.Equal(got, []foretick.PlayerID{second.Player()}) || second.Report().LongestSilenceMillis > 2000 {
			t.Errorf("the hosts are %v, after %d ms", got, second.Report().LongestSilenceMillis)
		}
	})
}

func TestASecondOfSilenceMovesNothing(t *testing.T) {
	hosted(t, nettest.Config{}, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, poor, poor, near)
		m.Ready()
		for range 3 {
			m.Run(2 * sec)
			m.Host().Partition(true)
			m.Run(sec)
			m.Host().Partition(false)
		}
		// Peers stall for one that is cut off, and must not take that for the host's death.
		clients[0].Partition(true)
		m.Run(3 * sec)
		clients[0].Partition(false)
		requirePlaying(t, m, 0, clients...)
		if clients[2].Report().LongestSilenceMillis < 1000 || len(hosts(clients...)) > 0 {
			t.Errorf("got %+v", clients[2].Report())
		}
	})
}

func TestAHandOverNeedsNoMajority(t *testing.T) {
	hosted(t, nettest.Config{}, fixture.New, func(t *testing.T, m *nettest.Match) {
		guest := uploading(m, poor, 0)
		m.Ready()
		m.Run(3 * sec)
		m.Host().HandOver()
		m.RunUntil(sec, guest.Hosting)
		requirePlaying(t, m, 1, guest)
		if s := m.Host().Status(); s.Cause != play.Finished || bodyOf(m, m.Host()) != 0 {
			t.Errorf("the old host ended with %+v", s)
		}
	})
}

func TestALoneSurvivorTakesOverOnlyIfAllowed(t *testing.T) {
	for _, allowed := range []bool{false, true} {
		c := nettest.Config{Adjust: func(c *play.Config) { c.TakeOverAlone = allowed }}
		hosted(t, c, fixture.New, func(t *testing.T, m *nettest.Match) {
			guest := uploading(m, far, 0)
			m.Ready()
			m.Run(3 * sec)
			m.Host().Kill()
			if m.Run(8 * sec); allowed {
				requirePlaying(t, m, 1, guest)
				return
			}
			if !guest.Status().Reconnecting || guest.Hosting() {
				t.Errorf("got %+v; want it to try to reconnect", guest.Status())
			}
			if m.Run(30 * sec); guest.Status().Cause != play.TimedOut {
				t.Errorf("got %+v; want it to have given up", guest.Status())
			}
		})
	}
}

func TestADeposedHostYields(t *testing.T) {
	hosted(t, nettest.Config{}, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, far, far, far)
		m.Ready()
		m.Run(3 * sec)
		m.Host().Partition(true)
		m.Run(3 * sec)
		if !m.Host().Hosting() || len(hosts(clients...)) != 1 {
			t.Fatalf("want two hosts while they are apart, not %v", hosts(append(clients, m.Host())...))
		}
		m.Host().Partition(false)
		m.RunUntil(3*sec, func() bool { return m.Host().Status().Cause == play.Replaced })
		requirePlaying(t, m, 1, clients...)
	})
}

func TestAPlayerWhoMissedTheMigrationFindsTheNewHost(t *testing.T) {
	hosted(t, nettest.Config{}, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := append(wandering(m, far, far, far), uploading(m, far, 100))
		m.Ready()
		m.Run(3 * sec)
		body := bodyOf(m, clients[3])
		clients[3].Partition(true)
		m.Host().Kill()
		m.Run(10 * sec)
		clients[3].Partition(false)
		m.RunUntil(10*sec, func() bool { return clients[3].Status().State == play.Playing })
		if requirePlaying(t, m, 1, clients...); bodyOf(m, clients[3]) != body {
			t.Error("it has another body")
		}
	})
}

func TestADedicatedServerNeverMigrates(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, far, far, far)
		m.Ready()
		m.Run(3 * sec)
		for _, c := range clients {
			c.Partition(true)
		}
		if m.Run(8 * sec); len(hosts(clients...))+len(order(clients[0])) > 0 || !clients[0].Status().Reconnecting {
			t.Errorf("got hosts %v and %+v", hosts(clients...), clients[0].Status())
		}
	})
}

func TestASpectatorMissesNoEventOfAWorldThatANewHostStartsAfresh(t *testing.T) {
	type toll struct{}
	heard := map[foretick.Tick]bool{}
	game := with(func(g *foretick.Game) {
		foretick.DeclareEvent[toll](g, foretick.EventOptions{Reliable: true})
		g.AddSystem(foretick.Rules, "toll", func(c *foretick.Context) { foretick.Emit(c, 0, foretick.ToAll(), toll{}) })
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[toll]) {
			if len(slices.Collect(c.LocalPlayers())) == 0 {
				heard[e.Tick] = true
			}
		})
	})
	nettest.Run(t, game, nettest.Config{Hosted: true}, func(t *testing.T, m *nettest.Match) {
		heir, watcher := uploading(m, nettest.Link{RTT: 400 * ms}, 9000), m.Spectate(near)
		m.Ready()
		m.Run(2 * sec)
		m.InRules(func(c *foretick.Context) { c.Travel(foretick.Destination{}) })
		m.Run(100 * ms)
		m.Host().HandOver()
		m.RunUntil(3*sec, heir.Hosting)
		clear(heard)
		m.Run(4 * sec)
		for tick := foretick.Tick(20); tick < 150; tick++ {
			if !heard[tick] {
				t.Fatalf("it did not hear tick %d, and is %+v", tick, watcher.Status())
			}
		}
	})
}

func TestAPeerIsNoReadySuccessorUntilItHasTheState(t *testing.T) {
	nettest.Run(t, furnished, nettest.Config{Model: foretick.Rollback, Hosted: true}, func(t *testing.T, m *nettest.Match) {
		m.Ready()
		m.InRules(litter(20, 0))
		m.Run(sec)
		late := uploading(m, far, 9000)
		m.RunUntil(sec, func() bool { return late.Report().ID != 0 })
		m.Host().HandOver()
		m.Run(2 * sec)
		requirePlaying(t, m, 1, late)
		if count[Ledger](late.World()) != 20 {
			t.Errorf("it has %d ledgers", count[Ledger](late.World()))
		}
	})
}
