//go:build !js

package launch

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/fleet"
	"github.com/foretick/foretick/net/fleet/agones"
)

const requestPatience = 10 * time.Second

// Fleet is [fleet.Fleet], which a browser does not link.
type Fleet = fleet.Fleet

// enlisted reports whether this is a server in a fleet.
func (r *run) enlisted() bool {
	return r.does(Serves) && (r.Fleet != nil || r.Getenv != nil && r.Getenv(agones.PortVariable) != "")
}

// operate starts a host's HTTP endpoints, and its service in a fleet, which may
// dismiss it. Call stop once the session is closed.
func (r *run) operate(dismiss context.CancelCauseFunc) (stop func(), err error) {
	if r.http == "" && !r.enlisted() || !r.does(operates) {
		return func() {}, nil
	}
	if r.service == nil && r.sessions[0].Status().Model == foretick.Offline {
		return func() {}, fmt.Errorf("an offline match has nothing to serve at %s; leave out -http", r.http)
	}
	ctx, cancel := context.WithCancel(context.Background())
	monitor := fleet.Watch(ctx, r.asHost())
	var workers sync.WaitGroup
	stop = func() {
		cancel()
		workers.Wait()
	}
	if r.http != "" {
		listener, err := net.Listen("tcp", r.http)
		if err != nil {
			return stop, fmt.Errorf("cannot serve -http: %w", err)
		}
		server := &http.Server{
			Handler: r.endpoints(monitor), ReadHeaderTimeout: requestPatience, IdleTimeout: time.Minute,
			ErrorLog: slog.NewLogLogger(r.log.Handler(), slog.LevelDebug),
		}
		context.AfterFunc(ctx, func() { _ = server.Close() })
		workers.Go(func() { _ = server.Serve(listener) }) // until it is closed
		r.log.Info("health and metrics are at http://" + listener.Addr().String() + "/metrics")
	}
	if !r.enlisted() {
		return stop, nil
	}
	f, err := r.scheduler()
	if err == nil {
		c := fleet.Config{Idle: r.idle, Log: r.log, OnAllocated: r.allocated, OnDone: func(reason string) { dismiss(dismissal(reason)) }}
		workers.Go(func() { fleet.Enlist(ctx, f, monitor, c) })
	}
	return stop, err
}

func (r *run) endpoints(m *fleet.Monitor) http.Handler {
	mux := http.NewServeMux()
	if mux.Handle("/", m); r.pprof {
		mux.HandleFunc("GET /debug/pprof/{name...}", serveProfile)
	}
	return mux
}

func (r *run) scheduler() (fleet.Fleet, error) {
	if r.Fleet != nil {
		return r.Fleet, nil
	}
	given := r.Getenv(agones.PortVariable)
	port, err := strconv.ParseUint(given, 10, 16)
	if err != nil || port == 0 {
		return nil, fmt.Errorf("%s is %q; it must be a port", agones.PortVariable, given)
	}
	return agones.Sidecar{Port: uint16(port)}, nil
}

// allocated lists the room, where the fleet says that it is. Until then the fleet may remove the server at any time.
func (r *run) allocated(p fleet.Placement) {
	at := place{region: cmp.Or(r.region, p.Region), address: cmp.Or(r.advertise, p.Address), gateway: r.gateway}
	if at.gateway.Port != 0 {
		at.gateway.Port = cmp.Or(p.WebPort, at.gateway.Port)
	}
	r.list(at)
}
