package main

import (
	"cmp"
	"fmt"
	"math"
	"strings"
	"testing/fstest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/agents"
)

const (
	// A town is square blocks, each with a corner of wall, a door and townsfolk.
	townBlock      = 12 // m
	agentsPerBlock = 8
	townSpeed      = 4  // m/s
	errandReach    = 15 // m along each axis
)

// measureAgents times whole offline ticks of 200 and of 2,000 agents at one density. They run
// errands among walls, while doors open and shut. The two take turns, so that both meet the same noise.
func measureAgents(f *figures) error {
	small, err := openTown(200)
	if err != nil {
		return err
	}
	large, err := openTown(2000)
	if err != nil {
		return err
	}
	const warmUp, seconds = 10, 15
	var smallTimes, largeTimes []float64
	for second := range warmUp + seconds {
		a, b := small.second(), large.second()
		if second >= warmUp {
			smallTimes, largeTimes = append(smallTimes, a), append(largeTimes, b)
		}
	}
	f.add("agents_growth", median(largeTimes)/median(smallTimes))
	f.add("agents_200_us_each", median(smallTimes))
	f.add("agents_2000_us_each", median(largeTimes))
	return cmp.Or(small.close(), large.close())
}

type town struct {
	session *play.Session
	clock
	count int
	// Of the agents that were looked at each second: how many, and how many were moving, and round a corner.
	looked, moving, cornering int
}

func openTown(count int) (t *town, err error) {
	t = &town{clock: clock{start: time.Now(), rate: 60}, count: count}
	t.session, err = play.Offline(func() *foretick.Game { return newTown(count) }, play.Config{Manual: true, Seed: 1})
	return t, err
}

// second runs one, and returns the microseconds that an agent's tick took.
func (t *town) second() float64 {
	start := time.Now()
	for range t.rate {
		t.frame++
		t.session.Update(t.now())
	}
	spent := time.Since(start)
	for q := ecs.NewFilter1[agents.Agent](t.session.Context().World()).Read(); q.Next(); {
		a := q.Get()
		t.looked++
		if a.Status() == agents.Moving {
			t.moving++
		}
		if len(a.Path(nil)) > 1 {
			t.cornering++
		}
	}
	return micros(spent, t.rate*t.count)
}

func (t *town) close() error {
	if t.looked == 0 || t.moving < t.looked*9/10 || t.cornering < t.looked/5 {
		return fmt.Errorf("of %d agents in %d looks, only %d were moving, and %d had a corner ahead", t.count, t.looked, t.moving, t.cornering)
	}
	return cmp.Or(t.session.Status().Err, t.session.Close())
}

func newTown(count int) *foretick.Game {
	blocks := count / agentsPerBlock
	across := int(math.Ceil(math.Sqrt(float64(blocks))))
	corner := func(block int) geom.Vec2 {
		return geom.Vec2{X: float64(block % across), Y: float64(block / across)}.Scale(townBlock)
	}
	var tmx strings.Builder
	fmt.Fprintf(&tmx, `<map orientation="orthogonal" width="%d" height="%[1]d" tilewidth="1" tileheight="1"><objectgroup name="town">`, across*townBlock)
	tmx.WriteString(`<object class="spawn" x="1" y="1"><point/></object>`)
	for block := range across * across {
		at := corner(block)
		fmt.Fprintf(&tmx, `<object class="wall" x="%v" y="%v"><polygon points="0,0 6,0 6,1 1,1 1,5 0,5"/></object>`, at.X+3, at.Y+3)
	}
	tmx.WriteString(`</objectgroup></map>`)

	g := foretick.NewGame("town")
	level.Install(g, level.Builtin(fstest.MapFS{"town.tmx": {Data: []byte(tmx.String())}}, "town.tmx"))
	agents.Install(g, agents.Config{})
	g.AddSystem(foretick.Start, "populate", func(c *foretick.Context) {
		for block := range blocks {
			populateBlock(c, corner(block))
		}
	})
	g.AddSystem(foretick.Rules, "doors", swingDoors)
	g.AddSystem(foretick.Rules, "errands", giveErrands)
	return g
}

func populateBlock(c *foretick.Context, corner geom.Vec2) {
	w, door := c.World(), c.Spawn(0)
	ecs.Set(w, door, foretick.Transform{Pos: corner.Add(geom.Vec2{X: 3, Y: 8}).WithZ(0)})
	ecs.Set(w, door, components.Obstacle{Box: geom.Box{Max: geom.Vec3{X: 1, Y: 3, Z: 3}}})
	for i := range agentsPerBlock {
		e := c.Spawn(0)
		ecs.Set(w, e, foretick.Transform{Pos: corner.Add(geom.Vec2{X: float64(2 + i), Y: 1.5}).WithZ(0)})
		ecs.Set(w, e, agents.Agent{Speed: townSpeed, Radius: 0.4})
	}
}

// swingDoors changes each door every 3 s, at a time of its own.
func swingDoors(c *foretick.Context) {
	for q := ecs.NewFilter2[foretick.Transform, components.Obstacle](c.World()).Query(); q.Next(); {
		at, door := q.Get()
		door.Open = (int(c.Tick())+7*int(at.Pos.X)+13*int(at.Pos.Y))/180%2 == 0
	}
}

func giveErrands(c *foretick.Context) {
	size, r := level.Of(c.World()).Size(), c.Random("errands", 0)
	// An errand that would leave the map is folded back into it, so that it is no shorter in a small town.
	near := func(at, limit float64) float64 {
		offset := r.Range(-errandReach, errandReach)
		if at+offset < 1 || at+offset > limit-1 {
			offset = -offset
		}
		return at + offset
	}
	for q := ecs.NewFilter2[foretick.Transform, agents.Agent](c.World()).Query(); q.Next(); {
		at, a := q.Get()
		if a.Status() == agents.Moving || a.Status() == agents.Searching {
			continue
		}
		if err := a.GoTo(geom.Vec2{X: near(at.Pos.X, size.X), Y: near(at.Pos.Y, size.Y)}); err != nil {
			c.Warn(err)
		}
	}
}
