package inspect

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

func TestAClientsViewSaysWhatIsSentAndWhyTheRestIsNot(t *testing.T) {
	type shy struct{}
	filtered := func() *foretick.Game {
		g := newGame()
		foretick.Register[shy](g)
		g.SetInterestFilter(func(c *foretick.Context, _ foretick.PlayerID, e ecs.Entity) bool { return !ecs.Has[shy](c.World(), e) })
		return g
	}
	v := newVisitor(t)
	config := nettest.Config{Adjust: v.Attach, Tune: func(p *foretick.Profile) { p.InterestRadius = 300 }}
	nettest.Run(t, filtered, config, func(t *testing.T, m *nettest.Match) {
		v.t = t
		guest, other := m.Join(lossy), m.Join(lossy)
		m.Ready()
		want := map[ecs.Entity]string{pawnOf(guest): "critical predicted", pawnOf(other): "critical interpolated"}
		m.InRules(func(c *foretick.Context) {
			w := c.World()
			at := func(x float64, owner foretick.PlayerID, sighting string) ecs.Entity {
				e := c.Spawn(owner)
				ecs.Set(w, e, foretick.Transform{Pos: geom.Vec3{X: x}})
				want[e] = sighting
				return e
			}
			at(100, 0, "important interpolated")
			at(250, 0, "background interpolated")
			at(900, 0, "beyond the interest radius")
			ecs.Set(w, at(1, other.Player(), "OwnerOnly"), foretick.OwnerOnly{})
			ecs.Set(w, at(1, 0, "TeamOnly"), foretick.TeamOnly{})
			ecs.Set(w, at(1, 0, "interest filter"), shy{})
			hidden := at(1, 0, "Context.Hide")
			_ = c.Hide(hidden, foretick.ToPlayers(guest.Player()))
			ecs.Set(w, at(1, 0, "its parent, "+hidden.String()), ecs.ChildOf{Parent: hidden})
		})
		m.Run(time.Second)
		clients := get[[]clientLine](v, "/v1/clients")
		conn := clients[slices.IndexFunc(clients, func(c clientLine) bool { return c.Players[0].ID == guest.Player() })].Conn
		get[clientAnswer](v, "/v1/client?conn=%d", conn)
		nettest.Script(other, zigzag)
		m.Run(2 * time.Second)
		view := get[clientAnswer](v, "/v1/client?conn=%d", conn)
		for e, sighting := range want {
			got := view.Entities[e.String()]
			if !strings.Contains(got.Tier+" "+got.Form+got.Hidden, sighting) || guest.World().Alive(e) != (got.Hidden == "") {
				t.Errorf("%v is %+v; want %q", e, got, sighting)
			}
		}
		if !slices.Equal(view.Withheld["interpolated"]["inspect.purse"], []string{"Secret"}) || view.Withheld["predicted"]["inspect.purse"] != nil {
			t.Errorf("the fields that are withheld are %v", view.Withheld)
		}
		if bytes := view.Bytes.Fields["foretick.Transform.Pos.X"]; bytes < 10 || view.Bytes.Components["foretick.Transform"] < bytes || view.Ticks != 120 {
			t.Errorf("the bytes are %+v, over %d ticks", view.Bytes, view.Ticks)
		}
		if report := m.Report(); report.Traffic != nil || report.Systems != nil {
			t.Errorf("the report has gained a profile: %+v", report)
		}
		m.Run(6 * time.Second)
		if again := get[clientAnswer](v, "/v1/client?conn=%d", conn); again.Ticks != 0 {
			t.Errorf("the count went on for %d ticks with no page open", again.Ticks)
		}
		m.RequireConverged()
	})
}

