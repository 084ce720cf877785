package direct

import (
	"context"
	"sync/atomic"
	"time"
)

const (
	// gatherPatience is how long an end waits for STUN's answer, before it goes on with its own addresses.
	gatherPatience = 2 * time.Second
	// maxBacklog is how many bytes may wait in a data channel. Later datagrams are lost, since they would only arrive stale.
	maxBacklog = 64 << 10
)

// A connector looks for a path, and then carries its datagrams. It has a goroutine of its own, and
// returns when the path fails or ctx is done.
type connector func(ctx context.Context, a *attempt) error

// An attempt is one try at a path. It is all that a connector shares with the router.
type attempt struct {
	network
	// offers is set at the end that describes itself first, and that controls ICE.
	offers bool
	// dataChannel is set if either end is a browser.
	dataChannel bool
	// deliver takes a datagram from the path. It neither blocks nor keeps the data.
	deliver func([]byte)

	// remote holds the other end's description, once that has come.
	remote chan description
	// local is nil until this end has gathered its candidates, and send until the path is open.
	local atomic.Pointer[description]
	send  atomic.Pointer[func([]byte)]
	ended atomic.Bool
}

// describe has this end's description sent to the other.
func (a *attempt) describe(d description) {
	d.candidates = a.sift(d.candidates)
	a.local.Store(&d)
}

// awaitRemote waits for the other end's description.
func (a *attempt) awaitRemote(ctx context.Context) (description, error) {
	select {
	case d := <-a.remote:
		d.candidates = a.sift(d.candidates)
		return d, nil
	case <-ctx.Done():
		return description{}, ctx.Err()
	}
}

// open gives the router the way to send, which must neither block nor keep the data.
func (a *attempt) open(send func([]byte)) { a.send.Store(&send) }

// A peerConnection is WebRTC's, be it pion's or a browser's.
type peerConnection interface {
	// gather makes an offer or an answer, and returns its SDP with the candidates.
	gather(ctx context.Context, offer bool) (sdp string, err error)
	setRemote(ctx context.Context, sdp string, offer bool) error
}

// negotiate takes a peer connection through the offer and the answer.
func (a *attempt) negotiate(ctx context.Context, pc peerConnection) error {
	local := func() error {
		sdp, err := pc.gather(ctx, a.offers)
		if err == nil {
			a.describe(parseSDP(sdp))
		}
		return err
	}
	remote := func() error {
		d, err := a.awaitRemote(ctx)
		if err != nil {
			return err
		}
		return pc.setRemote(ctx, d.sdp(!a.offers), !a.offers)
	}
	first, second := remote, local
	if a.offers {
		first, second = local, remote
	}
	if err := first(); err != nil {
		return err
	}
	return second()
}
