package admit

import (
	"time"

	"github.com/foretick/foretick/net/internal/wire"
)

// fileChunk is the most bytes of a map or a save in one message.
const fileChunk = 8 << 10

func (a *Acceptor) hearWantFile(e *entry, body []byte) {
	want, ok := wire.Parse[wire.WantFile](body)
	file, wanted := a.files.Bytes, &e.wanted[0]
	if want.Save {
		file, wanted = a.files.Save[:a.plan.Save.Size], &e.wanted[1] // a server's save is its own
	}
	if ok && want.World == a.world && want.From >= 0 && want.From <= len(file) && !*wanted {
		e.unsent, *wanted = file[want.From:], true
	}
}

// upload keeps the link full of a file, and counts what is acked of it as progress.
func (a *Acceptor) upload(now time.Time, e *entry) {
	for len(e.unsent) > 0 && e.conn.Spare() > 0 {
		n := min(len(e.unsent), fileChunk)
		if e.conn.SendReliable(append([]byte{byte(wire.KindFile)}, e.unsent[:n]...)) != nil {
			break
		}
		e.unsent = e.unsent[n:]
	}
	if acked := e.conn.Acked(); len(e.unsent) > 0 && acked > e.acked {
		e.acked, e.deadline = acked, a.uptime.At(now).Add(stepPatience)
	}
}
