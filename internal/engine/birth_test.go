package engine

import (
	"testing"

	"github.com/foretick/foretick/internal/store"
)

// churn replaces an entity on every tick.
func churn(t *testing.T, maxRollback Tick) (l *Loop, step func()) {
	g := NewGame("churn")
	var last store.Entity
	g.Def().AddSystem(&System{Phase: Rules, Name: "churn", Run: func(c *Context) {
		c.loop.World.Despawn(last)
		last = c.loop.Spawn(0)
	}})
	l, err := NewLoop(g, Setup{TickRate: 60}, false)
	if err != nil {
		t.Fatal(err)
	}
	l.MaxRollback = maxRollback
	var f Frame
	var out Output
	return l, func() {
		f.Tick++
		l.Step(&f, &out)
	}
}

func TestOnlyRecentBirthsAreNamed(t *testing.T) {
	for _, maxRollback := range []Tick{0, 64} {
		l, step := churn(t, maxRollback)
		for range 2000 {
			step()
		}
		n := &l.namer
		for _, kept := range []int{len(n.births), len(n.byEntity), len(n.equals.members)} {
			if kept < int(namesKept*maxRollback) || kept > int((namesKept+1)*maxRollback) {
				t.Errorf("with a MaxRollback of %d, %d names are kept", maxRollback, kept)
			}
		}
		if allocs := testing.AllocsPerRun(200, step); allocs > 0 {
			t.Errorf("with a MaxRollback of %d, a tick allocates %v times", maxRollback, allocs)
		}
	}
}
