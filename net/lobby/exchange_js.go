package lobby

import (
	"context"

	"github.com/foretick/foretick/internal/page"
)

// A RoundTripper has no use in a browser, which makes its own requests.
type RoundTripper interface{}

func (Directory) exchange(ctx context.Context, r request) (response, error) {
	got, err := page.Fetch(ctx, page.Request{Method: r.method, URL: r.url, Authorization: r.authorization, Body: r.body, Limit: maxAnswer})
	return response{got.Status, got.RetryAfter, got.Body}, err
}
