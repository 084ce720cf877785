//go:build !js

package launch

import (
	"cmp"
	"fmt"
	"net/http"
	"runtime/pprof"
	"strconv"
	"time"
)

// serveProfile answers "go tool pprof". Package net/http/pprof would do it too, but
// importing that adds its pages to the default mux of every game, asked for or not.
func serveProfile(w http.ResponseWriter, r *http.Request) {
	switch name := r.PathValue("name"); {
	case name == "":
		fmt.Fprintln(w, "profile?seconds=30")
		for _, p := range pprof.Profiles() {
			fmt.Fprintln(w, p.Name())
		}
	case name == "profile":
		length, err := time.ParseDuration(cmp.Or(r.FormValue("seconds"), "30") + "s")
		if err == nil {
			err = pprof.StartCPUProfile(w)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		defer pprof.StopCPUProfile()
		select {
		case <-time.After(length):
		case <-r.Context().Done():
		}
	case pprof.Lookup(name) != nil:
		debug, _ := strconv.Atoi(r.FormValue("debug"))
		_ = pprof.Lookup(name).WriteTo(w, debug) // the client has gone
	default:
		http.NotFound(w, r)
	}
}
