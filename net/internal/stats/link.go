package stats

import (
	"maps"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

// A Link counts a guest's traffic with its hosts, over one connection after another.
type Link struct {
	conn         *link.Conn
	past         link.Stats // of the connections before
	began, heard time.Time
	silence      time.Duration
	payload      int
}

// Use counts a connection from now on.
func (l *Link) Use(conn *link.Conn) {
	l.past = l.total()
	l.conn = conn
	if conn != nil {
		conn.WatchPeak()
	}
}

// Waited counts the silence so far, since one that never ends is noted by no packet.
// Call it on each update, after reading all that has come.
func (l *Link) Waited(now time.Time) {
	if l.began.IsZero() {
		l.began = now
	}
	if !l.heard.IsZero() {
		l.silence = max(l.silence, now.Sub(l.heard))
	}
}

// Received counts a message from the host.
func (l *Link) Received(m *wire.Message) {
	l.payload += len(m.Data)
	if m.Reliable() || !m.Kind.OpensSnapshot() && m.Kind != wire.KindRecords {
		return
	}
	if !l.heard.IsZero() {
		l.silence = max(l.silence, m.At.Sub(l.heard))
	}
	if m.At.After(l.heard) {
		l.heard = m.At
	}
}

func (l *Link) total() link.Stats {
	if l.conn == nil {
		return l.past
	}
	s, p := l.conn.Stats(), &l.past
	s.BytesReceived += p.BytesReceived
	s.BytesSent += p.BytesSent
	s.PacketsLost += p.PacketsLost
	s.PeakDown = max(s.PeakDown, p.PeakDown)
	return s
}

// Describe fills in a report's figures of the link. drops are those of the endpoint.
func (l *Link) Describe(r *foretick.PlayerReport, drops map[string]int) {
	s := l.total()
	r.RTTMillis, r.Loss, r.PacketsLost = round(s.RTT.Seconds()*1000), math.Round(s.Loss*1e4)/1e4, s.PacketsLost
	r.BytesDown, r.BytesUp, r.DownPeakKbps = s.BytesReceived, s.BytesSent, round(float64(s.PeakDown)/125)
	if seconds := s.LastHeard.Sub(l.began).Seconds(); seconds > 0 {
		r.DownKbps, r.UpKbps = round(float64(s.BytesReceived)/125/seconds), round(float64(s.BytesSent)/125/seconds)
	}
	r.PayloadDown, r.LongestSilenceMillis = l.payload, int(l.silence.Milliseconds())
	r.DroppedPackets = maps.Clone(r.DroppedPackets)
	for reason, n := range drops {
		if n > 0 {
			Add(&r.DroppedPackets, reason, n)
		}
	}
}
