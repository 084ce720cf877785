package transport

import (
	"testing"
	"time"
)

// Loopback delivers within the send, so none of this waits. The kernel turns its stamps on a
// moment after they are first asked for, hence the tries.
func TestAListenerReadsOnDemandAndKnowsWhenEachPacketCame(t *testing.T) {
	server, client := udpPair(t)
	for deadline := time.Now().Add(5 * time.Second); time.Now().Before(deadline); {
		before := time.Now()
		send(t, client, epoch, server.LocalAddr(), 1)
		between := time.Now()
		send(t, client, epoch, server.LocalAddr(), 2)
		first, one := server.Receive(epoch)
		second, two := server.Receive(epoch)
		if one && two && first.At.After(before) && first.At.Before(between) && second.At.After(between) {
			return
		}
	}
	t.Error("two packets never came at once, each with its own time")
}
