package direct

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"syscall/js"
	"time"

	"github.com/foretick/foretick/internal/page"
	"github.com/foretick/foretick/net/transport"
)

const inBrowser = true

// gatherPoll is how often the browser is asked whether it has its candidates.
const gatherPoll = 25 * time.Millisecond

// connect joins a browser to another machine of either kind.
func connect(ctx context.Context, a *attempt) (err error) {
	pc, err := page.Construct("RTCPeerConnection", map[string]any{"iceServers": []any{map[string]any{"urls": "stun:" + a.stun}}})
	if err != nil {
		return err
	}
	defer pc.Call("close")
	thrown := page.Try(func() { err = runDataChannel(ctx, a, pc) })
	return cmp.Or(thrown, err)
}

func runDataChannel(ctx context.Context, a *attempt, pc js.Value) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	defer page.On(pc, "datachannel", func(js.Value) { fail(errors.New("the other end opened a second channel")) })()

	channel := pc.Call("createDataChannel", "", map[string]any{"ordered": false, "maxRetransmits": 0, "negotiated": true, "id": 0})
	channel.Set("binaryType", "arraybuffer")
	defer page.On(channel, "open", func(js.Value) { a.open(sender(channel)) })()
	defer page.On(channel, "message", receiver(a.deliver))()
	defer page.On(channel, "close", func(js.Value) { fail(errors.New("the channel has closed")) })()
	if err := a.negotiate(ctx, browserConnection{pc}); err != nil {
		return err
	}
	<-ctx.Done()
	return context.Cause(ctx)
}

func sender(channel js.Value) func([]byte) {
	return func(data []byte) {
		if channel.Get("bufferedAmount").Int() < maxBacklog {
			_ = page.Try(func() { channel.Call("send", page.Array(data)) }) // as if it were lost
		}
	}
}

func receiver(deliver func([]byte)) func(event js.Value) {
	buffer := make([]byte, transport.MaxDatagram)
	return func(event js.Value) {
		data := event.Get("data")
		if data.Type() == js.TypeObject { // and not text
			n := js.CopyBytesToGo(buffer, js.Global().Get("Uint8Array").New(data))
			deliver(buffer[:n])
		}
	}
}

type browserConnection struct{ js.Value }

// gather stops at the first public address, since a browser waits long for an interface that has no way out.
func (pc browserConnection) gather(ctx context.Context, _ bool) (string, error) {
	if _, err := page.Await(ctx, pc.Call("setLocalDescription")); err != nil {
		return "", err
	}
	for deadline := time.Now().Add(gatherPatience); ; {
		sdp := pc.Get("localDescription").Get("sdp").String()
		complete := pc.Get("iceGatheringState").String() == "complete"
		if complete || strings.Contains(sdp, " typ srflx") || time.Now().After(deadline) {
			return sdp, nil
		}
		select {
		case <-time.After(gatherPoll):
		case <-ctx.Done():
			return "", ctx.Err()
		}
	}
}

func (pc browserConnection) setRemote(ctx context.Context, sdp string, offer bool) error {
	kind := "answer"
	if offer {
		kind = "offer"
	}
	_, err := page.Await(ctx, pc.Call("setRemoteDescription", map[string]any{"type": kind, "sdp": sdp}))
	return err
}
