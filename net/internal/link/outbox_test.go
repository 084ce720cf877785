package link

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick/net/transport"
)

// A batcher notes the size of each batch.
type batcher struct {
	transport.Transport
	sizes []int
}

func (b *batcher) SendBatch(now time.Time, batch []transport.Datagram) {
	b.sizes = append(b.sizes, len(batch))
	transport.SendBatch(b.Transport, now, batch)
}

func TestGatheredDatagramsLeaveInBatchesUntilTheFlush(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		batches := &batcher{Transport: w.server.transport}
		w.server.transport = batches
		w.server.Gather()
		for i := range 100 {
			w.must(w.server.conn.Send(time.Now(), patterned(i)))
		}
		w.server.Flush(time.Now())
		w.must(w.server.conn.Send(time.Now(), patterned(100)))
		client.poll(time.Now())
		got := client.events[Unreliable]
		if len(got) != 101 || !slices.Equal(batches.sizes, []int{batchSize, 100 - batchSize}) {
			w.Fatalf("got %d payloads, in batches of %v", len(got), batches.sizes)
		}
		for i, ev := range got {
			if !slices.Equal(ev.Data, patterned(i)) {
				w.Fatalf("payload %d is %v", i, ev.Data)
			}
		}
	})
}
