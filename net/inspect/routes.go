package inspect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"slices"
	"strconv"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/typed"
	"github.com/foretick/foretick/net/internal/inspection"
)

func (in *Inspector) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", servePage)
	mux.HandleFunc("GET /v1/worlds", in.serveWorlds)
	mux.Handle("GET /v1/world", route(in, askWorld))
	mux.Handle("GET /v1/map", route(in, askMap))
	mux.Handle("GET /v1/walls", route(in, askWalls))
	mux.Handle("GET /v1/timeline", route(in, askTimeline))
	mux.Handle("GET /v1/tick", route(in, askTick))
	mux.Handle("GET /v1/incident", route(in, askIncident))
	mux.Handle("GET /v1/clients", route(in, askClients))
	mux.Handle("GET /v1/client", route(in, askClient))
	mux.Handle("GET /v1/systems", route(in, askSystems))
	mux.Handle("GET /v1/tuning", route(in, askTuning))
	mux.Handle("POST /v1/tuning", route(in, changeTuning))
	return in.guard.protect(mux)
}

// A question is a request about one world.
type question struct {
	*http.Request
	world *world
	body  []byte
	// bad is the first parameter that could not be read.
	bad error
}

// A refusal is an error that has its own status.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

// number reads a parameter from 0 to most.
func (q *question) number(name string, standard, most int) int {
	text := q.URL.Query().Get(name)
	if text == "" {
		return standard
	}
	n, err := strconv.Atoi(text)
	if (err != nil || n < 0 || n > most) && q.bad == nil {
		q.bad = refuse(http.StatusBadRequest, "%s is %q; it must be a whole number from 0 to %d", name, text, most)
	}
	return n
}

// tick is zero if none is named.
func (q *question) tick() engine.Tick { return engine.Tick(q.number("tick", 0, math.MaxInt32)) }

// picture is of the tick that is named, once all parameters have been read.
func (q *question) picture() (*inspection.Picture, error) {
	tick := q.tick()
	if q.bad != nil {
		return nil, q.bad
	}
	return q.world.Picture(tick)
}

// route answers in JSON about the world that a request names.
func route[Answer any](in *Inspector, ask func(*question) (Answer, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		// A slow sender must not hold up other questions.
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, typed.MaxSize))
		if err != nil {
			reply(w, struct{}{}, refusal{http.StatusBadRequest, err})
			return
		}
		answer, err := locked(in, func() (none Answer, err error) {
			q := &question{Request: r, body: body}
			if q.world, err = in.find(q); err != nil {
				return none, err
			}
			return ask(q)
		})
		reply(w, answer, err)
	}
}

func locked[Answer any](in *Inspector, ask func() (Answer, error)) (answer Answer, err error) {
	in.asking.Lock()
	defer in.asking.Unlock()
	if err := in.catalog.openReplays(); err != nil {
		return answer, err
	}
	return ask()
}

func (in *Inspector) find(q *question) (*world, error) {
	id, all := q.number("world", 0, math.MaxInt32), in.catalog.list()
	i := slices.IndexFunc(all, func(l listing) bool { return l.id == id || id == 0 })
	switch {
	case q.bad != nil:
		return nil, q.bad
	case i >= 0:
		return all[i].world, nil
	case id == 0:
		return nil, refuse(http.StatusServiceUnavailable, "no world has had its first tick yet")
	}
	return nil, refuse(http.StatusNotFound, "there is no world %d; /v1/worlds lists them", id)
}

func reply[Answer any](w http.ResponseWriter, answer Answer, err error) {
	w.Header().Set("Content-Type", "application/json")
	if err == nil {
		_ = json.NewEncoder(w).Encode(answer) // the page has gone
		return
	}
	w.WriteHeader(statusOf(err))
	_ = json.NewEncoder(w).Encode(map[string]string{"error": err.Error()})
}

func statusOf(err error) int {
	if r, ok := errors.AsType[refusal](err); ok {
		return r.status
	}
	if _, gone := errors.AsType[*inspection.Gone](err); gone {
		return http.StatusNotFound
	}
	if errors.Is(err, inspection.ErrBusy) {
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}

type worldLine struct {
	ID       int             `json:"id"`
	Role     inspection.Role `json:"role"`
	Game     string          `json:"game"`
	Mode     string          `json:"mode"`
	Match    string          `json:"match"`
	TickRate int             `json:"tick_rate"`
	Scale    float64         `json:"scale"`
	Ended    bool            `json:"ended"`
}

func (in *Inspector) serveWorlds(w http.ResponseWriter, _ *http.Request) {
	lines, err := locked(in, func() ([]worldLine, error) {
		lines := []worldLine{}
		for _, l := range in.catalog.list() {
			lines = append(lines, worldLine{l.id, l.role, l.Def.Name, l.Setup.Mode, l.session.Name(), l.Setup.TickRate, l.Def.Scale, l.ended})
		}
		return lines, nil
	})
	reply(w, lines, err)
}
