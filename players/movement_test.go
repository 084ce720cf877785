package players_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/testrun"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/motion"
	"github.com/foretick/foretick/systems/smoothing"
)

func walkAbout(t *testing.T, game func() *foretick.Game, link nettest.Link, d time.Duration) (r foretick.PlayerReport) {
	nettest.Run(t, game, nettest.Config{Seed: 1}, func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(link), m.Join(link)
		a.Control(wander(1))
		b.Control(wander(2))
		m.Ready()
		m.Run(d)
		r = a.Report()
		t.Logf("%v: %d corrections in %d ticks, %d snapshots compared, %d late inputs, lead %.2f ticks, %.0f m",
			link, r.Corrections, r.Ticks, r.SnapshotsCompared, r.LateInputs, r.MeanInputLeadTicks, r.MetresMoved)
		if r.MetresMoved < d.Seconds() || float64(r.SnapshotsCompared) < 20*d.Seconds() {
			t.Errorf("too little happened: %+v", r)
		}
	})
	return r
}

func TestASteadyLinkNeedsNoCorrection(t *testing.T) {
	d := testrun.Length(20*time.Second, time.Minute)
	if testing.Short() {
		d = 10 * time.Second
	}
	for _, rtt := range []time.Duration{0, 100 * ms, 250 * ms} {
		if r := walkAbout(t, newGame(players.Config{}, withClutter), nettest.Link{RTT: rtt}, d); r.Corrections != 0 {
			t.Errorf("%d corrections at %v", r.Corrections, rtt)
		}
	}
}

func TestALossyLinkNeedsFewCorrections(t *testing.T) {
	d := testrun.Length(2*time.Minute, 10*time.Minute)
	if testing.Short() {
		d = time.Minute
	}
	r := walkAbout(t, newGame(players.Config{}, withClutter), nettest.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}, d)
	if r.Corrections*1000 > r.Ticks || r.MeanInputLeadTicks > 4 || r.PacketsLost == 0 {
		t.Errorf("want loss, at most 1 correction in 1,000 ticks and a lead of at most 4; got %+v", r)
	}
}

func TestWithoutInputRoundingCorrectionsAppear(t *testing.T) {
	unrounded := func(g *foretick.Game) { g.Replace(foretick.RoundInputSystem, func(*foretick.Context) {}) }
	if r := walkAbout(t, newGame(players.Config{}, unrounded), nettest.Link{RTT: 100 * ms}, 10*time.Second); r.Corrections < 10 {
		t.Errorf("only %d corrections", r.Corrections)
	}
}

// byHand runs movement through PredictedMovement, in place of the built-in systems.
func byHand(g *foretick.Game) {
	var movement players.PredictedMovement
	g.Replace(players.IntentSystem, func(*foretick.Context) {})
	g.Replace(motion.WalkSystem, func(c *foretick.Context) {
		for q := ecs.NewFilter1[players.Pawn](c.World()).Query(); q.Next(); {
			movement.Step(c, q.Entity(), foretick.InputOf[players.MoveInput](c, c.OwnerOf(q.Entity())))
		}
	})
	g.Replace(foretick.ReconcileSystem, func(c *foretick.Context) { movement.Reconcile(c) })
}

