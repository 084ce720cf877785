package weather

import (
	"testing"
	"time"

	"github.com/foretick/foretick/net/transport"
)

const ms = time.Millisecond

var epoch = time.Unix(1000, 0)

func listen(t *testing.T, m *transport.Memory, name string) transport.Transport {
	t.Helper()
	tr, err := m.Listen(name)
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func send(t *testing.T, from transport.Transport, now time.Time, to transport.Addr, data ...byte) {
	t.Helper()
	if err := from.Send(now, to, data); err != nil {
		t.Error(err)
	}
}

func drain(tr transport.Transport, now time.Time) (all []transport.Packet) {
	for p, ok := tr.Receive(now); ok; p, ok = tr.Receive(now) {
		p.Data = append([]byte(nil), p.Data...)
		all = append(all, p)
	}
	return all
}
