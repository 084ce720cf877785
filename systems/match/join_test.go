package match_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/match"
)

func TestSomeoneWhoJoinsMidRoundSeesTheScoreDoorsAndCountdown(t *testing.T) {
	game := func() *foretick.Game { return newGame(2, match.Config{Rules: match.Rules{Round: time.Minute}}) }
	nettest.EveryModel(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		link := nettest.Link{RTT: 100 * time.Millisecond, Loss: 0.05}
		a, b := m.Join(link), m.Join(link)
		m.Ready()
		m.Run(time.Second)
		var door ecs.Entity
		m.InRules(func(c *foretick.Context) {
			door = c.Spawn(0)
			ecs.Set(c.World(), door, components.Obstacle{})
			ecs.Set(c.World(), door, foretick.Transform{})
		})
		m.InRules(kill(a.Player(), b.Player()))
		m.Run(10 * time.Second)
		m.InRules(func(c *foretick.Context) { ecs.Get[components.Obstacle](c.World(), door).Open = true })

		late := m.Join(link)
		m.Ready()
		m.Run(time.Second)
		w := late.World()
		state, table := match.State(w), match.Standings(w, nil)
		if state != match.State(m.Authority()) || state.Scores[components.TeamOf(w, a.Player())] != 1 || len(table) != 3 || table[0].Kills != 1 || !slices.Equal(table, match.Standings(m.Authority(), nil)) {
			t.Errorf("got %+v and %+v", state, table)
		}
		left, _ := match.Remaining(late.Context())
		if want := time.Duration(state.EndsAt-m.Tick()) * time.Second / 60; (left-want).Abs() > 250*time.Millisecond || want > 49*time.Second {
			t.Errorf("the countdown shows %v, want %v", left, want)
		}
		if o := ecs.Get[components.Obstacle](w, door); o == nil || !o.Open {
			t.Errorf("the door is %+v", o)
		}
	})
}

// holdsBits reports whether any payload has these bits in it, at any alignment
// and in either order of bytes.
func holdsBits(payloads [][]byte, pattern []byte) bool {
	reversed := slices.Clone(pattern)
	slices.Reverse(reversed)
	for _, p := range payloads {
		for shift := range 8 {
			up, down := make([]byte, len(p)), make([]byte, len(p))
			for i := range len(p) - 1 {
				up[i], down[i] = p[i]<<shift|p[i+1]>>(8-shift), p[i]>>shift|p[i+1]<<(8-shift)
			}
			if bytes.Contains(up, pattern) || bytes.Contains(down, reversed) {
				return true
			}
		}
	}
	return false
}

func TestAClientsBytesHoldNothingThatIsAnothersAlone(t *testing.T) {
	type (
		pocket struct {
			Secret float64 `net:"owner"`
		}
		diary struct{ Secret float64 }
	)
	game := func() *foretick.Game {
		g := newGame(0, match.Config{})
		foretick.Replicate[pocket](g)
		foretick.Replicate[diary](g)
		return g
	}
	const inPocket, inDiary = 0x1.23456789abcdep+100, 0x1.fedcba9876543p-200
	nettest.Run(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		owner, other := m.Join(nettest.Link{}), m.Join(nettest.Link{})
		m.Ready()
		mine, theirs := owner.Capture(), other.Capture()
		nettest.Hold(owner, players.MoveInput{Move: geom.Vec2{X: 1}})
		m.InRules(func(c *foretick.Context) {
			ecs.Set(c.World(), players.PawnOf(c.World(), owner.Player()), pocket{inPocket})
			ecs.Set(c.World(), players.ControllerOf(c.World(), owner.Player()), diary{inDiary})
		})
		late := m.Join(nettest.Link{})
		lates := late.Capture()
		m.Run(2 * time.Second)
		for _, secret := range []float64{inPocket, inDiary} {
			middle := binary.BigEndian.AppendUint64(nil, math.Float64bits(secret))[1:7]
			if got := [...]bool{holdsBits(mine(), middle), holdsBits(theirs(), middle), holdsBits(lates(), middle)}; got != [...]bool{true, false, false} {
				t.Errorf("%x is in the bytes of the owner, another and a late joiner: %v", secret, got)
			}
		}
		w := other.World()
		pawn := players.PawnOf(w, owner.Player())
		if ecs.Get[foretick.Transform](w, pawn).Pos.X < 5 || ecs.Get[components.Body](w, pawn).Vel.X != 0 || players.ControllerOf(w, owner.Player()) != 0 || len(lates()) == 0 {
			t.Error("an onlooker must see the pawn move, and neither its velocity nor its controller")
		}
	})
}
