package direct

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall/js"
	"time"

	"github.com/foretick/foretick/net/transport"
)

const inBrowser = true

// gatherPoll is how often the browser is asked whether it has its candidates.
const gatherPoll = 25 * time.Millisecond

// connect joins a browser to another machine of either kind.
func connect(ctx context.Context, a *attempt) (err error) {
	defer func() {
		// An exception comes as a panic, as does a browser that has no WebRTC.
		if thrown := recover(); thrown != nil {
			err = fmt.Errorf("WebRTC: %v", thrown)
		}
	}()
	pc := js.Global().Get("RTCPeerConnection").New(map[string]any{"iceServers": []any{map[string]any{"urls": "stun:" + a.stun}}})
	defer pc.Call("close")
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	defer listen(pc, "ondatachannel", func(js.Value) { fail(errors.New("the other end opened a second channel")) })()

	channel := pc.Call("createDataChannel", "", map[string]any{"ordered": false, "maxRetransmits": 0, "negotiated": true, "id": 0})
	channel.Set("binaryType", "arraybuffer")
	defer listen(channel, "onopen", func(js.Value) { a.open(sender(channel)) })()
	defer listen(channel, "onmessage", receiver(a.deliver))()
	defer listen(channel, "onclose", func(js.Value) { fail(errors.New("the channel has closed")) })()
	if err := a.negotiate(ctx, browserConnection{pc}); err != nil {
		return err
	}
	<-ctx.Done()
	return context.Cause(ctx)
}

// listen sets an event's handler, which must not block.
func listen(target js.Value, property string, handle func(event js.Value)) (stop func()) {
	f := js.FuncOf(func(_ js.Value, args []js.Value) any {
		handle(args[0])
		return nil
	})
	target.Set(property, f)
	return func() {
		target.Set(property, nil)
		f.Release()
	}
}

func sender(channel js.Value) func([]byte) {
	open, bytes := js.ValueOf("open"), js.Global().Get("Uint8Array")
	return func(data []byte) {
		defer func() { _ = recover() }() // a browser may refuse a send, which is then as if it were lost
		if channel.Get("readyState").Equal(open) && channel.Get("bufferedAmount").Int() < maxBacklog {
			array := bytes.New(len(data))
			js.CopyBytesToJS(array, data)
			channel.Call("send", array)
		}
	}
}

func receiver(deliver func([]byte)) func(event js.Value) {
	buffer, bytes := make([]byte, transport.MaxDatagram), js.Global().Get("Uint8Array")
	return func(event js.Value) {
		data := event.Get("data")
		if data.Type() == js.TypeObject { // and not text
			n := js.CopyBytesToGo(buffer, bytes.New(data))
			deliver(buffer[:n])
		}
	}
}

// await waits for a promise that has no value.
func await(ctx context.Context, promise js.Value) error {
	outcome := make(chan error, 1)
	var settle js.Func
	settle = js.FuncOf(func(_ js.Value, args []js.Value) any {
		settle.Release()
		if args[0].Truthy() {
			outcome <- js.Error{Value: args[0]}
		}
		close(outcome)
		return nil
	})
	promise.Call("then", settle, settle)
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

type browserConnection struct{ js.Value }

// gather stops at the first public address, since a browser waits long for an interface that has no way out.
func (pc browserConnection) gather(ctx context.Context, _ bool) (string, error) {
	if err := await(ctx, pc.Call("setLocalDescription")); err != nil {
		return "", err
	}
	for waited := time.Duration(0); ; waited += gatherPoll {
		sdp := pc.Get("localDescription").Get("sdp").String()
		complete := pc.Get("iceGatheringState").String() == "complete"
		if complete || strings.Contains(sdp, " typ srflx") || waited >= gatherPatience {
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
	return await(ctx, pc.Call("setRemoteDescription", map[string]any{"type": kind, "sdp": sdp}))
}
