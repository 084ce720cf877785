// Package faults is a game in which each line that ends in "want" is a finding.
package faults

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/vet/testdata/faults/rules"
	"github.com/foretick/foretick/players"
)

type (
	context = foretick.Context
	tally   struct{ n int }
	byClock []int
)

var (
	scores = map[int]int{}
	count  tally
	table  [4]float64
	hits   atomic.Int64
	dice   = rand.New(rand.NewPCG(1, 2))
	now    = time.Now
	steps  = []func(){func() { count.n = 0 }} // want package variable count
)

func (t *tally) add()     { t.n++ }
func (t *tally) get() int { return t.n }

func (byClock) Len() int           { return 0 }
func (byClock) Swap(int, int)      {}
func (byClock) Less(int, int) bool { return time.Now().IsZero() } // want wall clock

func add(g *foretick.Game, phase foretick.Phase, name string, run func(*context)) {
	g.AddSystem(phase, name, run)
}

func thinker(b rules.Brain) func(*context) { return func(*context) { b.Think() } }

func NewGame() *foretick.Game {
	g := foretick.NewGame("faults")
	players.Install(g, players.Config{
		OnSpawn: func(*context, foretick.PlayerID, ecs.Entity) { _ = rand.IntN(6) }, // want Context.Random
		OnBind:  func(*context, foretick.PlayerID, ecs.Entity) { _ = rand.IntN(6) },
	})
	lucky := foretick.If(func(*context) bool { return rand.Float64() < 0.5 }) // want Context.Random
	g.AddSystem(foretick.Start, "order", order, lucky)
	g.AddSystem(foretick.Simulate, "sums", sums)
	hooks := struct{ onDraw func(*context) }{draw}
	g.AddSystem(foretick.Rules, "asks", func(*context) { _ = hooks.onDraw != nil })
	g.AddSystem(foretick.Publish, "think", thinker(rules.Hasty{}))
	add(g, foretick.Rules, "state", state)
	add(g, foretick.Present, "draw", draw)
	g.Configure("sums", foretick.If(func(*context) bool { return now().IsZero() })) // want wall clock
	g.Configure("draw", foretick.If(func(*context) bool { return now().IsZero() }))
	g.Replace(players.RespawnSystem, func(*context) { time.Sleep(1) }) // want wall clock
	g.Replace(foretick.EventsSystem, draw)
	g.AddSystem(foretick.Input, "sample", draw, foretick.If(func(*context) bool { return rand.Int() > 0 }))
	foretick.OnEvent(g, func(c *context, _ foretick.Event[tally]) { draw(c) })
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(*context, foretick.Caller, tally) (foretick.None, error) {
		go rules.Wobble(1) // want goroutine
		return foretick.None{}, nil
	})
	return g
}

func order(*context) {
	for k := range scores { // want visits a map
		_ = k
	}
	_ = slices.Collect(maps.Values(scores)) // want maps.Values visits a map
	for _, k := range slices.Sorted(maps.Keys(scores)) {
		_ = scores[k]
	}
	rules.Keys(scores)
	sort.Sort(byClock{})
	new(sync.WaitGroup).Go(func() {})         // want goroutine
	rules.Each(2, func() { _ = math.Tan(1) }) // want math.Tan differs
	_ = rand.New(rand.NewPCG(1, 2)).IntN(int(time.Second.Seconds()))
}

func state(*context) {
	rules.Total++     // want package variable Total
	scores[1] = 2     // want package variable scores
	delete(scores, 1) // want package variable scores
	count.add()       // want package variable count
	hits.Add(1)       // want package variable hits
	_ = dice.IntN(6)  // want package variable dice
	alias := &table[1]
	*alias = 1 // want package variable table
	mine := count
	mine.add()
	mine.n = count.get()
	for _, step := range steps {
		step()
	}
	count.n++ //foretick:allow a statistic that no system reads
	count.n++ // want package variable count
	//foretick:allow the same, on the line below
	count.n++
	count.n++ /* want needs a reason; package variable count */ //foretick:allow
}

func sums(c *context) {
	v := geom.Vec2{X: table[0], Y: math.Sqrt(table[1])}
	v.X += v.Y * c.Dt() // want float64(x*y) + z
	v.X += float64(v.Y * c.Dt())
	v = v.Add(v.Scale(c.Dt()))
	_ = v.Add(geom.Vec2{X: v.X * v.Y}) // want adds a product
}

func draw(c *context) {
	var b rules.Brain = rules.Painter{}
	b.Think()
	for k := range scores {
		table[0] += float64(k) * math.Cos(c.Elapsed())
	}
	rules.Each(2, func() { _ = time.Now() })
	go count.add()
}
