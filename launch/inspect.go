//go:build !js

package launch

import (
	"context"
	"strings"

	"github.com/foretick/foretick/internal/loopback"
	"github.com/foretick/foretick/net/inspect"
	"github.com/foretick/foretick/net/play"
)

func (o *options) inspectFlags(r *Registry) {
	r.Flags(Runs).StringVar(&o.inspect, "inspect", "", "serve the inspector on this `address`, such as 127.0.0.1:7790; the log has the page's secret link")
	var inspector *inspect.Inspector
	r.OnStart(func(_ context.Context, c Call) (stop func() error, err error) {
		if o.inspect == "" || !c.Duties.Has(Runs) {
			return nil, nil
		}
		if inspector, err = inspect.Listen(o.inspect); err != nil {
			return nil, err
		}
		c.Log.Info("the inspector is at " + inspector.URL())
		if !loopback.Address(o.inspect) && !strings.HasPrefix(o.inspect, ":") {
			c.Log.Warn("the inspector's key and all that it shows cross the network unencrypted; prefer loopback and a tunnel")
		}
		return inspector.Close, nil
	})
	r.Adjust(func(_ Opening, c *play.Config) error {
		if inspector != nil {
			inspector.Attach(c)
		}
		return nil
	})
}
