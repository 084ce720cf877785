package nettest_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/testrun"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/rng"
)

var (
	chaosFrom  = flag.Uint64("chaos.from", 1, "the first seed of TestChaos")
	chaosSeeds = flag.Uint64("chaos.seeds", testrun.Length[uint64](4, 12), "how many seeds TestChaos draws")
)

// provenSeeds each found a fault once.
var provenSeeds = []uint64{26, 34, 370, 536, 620, 786, 1106, 1285, 1413, 1840, 3157, 4249}

type (
	// A deed is a command that must take effect once at most.
	deed struct {
		Number uint8 `net:"max=63"`
	}
	deeds struct{ Done [64]uint8 }
	// A gift hands the crate to someone, and a voyage travels.
	gift   struct{ To foretick.PlayerID }
	voyage struct{}
	// A crate holds a secret that names its owner.
	crate struct {
		For foretick.PlayerID `net:"owner"`
	}
)

// A chaos is one match drawn from a seed.
type chaos struct {
	*testing.T
	m        *nettest.Match
	random   rng.Source
	machines [][]*nettest.Client // the players of each
	dead     []*nettest.Client
	played   map[playing]int
	deeds    uint8
}

type playing struct {
	world *ecs.World
	event foretick.EventID
}

func (x *chaos) game() *foretick.Game {
	g := fixture.New()
	foretick.ReplicateResource[deeds](g)
	foretick.Replicate[crate](g)
	g.AddSystem(foretick.Start, "crate", func(c *foretick.Context) {
		e := c.Spawn(0)
		ecs.Set(c.World(), e, crate{})
		ecs.Set(c.World(), e, foretick.Transform{})
	})
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, _ foretick.Caller, d deed) (foretick.None, error) {
		ecs.Resource[deeds](c.World()).Done[d.Number]++
		return foretick.None{}, nil
	})
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, _ foretick.Caller, to gift) (foretick.None, error) {
		for q := ecs.NewFilter1[crate](c.World()).Query(); q.Next(); {
			q.Get().For = to.To
			ecs.Set(c.World(), q.Entity(), foretick.Owner{Player: to.To})
		}
		return foretick.None{}, nil
	})
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, _ foretick.Caller, _ voyage) (foretick.None, error) {
		c.Travel(foretick.Destination{})
		return foretick.None{}, nil
	})
	foretick.OnEvent(g, func(c *foretick.Context, ev foretick.Event[fixture.Shot]) {
		if x.played[playing{c.World(), ev.ID}]++; x.played[playing{c.World(), ev.ID}] > 1 {
			x.Errorf("the shot of tick %d played twice", ev.Tick)
		}
	})
	return g
}

func (x *chaos) below(n int) int { return int(x.random.Uint64() % uint64(n)) }

func (x *chaos) link() nettest.Link {
	return nettest.Link{
		RTT: time.Duration(x.below(250)) * ms, Jitter: time.Duration(x.below(25)) * ms,
		Loss: float64(x.below(4)) * 0.05, Dup: float64(x.below(2)) * 0.03, Reorder: float64(x.below(2)) * 0.05,
	}
}

func (x *chaos) enlist(clients ...*nettest.Client) {
	for _, c := range clients {
		nettest.Script(c, fixture.Wander(x.random.Uint64(), 5, true))
	}
	clients[0].SetFrames(func(int) time.Duration { return 33 * ms })
	x.machines = append(x.machines, clients)
}

func try[C any](c *nettest.Client, command C) {
	if ctx := c.Context(); ctx != nil {
		_, _ = foretick.SendCommand(ctx, c.Player(), command) // its player may have gone
	}
}

// upset does one thing to one machine.
func (x *chaos) upset() {
	at := x.below(len(x.machines))
	c, hosting := x.machines[at][0], x.machines[at][0].Hosting()
	if slices.Contains(x.dead, c) {
		return
	}
	what := []string{"join", "watch", "leave", "kill", "cut", "cut", "heal", "heal", "deafen", "hold", "freeze", "reroute", "deed", "deed", "gift", "travel", "add", "remove", "depose"}[x.below(19)]
	x.Logf("%v: %s, machine %d of player %d", time.Now().Format("04:05.000"), what, at, c.Player())
	switch what {
	case "join":
		x.enlist(x.m.JoinTogether(x.link(), 1+x.below(2))...)
	case "watch":
		x.enlist(x.m.Spectate(x.link()))
	case "leave":
		if x.dead = append(x.dead, c); hosting {
			c.HandOver()
		} else {
			c.Leave()
		}
	case "depose":
		if at = slices.IndexFunc(x.machines, func(m []*nettest.Client) bool { return m[0].Hosting() }); at < 0 {
			break
		}
		c = x.machines[at][0]
		fallthrough
	case "kill":
		c.Kill()
		x.dead = append(x.dead, c)
	case "cut":
		c.Partition(true)
	case "heal":
		x.heal()
	case "deafen":
		c.Deafen(true)
	case "hold":
		c.Delay(true)
	case "freeze":
		pause := time.Duration(x.below(2500)) * ms
		c.SetFrames(func(int) (frame time.Duration) {
			frame, pause = max(pause, 33*ms), 0
			return frame
		})
	case "reroute":
		c.SetLink(x.link())
	case "deed":
		x.deeds++
		try(c, deed{x.deeds % 64})
	case "gift":
		try(c, gift{x.machines[x.below(len(x.machines))][0].Player()})
	case "travel":
		try(c, voyage{})
	case "add":
		added := c.AddPlayer(foretick.Payload{})
		nettest.Script(added, fixture.Wander(1, 5, true))
		x.machines[at] = append(x.machines[at], added)
	case "remove":
		if last := x.machines[at][len(x.machines[at])-1]; last != c && c.Context() != nil && c.Context().IsLocal(last.Player()) {
			last.RemovePlayer()
		}
	}
}

