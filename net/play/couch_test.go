package play_test

import (
	"errors"
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

func TestARemovedPlayersCommandsEachGetOneResult(t *testing.T) {
	type wave struct{ N uint8 }
	for _, model := range foretick.Models() {
		inRoom(t, func(r *room) {
			results := map[uint8][]error{}
			newGame := func() *foretick.Game {
				g := fixture.New()
				foretick.HandleCommand(g, foretick.CommandOptions{}, func(*foretick.Context, foretick.Caller, wave) (foretick.None, error) {
					return foretick.None{}, nil
				})
				foretick.OnResult(g, func(_ *foretick.Context, res foretick.Result[wave, foretick.None]) {
					results[res.Command.N] = append(results[res.Command.N], res.Err)
				})
				return g
			}
			s := r.host(newGame, play.Config{Model: model, Seats: 2, Players: []play.Player{bot[0], bot[0]}, Link: transport.Link{RTT: 100 * ms}})
			r.run(2 * time.Second)
			stays, goes := s.Players()[0], s.Players()[1]
			send := func(from foretick.PlayerID, n uint8) {
				if _, err := foretick.SendCommand(s.Context(), from, wave{n}); err != nil {
					r.Fatal(err)
				}
			}
			send(goes, 1)
			r.run(32 * ms)
			send(goes, 2)
			send(stays, 3)
			if err := s.RemovePlayer(goes); err != nil {
				r.Fatal(err)
			}
			r.run(2 * time.Second)
			if len(results[1]) != 1 || len(results[2]) != 1 || len(results[3]) != 1 || !errors.Is(results[2][0], foretick.ErrNoReply) || results[3][0] != nil {
				r.Errorf("%s: got %v; want one result each, no reply for the one never sent, and success for the one who stays", model, results)
			}
		})
	}
}

// walkingTheDog has each player's pawn go 1 m a second, and something else of theirs go faster.
func walkingTheDog(pace float64) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("dog")
		foretick.UseInput[fixture.Input](g)
		foretick.Replicate[components.Pawn](g)
		g.AddSystem(foretick.Rules, "walk", func(c *foretick.Context) {
			w := c.World()
			for q := ecs.NewFilter2[foretick.Owner, foretick.Transform](w).Query(); q.Next(); {
				speed := 10.0
				if ecs.Has[components.Pawn](w, q.Entity()) {
					speed = pace
				}
				_, at := q.Get()
				at.Pos = at.Pos.Add(geom.Vec3{X: speed * c.Dt()})
			}
			for _, j := range c.Joins() {
				pawn, dog := c.Spawn(j.Player), c.Spawn(j.Player)
				ecs.Set(w, pawn, components.Pawn{})
				ecs.Set(w, pawn, foretick.Transform{})
				ecs.Set(w, dog, foretick.Transform{})
			}
		})
		return g
	}
}

func TestMetresMovedAreThePawns(t *testing.T) {
	still := []play.Player{{Controls: foretick.Control(func(*foretick.Context, foretick.PlayerID) (in fixture.Input) { return in })}}
	for pace, want := range map[float64]float64{1: 4, math.Inf(1): 0} {
		inRoom(t, func(r *room) {
			s := r.add(play.Offline(walkingTheDog(pace), play.Config{Players: still}))
			r.run(4 * time.Second)
			// JSON has no word for a figure that is not finite, so one would cost the whole report.
			if got := s.Report().Players[0].MetresMoved; !(math.Abs(got-want) < 0.1) && (want != 0 || math.IsInf(got, 0) || math.IsNaN(got)) {
				r.Errorf("at %v m/s got %v m; want %v", pace, got, want)
			}
		})
	}
}
