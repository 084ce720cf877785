package page

import (
	"context"
	"syscall/js"
)

// A Request is one of HTTP.
type Request struct {
	Method, URL string
	// Authorization, if set, is that header.
	Authorization string
	// Follow lets it be redirected.
	Follow bool
	Body   []byte
	// Limit is the most bytes of the answer that are read.
	Limit int
}

// A Response is the answer to one.
type Response struct {
	Status     int
	RetryAfter string
	Body       []byte
}

// Fetch makes a request, and waits for the whole answer.
func Fetch(ctx context.Context, r Request) (Response, error) {
	controller := js.Global().Get("AbortController").New()
	defer controller.Call("abort")
	options := map[string]any{"method": r.Method, "signal": controller.Get("signal")}
	if !r.Follow {
		options["redirect"] = "error"
	}
	if r.Authorization != "" {
		options["headers"] = map[string]any{"Authorization": r.Authorization}
	}
	if r.Body != nil {
		options["body"] = Array(r.Body)
	}
	answer, err := Await(ctx, js.Global().Call("fetch", r.URL, options))
	if err != nil {
		return Response{}, err
	}
	response := Response{Status: answer.Get("status").Int()}
	if after := answer.Get("headers").Call("get", "Retry-After"); after.Truthy() {
		response.RetryAfter = after.String()
	}
	if stream := answer.Get("body"); stream.Truthy() {
		response.Body, err = read(ctx, stream.Call("getReader"), r.Limit)
	}
	return response, err
}

func read(ctx context.Context, reader js.Value, limit int) (data []byte, err error) {
	for len(data) < limit {
		chunk, err := Await(ctx, reader.Call("read"))
		if err != nil || chunk.Get("done").Bool() {
			return data, err
		}
		data = append(data, Bytes(chunk.Get("value"))...)
	}
	return data[:limit], nil
}
