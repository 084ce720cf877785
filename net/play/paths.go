package play

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/transport"
)

const (
	// trustEvery is how often a path finder is told whom the match has admitted.
	trustEvery = 100 * time.Millisecond
	// trustedSilence is the longest that such a machine may have gone unheard, which covers one lost
	// keep-alive. Once it is gone, another may take its address.
	trustedSilence = 500 * time.Millisecond
)

// paths is a session's dealings with a transport that goes through a relay.
type paths struct {
	finder transport.PathFinder // nil for most transports
	// The front and the back each keep their own time.
	playerTrustDue, hostTrustDue time.Time
}

func (s *Session) findPathsWith(t transport.Transport) {
	if finder, ok := t.(transport.PathFinder); ok {
		s.finder = finder
		s.board.relayed = finder.Relayed(t.LocalAddr())
	}
}

func audible(now time.Time, conn *link.Conn) bool {
	return conn != nil && conn.Open() && conn.Silence(now) <= trustedSilence
}

// tendPlayerPaths trusts the host and the other guests, and notes the path from the host.
func (s *Session) tendPlayerPaths(now time.Time) {
	if s.finder == nil || now.Before(s.playerTrustDue) || s.player.AtHome() {
		return
	}
	s.playerTrustDue = now.Add(trustEvery)
	if host := s.player.Guest().Conn; audible(now, host) {
		s.finder.Trust(now, host.RemoteAddr())
		s.setRelayed(s.finder.Relayed(host.RemoteAddr()))
	}
	s.player.Fellows(func(conn *link.Conn) {
		if audible(now, conn) {
			s.finder.Trust(now, conn.RemoteAddr())
		}
	})
}

// tendHostPaths trusts the guests, and notes whether any of them is relayed.
func (s *Session) tendHostPaths(now time.Time) {
	if s.finder == nil || now.Before(s.hostTrustDue) {
		return
	}
	s.hostTrustDue = now.Add(trustEvery)
	var heard, relayed bool
	for _, p := range s.host.Acceptor().Parties {
		if p.Home || !audible(now, p.Conn) {
			continue
		}
		s.finder.Trust(now, p.Conn.RemoteAddr())
		heard = true
		relayed = relayed || s.finder.Relayed(p.Conn.RemoteAddr())
	}
	if heard {
		s.setRelayed(relayed)
	}
}

func (s *Session) setRelayed(relayed bool) {
	s.board.Lock()
	defer s.board.Unlock()
	s.board.relayed = relayed
}

func (s *Session) reportPath(r *foretick.Report) {
	if s.player == nil {
		return
	}
	s.board.Lock()
	defer s.board.Unlock()
	path := foretick.PathDirect
	if s.board.relayed {
		path = foretick.PathRelayed
	}
	for i := range r.Players {
		r.Players[i].Path = path
	}
}
