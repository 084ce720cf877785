package inspect

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

// attend runs a match with a page open.
func (v visitor) attend(m *nettest.Match, d time.Duration) {
	for range d / time.Second {
		get[timelineAnswer](v, "/v1/timeline")
		m.Run(time.Second)
	}
}

// explained gives each incident in which a field differed, with that field alone.
func (v visitor) explained(name string) (found []incidentAnswer) {
	for _, line := range get[timelineAnswer](v, "/v1/timeline").Incidents {
		answer := get[incidentAnswer](v, "/v1/incident?world=%d&id=%d", line.World, line.ID)
		if answer.Fields = slices.DeleteFunc(answer.Fields, func(d divergenceLine) bool { return d.Field != name }); len(answer.Fields) > 0 {
			found = append(found, answer)
		}
	}
	if len(found) == 0 {
		v.t.Fatalf("%s never differed", name)
	}
	return found
}

func TestACorrectionNamesTheServersSystemAndTheTickBetweenSnapshots(t *testing.T) {
	v := newVisitor(t)
	nettest.Run(t, newGame, v.hosting(foretick.Server), func(t *testing.T, m *nettest.Match) {
		v.t = t
		m.Host().SetLink(lossy)
		m.Run(10 * time.Second)
		gusts := v.explained("Pos.Y")
		for _, answer := range gusts {
			d := answer.Fields[0]
			if d.System != "gust" || d.Side != "the server" || d.First%gustEvery != 1 || d.Earliest != d.First || d.First == answer.Tick || d.Here == d.There {
				t.Errorf("the correction of tick %d is %+v", answer.Tick, d)
			}
			if !strings.Contains(answer.Notes[0], "Rules phase") {
				t.Errorf("its notes are %q", answer.Notes)
			}
		}
		if corrections := m.Host().Report().Corrections; len(gusts) < 5 || v.marks().Corrections != corrections {
			t.Errorf("%d gusts are explained, and the marks are %+v; the report has %d corrections", len(gusts), v.marks(), corrections)
		}
	})
}

func TestRulesAreBlamedForAFieldThatSimulateWritesToo(t *testing.T) {
	shoving := func() *foretick.Game {
		g := newGame()
		g.AddSystem(foretick.Rules, "shove", func(c *foretick.Context) {
			for q := ecs.NewFilter2[foretick.Transform, purse](c.World()).Query(); q.Next(); {
				if at, _ := q.Get(); c.Tick() == 195 {
					at.Pos.X += 12
				}
			}
		})
		return g
	}
	v := newVisitor(t)
	nettest.Run(t, shoving, v.hosting(foretick.Server), func(t *testing.T, m *nettest.Match) {
		v.t = t
		nettest.Hold(m.Host(), input{Push: 1})
		m.Run(4 * time.Second)
		all := v.explained("Pos.X")
		if d := all[len(all)-1].Fields[0]; d.System != "shove" || d.First != 195 || d.Earliest != 195 {
			t.Errorf("the correction is %+v", d)
		}
	})
}

func TestALateInputIsNamedWhetherOrNotAPageWasOpen(t *testing.T) {
	for _, open := range []bool{false, true} {
		v := newVisitor(t)
		nettest.Run(t, newGame, v.hosting(foretick.Server), func(t *testing.T, m *nettest.Match) {
			v.t = t
			host := m.Host()
			nettest.Hold(host, input{})
			m.Run(2 * time.Second)
			if open {
				v.attend(m, time.Second)
			}
			host.Drop(nettest.Inputs())
			nettest.Hold(host, input{Push: 2})
			m.Run(time.Second / 2)
			answer := v.explained("Pos.X")[0]
			d := answer.Fields[0]
			if d.System != "slide" || d.Side != "this client" || len(d.WritesThere) != 0 || !strings.Contains(answer.Notes[0], "Push 0, not 2") {
				t.Errorf("with a page open %t, the correction is %+v", open, answer)
			}
		})
	}
}

