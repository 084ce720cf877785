package replica

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/rng"
)

// A havoc does to a world, at random, all that bears on replication.
type havoc struct {
	dice  rng.Source
	live  []ecs.Entity // in order of birth, so that a parent is older than its child
	size  int
	eager bool // players own many things
}

const havocPlayers = 3

func toggle[T any](w *ecs.World, e ecs.Entity, value T) {
	if ecs.Has[T](w, e) {
		ecs.Remove[T](w, e)
	} else {
		ecs.Set(w, e, value)
	}
}

func (h *havoc) spot() foretick.Transform {
	return foretick.Transform{Pos: geom.Vec3{X: h.dice.Range(-70, 70), Y: h.dice.Range(-70, 70)}, Yaw: h.dice.Range(-3, 3)}
}

func (h *havoc) speed() motion {
	return motion{geom.Vec3{X: h.dice.Range(-0.3, 0.3), Y: h.dice.Range(-0.3, 0.3)}}
}

func (h *havoc) player() foretick.PlayerID { return foretick.PlayerID(1 + h.dice.IntN(havocPlayers)) }

func (h *havoc) begin(c *foretick.Context) {
	for p := foretick.PlayerID(1); p <= havocPlayers; p++ {
		ecs.Set(c.World(), c.Spawn(0), side{p, foretick.Team(p % 2)})
		ecs.Set(c.World(), place(c, p, 0, 0), h.speed())
	}
}

func (h *havoc) rules(c *foretick.Context) {
	w := c.World()
	h.live = slices.DeleteFunc(h.live, func(e ecs.Entity) bool { return !w.Alive(e) })
	for len(h.live) < h.size {
		e := c.Spawn(0)
		ecs.Set(w, e, h.spot())
		ecs.Set(w, e, vitals{100, 5, 7})
		if h.dice.IntN(2) == 0 {
			ecs.Set(w, e, h.speed())
		}
		h.live = append(h.live, e)
	}
	for q := ecs.NewFilter2[motion, foretick.Transform](w).Query(); q.Next(); {
		if m, at := q.Get(); at.Pos.Len() > 90 {
			m.Vel = at.Pos.Scale(-0.003)
		}
	}
	for q := ecs.NewFilter1[side](w).Query(); q.Next(); {
		if h.dice.IntN(300) == 0 {
			q.Get().Team = foretick.Team(h.dice.IntN(3))
		}
	}
	for range 3 {
		if i := h.dice.IntN(len(h.live)); w.Alive(h.live[i]) {
			h.strike(c, h.live[i], h.live[h.dice.IntN(i+1)])
		}
	}
}

func (h *havoc) strike(c *foretick.Context, e, elder ecs.Entity) {
	w, d := c.World(), &h.dice
	audience := []foretick.Audience{foretick.ToAll(), foretick.ToTeam(1), foretick.ToPlayers(h.player())}[d.IntN(3)]
	owners := 40
	if h.eager {
		owners = 1
	}
	switch d.IntN(28) {
	case 0, 1, 2:
		w.Despawn(e)
	case 3:
		toggle(w, e, marked{})
	case 4:
		toggle(w, e, heat{d.Float()})
	case 5, 6:
		toggle(w, e, h.speed())
	case 7:
		toggle(w, e, h.spot())
	case 8:
		ecs.Set(w, e, h.spot())
	case 9, 10, 11:
		ecs.Set(w, e, vitals{int32(d.IntN(3)), int32(d.IntN(3)), int32(d.IntN(3))})
	case 12:
		if elder != e && w.Alive(elder) {
			toggle(w, e, ecs.ChildOf{Parent: elder})
		}
	case 13, 14:
		if d.IntN(owners) == 0 {
			toggle(w, e, foretick.Owner{Player: h.player()})
		}
	case 15:
		toggle(w, e, foretick.Unpredicted{})
	case 16:
		toggle(w, e, foretick.Vision{Radius: d.Range(0, 50), Shared: d.IntN(owners) == 0})
	case 17:
		toggle(w, e, foretick.OnTeam{Team: foretick.Team(d.IntN(3))})
	case 18:
		toggle(w, e, foretick.OnSchedule{})
	case 19:
		[]func(){
			func() { toggle(w, e, foretick.OwnerOnly{}) }, func() { toggle(w, e, foretick.TeamOnly{}) },
			func() { toggle(w, e, foretick.AlwaysRelevant{}) }, func() { toggle(w, e, foretick.MissionCritical{}) },
			func() { toggle(w, e, foretick.AlwaysPredicted{}) },
		}[d.IntN(5)]()
	case 20:
		_ = []func(ecs.Entity, foretick.Audience) error{c.Hide, c.Reveal}[d.IntN(2)](e, audience)
	case 21:
		ecs.Remove[foretick.Visibility](w, e)
	case 22:
		if d.IntN(12) == 0 {
			toggle(w, e, chart{})
		}
	default:
		if wide := ecs.Get[chart](w, e); wide != nil {
			for i := range d.IntN(len(wide.Cells)) {
				wide.Cells[i] = uint32(d.IntN(1 << 30))
			}
		}
	}
}

type sendOf struct {
	entity ecs.Entity
	send   send
}

