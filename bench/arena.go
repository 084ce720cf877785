package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick"
	arena "github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/systems/abilities"
)

const arenaLoss = 0.02

func measureArena(f *figures) error {
	battle, err := fightInArena(240)
	if err != nil {
		return fmt.Errorf("six bots: %w", err)
	}
	shots, err := aimSkillShots(1500)
	if err != nil {
		return fmt.Errorf("skill shots: %w", err)
	}
	alone, err := castAlone(1000)
	if err != nil {
		return fmt.Errorf("casting alone: %w", err)
	}
	*f = append(*f, figures{
		{"arena_kbps", battle.kbps}, {"arena_worst_kbps", battle.worstKbps}, {"arena_tick_us", battle.micros},
		{"arena_steady_allocs", battle.steadyAllocs}, {"arena_wakes_that_allocate", battle.allocating}, {"arena_mean_allocs", battle.meanAllocs},
		{"skill_shot_agreement", min(shots.touches.share(), shots.nearMisses.share())},
		{"skill_shot_touches", float64(shots.touches.seen)}, {"skill_shot_touches_that_hit", shots.touches.share()},
		{"skill_shot_near_misses", float64(shots.nearMisses.seen)}, {"skill_shot_near_misses_that_miss", shots.nearMisses.share()},
		{"ability_casts", float64(alone.casts)}, {"ability_corrections", float64(alone.corrections)}, {"ability_resimulations", float64(alone.resimulations)},
	}...)
	return measureAgents(f)
}

// A battle is what six bots cost a server.
type battle struct {
	kbps, worstKbps float64 // down: the mean of the clients, and the most
	micros          float64 // of the server, for each tick
	// steadyAllocs is the median of the server's wakes, each of two ticks and a send. meanAllocs is for
	// each tick, and counts in the commands and the spawns.
	steadyAllocs, meanAllocs float64
	allocating               float64 // the share of wakes that do
}

// fightInArena measures a round from its thirtieth second, when the first waves have met.
func fightInArena(seconds int) (b battle, err error) {
	r, err := lineup{newGame: arena.New, mode: arena.Battle, players: 6, loss: arenaLoss}.rig()
	if err != nil {
		return b, err
	}
	r.run(30)
	var before [6]foretick.PlayerReport
	for i, c := range r.clients {
		before[i] = c.Report().Players[0]
	}
	b.micros = micros(r.run(seconds/2), seconds/2*r.rate)
	wakes := make([]uint64, seconds/2*r.rate/2)
	for frame := range 2 * len(wakes) {
		allocs := r.countAllocations()
		wakes[frame/2] += allocs
		b.meanAllocs += float64(allocs) / float64(2*len(wakes))
	}
	slices.Sort(wakes)
	none, _ := slices.BinarySearch(wakes, 1)
	b.allocating = 1 - float64(none)/float64(len(wakes))
	b.steadyAllocs = float64(wakes[len(wakes)/2])
	for i, c := range r.clients {
		p := c.Report().Players[0]
		if p.PacketsLost == 0 || p.MetresMoved < float64(seconds) || p.Counters["casts"] < seconds/10 {
			return b, fmt.Errorf("a bot lost %d packets, moved %.0f m and cast %d times", p.PacketsLost, p.MetresMoved, p.Counters["casts"])
		}
		kbps := sentKbps(p.BytesDown-before[i].BytesDown, seconds, arenaLoss)
		b.kbps += kbps / float64(len(r.clients))
		b.worstKbps = max(b.worstKbps, kbps)
	}
	return b, r.close()
}

// countAllocations runs one frame, and returns how often the host allocated.
func (r *rig) countAllocations() uint64 {
	now, start := r.now(), mallocs()
	r.host.Update(now)
	allocs := mallocs() - start
	for _, c := range r.clients {
		c.Update(now)
	}
	r.frame++
	return allocs
}

// A trainee picks a hero in the arena's practice mode, and then follows a script.
type trainee struct {
	arena.Pilot
	hero   arena.Kind
	random rng.Source
	script func(c *foretick.Context, p foretick.PlayerID)
}

func (t *trainee) join(r *rig) error {
	t.random = rng.Keyed(1, "trainee", uint64(len(r.clients)), uint64(t.hero))
	controls := foretick.Control(func(c *foretick.Context, p foretick.PlayerID) arena.Input {
		if choice := arena.ChoiceOf(c.World(), p); choice.Made && players.LocalPawn(c, p) != 0 {
			t.script(c, p)
		} else if c.Tick()%60 == 0 {
			_, _ = foretick.SendCommand(c, p, arena.Pick{Hero: t.hero}) // it tries again in a second
		}
		return t.Next(c, p)
	})
	return r.join(play.Config{Players: []play.Player{{Controls: controls}}}, nil)
}

func (t *trainee) around(center geom.Vec2, x, y float64) geom.Vec2 {
	return center.Add(geom.Vec2{X: t.random.Range(-x, x), Y: t.random.Range(-y, y)})
}

// A drill counts the casts of heroes who are alone, and how often their clients were wrong.
type drill struct{ casts, corrections, resimulations int }

// castAlone has each hero in turn walk about its base, and cast whatever it can, until they have
// cast so many times between them.
func castAlone(casts int) (sum drill, err error) {
	for hero := range arena.Heroes {
		r, err := newRig(arena.New, 60, play.Config{Mode: arena.Practice})
		if err != nil {
			return sum, err
		}
		t := &trainee{hero: hero}
		t.script = t.castAtRandom
		if err := cmp.Or(t.join(r), r.admit()); err != nil {
			return sum, err
		}
		r.clients[0].SetLink(transport.Link{RTT: 100 * time.Millisecond})
		r.run(10)
		before := r.clients[0].Report().Players[0]
		after, share := before, (casts+2)/3
		for after.Counters["casts"]-before.Counters["casts"] < share && r.frame < 20*share*r.rate {
			r.run(1)
			after = r.clients[0].Report().Players[0]
		}
		cast := after.Counters["casts"] - before.Counters["casts"]
		if cast < share || after.EventsConfirmed < cast || after.Counters["casts_refused"] > 0 || after.MetresMoved < float64(share) {
			return sum, fmt.Errorf("the %s made too few casts, or stood still: %+v", hero.Stats().Name, after)
		}
		sum.casts += cast
		sum.corrections += after.Corrections - before.Corrections
		sum.resimulations += after.Resimulations - before.Resimulations
		if err := r.close(); err != nil {
			return sum, err
		}
	}
	return sum, nil
}

func (t *trainee) castAtRandom(c *foretick.Context, p foretick.PlayerID) {
	hero := players.LocalPawn(c, p)
	base := arena.BaseOf(c.World(), c.TeamOf(hero))
	if t.random.Range(0, 1) < 0.02 {
		t.Move(t.around(base.Shop.Lerp(base.Core, 0.5), 8, 8))
	}
	slot, at := 1+int(c.Tick()/7%4), t.around(base.Core, 10, 10)
	if aim, _ := arena.AimOf(c, hero, slot, at, 0); t.random.Range(0, 1) < 0.2 && abilities.Check(c, hero, slot, aim) == nil {
		_ = t.Cast(c, p, slot, at, 0) // the report counts a refusal
	}
}