func TestAShoveIsCorrectedOnceAndOnlyTheVisualLags(t *testing.T) {
	for _, game := range []func() *foretick.Game{newGame(players.Config{}), newGame(players.Config{}, byHand)} {
		nettest.Run(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
			a, b := m.Join(far), m.Join(far)
			nettest.Hold(a, east)
			m.Ready()
			m.Run(2 * time.Second)
			pawn := players.PawnOf(m.Authority(), a.Player())
			m.InRules(func(c *foretick.Context) { ecs.Get[foretick.Transform](c.World(), pawn).Pos.Y += 2 })
			m.RunUntil(time.Second, func() bool { return a.Report().Corrections > 0 })

			want := pawnPos(m.Authority(), a.Player())
			drawn, _ := smoothing.Drawn(a.Context(), pawn)
			if body := pawnPos(a.World(), a.Player()); body.Y != want.Y || want.Y-drawn.Pos.Y < 1 || body.X < 5 {
				t.Errorf("the server has %v; the body is at %v and drawn at %v", want, body, drawn.Pos)
			}
			m.Run(300 * ms)
			if drawn, _ = smoothing.Drawn(a.Context(), pawn); drawn.Pos.Y != want.Y {
				t.Errorf("after 300 ms it is drawn %v m off", want.Y-drawn.Pos.Y)
			}
			m.Run(time.Second)
			wrong, r := a.Mispredictions(), a.Report()
			if r.Corrections != 1 || math.Abs(r.MaxCorrectionMetres-2) > 1e-9 || b.Report().Corrections != 0 {
				t.Errorf("%d corrections of up to %v m, and %d for the bystander", r.Corrections, r.MaxCorrectionMetres, b.Report().Corrections)
			}
			if len(wrong) != 1 || wrong[0].Entity != pawn || wrong[0].Field != "Pos.Y" || wrong[0].Predicted != "0" || wrong[0].Actual != "2" {
				t.Errorf("mispredictions: %v", wrong)
			}
		})
	}
}

func TestPlayersWhoShareAConnectionMoveTheirOwnPawns(t *testing.T) {
	nettest.EveryModel(t, newGame(players.Config{}), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		clients := append(m.JoinTogether(far, 2), m.Join(far))
		m.Ready()
		m.Run(time.Second)
		moves := []geom.Vec2{{X: 1}, {X: -1}, {Y: 1}}
		var starts []geom.Vec3
		for i, c := range clients {
			starts = append(starts, pawnPos(m.Authority(), c.Player()))
			nettest.Hold(c, players.MoveInput{Move: moves[i]})
		}
		m.Run(3 * time.Second)
		for _, c := range clients {
			nettest.Hold(c, players.MoveInput{})
		}
		m.Run(time.Second)
		m.RequireConverged()
		for i, c := range clients {
			moved := pawnPos(c.World(), c.Player()).Sub(starts[i]).XY()
			if moved.Len() < 12 || moved.Normalize() != moves[i] || c.Report().Corrections != 0 {
				t.Errorf("player %d held %v and moved %v, with %d corrections", c.Player(), moves[i], moved, c.Report().Corrections)
			}
		}
	})
}

func TestWalkersConvergeAfterAnAwfulLink(t *testing.T) {
	nettest.Run(t, newGame(players.Config{}, withClutter), nettest.Config{Seed: 3}, func(t *testing.T, m *nettest.Match) {
		var clients []*nettest.Client
		for i := range 4 {
			c := m.Join(nettest.Link{RTT: 150 * ms, Jitter: 30 * ms, Loss: 0.2, Dup: 0.05, Reorder: 0.1})
			c.Control(wander(uint64(i)))
			clients = append(clients, c)
		}
		m.Ready()
		m.Run(10 * time.Second)
		for _, c := range clients {
			nettest.Hold(c, players.MoveInput{})
		}
		m.Run(2 * time.Second)
		m.RequireConverged()
		for _, c := range clients {
			if r := c.Report(); r.MetresMoved < 10 || r.PacketsLost == 0 {
				t.Errorf("too little happened: %+v", r)
			}
		}
	})
}

// mirrored walks against the stick, and shows each correction at once.
type mirrored struct {
	players.PredictedMovement
	corrected *int
}

func (m mirrored) Step(c *foretick.Context, pawn ecs.Entity, in players.MoveInput) {
	in.Move = in.Move.Scale(-1)
	m.PredictedMovement.Step(c, pawn, in)
}

func (m mirrored) Reconcile(c *foretick.Context) []foretick.Correction {
	moved := c.Reconcile()
	*m.corrected += len(moved)
	return moved
}

