package game

import (
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/clocks"
)

// A Stage is where a run has got to.
type Stage uint8

// The stages. All but a Wave last until every player is ready.
const (
	Lobby Stage = iota
	Wave
	Shop
	Over
)

// Run is the resource that holds one attempt, from the lobby to the last miner's fall.
type Run struct {
	Stage       Stage `net:"snap,enum=4"`
	Wave, Kills int   `net:"snap"`
	// Until is when the wave ends.
	Until foretick.Tick `net:"snap"`
}

// Pick is the command that chooses a class in the lobby, and the payload that a player joins with.
type Pick struct {
	Class Class `net:"enum=3"`
}

// Ready is the command that says whether a player is done with a stage.
type Ready struct {
	// Stage keeps one that comes late from skipping the next stage too.
	Stage Stage `net:"enum=4"`
	Ready bool
}

// Hurry is the host's command to go on without waiting for anyone.
type Hurry struct{}

// ErrNotNow refuses a command that belongs to another stage.
const ErrNotNow foretick.Rejection = "it is too late for that"

func pick(c *foretick.Context, from foretick.Caller, p Pick) (foretick.None, error) {
	miner := MinerOf(c.World(), from.Player)
	if miner == nil || ecs.Resource[Run](c.World()).Stage != Lobby {
		return foretick.None{}, ErrNotNow
	}
	miner.Class = p.Class
	return foretick.None{}, nil
}

func ready(c *foretick.Context, from foretick.Caller, r Ready) (foretick.None, error) {
	miner := MinerOf(c.World(), from.Player)
	if miner == nil || ecs.Resource[Run](c.World()).Stage != r.Stage {
		return foretick.None{}, ErrNotNow
	}
	miner.Ready = r.Ready
	return foretick.None{}, nil
}

func hurry(c *foretick.Context, _ foretick.Caller, _ Hurry) (foretick.None, error) {
	for q := ecs.NewFilter1[Miner](c.World()).Query(); q.Next(); {
		q.Get().Ready = true
	}
	return foretick.None{}, nil
}

func advance(c *foretick.Context) {
	w := c.World()
	run, progress, crew := ecs.Resource[Run](w), ecs.Resource[Progress](w), Crew(w)
	switch {
	case run.Stage == Wave && len(standing(w)) == 0:
		progress.Runs++
		enter(c, Over)
		checkpoint(c, Fell)
	case run.Stage == Wave && c.Tick() >= run.Until:
		progress.BestWave = max(progress.BestWave, run.Wave)
		enter(c, Shop)
		checkpoint(c, Survived)
	case run.Stage == Wave || len(crew) == 0 || slices.ContainsFunc(crew, func(m Member) bool { return !m.Ready }):
	case run.Stage == Over:
		*run = Run{}
		newCave(c)
		for _, m := range crew {
			ecs.Get[foretick.Transform](w, m.Entity).Teleport(camp(c, m.Player).Pos)
		}
		enter(c, Lobby)
	default:
		run.Wave++
		run.Until = after(c, time.Duration(foretick.SettingsOf[Settings](c).WaveSeconds)*time.Second)
		enter(c, Wave)
	}
}

// enter starts a stage. The scene of a defeat stays as it is.
func enter(c *foretick.Context, stage Stage) {
	w := c.World()
	if ecs.Resource[Run](w).Stage = stage; stage == Wave {
		clocks.Resume(c, fight)
	} else {
		clocks.Suspend(c, fight)
	}
	for q := ecs.NewFilter1[Miner](w).Query(); q.Next(); {
		if q.Get().Ready = false; stage != Over {
			q.Get().Hearts = ecs.Resource[Progress](w).MaxHearts()
		}
	}
	for q := ecs.NewFilter1[foretick.Transform](w).Query(); q.Next(); {
		if e := q.Entity(); stage != Over && (ecs.Has[Bug](w, e) || ecs.Has[Pickup](w, e)) {
			w.Despawn(e)
		}
	}
}