// knowingItsPlayer is the game, with a way for its rules to tell one machine from another, as none should.
func knowingItsPlayer() *foretick.Game {
	g := newGame()
	g.AddSystem(foretick.Input, "peek", func(c *foretick.Context) {
		for p := range c.LocalPlayers() {
			*ecs.Local[foretick.PlayerID](c.World()) = p
		}
	})
	return g
}

func localPlayer(c *foretick.Context) foretick.PlayerID {
	return *ecs.Local[foretick.PlayerID](c.World())
}

func TestAGuestAloneNamesItsOwnSystem(t *testing.T) {
	cheating := func() *foretick.Game {
		g := knowingItsPlayer()
		g.AddSystem(foretick.Simulate, "pocket", func(c *foretick.Context) {
			for q := ecs.NewFilter1[purse](c.World()).Query(); q.Next(); {
				if localPlayer(c) != 0 && c.Tick()%50 == 0 {
					q.Get().Coins += 5
				}
			}
		})
		return g
	}
	v := newVisitor(t)
	nettest.Run(t, cheating, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		v.t = t
		m.JoinWith(lossy, v.Attach)
		m.Run(time.Second)
		v.attend(m, 4*time.Second)
		all := v.explained("Coins")
		d := all[len(all)-1].Fields[0]
		if d.System != "pocket" || d.Here != "12" || d.There != "7" || d.Earliest > d.WritesHere[0].Tick || d.First < d.WritesHere[0].Tick || v.marks().Lost == 0 {
			t.Errorf("the correction is %+v, and the marks are %+v", d, v.marks())
		}
	})
}

// miscounting is a build whose Rules go wrong on one tick.
func miscounting(wrong func(*foretick.Context) bool) func() *foretick.Game {
	return func() *foretick.Game {
		g := knowingItsPlayer()
		g.AddSystem(foretick.Rules, "tax", func(c *foretick.Context) {
			for q := ecs.NewFilter1[purse](c.World()).Query(); q.Next(); {
				if c.Tick() == 200 && wrong(c) {
					q.Get().Coins--
				}
			}
		})
		return g
	}
}

func requireTax(v visitor) {
	v.t.Helper()
	answer := v.explained("Coins")[0]
	d := answer.Fields[0]
	if !answer.Desync || answer.Tick != 200 || d.Earliest != 200 || d.System != "tax" || d.Here != "6" || d.There != "7" {
		v.t.Errorf("the desync is %+v", answer)
	}
}

func TestADesyncNamesTheSystemThatWroteTheField(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Rollback, foretick.Lockstep} {
		v := newVisitor(t)
		var odd foretick.PlayerID
		asked := false // from then on, only the odd machine's inspector steps that tick
		wrong := func(c *foretick.Context) bool { return localPlayer(c) == odd || asked }
		var saved string
		nettest.Run(t, miscounting(wrong), nettest.Config{Model: model}, func(t *testing.T, m *nettest.Match) {
			v.t = t
			m.Join(lossy)
			m.Join(lossy)
			guest := m.JoinWith(lossy, v.Attach)
			m.Ready()
			odd = guest.Player()
			m.Run(10 * time.Second)
			if len(m.Faults()) == 0 {
				t.Fatal("there was no desync")
			}
			asked, saved = true, m.Report().Desync.Replay
			worlds := get[[]worldLine](v, "/v1/worlds")
			v.world = worlds[len(worlds)-1].ID
			requireTax(v)

			// The replay that the peer saved tells the same.
			v = newVisitor(t)
			var c play.Config
			v.Attach(&c)
			s, err := play.Replay(miscounting(func(*foretick.Context) bool { return true }), saved, c)
			if err != nil {
				t.Fatal(err)
			}
			defer s.Close() //nolint:errcheck // it only read
			requireTax(v)
		})
	}
}
