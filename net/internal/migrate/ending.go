package migrate

import (
	"crypto/sha256"
	"slices"

	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

// An ending tells a guest, who may have missed it, that the match is over. Anyone can dial a
// guest, so the teller shows that it knows a host's warrant, which only those admitted are told.
type ending struct {
	Reason string
	Passes []wire.Nonce
}

func pass(conn *link.Conn, warrant link.PublicKey) wire.Nonce {
	sum := sha256.Sum256(slices.Concat([]byte("foretick pass"), warrant[:], conn.Binding()))
	return wire.Nonce(sum[:])
}

func tellEnding(conn *link.Conn, reason string, warrants ...link.PublicKey) {
	word := ending{Reason: reason}
	for _, w := range warrants {
		word.Passes = append(word.Passes, pass(conn, w))
	}
	_ = conn.SendReliable(wire.JSON(wire.KindOver, word)) // it is a courtesy
}

func (e *ending) vouchedBy(conn *link.Conn, warrants ...link.PublicKey) bool {
	return slices.ContainsFunc(warrants, func(w link.PublicKey) bool { return w != link.PublicKey{} && slices.Contains(e.Passes, pass(conn, w)) })
}
