package migrate

import (
	"testing"
	"time"

	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

func TestAStrangerWhoDialsASuccessorIsNoFellow(t *testing.T) {
	c := newCluster(t, 9000, 5000, 1000)
	successor := c.machines[0].standby
	e, stranger := c.listen("")
	conn := e.DialPinned(c.now, successor.Inside, successor.Key)
	for range 20 {
		poll(c.now, e, func(m *wire.Message) {
			if m.Connected() {
				who := introduction{admit.NewIdentity(link.NewKey()).Prove(conn), pass(conn, link.PublicKey{})}
				_ = conn.SendReliable(wire.JSON(wire.KindIdentify, who))
			}
		})
		e.Flush(c.now)
		c.run(20 * time.Millisecond)
	}
	last := successor.voters[len(successor.voters)-1]
	if last.Conn.RemoteAddr() != stranger || last.Proof == nil {
		t.Fatal("the stranger is no voter")
	}
	fellows := map[transport.Addr]bool{}
	successor.Fellows(func(conn *link.Conn) { fellows[conn.RemoteAddr()] = true })
	if fellows[stranger] || !fellows[c.machines[1].standby.Inside] || !fellows[c.machines[2].standby.Inside] {
		t.Errorf("got %v; want both guests, and not %v", fellows, stranger)
	}
}
