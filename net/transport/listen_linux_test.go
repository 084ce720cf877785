package transport

import (
	"testing"
	"time"
)

// Loopback delivers within the send, so none of this waits. The kernel turns its stamps on a
// moment after they are first asked for, hence the tries.
func TestAListenerReadsOnDemandAndKnowsWhenEachPacketCame(t *testing.T) {
	server, client := udpPair(t)
	streak := 0
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); {
		before := time.Now()
		send(t, client, epoch, server.LocalAddr(), 1)
		between := time.Now()
		send(t, client, epoch, server.LocalAddr(), 2)
		first, one := server.Receive(epoch)
		second, two := server.Receive(epoch)
		streak++
		if !one || !two || first.At.Before(before) || first.At.After(between) || second.At.Before(between) {
			streak = 0
		}
		if streak == 20 {
			return
		}
		for _, more := server.Receive(epoch); more; _, more = server.Receive(epoch) {
		}
	}
	t.Error("packets did not come at once, each with its own time")
}