func TestAReplacedStepMovesPawnsEverywhere(t *testing.T) {
	everyWay(t, newGame(players.Config{Movement: mirrored{corrected: new(int)}}), func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(lossy), m.Join(lossy)
		var npc ecs.Entity
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			npc = c.Spawn(0)
			motion.AddWalker(c.World(), npc, motion.DefaultParams(), foretick.Transform{})
			ecs.Get[components.Intent](c.World(), npc).Move = east.Move
		})
		nettest.Hold(a, east)
		m.Run(3 * time.Second)
		for _, w := range []*ecs.World{m.Authority(), a.World(), b.World()} {
			other, _ := ecs.Read[foretick.Transform](w, npc)
			if pos := pawnPos(w, a.Player()); pos.X > -10 || other.Pos.X < 10 {
				t.Errorf("the pawn is at %v and the NPC at %v; want only the pawn mirrored", pos, other.Pos)
			}
		}
	})
}

func TestAReplacedMovementResimulatesAndReconciles(t *testing.T) {
	corrected := 0
	nettest.Run(t, newGame(players.Config{Movement: mirrored{corrected: &corrected}}), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		nettest.Hold(a, east)
		m.Ready()
		m.Run(2 * time.Second)
		pawn := players.PawnOf(m.Authority(), a.Player())
		m.InRules(func(c *foretick.Context) { ecs.Get[foretick.Transform](c.World(), pawn).Pos.Y += 2 })
		m.RunUntil(time.Second, func() bool { return corrected > 0 })
		if drawn, _ := smoothing.Drawn(a.Context(), pawn); drawn.Pos.Y < 0.5 {
			t.Errorf("with no smoothing it is drawn at %v", drawn.Pos)
		}
		m.Run(time.Second)
		// A resimulation by the default step would have been corrected again.
		if r := a.Report(); corrected != 1 || r.Corrections != 1 {
			t.Errorf("Reconcile saw %d corrections of %d; want 1 of 1", corrected, r.Corrections)
		}
	})
}

func TestAStepFollowsAnIntentThatTheGameChangedAndKeepsItsPresses(t *testing.T) {
	presses := 0
	meddle := func(g *foretick.Game) {
		intents := func(c *foretick.Context, visit func(*components.Intent)) {
			for q := ecs.NewFilter1[components.Intent](c.World()).Query(); q.Next(); {
				visit(q.Get())
			}
		}
		g.AddSystem(foretick.Simulate, "lure", func(c *foretick.Context) {
			intents(c, func(in *components.Intent) { in.Move = west.Move })
		}, foretick.After(players.IntentSystem), foretick.Before(motion.WalkSystem))
		g.AddSystem(foretick.Rules, "count", func(c *foretick.Context) {
			intents(c, func(in *components.Intent) { presses += int(in.Pressed / components.Use) })
		})
	}
	nettest.Run(t, newGame(players.Config{}, meddle), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		m.Run(time.Second)
		nettest.Hold(a, players.MoveInput{Move: east.Move, Buttons: components.Use})
		m.Run(time.Second)
		if pos := pawnPos(m.Authority(), a.Player()); pos.X > -8 || presses != 1 {
			t.Errorf("it is at %v after %d presses", pos, presses)
		}
	})
}

func TestAMovementThatCouldNotRunIsRefused(t *testing.T) {
	for name, install := range map[string]func(*foretick.Game){
		"Bare": func(g *foretick.Game) { players.Install(g, players.Config{Bare: true, Movement: mirrored{}}) },
		"replaced already": func(g *foretick.Game) {
			g.Replace(foretick.ReconcileSystem, func(*foretick.Context) {})
			players.Install(g, players.Config{Movement: mirrored{}})
		},
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if message, _ := recover().(string); !strings.Contains(message, name) {
					t.Errorf("it panicked with %q", message)
				}
			}()
			install(foretick.NewGame("refused"))
		})
	}
}
