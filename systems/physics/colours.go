package physics

import (
	"math/bits"

	"github.com/foretick/foretick/systems/physics/internal/solver"
)

// colours orders contacts so that neighbours in the list seldom share a body. The processor can then
// work on several at once. Each contact takes the first colour that neither of its bodies has, and
// the list goes colour by colour.
type colours struct {
	used   []uint32 // by body, a bit for each colour
	chosen []coloured
	sorted []int32
}

type coloured struct {
	pair   int32
	colour uint8
}

func (c *colours) reset(bodies int) { c.used = append(c.used[:0], make([]uint32, bodies)...) }

// add colours the pair that has an index.
func (c *colours) add(index int32, p *pair, bodies []solver.Body) {
	colour := bits.TrailingZeros32(^(c.used[p.a] | c.used[p.b]))
	c.used[p.b] |= 1 << colour
	if bodies[p.a].InvMass > 0 {
		c.used[p.a] |= 1 << colour
	}
	c.chosen = append(c.chosen, coloured{index, uint8(colour)})
}

// take returns, in order, the indexes that were added since the last call.
func (c *colours) take() []int32 {
	// The colour after the last takes all that are left over.
	var starts [32 + 2]int32
	for _, k := range c.chosen {
		starts[k.colour+1]++
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	c.sorted = append(c.sorted[:0], make([]int32, len(c.chosen))...)
	for _, k := range c.chosen {
		c.sorted[starts[k.colour]] = k.pair
		starts[k.colour]++
	}
	c.chosen = c.chosen[:0]
	return c.sorted
}
