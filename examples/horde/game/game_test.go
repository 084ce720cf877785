package game

import (
	"flag"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/save"
	"github.com/foretick/foretick/systems/grid"
)

var measure = flag.Bool("measure", false, "take the long samples of TestBytes")

var far = nettest.Link{RTT: 100 * time.Millisecond, Loss: 0.02}

func with(bugs, seconds int) nettest.Config {
	return nettest.Config{Settings: foretick.WithSettings(Settings{bugs, seconds})}
}

func runOf(m *nettest.Match) *Run { return ecs.Resource[Run](m.Authority()) }

func progressOf(m *nettest.Match) *Progress { return ecs.Resource[Progress](m.Authority()) }

func send[C any](t *testing.T, c *nettest.Client, command C) {
	t.Helper()
	if _, err := foretick.SendCommand(c.Context(), c.Player(), command); err != nil {
		t.Fatal(err)
	}
}

func place(c *foretick.Context, p foretick.PlayerID, at grid.Point) {
	ecs.Get[foretick.Transform](c.World(), players.PawnOf(c.World(), p)).Teleport(grid.Of(c.World()).Center(at).WithZ(0))
}

// playAWave has two bots on a couch and a remote one dig, fight, shop and start the next wave.
func playAWave(t *testing.T, m *nettest.Match) {
	crew := append(m.JoinTogether(nettest.Link{RTT: 20 * time.Millisecond}, 2), m.Join(far))
	m.Ready()
	for _, c := range crew {
		c.Bot(foretick.Fight)
	}
	m.RunUntil(2*time.Second, func() bool { return runOf(m).Stage == Wave })
	// The rim is too far for a short wave, so some bugs start around the camp, and the crew with savings.
	m.InRules(func(c *foretick.Context) {
		ecs.Resource[Progress](c.World()).Gems += 20
		for i := range 60 {
			pos := geom.Vec2{X: 4.5 * Tile}.Rotate(float64(i)).Add(geom.Vec2{X: Columns * Tile / 2, Y: Rows * Tile / 2})
			bug := c.Spawn(0)
			ecs.Set(c.World(), bug, Bug{Breed(i % 3), Breed(i % 3).health(1)})
			ecs.Set(c.World(), bug, foretick.Transform{Pos: pos.WithZ(0)})
		}
	})
	m.RunUntil(8*time.Second, func() bool { return runOf(m).Stage == Shop })
	earned := progressOf(m).Gems
	m.RunUntil(8*time.Second, func() bool { return runOf(m).Wave == 2 })
	m.RequireConverged()
	dug := 0
	m.InRules(func(c *foretick.Context) {
		dug = 0
		for i := range Columns * Rows {
			if grid.Of(c.World()).At(point(i)) != cave(c, point(i)) {
				dug++
			}
		}
	})
	if p := progressOf(m); runOf(m).Kills < 20 || dug < 3 || earned <= 20 || slices.Max(p.Levels[:]) == 0 || p.BestWave != 1 {
		t.Errorf("%+v, %+v, %d cells dug, %d gems earned; want kills, digging and a purchase", runOf(m), p, dug, earned)
	}
	for _, c := range crew {
		if r := c.Report(); r.MetresMoved < 5 || r.MetresMoved > 60 || r.Desyncs != 0 {
			t.Errorf("player %d moved %v m, with %d desyncs", r.ID, r.MetresMoved, r.Desyncs)
		}
	}
	if r := crew[2].Report(); m.Model() == foretick.Rollback && r.Rollbacks == 0 || m.Model() == foretick.Server && r.SnapshotsCompared == 0 {
		t.Errorf("nothing was predicted: %+v", r)
	}
}

func TestEveryModel(t *testing.T) {
	config := with(60, 5)
	config.Seed = 2 // how much the bots dig in one short wave depends on the cave
	nettest.EveryModel(t, New, config, playAWave)
}

func TestSync(t *testing.T) { nettest.SyncTest(t, New, with(100, 5), playAWave) }

func TestOrder(t *testing.T) { nettest.OrderTest(t, New, with(100, 5), playAWave) }

func TestTheLobbyWaitsForAllWhoAreThere(t *testing.T) {
	nettest.EveryModel(t, New, with(0, 60), func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		b := a.AddPlayer(foretick.WithPayload(Pick{Sapper}))
		m.Run(time.Second)
		nettest.Hold(a, Input{Move: geom.Vec2{X: 1}})
		send(t, a, Pick{Lancer})
		send(t, a, Ready{Lobby, true})
		start := Crew(m.Authority())[0].Pos
		m.Run(time.Second)
		crew := Crew(m.Authority())
		if len(crew) != 2 || crew[0].Class != Lancer || crew[1].Class != Sapper || crew[0].Pos != start || runOf(m).Stage != Lobby {
			t.Fatalf("%+v with %+v", runOf(m), crew)
		}
		b.RemovePlayer()
		m.Run(time.Second)
		if crew = Crew(m.Authority()); len(crew) != 1 || crew[0].Pos == start || runOf(m).Stage != Wave {
			t.Errorf("%+v with %+v", runOf(m), crew)
		}
	})
}

