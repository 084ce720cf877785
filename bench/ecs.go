package main

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/rng"
)

// Four components of 16 bytes.
type (
	position struct{ X, Y float64 }
	velocity struct{ X, Y float64 }
	extent   struct{ X, Y float64 }
	colour   struct{ X, Y float64 }
)

type mover struct {
	position
	velocity
}

// race times the contenders in turn, over and over, and returns the best time of
// each over that of the first. Each turn is long enough for the clock.
func race(contenders ...func()) []float64 {
	const rounds, turn = 25, 2 * time.Millisecond
	repeats, best := make([]int, len(contenders)), make([]float64, len(contenders))
	for i, run := range contenders {
		run()
		for start := time.Now(); time.Since(start) < turn; repeats[i]++ {
			run()
		}
		best[i] = math.Inf(1)
	}
	for range rounds {
		for i, run := range contenders {
			start := time.Now()
			for range repeats[i] {
				run()
			}
			best[i] = min(best[i], time.Since(start).Seconds()/float64(repeats[i]))
		}
	}
	for i := len(best) - 1; i >= 0; i-- {
		best[i] /= best[0]
	}
	return best
}

func populate(n int) (*ecs.World, []ecs.Entity) {
	w := ecs.NewWorld()
	all := make([]ecs.Entity, n)
	for i := range all {
		all[i] = w.Spawn()
		ecs.Set(w, all[i], position{X: float64(i)})
		ecs.Set(w, all[i], velocity{1, 1})
	}
	return w, all
}

func measureECS(f *figures) error {
	keys := []string{"query_column", "query_entity", "get", "create_remove", "add_remove", "create_stepwise"}
	var worst [6]float64
	var detail figures
	for _, n := range []int{1000, 100_000} {
		column, entity := raceQueries(n)
		get, err := raceGet(n)
		if err != nil {
			return err
		}
		create, stepwise := raceCreate(n)
		for i, ratio := range []float64{column, entity, get, create, raceAdd(n), stepwise} {
			worst[i] = max(worst[i], ratio)
			detail.add(fmt.Sprintf("%s_%d", keys[i], n), ratio)
		}
	}
	for i, key := range keys {
		f.add(key, worst[i])
	}
	save, restore, err := raceSnapshots()
	f.add("save", save)
	f.add("restore", restore)
	*f = append(*f, detail...)
	return err
}

//go:noinline
func integrate(p []position, v []velocity) {
	for i := range p {
		p[i].X += v[i].X
		p[i].Y += v[i].Y
	}
}

func raceQueries(n int) (column, entity float64) {
	w, _ := populate(n)
	p, v, filter := make([]position, n), make([]velocity, n), ecs.NewFilter2[position, velocity](w)
	r := race(
		func() { integrate(p, v) },
		func() {
			for q := filter.Query(); q.NextRun(); {
				integrate(q.Columns())
			}
		},
		func() {
			for q := filter.Query(); q.Next(); {
				p, v := q.Get()
				p.X += v.X
				p.Y += v.Y
			}
		})
	return r[1], r[2]
}

func raceGet(n int) (float64, error) {
	w, all := populate(n)
	var typed tables
	handles, random := make([]handle, n), rng.New(1)
	for i := range handles {
		handles[i] = typed.create(position{X: float64(i)}, velocity{})
	}
	for i := range all {
		k := random.IntN(i + 1)
		all[i], all[k], handles[i], handles[k] = all[k], all[i], handles[k], handles[i]
	}
	positions := ecs.NewMap[position](w)
	var theirs, ours float64
	r := race(
		func() {
			sum := 0.0
			for _, h := range handles {
				sum += typed.get(h).X
			}
			theirs = sum
		},
		func() {
			sum := 0.0
			for _, e := range all {
				sum += positions.Get(e).X
			}
			ours = sum
		})
	if ours != theirs {
		return 0, errors.New("random access found other values than the baseline")
	}
	return r[1], nil
}

// raceCreate makes each entity whole, as the baseline does, and also one component at a time.
func raceCreate(n int) (whole, stepwise float64) {
	w, typed := ecs.NewWorld(), tables{}
	all, handles := make([]ecs.Entity, n), make([]handle, n)
	positions, velocities, movers := ecs.NewMap[position](w), ecs.NewMap[velocity](w), ecs.NewBundle[mover](w)
	r := race(
		func() {
			for i := range handles {
				handles[i] = typed.create(position{1, 1}, velocity{1, 1})
			}
			for _, h := range handles {
				typed.remove(h)
			}
		},
		func() {
			for i := range all {
				all[i] = movers.Spawn(mover{position{1, 1}, velocity{1, 1}})
			}
			for _, e := range all {
				w.Despawn(e)
			}
		},
		func() {
			for i := range all {
				all[i] = w.Spawn()
				positions.Set(all[i], position{1, 1})
				velocities.Set(all[i], velocity{1, 1})
			}
			for _, e := range all {
				w.Despawn(e)
			}
		})
	return r[1], r[2]
}

func raceAdd(n int) float64 {
	w, all := populate(n)
	typed, handles, velocities := tables{}, make([]handle, n), ecs.NewMap[velocity](w)
	for i := range handles {
		handles[i] = typed.create(position{}, velocity{})
	}
	return race(
		func() {
			for _, h := range handles {
				typed.stop(h)
			}
			for _, h := range handles {
				typed.start(h, velocity{1, 1})
			}
		},
		func() {
			for _, e := range all {
				velocities.Remove(e)
			}
			for _, e := range all {
				velocities.Set(e, velocity{1, 1})
			}
		})[1]
}

func raceSnapshots() (save, restore float64, err error) {
	w, all := populate(1000)
	for _, e := range all {
		ecs.Set(w, e, extent{2, 2})
		ecs.Set(w, e, colour{3, 3})
	}
	var s ecs.Snapshot
	from, to, hash := make([]byte, 64000), make([]byte, 64000), w.Hash()
	r := race(func() { copy(to, from) }, func() { w.Save(&s) }, func() { w.Restore(&s) })
	w.Despawn(all[0])
	if w.Restore(&s); w.Hash() != hash {
		err = errors.New("a restored world differs from the one saved")
	}
	return r[1], r[2], err
}
