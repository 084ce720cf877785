package physics

// batchSize is how many actors are gathered before a batch is closed. With their contacts they take
// about half a megabyte, which stays in a core's cache through all the sub-steps.
const batchSize = 192

// batches divides the actors into lists that cannot affect each other in this tick. Each is solved
// whole before the next, and how they are divided changes no result.
type batches struct {
	// actors go batch by batch, and in order within each. ends has where each batch does.
	actors, ends []int32
	// These are by island, under its root.
	sizes, batchOf []int32
}

// divide keeps each island in one batch. The islands must be of count actors, or more.
func (b *batches) divide(n *islands, count int32) {
	b.sizes = append(b.sizes[:0], make([]int32, count)...)
	b.batchOf = append(b.batchOf[:0], make([]int32, count)...)
	b.actors = append(b.actors[:0], make([]int32, count)...)
	for i := range count {
		b.sizes[n.root(i)]++
	}
	// Each end starts where its batch does, and moves up as that is filled.
	b.ends = append(b.ends[:0], 0)
	placed := int32(0)
	for root, size := range b.sizes {
		if size > 0 && placed-b.ends[len(b.ends)-1] >= batchSize {
			b.ends = append(b.ends, placed)
		}
		b.batchOf[root] = int32(len(b.ends) - 1)
		placed += size
	}
	for i := range count {
		end := &b.ends[b.batchOf[n.root(i)]]
		b.actors[*end] = i
		*end++
	}
}

func (b *batches) all(yield func([]int32) bool) {
	start := int32(0)
	for _, end := range b.ends {
		if !yield(b.actors[start:end]) {
			return
		}
		start = end
	}
}
