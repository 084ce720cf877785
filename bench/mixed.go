package main

import (
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// The mixed scene is the plaza as a real match has it: links that differ and lose packets, all
// three tiers, the default budget, entities that come and go, and events.
const (
	longestTrip = 167 * time.Millisecond
	mixedLoss   = 0.02
	// churn is how many spawns, despawns and events there are in a second, of each.
	churn = 200
	// These put a sixth of the view in Critical, a third in Important and half in Background.
	criticalRadius  = 14
	importantRadius = 24
)

// A ball rolls east for a second, and is gone.
type ball struct{ Until foretick.Tick }

// A shout comes from one of the crowd.
type shout struct{ Word uint8 }

// A hearsay counts what the clients of one process have had.
type hearsay struct{ spawns, despawns, shouts int }

func mixedScene(clients int) scene {
	profile := foretick.Profile{
		Players: clients, InterestRadius: plazaRadius,
		Tiers: foretick.Tiers{CriticalRadius: criticalRadius, ImportantRadius: importantRadius},
	}
	var heard hearsay
	return scene{
		newGame: func() *foretick.Game {
			g := plazaWith(profile)()
			addChurn(g, plazaSide(clients), &heard)
			return g
		},
		link: func(client int) transport.Link {
			// In a scattered order, so that neither the first to join nor the last are all alike.
			place := time.Duration(client * 37 % 101)
			return transport.Link{RTT: longestTrip * place / 100, Loss: mixedLoss}
		},
		settle: 45, checkClients: heard.check, checkHost: checkTiers,
	}
}

func addChurn(g *foretick.Game, metres float64, heard *hearsay) {
	foretick.Replicate[ball](g)
	foretick.DeclareEvent[shout](g, foretick.EventOptions{})
	var crowd []ecs.Entity // as sound on a server as the plaza's own
	g.AddSystem(foretick.Rules, "churn", func(c *foretick.Context) {
		w, second := c.World(), c.Ticks(time.Second)
		if crowd == nil {
			for q := ecs.NewFilter1[mood](w).Query(); q.Next(); {
				crowd = append(crowd, q.Entity())
			}
		}
		for q := ecs.NewFilter2[ball, foretick.Transform](w).Query(); q.Next(); {
			b, t := q.Get()
			t.Pos.X += float64(6 * c.Dt())
			if c.Tick() >= b.Until {
				w.Despawn(q.Entity())
			}
		}
		r := c.Random("churn", 0)
		for range (c.Tick()+1)*churn/second - c.Tick()*churn/second {
			e := c.Spawn(0)
			ecs.Set(w, e, foretick.Transform{Pos: geom.Vec3{X: r.Range(0, metres), Y: r.Range(0, metres)}})
			ecs.Set(w, e, ball{Until: c.Tick() + second})
			foretick.Emit(c, crowd[r.IntN(len(crowd))], foretick.ToViewers(), shout{uint8(r.IntN(256))})
		}
	})
	foretick.OnEvent(g, func(*foretick.Context, foretick.Event[shout]) { heard.shouts++ })
	foretick.OnChange(g, func(_ *foretick.Context, change foretick.Change[ball]) {
		switch change.Kind {
		case foretick.Added:
			heard.spawns++
		case foretick.Removed:
			heard.despawns++
		}
	})
}

// check allows for a client's seeing a hundredth of the plaza, for three seconds or more: six of each.
func (h *hearsay) check(sessions []*play.Session) error {
	lost := 0
	for _, s := range sessions {
		lost += s.Report().Players[0].PacketsLost
	}
	if least := 4 * len(sessions); min(h.spawns, h.despawns, h.shouts) < least || lost < least/2 {
		return fmt.Errorf("%d clients had %+v, and lost %d packets", len(sessions), *h, lost)
	}
	return checkWalkers(sessions)
}

func checkTiers(host *play.Session) error {
	sent := host.Vitals().TierBytes
	for _, tier := range []foretick.Tier{foretick.TierCritical, foretick.TierImportant, foretick.TierBackground} {
		if sent[tier.String()] == 0 {
			return fmt.Errorf("nothing was sent in tier %v: %v", tier, sent)
		}
	}
	return nil
}