func (x *chaos) heal() {
	for _, m := range x.machines {
		if !slices.Contains(x.dead, m[0]) {
			m[0].Partition(false)
			m[0].Delay(false)
		}
	}
}

// audit checks what must hold at every moment.
func (x *chaos) audit() {
	for _, m := range x.machines {
		w := m[0].World()
		if w == nil {
			continue
		}
		if done := ecs.Resource[deeds](w).Done; slices.Max(done[:]) > 1 {
			x.Fatalf("a deed was done twice: %v", done)
		}
		for q := ecs.NewFilter1[crate](w).Query(); q.Next(); {
			if secret := q.Get().For; x.m.Model() == foretick.Server && secret != 0 && !slices.ContainsFunc(m, func(c *nettest.Client) bool { return c.Player() == secret || c.Player() == 0 }) {
				x.Errorf("player %d knows the secret of %d", m[0].Player(), secret)
			}
		}
	}
	if n := x.m.Queued(); n > 1<<20 {
		x.Fatalf("the host holds %d bytes for one connection", n)
	}
}

// settled lists those who play, once every other has ended.
func (x *chaos) settled() (players []*nettest.Client, ok bool) {
	hosts, waiting := 0, false
	for _, m := range x.machines {
		switch s := m[0].Status(); {
		case slices.Contains(x.dead, m[0]):
		case s.State == play.Playing:
			players = append(players, m[0])
		case s.State == play.Waiting && s.Progress < 1:
			waiting = true // for a seat whose player left before the start
		case s.State != play.Ended:
			return nil, false
		case !slices.Contains([]play.Cause{play.Finished, play.TimedOut, play.NoAnswer, play.Full, play.Refused, play.Replaced}, s.Cause):
			x.Fatalf("player %d ended with %+v", m[0].Player(), s)
		}
		if m[0].Hosting() {
			hosts++
		}
	}
	return players, x.m.Host() == nil || waiting || hosts == min(len(players), 1)
}

func (x *chaos) run() (moved float64) {
	defer func() {
		for _, m := range x.machines {
			s := m[0].Status()
			x.Logf("player %d: dead %t, hosting %t, %v at %s after %d ticks %s", m[0].Player(), slices.Contains(x.dead, m[0]), m[0].Hosting(), s.State, s.Address, m[0].Report().Ticks, s.Reason)
		}
	}()
	if x.m.Host() != nil {
		x.enlist(x.m.Host())
	}
	for range 2 + x.below(2) {
		x.enlist(x.m.Join(x.link()))
	}
	x.m.Run(time.Duration(x.below(3000)) * ms)
	for range 3 + x.below(8) {
		x.upset()
		x.m.Run(time.Duration([]int{x.below(100), x.below(1000), x.below(2000)}[x.below(3)]) * ms)
		x.audit()
	}
	x.heal()
	var players []*nettest.Client
	// A client that has lost its host takes a timeout to know it.
	for calm, waited := 0, 0; calm < 3 || len(players) > 0 && x.m.Converged() != nil; waited++ {
		var ok bool
		x.m.Run(500 * ms)
		if players, ok = x.settled(); ok {
			calm++
		} else {
			calm = 0
		}
		if x.audit(); waited > 180 {
			x.Fatal("the match never settled")
		} else if calm > 3 && len(players) > 0 && waited%4 == 0 {
			x.m.RequireConverged()
		}
	}
	for _, c := range players {
		moved += c.Report().MetresMoved
	}
	return moved
}

func TestChaos(t *testing.T) {
	seeds := slices.Clone(provenSeeds)
	for n := range *chaosSeeds {
		seeds = append(seeds, *chaosFrom+n)
	}
	if testing.Short() {
		seeds = seeds[len(seeds)-4:]
	}
	lively := 0
	for _, seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			x := &chaos{random: rng.New(seed), played: map[playing]int{}}
			radius := float64(x.below(2)) * 15
			c := nettest.Config{
				Seed: seed, Model: []foretick.Model{foretick.Server, foretick.Server, foretick.Rollback, foretick.Delay, foretick.Lockstep}[x.below(5)], Hosted: x.below(3) > 0,
				Tune: func(p *foretick.Profile) { p.TickRate, p.SendRate, p.InterestRadius = 30, 15, radius },
			}
			nettest.Run(t, x.game, c, func(t *testing.T, m *nettest.Match) {
				if x.T, x.m = t, m; x.run() > 5 && len(x.played) > 0 {
					lively++
				}
			})
		})
	}
	if t.Logf("%d of %d matches were still being played at the end", lively, len(seeds)); 3*lively < len(seeds) && len(seeds) > 10 {
		t.Error("that is too few to prove much")
	}
}
