package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"syscall/js"

	"github.com/foretick/foretick/internal/page"
)

const (
	// datagramQueue is how many datagrams the browser holds each way. Its default of
	// one would lose most of what arrives during a frame.
	datagramQueue = 256
	// socketBacklog is how many bytes may wait in a WebSocket. Later datagrams are
	// lost, since they would only arrive stale.
	socketBacklog = 64 << 10
)

// A pipe is one connection, of either kind.
type pipe struct {
	send  func(js.Value)
	close func() // may be called again
	ended chan struct{}
}

func await(ctx context.Context, outcome <-chan error) error {
	select {
	case err := <-outcome:
		return err
	case <-ctx.Done():
		return errors.New("no answer")
	}
}

func openWebTransport(ctx context.Context, url string, hashes [][]byte, deliver func([]byte)) (*pipe, error) {
	options := map[string]any{"congestionControl": "low-latency"}
	var pins []any
	for _, h := range hashes {
		pins = append(pins, map[string]any{"algorithm": "sha-256", "value": page.Array(h)})
		options["serverCertificateHashes"] = pins
	}
	session, err := page.Construct("WebTransport", url, options)
	if err != nil {
		return nil, err
	}
	p, ready := &pipe{ended: make(chan struct{}), close: func() { _ = page.Try(func() { session.Call("close") }) }}, make(chan error, 1)
	end := sync.OnceFunc(func() { close(p.ended) })
	page.Settled(session.Get("closed"), func(js.Value, error) { end() })
	page.Settled(session.Get("ready"), func(_ js.Value, err error) { ready <- err })
	if err := await(ctx, ready); err != nil {
		p.close()
		return nil, err
	}
	datagrams := session.Get("datagrams")
	for _, limit := range []string{"incomingHighWaterMark", "outgoingHighWaterMark", "incomingMaxBufferedDatagrams", "outgoingMaxBufferedDatagrams"} {
		datagrams.Set(limit, datagramQueue) // the standard has renamed them
	}
	writable := datagrams.Get("writable")
	if datagrams.Get("createWritable").Truthy() {
		writable = datagrams.Call("createWritable")
	}
	if !writable.Truthy() {
		p.close()
		return nil, errors.New("it cannot send datagrams")
	}
	// A write fails only on a session that has ended, which is heard of above.
	writer, ignore := writable.Call("getWriter"), js.Global().Get("Boolean")
	p.send = func(data js.Value) {
		// The stream counts down from one, and does not drain until this frame has returned.
		if room := writer.Get("desiredSize"); !room.IsNull() && room.Int() > -datagramQueue {
			writer.Call("write", data).Call("catch", ignore)
		}
	}
	reader := datagrams.Get("readable").Call("getReader")
	var hear func(js.Value, error)
	hear = func(result js.Value, err error) {
		if err != nil || result.Get("done").Bool() {
			end()
			return
		}
		deliver(page.Bytes(result.Get("value")))
		page.Settled(reader.Call("read"), hear)
	}
	page.Settled(reader.Call("read"), hear)
	return p, nil
}

func openWebSocket(ctx context.Context, url string, deliver func([]byte)) (*pipe, error) {
	socket, err := page.Construct("WebSocket", url)
	if err != nil {
		return nil, err
	}
	socket.Set("binaryType", "arraybuffer")
	// There is room for both an opening and a closing.
	p, ready := &pipe{ended: make(chan struct{}), close: func() { socket.Call("close") }}, make(chan error, 2)
	var handlers []js.Func
	on := func(event string, f func(js.Value)) {
		handlers = append(handlers, js.FuncOf(func(_ js.Value, args []js.Value) any {
			f(args[0])
			return nil
		}))
		socket.Set("on"+event, handlers[len(handlers)-1])
	}
	on("open", func(js.Value) { ready <- nil })
	on("message", func(e js.Value) { deliver(page.Bytes(js.Global().Get("Uint8Array").New(e.Get("data")))) })
	on("close", func(e js.Value) {
		ready <- fmt.Errorf("closed with code %d", e.Get("code").Int())
		close(p.ended)
		for _, h := range handlers {
			h.Release()
		}
	})
	if err := await(ctx, ready); err != nil {
		p.close()
		return nil, err
	}
	p.send = func(data js.Value) {
		if socket.Get("readyState").Equal(socket.Get("OPEN")) && socket.Get("bufferedAmount").Int() < socketBacklog {
			socket.Call("send", data)
		}
	}
	return p, nil
}
