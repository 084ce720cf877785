// Package direct moves a relayed link to a direct path when one can be found, and back when
// it fails. Native machines find one by ICE, and a browser uses a WebRTC data channel.
//
// It lies beneath the link, which goes on seeing the address that the relay gave. A direct
// path shows each end the other's IP addresses, so it is tried only if both have called
// [Allow], and only between machines that the match has admitted.
package direct

import (
	"errors"
	"fmt"
	"net"

	"github.com/foretick/foretick/internal/logs"
	"github.com/foretick/foretick/internal/loopback"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/relay/internal/signalling"
)

// Allow lets a session take direct paths. Call it on a config that relay.Host or relay.Join has just set up.
//
// stun is the "host:port" at which this machine asks for its public address. If it is empty, that
// is the relay, which must then have been reached by UDP. A browser gives the relay's UDP address.
// With an address on loopback, only loopback is used.
func Allow(c *play.Config, stun string) error {
	port, ok := c.Transport.(signalling.Port)
	if !ok {
		return errors.New("a direct path needs a relay; call relay.Host or relay.Join on the config first")
	}
	if relay, udp := port.PassSignals().AddrPort(); udp && stun == "" {
		stun = relay.String()
	}
	if _, _, err := net.SplitHostPort(stun); err != nil {
		return fmt.Errorf("a direct path needs the relay's UDP address as host:port, and got %q", stun)
	}
	n := network{stun: stun, loopback: loopback.Address(stun)}
	c.Transport = newRouter(port, n, connect, logs.OrDefault(c.Log))
	return nil
}
