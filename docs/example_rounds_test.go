package docs_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/save"
	"github.com/foretick/foretick/systems/match"
)

type Buttons struct{ Tap bool }

// Held is what a pawn's player held on the tick before.
type Held struct {
	Tap bool `net:"owner"`
}

// Tally is a resource.
type Tally struct{ Taps int32 }

func countTaps(c *foretick.Context) {
	for q := ecs.NewFilter1[Held](c.World()).Query(); q.Next(); {
		held, player := q.Get(), c.OwnerOf(q.Entity())
		in := foretick.InputOf[Buttons](c, player)
		if in.Tap && !held.Tap { // just pressed
			match.AddScore(c, player, 1)
			ecs.Resource[Tally](c.World()).Taps++
		}
		held.Tap = in.Tap
	}
}

func newTapRace() *foretick.Game {
	g := foretick.NewGame("taps")
	foretick.UseInput[Buttons](g)
	foretick.Replicate[Held](g)
	foretick.ReplicateResource[Tally](g)
	players.Install(g, players.Config{Bare: true, OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
		ecs.Set(c.World(), pawn, Held{})
	}})
	g.AddSystem(foretick.Rules, "count-taps", countTaps)
	match.Install(g, match.Config{Rules: match.Rules{
		MinPlayers: 2, Round: time.Minute, ScoreLimit: 5, Intermission: 3 * time.Second, WinsNeeded: 2, Rematch: true,
	}})
	return g
}

// banner is what to write at the top of the screen.
func banner(c *foretick.Context) string {
	switch state := match.State(c.World()); state.Phase {
	case components.Warmup:
		return "Waiting for players"
	case components.Playing:
		left, _ := match.Remaining(c)
		return fmt.Sprintf("Round %d: %.0f s", state.Round, left.Seconds())
	default:
		if winner := components.StateOf(c.World(), state.Winner.Player); winner != nil {
			return winner.Name.String() + " wins"
		}
		return "A draw"
	}
}

func TestFiveTapsWinARound(t *testing.T) {
	nettest.EveryModel(t, newTapRace, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		far := nettest.Link{RTT: 100 * time.Millisecond}
		a, b := m.Join(far), m.Join(far)
		m.Ready()
		nettest.Hold(b, Buttons{Tap: true})
		nettest.Script(a, func(c *foretick.Context, _ foretick.PlayerID) Buttons { return Buttons{Tap: c.Tick()%20 < 10} })
		want := components.StateOf(m.Authority(), a.Player()).Name.String() + " wins"
		m.RunUntil(5*time.Second, func() bool { return banner(b.Context()) == want })
		if held := components.StateOf(m.Authority(), b.Player()).Score; held > 1 {
			t.Errorf("one long press scored %d", held)
		}
	})
}

func saveWorld(session *play.Session) error {
	var file *save.File
	if err := session.Inspect(func(c *foretick.Context) { file = save.ExportWorld(c) }); err != nil {
		return err
	}
	return file.Write("world.save")
}

// resume sets a config to start from that.
func resume(config *play.Config) (err error) {
	config.From, err = save.Read("world.save")
	return err
}

func TestAMatchResumesFromItsSave(t *testing.T) {
	t.Chdir(t.TempDir())
	nettest.Run(t, newTapRace, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		m.Join(nettest.Link{})
		m.Ready()
		m.InRules(func(c *foretick.Context) { ecs.Resource[Tally](c.World()).Taps = 7 })
		m.Run(time.Second)
		if err := saveWorld(m.Session()); err != nil {
			t.Fatal(err)
		}
	})
	fromSave := func(config *play.Config) {
		if err := resume(config); err != nil {
			t.Error(err)
		}
	}
	nettest.Run(t, newTapRace, nettest.Config{Adjust: fromSave}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(nettest.Link{})
		m.Ready()
		m.RunUntil(time.Second, func() bool { return ecs.ReadResource[Tally](a.World()).Taps == 7 })
	})
}