func TestBeingInspectedChangesNoByteOfAMatch(t *testing.T) {
	play := func(inspected bool) (foretick.PlayerReport, string) {
		v := newVisitor(t)
		config := nettest.Config{}
		if inspected {
			config.Adjust = v.Attach
		}
		var line foretick.PlayerReport
		var hash string
		nettest.Run(t, newGame, config, func(t *testing.T, m *nettest.Match) {
			v.t = t
			guest := m.JoinWith(lossy, func(c *play.Config) {
				if inspected {
					v.Attach(c)
				}
			})
			nettest.Script(guest, zigzag)
			nettest.Script(m.Join(lossy), zigzag)
			m.Ready()
			for range 8 {
				if inspected {
					v.lookEverywhere()
				}
				m.Run(time.Second)
			}
			line, hash = guest.Report(), m.Report().StateHash
		})
		return line, hash
	}
	plain, plainHash := play(false)
	seen, seenHash := play(true)
	if plain.DownKbps != seen.DownKbps || plain.Corrections != seen.Corrections || plainHash != seenHash || plain.Corrections == 0 {
		t.Errorf("alone the match gave %+v and %s, and inspected %+v and %s", plain, plainHash, seen, seenHash)
	}
}

func (v visitor) lookEverywhere() {
	for _, w := range get[[]worldLine](v, "/v1/worlds") {
		v.world = w.ID
		line := get[timelineAnswer](v, "/v1/timeline")
		get[worldPage](v, "/v1/world?tick=%d", line.First)
		get[tickAnswer](v, "/v1/tick?tick=%d", line.Last)
		for _, c := range get[[]clientLine](v, "/v1/clients") {
			get[clientAnswer](v, "/v1/client?conn=%d", c.Conn)
		}
	}
}

func TestSystemsAreTimedOnlyWhileAPageIsOpen(t *testing.T) {
	v := newVisitor(t)
	slow := func() *foretick.Game {
		g := newGame()
		g.AddSystem(foretick.Rules, "ponder", func(*foretick.Context) { time.Sleep(time.Millisecond) }) // in virtual time
		return g
	}
	nettest.Run(t, slow, v.hosting(foretick.Offline), func(t *testing.T, m *nettest.Match) {
		v.t = t
		m.Join(nettest.Link{})
		m.Run(2 * time.Second)
		if times := get[systemsAnswer](v, "/v1/systems"); len(times.Periods) > 0 {
			t.Errorf("with no page there are times: %+v", times)
		}
		v.attend(m, time.Second)
		m.Run(20 * time.Second)
		times := get[systemsAnswer](v, "/v1/systems")
		ponder := slices.Index(times.Systems, systemLine{"ponder", "Rules"})
		if len(times.Periods) != 10 || times.Periods[3].Micros[ponder] != 1000 || times.Periods[3].Micros[ponder-1] != 0 {
			t.Errorf("the times are %+v", times)
		}
	})
}

func TestAnEditOfTheTuningReachesEveryMachine(t *testing.T) {
	for _, model := range foretick.Models() {
		t.Run(string(model), func(t *testing.T) {
			host, visiting := newVisitor(t), newVisitor(t)
			nettest.Run(t, newGame, nettest.Config{Model: model, Adjust: host.Attach}, func(t *testing.T, m *nettest.Match) {
				host.t = t
				guest := m.JoinWith(lossy, visiting.Attach)
				m.Ready()
				m.Run(time.Second)
				if w := host.request(http.MethodPost, "/v1/tuning", `{"Pace": 11}`); w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), "from 0 to 10") {
					t.Errorf("a bad value gave %d, %s", w.Code, w.Body)
				}
				if w := visiting.request(http.MethodPost, "/v1/tuning", `{"Pace": 2}`); w.Code != http.StatusConflict && model != foretick.Offline {
					t.Errorf("a guest's edit gave %d, %s", w.Code, w.Body)
				}
				if w := host.request(http.MethodPost, "/v1/tuning", `{"Pace": 2.5}`); w.Code != http.StatusOK {
					t.Fatalf("the edit gave %d, %s", w.Code, w.Body)
				}
				m.Run(2 * time.Second)
				shown := get[tuningAnswer](host, "/v1/tuning")
				if then := get[tuningAnswer](host, "/v1/tuning?tick=50"); then.Values[0].Value != "1" {
					t.Errorf("before the edit, the values were %+v", then)
				}
				if got := foretick.TuningOf[knobs](guest.Context()).Pace; got != 2.5 || shown.Values[0] != (tuningLine{"Pace", "2.5", "1"}) {
					t.Errorf("the guest has %v, and the inspector %+v", got, shown)
				}
			})
		})
	}
}
