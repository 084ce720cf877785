//go:build !js

package lobby

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
)

// A RoundTripper is net/http's, except in a browser, which makes its own requests.
type RoundTripper = http.RoundTripper

func (d Directory) exchange(ctx context.Context, r request) (response, error) {
	ask, err := http.NewRequestWithContext(ctx, r.method, r.url, bytes.NewReader(r.body))
	if err != nil {
		return response{}, err
	}
	if r.authorization != "" {
		ask.Header.Set("Authorization", r.authorization)
	}
	client := http.Client{Transport: d.Transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	answer, err := client.Do(ask)
	if err != nil {
		return response{}, cmp.Or(errors.Unwrap(err), err)
	}
	defer func() { _ = answer.Body.Close() }()
	body, _ := io.ReadAll(io.LimitReader(answer.Body, maxAnswer)) // one that is cut short will not parse
	return response{answer.StatusCode, answer.Header.Get("Retry-After"), body}, nil
}
