package flashback_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/flashback"
	"github.com/foretick/foretick/net/nettest"
)

// A bang waits to be confirmed, so among rollback peers it plays well after its tick.
type bang struct {
	Name uint8
	Team uint8 `net:"team"`
}

// The bangs, by their sources.
const (
	ofCrate = iota + 1
	ofBlast
	ofSecretBlast
	ofSecretsChild
	ofLateSecret
	toOurTeam
)

func demolish(c *foretick.Context) {
	w := c.World()
	for _, j := range c.Joins() {
		ecs.Set(w, c.Spawn(0), member{j.Player, foretick.Team(j.Player)})
	}
	spawn := func(name uint8) ecs.Entity {
		e := c.Spawn(2)
		ecs.Set(w, e, thing{Name: name})
		return e
	}
	secret := func(e ecs.Entity) ecs.Entity {
		ecs.Set(w, e, foretick.OwnerOnly{})
		return e
	}
	burst := func(e ecs.Entity, name uint8) {
		foretick.Emit(c, e, foretick.ToViewers(), bang{Name: name})
		w.Despawn(e)
	}
	switch named := things(w); c.Tick() {
	case 100:
		spawn(ofCrate)
		spawn(ofLateSecret)
		spawn(toOurTeam)
	case 150:
		burst(named[thing{Name: ofCrate}], ofCrate)
		burst(spawn(ofBlast), ofBlast)
		parent, child := secret(spawn(ofSecretBlast)), spawn(ofSecretsChild)
		ecs.Set(w, child, ecs.ChildOf{Parent: parent})
		foretick.Emit(c, child, foretick.ToViewers(), bang{Name: ofSecretsChild})
		burst(parent, ofSecretBlast)
		burst(secret(named[thing{Name: ofLateSecret}]), ofLateSecret)
		foretick.Emit(c, named[thing{Name: toOurTeam}], foretick.ToTeam(1), bang{toOurTeam, 7})
	}
}

func demolition(hear func(bang)) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("demolition")
		foretick.Replicate[member](g)
		foretick.Replicate[thing](g)
		foretick.UseTeams(g, func(m *member) (foretick.PlayerID, foretick.Team) { return m.Player, m.Team })
		foretick.DeclareEvent[bang](g, foretick.EventOptions{Reliable: true, Wait: true})
		foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[bang]) { hear(e.Value) })
		g.AddSystem(foretick.Rules, "demolish", demolish)
		return g
	}
}

// Under the server model the server rules, so that run holds the others to its verdicts.
func TestAFlashbackHasTheEventsOfWhatWasSeenAsItWent(t *testing.T) {
	for _, model := range foretick.Models()[1:] {
		nettest.Run(t, demolition(func(bang) {}), nettest.Config{Model: model}, func(t *testing.T, m *nettest.Match) {
			link := nettest.Link{RTT: 120 * time.Millisecond, Loss: 0.03}
			watcher := m.Join(link)
			m.Join(link)
			m.Ready()
			var heard []bang
			reel := flashback.New(demolition(func(b bang) { heard = append(heard, b) }), 3*time.Second)
			for watcher.Context().Tick() < 250 {
				m.Run(frame)
				reel.Record(watcher.Context())
			}
			if err := reel.Play(2 * time.Second); err != nil {
				t.Fatal(err)
			}
			for reel.Context() != nil {
				reel.Update(frame.Seconds())
			}
			if want := []bang{{Name: ofCrate}, {Name: ofBlast}, {toOurTeam, 7}}; sorted(heard) != sorted(want) {
				t.Errorf("%s: it played %s; want %s", model, sorted(heard), sorted(want))
			}
		})
	}
}
