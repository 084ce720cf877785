package link

// A fifo is a queue that reuses its memory, at a constant cost for each item.
type fifo[T any] struct {
	items []T
	head  int
}

func (q *fifo[T]) len() int { return len(q.items) - q.head }

// all returns the items, oldest first. They are valid until the next push.
func (q *fifo[T]) all() []T { return q.items[q.head:] }

func (q *fifo[T]) drop(n int) { q.head += n }

func (q *fifo[T]) push(item T) {
	if q.head > q.len() {
		q.items = q.items[:copy(q.items, q.all())]
		q.head = 0
	}
	q.items = append(q.items, item)
}
