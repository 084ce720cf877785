package game_test

import (
	"flag"
	"os"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/smoothing"
)

var broadband = nettest.Link{RTT: 100 * time.Millisecond, Loss: 0.02}

// A tally measures how often one client hears of things that move on every tick.
type tally struct {
	last map[ecs.Entity]sighting
	// updates and ticks are summed over the gaps between two updates in the same tier.
	updates, ticks [4]float64
}

type sighting struct {
	tier foretick.Tier
	tick foretick.Tick
}

// A census follows a match from the server's side and from each client's.
type census struct {
	clients map[*ecs.World]*tally
	tick    foretick.Tick
	places  map[ecs.Entity]geom.Vec3
	stillAt map[ecs.Entity]foretick.Tick
	// walking is the least share of the citizens that moved between two sends.
	walking float64
}

// listen counts the changes to the Transform of whatever was moving all through the gap before them.
func (s *census) listen(g *foretick.Game) {
	// A client's tick is ahead of what it hears by about the round trip.
	const ahead = 15
	// Nothing is drawn here, and 30 clients' visuals would take a fifth of the time.
	g.Configure(smoothing.VisualSystem, foretick.If(func(*foretick.Context) bool { return false }))
	foretick.OnChange(g, func(c *foretick.Context, change foretick.Change[foretick.Transform]) {
		e, r := change.Entity, s.clients[c.World()]
		if r == nil || c.IsLocal(c.OwnerOf(e)) {
			return
		} else if change.Kind != foretick.Changed {
			delete(r.last, e)
			return
		}
		now := sighting{c.TierOf(e), c.Tick()}
		if was, ok := r.last[e]; ok && was.tier == now.tier && s.stillAt[e]+ahead < was.tick {
			r.updates[now.tier]++
			r.ticks[now.tier] += float64(now.tick - was.tick)
		}
		r.last[e] = now
	})
}

func (s *census) survey(m *nettest.Match) {
	if s.tick == m.Tick() {
		return
	}
	w, walking := m.Authority(), 0
	s.tick = m.Tick()
	for q := ecs.NewFilter1[foretick.Transform](w).Query(); q.Next(); {
		e, pos := q.Entity(), q.Get().Pos
		if pos.Dist(s.places[e]) < 1.0/32 {
			s.stillAt[e] = s.tick
		} else if ecs.Has[game.Citizen](w, e) {
			walking++
		}
		s.places[e] = pos
	}
	s.walking = min(s.walking, float64(walking)/float64(max(ecs.NewFilter1[game.Citizen](w).Count(), 1)))
}

// slowest is a tier's rate at the client where it was lowest, and how many clients saw enough of it.
func (s *census) slowest(tier foretick.Tier) (hertz float64, measured int) {
	hertz = 60
	for _, r := range s.clients {
		if r.updates[tier] >= 500 {
			hertz, measured = min(hertz, 60*r.updates[tier]/r.ticks[tier]), measured+1
		}
	}
	return hertz, measured
}

// require allows for the link's 2% loss, which over so short a time may be thrice that for one client of 30.
func (s *census) require(t *testing.T, tier foretick.Tier, hertz float64) {
	least, measured := s.slowest(tier)
	if t.Logf("%v: at least %.1f Hz, at %d clients", tier, least, measured); measured < 25 || least < 0.94*hertz {
		t.Errorf("want %v at %v Hz less the loss, at nearly every client", tier, hertz)
	}
}

// length chooses the full one if FORETICK_LONG=1 is set, as for the README's figures.
func length(brief, full int) int {
	if os.Getenv("FORETICK_LONG") == "1" {
		return full
	}
	return brief
}

// crowd has 30 bots fight. Their bytes count from the moment that they connect.
func crowd(t *testing.T, c nettest.Config, seconds int, check func(*testing.T, *nettest.Match, *census)) {
	long(t)
	t.Parallel()
	s := &census{clients: map[*ecs.World]*tally{}, places: map[ecs.Entity]geom.Vec3{}, stillAt: map[ecs.Entity]foretick.Tick{}, walking: 1}
	nettest.Run(t, gameWith(s.listen), c, func(t *testing.T, m *nettest.Match) {
		bots := joinBots(m, 30, broadband, foretick.Fight)
		for send := range seconds * 30 {
			m.Run(time.Second / 30)
			// Rates are measured once the first state is in.
			if s.survey(m); send == 3*30 {
				for _, b := range bots {
					s.clients[b.World()] = &tally{last: map[ecs.Entity]sighting{}}
				}
			}
		}
		var mean, worst, peak float64
		hits := 0
		for _, p := range m.Report().Players {
			mean, worst, peak, hits = mean+p.DownKbps/30, max(worst, p.DownKbps), max(peak, p.DownPeakKbps), hits+p.Hits
		}
		if t.Logf("down: mean %.1f kbps, the worst client %.1f, the worst second %.1f; %d hits", mean, worst, peak, hits); hits < 20 {
			t.Error("want a fight")
		}
		s.require(t, foretick.TierCritical, 30)
		check(t, m, s)
	})
}

func TestThirtyBotsFightWithinTheBudget(t *testing.T) {
	crowd(t, endless, length(7, 10), func(t *testing.T, m *nettest.Match, _ *census) {
		if m.RequireBudget(64, 256); kills(m.Authority()) < 10 {
			t.Errorf("there were only %d kills", kills(m.Authority()))
		}
	})
}

func TestThirtyBotsRoamALivingCityWithinTheBudget(t *testing.T) {
	crowd(t, nettest.Config{Seed: 3, Mode: game.Roam}, length(8, 15), func(t *testing.T, m *nettest.Match, s *census) {
		w := m.Authority()
		citizens, drivers := ecs.NewFilter1[game.Citizen](w).Count(), ecs.NewFilter1[game.Car](w).With(ecs.Type[players.Pawn]()).Count()
		t.Logf("%d citizens, never under %.0f%% of them walking; %d bots driving", citizens, 100*s.walking, drivers)
		if size := level.Of(w).Size(); citizens != 2000 || s.walking < 0.5 || drivers == 0 || min(size.X, size.Y) < 1000 {
			t.Error("want 2,000 citizens, half of them walking, and someone driving, in a city 1 km across")
		}
		m.RequireBudget(64, 256)
		s.require(t, foretick.TierImportant, 12)
	})
}

var gather = flag.Bool("downtown", false, "also measure 30 bots who all start in the middle of the city")

func TestThirtyBotsDowntownKeepCriticalAtItsRate(t *testing.T) {
	if !*gather {
		t.Skip("a long measurement; add -downtown")
	}
	c := nettest.Config{Seed: 1, Mode: game.Roam, Settings: foretick.WithSettings(game.Settings{Citizens: 2000, Downtown: 30})}
	crowd(t, c, 20, func(t *testing.T, m *nettest.Match, s *census) {
		hertz, measured := s.slowest(foretick.TierImportant)
		t.Logf("important: at least %.1f Hz, at %d clients; Critical alone was over budget for %d client-seconds", hertz, measured, m.Report().Server.CriticalOverBudget)
	})
}
