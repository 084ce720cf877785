package agents_test

import (
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/systems/agents"
)

// Each search floods 98 by 60 m, which is some 12 ticks of one budget.
func TestAnOwnedArmySharesABudgetAndDelaysNoOtherPlayer(t *testing.T) {
	const walledOff = `<map orientation="orthogonal" width="128" height="60" tilewidth="1" tileheight="1"><objectgroup>
<object id="1" class="spawn" x="2" y="2"><point/></object><object id="2" class="wall" x="98" y="0" width="2" height="60"/></objectgroup></map>`
	s := newScene(t, newGame(level.Builtin(fstest.MapFS{"map.tmx": {Data: []byte(walledOff)}}, "map.tmx"), agents.Config{}))
	s.Join(1, 2)
	s.InRules(func(c *foretick.Context) {
		for i := range 101 {
			e := spawn(c, foretick.PlayerID(1+i/100), xy(10+float64(i%10), 10+float64(i/10)))
			must(ecs.Get[agents.Agent](c.World(), e).GoTo(xy(120, 30)))
		}
	})
	s.Step(40)
	var found [3]int
	for q := ecs.NewFilter2[agents.Agent, foretick.Owner](s.World()).Read(); q.Next(); {
		if agent, owner := q.Get(); agent.Status() == agents.Moving {
			found[owner.Player]++
		}
	}
	if found[1] > 3 || found[2] != 1 {
		t.Errorf("%d of the army have a path, and %d of the other player's", found[1], found[2])
	}
}
