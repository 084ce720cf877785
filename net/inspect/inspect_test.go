package inspect

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
)

// The game of these tests: a pawn slides by its input, and a gust of Rules blows every pawn along on each hundredth tick and one.

type input struct {
	Push int8 `net:"min=-3,max=3"`
}

type knobs struct {
	Pace float64 `net:"step=0.01,min=0,max=10"`
}

type purse struct {
	Coins  int32
	Secret int32 `net:"private"`
	Motto  components.Text
}

type (
	blown struct{ Force int32 }
	wave  struct{ Words string }
)

const gustEvery = 100

func newGame() *foretick.Game {
	g := foretick.NewGame("gusts")
	foretick.UseInput[input](g)
	foretick.UseTuning(g, knobs{Pace: 1})
	foretick.Replicate[purse](g)
	foretick.DeclareEvent[blown](g, foretick.EventOptions{})
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(*foretick.Context, foretick.Caller, wave) (foretick.None, error) { return foretick.None{}, nil })
	players.Install(g, players.Config{Bare: true, OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
		ecs.Set(c.World(), pawn, purse{Coins: 7, Secret: 9, Motto: components.NewText("<b>héllo</b>")})
	}})
	g.AddSystem(foretick.Simulate, "slide", func(c *foretick.Context) {
		for q := ecs.NewFilter2[foretick.Transform, purse](c.World()).Query(); q.Next(); {
			at, _ := q.Get()
			at.Pos.X += float64(foretick.InputOf[input](c, c.OwnerOf(q.Entity())).Push) * foretick.TuningOf[knobs](c).Pace / 16
		}
	})
	g.AddSystem(foretick.Rules, "gust", func(c *foretick.Context) {
		for q := ecs.NewFilter2[foretick.Transform, purse](c.World()).Query(); q.Next(); {
			if at, _ := q.Get(); c.Tick()%gustEvery == 1 {
				at.Pos = at.Pos.Add(geom.Vec3{Y: 1})
				foretick.Emit(c, q.Entity(), foretick.ToAll(), blown{3})
			}
		}
	})
	return g
}

var lossy = nettest.Link{RTT: 100 * time.Millisecond, Jitter: 5 * time.Millisecond, Loss: 0.05}

// A visitor asks an inspector what a page would.
type visitor struct {
	*Inspector
	t *testing.T
	// world is the one that it asks about, unless a route names another.
	world int
}

func newVisitor(t *testing.T) visitor { return visitor{Inspector: newInspector("127.0.0.1"), t: t} }

func (v visitor) request(method, route, body string) *httptest.ResponseRecorder {
	join := "?"
	if strings.Contains(route, "?") {
		join = "&"
	}
	w := httptest.NewRecorder()
	v.handler().ServeHTTP(w, httptest.NewRequest(method, fmt.Sprintf("http://127.0.0.1:7790%s%skey=%s&world=%d", route, join, v.guard.key, v.world), strings.NewReader(body)))
	return w
}

func get[Answer any](v visitor, format string, args ...any) (answer Answer) {
	v.t.Helper()
	route := fmt.Sprintf(format, args...)
	w := v.request(http.MethodGet, route, "")
	if err := json.Unmarshal(w.Body.Bytes(), &answer); err != nil || w.Code != http.StatusOK {
		v.t.Fatalf("%s gave %d, %s (%v)", route, w.Code, w.Body, err)
	}
	return answer
}

// UnmarshalJSON lets tests read answers with the types that wrote them.
func (list *fields) UnmarshalJSON(text []byte) error {
	var all map[string]json.RawMessage
	err := json.Unmarshal(text, &all)
	for name, value := range all {
		*list = append(*list, field{name, value})
	}
	return err
}

// A worldPage is the answer of /v1/world as its users know it.
type worldPage struct {
	Tick        foretick.Tick
	Total, Next int
	Entities    []struct {
		ID         string
		Components map[string]map[string]any
	}
}

// field is nil if the page lacks it.
func (p worldPage) field(e ecs.Entity, component, name string) any {
	for _, line := range p.Entities {
		if line.ID == e.String() {
			return line.Components[component][name]
		}
	}
	return nil
}

func pawnOf(c *nettest.Client) ecs.Entity { return players.LocalPawn(c.Context(), c.Player()) }

func (v visitor) hosting(model foretick.Model) nettest.Config {
	return nettest.Config{Model: model, Hosted: model != foretick.Offline, Adjust: v.Attach}
}

func (v visitor) marks() (sum markLine) {
	for _, m := range get[timelineAnswer](v, "/v1/timeline").Marks {
		sum = markLine{0, sum.Corrections + m.Corrections, sum.Rollback + m.Rollback, sum.Events + m.Events, sum.Commands + m.Commands, sum.Lost + m.Lost}
	}
	return sum
}

func zigzag(c *foretick.Context, _ foretick.PlayerID) input { return input{int8(c.Tick()/7%7) - 2} }
