package stats

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

func TestOnlyTheStreamOfStateBreaksASilence(t *testing.T) {
	at := func(millis int64) time.Time { return time.UnixMilli(1e12 + millis) }
	for _, c := range []struct {
		name string
		by   link.EventKind
		kind wire.Kind
		at   int64
		want int
	}{
		{"a snapshot", link.Unreliable, wire.KindSnapshot, 700, 700},
		{"the records of peers", link.Unreliable, wire.KindRecords, 200, 800},
		{"one that was overtaken", link.Unreliable, wire.KindSnapshot, -500, 1000},
		{"notes", link.Unreliable, wire.KindNotes, 500, 1000},
		{"a reliable snapshot", link.Reliable, wire.KindSnapshot, 500, 1000},
	} {
		var l Link
		l.Received(new(wire.Open(link.Event{Kind: link.Unreliable, Data: []byte{byte(wire.KindSnapshot)}, At: at(0)})))
		l.Received(new(wire.Open(link.Event{Kind: c.by, Data: []byte{byte(c.kind), 0}, At: at(c.at)})))
		l.Waited(at(1000))
		var r foretick.PlayerReport
		l.Describe(&r, map[string]int{"forged": 2, "late": 0})
		if r.LongestSilenceMillis != c.want || r.PayloadDown != 3 || len(r.DroppedPackets) != 1 {
			t.Errorf("%s: got %d ms, %d bytes and the drops %v", c.name, r.LongestSilenceMillis, r.PayloadDown, r.DroppedPackets)
		}
	}
}
