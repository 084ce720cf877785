//go:build !js

package direct

import (
	"context"
	"io"
	"net"
	"net/netip"
	"sync/atomic"

	"github.com/pion/logging"

	"github.com/foretick/foretick/net/transport"
)

const inBrowser = false

const (
	// maxChecks is how often each pair of candidates is checked, 200 ms apart. It covers the time
	// that an answer may take to reach the other end, whose router lets nothing in before then.
	maxChecks = 25
	// maxRemotes bounds an agent's remote candidates, to which each check from a new address adds one.
	maxRemotes = 4 * maxCandidates
)

func connect(ctx context.Context, a *attempt) error {
	if a.dataChannel {
		return connectDataChannel(ctx, a)
	}
	return connectICE(ctx, a)
}

// pionLog discards. Pion would write to the standard error, of failures that are normal here.
func pionLog() logging.LoggerFactory {
	return &logging.DefaultLoggerFactory{Writer: io.Discard, DefaultLogLevel: logging.LogLevelDisabled}
}

// localFilter is nil unless only loopback is to be used. With a filter, pion asks STUN from each address.
func (n network) localFilter() func(net.IP) bool {
	if n.loopback {
		return net.IP.IsLoopback
	}
	return nil
}

// remoteFilter is for one agent, which asks it once about each remote candidate.
func (n network) remoteFilter() func(net.IP) bool {
	var count atomic.Int64
	return func(ip net.IP) bool {
		addr, _ := netip.AddrFromSlice(ip)
		return n.reaches(addr.Unmap()) && count.Add(1) <= maxRemotes
	}
}

// carry delivers what a path reads, until it is closed.
func (a *attempt) carry(path io.Reader) error {
	buffer := make([]byte, transport.MaxDatagram)
	for {
		n, err := path.Read(buffer)
		if err != nil {
			return err
		}
		a.deliver(buffer[:n])
	}
}