// watch fails the test unless a client is sent just what the oracle says, and decodes it exactly.
func watch(t *testing.T, r *rig, g *guest, o *oracle) (sent func(), samples *int) {
	truth, samples := map[sendOf][]int64{}, new(0)
	checked := map[sendOf]bool{}
	g.took = func(overtaken bool) {
		if overtaken {
			g.late++
		}
		for _, st := range g.mirror.bySlot {
			for i := 0; st != nil && i < st.len(); i++ {
				s := st.at(i)
				key := sendOf{ecs.Entity(st.entity), s.send}
				if checked[key] {
					continue
				}
				checked[key] = true
				*samples++
				if got, want := unwrapped(flatten(s.row)), truth[key]; !slices.Equal(got, want) {
					t.Fatalf("player %d has %v on send %d as %v; want %v", o.player, st.entity, s.send, got, want)
				}
			}
		}
	}
	return func() {
		o.findEyes()
		want := map[ecs.Entity]bool{}
		for _, e := range r.entities() {
			if o.sees(e) {
				want[e], truth[sendOf{e, r.source.now}] = true, unwrapped(o.lanes(e))
			}
		}
		o.held = want
		got := layout.AsTwins[ecs.Entity](slices.Sorted(g.feed.Held))
		if !slices.Equal(got, slices.Sorted(maps.Keys(want))) {
			t.Fatalf("on send %d player %d is sent %v; want %v", r.source.now, o.player, got, slices.Sorted(maps.Keys(want)))
		}
	}, samples
}

// unwrapped makes the two ends of a coarse angle equal.
func unwrapped(lanes []int64) []int64 {
	for i, v := range lanes {
		if v == 256 {
			lanes[i] = -256
		}
	}
	return lanes
}

func blinking(c *foretick.Context, viewer foretick.PlayerID, e ecs.Entity) bool {
	return (uint64(store.Index(store.Entity(e)))+uint64(viewer)+uint64(c.Tick())/50)%7 != 0
}

// FORETICK_SEEDS=N runs that many seeds in place of the usual few.
func TestClientsGetExactlyWhatTheyMaySeeWhateverHappens(t *testing.T) {
	seeds, err := strconv.Atoi(os.Getenv("FORETICK_SEEDS"))
	if err != nil {
		seeds = 8
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { wreak(t, uint64(seed)) })
	}
}

func wreak(t *testing.T, seed uint64) {
	h := &havoc{dice: rng.New(seed), size: 90, eager: seed%2 == 1}
	profile := foretick.Profile{InterestRadius: 40, BudgetKbps: []int{-1, 200, 48}[seed%3], Tiers: foretick.Tiers{CriticalRadius: 12, ImportantRadius: 24, ScheduleRadius: 32}}
	if seed%5 == 4 {
		profile.InterestRadius = 0
	}
	if seed%7 == 6 {
		profile.SendRate = 60
	}
	var filter func(*foretick.Context, foretick.PlayerID, ecs.Entity) bool
	if seed%4 == 2 {
		filter = blinking
	}
	r := newRig(t, profile, func(g *foretick.Game) {
		if filter != nil {
			g.SetInterestFilter(filter)
		}
	})
	r.dice = rng.New(seed)
	r.do(h.begin)
	var watchers []func()
	var samples []*int
	var oracles []*oracle
	for i, ch := range []channel{{delay: 1}, {loss: 0.15, delay: 2, jitter: 3, room: 480}, {loss: 0.05, delay: 10, jitter: 1}} {
		o := &oracle{rig: r, player: engine.PlayerID(i + 1), filter: filter}
		sent, n := watch(t, r, r.join(ch, o.player), o)
		watchers, samples, oracles = append(watchers, sent), append(samples, n), append(oracles, o)
	}
	r.sent = func() {
		for _, sent := range watchers {
			sent()
		}
	}
	r.observed = func() {
		for _, o := range oracles {
			o.findEyes()
		}
	}
	r.rules = h.rules
	r.run(150)
	r.clients[0].deaf, r.clients[1].loss = true, 1
	r.run(h.dice.IntN(160))
	r.clients[0].deaf, r.clients[1].loss = false, 0.15
	r.run(100)

	r.rules = nil
	r.do(func(c *foretick.Context) {
		for _, e := range r.entities() {
			ecs.Remove[motion](c.World(), e)
		}
	})
	for i, g := range r.clients {
		for patience := 0; !converged(g, oracles[i]); patience++ {
			if r.run(10); patience == 200 {
				t.Fatalf("player %d has %d entities of %d, or not as they are", i+1, g.world().Len()+1, len(oracles[i].held))
			}
		}
		if *samples[i] < 500 || g.err != nil {
			t.Errorf("player %d took %d samples, with the error %v", i+1, *samples[i], g.err)
		}
	}
	if rough := r.clients[1]; rough.lost < 50 || rough.late < 10 {
		t.Errorf("%d packets were lost, and %d were overtaken", rough.lost, rough.late)
	}
}

// converged reports whether a client's world holds just what the oracle last said.
func converged(g *guest, o *oracle) bool {
	for e := range o.held {
		t, at := g.loop.World.Locate(store.Entity(e))
		st := g.mirror.find(store.Entity(e))
		if t == nil || st == nil {
			return false
		}
		s := g.mirror.shapeOf(t, st.newest().shape.form)
		lanes := make([]int64, len(s.lanes))
		s.capture(t, []int32{int32(at)}, lanes)
		if !slices.Equal(unwrapped(flatten(row{s, lanes})), unwrapped(o.lanes(e))) || (t.Column(g.loop.Predicted) != nil) != s.predicted() {
			return false
		}
	}
	return g.world().Len()+1 == len(o.held)
}
