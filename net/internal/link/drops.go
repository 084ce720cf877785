package link

// A drop is a reason to discard a datagram.
type drop uint8

const (
	accepted drop = iota
	dropTruncated
	dropOversized
	dropUnknownType
	dropUnknownConnection
	dropBadSeal
	dropReplayed
	dropMalformed
	dropNotListening
	dropWrongProtocol
	dropBadCookie
	dropBadHandshake
	dropFull
	dropBusy
	dropSendFailed
	dropKinds
)

// Drops returns how many datagrams were discarded, with a key for every reason.
func (e *Endpoint) Drops() map[string]int {
	e.mu.Lock()
	defer e.mu.Unlock()
	d := &e.drops
	return map[string]int{
		"truncated":          d[dropTruncated],
		"oversized":          d[dropOversized],
		"unknown_type":       d[dropUnknownType],
		"unknown_connection": d[dropUnknownConnection],
		"bad_seal":           d[dropBadSeal],
		"replayed":           d[dropReplayed],
		"malformed":          d[dropMalformed],
		"not_listening":      d[dropNotListening],
		"wrong_protocol":     d[dropWrongProtocol],
		"bad_cookie":         d[dropBadCookie],
		"bad_handshake":      d[dropBadHandshake],
		"full":               d[dropFull],
		"busy":               d[dropBusy],
		"send_failed":        d[dropSendFailed],
	}
}
