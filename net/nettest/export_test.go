package nettest

import "time"

// Inject sends any message over a client's sealed link, in its name or in the host's.
func (c *Client) Inject(msg []byte, fromHost, reliable bool) {
	conn := c.machine.cores.Player().Guest().Conn
	for _, p := range c.match.host.cores.Host().Acceptor().Parties {
		if fromHost && p.Has(c.Player()) && p.Conn != nil {
			conn = p.Conn
		}
	}
	if reliable {
		_ = conn.SendReliable(msg)
	} else {
		_ = conn.Send(time.Now(), msg)
	}
}

// Flood sends a datagram to the host from a stranger.
func (m *Match) Flood() func([]byte) {
	stranger, _ := m.network.Listen("")
	return func(data []byte) { _ = stranger.Send(time.Now(), m.host.socket.LocalAddr(), data) }
}

// Queued is the most reliable bytes that a host holds for any one connection.
func (m *Match) Queued() (most int) {
	for _, mc := range append(m.machines, m.host) {
		if mc.hosting() {
			for _, p := range mc.cores.Host().Acceptor().Parties {
				if p.Conn != nil {
					most = max(most, p.Conn.Queued())
				}
			}
		}
	}
	return most
}

// Abandon closes every session, and takes no notice of how they end.
func (m *Match) Abandon() {
	for _, mc := range m.machines {
		_ = mc.session.Close()
	}
	m.Faults()
}

// OnMessage has f hear each message of the model that the client gets, before its world does.
func (c *Client) OnMessage(f func([]byte)) { c.machine.received = f }
