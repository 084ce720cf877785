package foretick_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/rng"
)

// inRules runs f in the Rules of a world's first tick.
func inRules(f func(*foretick.Context)) {
	g := foretick.NewGame("near")
	g.AddSystem(foretick.Rules, "try", f, foretick.If(func(c *foretick.Context) bool { return c.Tick() == 1 }))
	_ = ticks(g, foretick.Controls{}, 1).Close()
}

// A scatter is things in a square, and the plain answer to what is near.
type scatter struct {
	*foretick.Context
	random rng.Source
	side   float64
	places map[ecs.Entity]geom.Vec3
}

func (s *scatter) anywhere() geom.Vec3 {
	return geom.Vec3{X: s.random.Range(0, s.side), Y: s.random.Range(0, s.side)}
}

func (s *scatter) spawn() ecs.Entity {
	e := s.Spawn(0)
	s.places[e] = s.anywhere()
	ecs.Set(s.World(), e, foretick.Transform{Pos: s.places[e]})
	return e
}

func (s *scatter) move(e ecs.Entity, at *foretick.Transform, to geom.Vec3) {
	at.Pos, s.places[e] = to, to
}

func (s *scatter) require(t *testing.T, how string, pos geom.Vec3) {
	t.Helper()
	var want []ecs.Entity
	for e, at := range s.places {
		if at.Sub(pos).LenSq() <= 100 {
			want = append(want, e)
		}
	}
	slices.Sort(want)
	if got := s.Near(pos, 10, nil); !slices.Equal(got, want) {
		t.Fatalf("%s: found %v near %v; want %v", how, got, pos, want)
	}
}

func TestNearFollowsEveryWayOfChangingTheWorld(t *testing.T) {
	inRules(func(c *foretick.Context) {
		s, w := &scatter{c, rng.New(1), 200, map[ecs.Entity]geom.Vec3{}}, c.World()
		var all []ecs.Entity
		for range 300 {
			all = append(all, s.spawn())
			s.require(t, "a spawn", s.places[all[len(all)-1]])
		}
		transforms := ecs.NewFilter1[foretick.Transform](w)
		for _, e := range all {
			at, was := ecs.Get[foretick.Transform](w, e), s.places[e]
			s.require(t, "before a write", was)
			s.move(e, at, s.anywhere())
			s.require(t, "a jump away", was)
			s.require(t, "a jump", at.Pos)
		}
		for q := transforms.Query(); q.Next(); {
			s.require(t, "before a write in a query", q.Get().Pos)
			s.move(q.Entity(), q.Get(), s.anywhere())
			s.require(t, "a jump in a query", q.Get().Pos)
		}
		var held []*foretick.Transform
		for _, e := range all {
			held = append(held, ecs.Get[foretick.Transform](w, e))
		}
		for i, at := range held {
			s.move(all[i], at, at.Pos.Add(geom.Vec3{X: 3.9}))
			s.require(t, "a step through an old pointer", at.Pos.Add(geom.Vec3{X: 9.9}))
		}
		for q := transforms.Query(); q.NextRun(); {
			for i, e := range q.Entities() {
				s.move(e, &q.Columns()[i], s.anywhere())
				s.require(t, "a jump in a run", s.places[e])
			}
		}
		for range 20 { // more than the log holds
			for q := transforms.Query(); q.NextRun(); {
				for i, e := range q.Entities() {
					s.move(e, &q.Columns()[i], s.anywhere())
				}
			}
		}
		for _, e := range all[:100] {
			was := s.places[e]
			s.require(t, "many writes", was)
			delete(s.places, e)
			if e%2 == 0 {
				w.Despawn(e)
			} else {
				ecs.Remove[foretick.Transform](w, e)
			}
			s.require(t, "a removal", was)
			s.require(t, "a slot used again", s.places[s.spawn()])
		}
	})
}

// Each moves, and looks around it, among things that lie equally thick.
func BenchmarkNearWhileMoving(b *testing.B) {
	for n, side := range map[int]float64{2_000: 450, 20_000: 1423} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			inRules(func(c *foretick.Context) {
				s := &scatter{c, rng.New(1), side, map[ecs.Entity]geom.Vec3{}}
				for range n {
					s.spawn()
				}
				var list []ecs.Entity
				for b.Loop() {
					for q := ecs.NewFilter1[foretick.Transform](c.World()).Query(); q.Next(); {
						q.Get().Pos.X += 0.01
						list = c.Near(q.Get().Pos, 10, list[:0])
						_ = ecs.NewFilter1[foretick.Transform](c.World()).Count() // which hands out nothing
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/call")
			})
		})
	}
}