// A miner in a sealed room is safe until a door is dug on the side away from the bug.
func TestABugFindsTheDugWayInAndEndsTheRun(t *testing.T) {
	config := with(0, 60)
	config.Model = foretick.Offline
	nettest.Run(t, New, config, func(t *testing.T, m *nettest.Match) {
		a, room := m.Join(far), grid.Point{X: Columns / 2, Y: Rows / 2}
		m.Ready()
		if err := play.Submit(m.Session(), Hurry{}); err != nil {
			t.Fatal(err)
		}
		m.RunUntil(time.Second, func() bool { return runOf(m).Stage == Wave })
		m.InRules(func(c *foretick.Context) {
			for i := range 9 {
				grid.Set(c, room.Add(grid.Point{X: i%3 - 1, Y: i/3 - 1}), Ore)
			}
			grid.Set(c, room, Floor)
			place(c, a.Player(), room)
			MinerOf(c.World(), a.Player()).Hearts = 1
			bug := c.Spawn(0)
			ecs.Set(c.World(), bug, Bug{Runner, 1 << 20})
			ecs.Set(c.World(), bug, foretick.Transform{Pos: grid.Of(c.World()).Center(room.Add(grid.Point{X: -3})).WithZ(0)})
		})
		if m.Run(5 * time.Second); runOf(m).Stage != Wave {
			t.Fatal("the bug got through a wall")
		}
		nettest.Hold(a, Input{Dig: true})
		m.RunUntil(5*time.Second, func() bool { return runOf(m).Stage == Over })
		send(t, a, Ready{Over, true})
		m.Run(time.Second)
		if p := progressOf(m); *runOf(m) != (Run{}) || p.Runs != 1 || p.Gems != oreGems || grid.Of(m.Authority()).Solid(room.Add(grid.Point{X: -1})) {
			t.Errorf("%+v and %+v; want the lobby, a new cave and the gems kept", runOf(m), p)
		}
	})
}

func TestAPurchaseOnAResimulatedTickIsSavedOnce(t *testing.T) {
	var mu sync.Mutex
	var saved []Progress
	// bought counts, for each world, how often it simulated the purchase.
	var bought []*int
	newGame := func() *foretick.Game {
		g, count, before := New(), new(int), 0
		bought = append(bought, count)
		level := func(c *foretick.Context) int { return ecs.Resource[Progress](c.World()).Levels[Boots] }
		g.AddSystem(foretick.Simulate, "before", func(c *foretick.Context) { before = level(c) })
		g.AddSystem(foretick.Publish, "after", func(c *foretick.Context) { *count += level(c) - before })
		return g
	}
	config := with(0, 1)
	config.Model, config.Hosted, config.InputDelay = foretick.Rollback, true, -1
	config.Adjust = func(c *play.Config) {
		c.From = save.Of(Name, Progress{Gems: 100})
		c.Handlers = []play.Handler{play.On(func(_ foretick.Tick, e Checkpoint) {
			mu.Lock()
			defer mu.Unlock()
			if e.Occasion == Bought {
				saved = append(saved, e.Progress)
			}
		})}
	}
	nettest.Run(t, newGame, config, func(t *testing.T, m *nettest.Match) {
		host, guest := m.Host(), m.Join(far)
		m.Ready()
		for _, c := range []*nettest.Client{host, guest} {
			nettest.Script(c, func(c *foretick.Context, _ foretick.PlayerID) Input { return Input{Dig: c.Tick()%2 == 0} })
		}
		send(t, host, Ready{Lobby, true})
		send(t, guest, Ready{Lobby, true})
		m.RunUntil(3*time.Second, func() bool { return runOf(m).Stage == Shop })
		m.Run(500 * time.Millisecond)
		// Both buy the same thing at once, so one of them guesses wrong about who did.
		send(t, host, Buy{Boots, 0})
		send(t, guest, Buy{Boots, 0})
		m.Run(time.Second)
		m.RequireConverged()
		synctest.Wait()
		mu.Lock()
		defer mu.Unlock()
		if want := (Progress{Gems: 80, BestWave: 1, Levels: [Upgrades]int{Boots: 1}}); !slices.Equal(saved, []Progress{want}) {
			t.Errorf("saved %+v; want %+v, once", saved, want)
		}
		if resimulated := slices.DeleteFunc(bought, func(n *int) bool { return *n < 2 }); len(resimulated) < 2 {
			t.Errorf("%d worlds resimulated the purchase; want the host's and the guest's", len(resimulated))
		}
	})
}

// TestBytes measures one remote player of four, from when the horde is full. Plain
// go test takes a short sample under the server model; README.md has the longer ones.
func TestBytes(t *testing.T) {
	if testing.Short() {
		t.Skip("simulates 500 bugs")
	}
	models, length := []foretick.Model{foretick.Server}, 2*time.Second
	if *measure {
		models, length = append(models, foretick.Rollback), 20*time.Second
	}
	for _, model := range models {
		nettest.Run(t, New, nettest.Config{Model: model}, func(t *testing.T, m *nettest.Match) {
			crew := append(m.JoinTogether(far, 3), m.Join(far))
			m.Ready()
			for _, c := range crew {
				c.Bot(foretick.Fight)
			}
			bugs := func() int { return ecs.NewFilter1[Bug](m.Authority()).Count() }
			m.RunUntil(10*time.Second, func() bool { return bugs() == 500 })
			from := crew[3].Report()
			m.Run(length)
			to := crew[3].Report()
			down, up := float64(to.BytesDown-from.BytesDown)/length.Seconds(), float64(to.BytesUp-from.BytesUp)/length.Seconds()
			t.Logf("%s: %.0f bytes a second down (%.1f kbps, peak %.1f), %.0f up (%.1f kbps); %d corrections, %d rollbacks",
				model, down, down/125, to.DownPeakKbps, up, up/125, to.Corrections, to.Rollbacks)
			if seen := ecs.NewFilter1[Bug](crew[3].World()).Count(); seen < 450 {
				t.Errorf("the player has %d bugs", seen)
			}
			profile := New().Modes()[0].Profile
			m.RequireBudget(float64(profile.BudgetKbps), float64(profile.BurstKbps))
		})
	}
}
