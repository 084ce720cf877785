package inspect

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/number"
	"github.com/foretick/foretick/internal/store"
)

// mostPins bounds the entities on the map, and mostWalls the pieces of the level.
const (
	mostPins  = 20_000
	mostWalls = 50_000
)

type mapAnswer struct {
	Tick engine.Tick `json:"tick"`
	// Kinds names each set of components.
	Kinds []string `json:"kinds"`
	// Pins has those that match the search first, Matches of them. Total counts the world's entities.
	Pins    []pin                      `json:"pins"`
	Matches int                        `json:"matches"`
	Total   int                        `json:"total"`
	Players map[engine.PlayerID]string `json:"players"`
}

// A pin is what the map and the list show of an entity.
type pin struct {
	ID    string          `json:"id"`
	Kind  int             `json:"kind"`
	Text  string          `json:"text,omitempty"`
	Owner engine.PlayerID `json:"owner,omitempty"`
	// At is X, Y and Yaw. It is nil for an entity that has no place.
	At *[3]float32 `json:"at,omitempty"`
}

// rank lists the resources first, and then what players own and move.
func (p pin) rank() int {
	switch {
	case p.ID == store.Globals.String():
		return 0
	case p.Owner != 0 && p.At != nil:
		return 1
	}
	return 2
}

func askMap(q *question) (mapAnswer, error) {
	p, err := q.picture()
	if err != nil {
		return mapAnswer{}, err
	}
	all := entitiesOf(p)
	answer := mapAnswer{Tick: p.Tick, Pins: []pin{}, Total: len(all), Players: playersIn(all)}
	kinds := map[*store.DumpTable]int{}
	for i := range p.Tables {
		kinds[&p.Tables[i]] = i
		answer.Kinds = append(answer.Kinds, kindOf(&p.Tables[i]))
	}
	search := parseSearch(q.URL.Query().Get("q"))
	var others []pin
	for _, e := range all {
		pin := pinOf(e, kinds[e.DumpTable])
		if search.matches(e, pin.ID, pin.Text+" "+answer.Players[pin.Owner]) {
			answer.Pins = append(answer.Pins, pin)
		} else if pin.At != nil {
			others = append(others, pin)
		}
	}
	slices.SortStableFunc(answer.Pins, func(a, b pin) int { return cmp.Compare(a.rank(), b.rank()) })
	answer.Matches = len(answer.Pins)
	answer.Pins = append(answer.Pins, others...)
	answer.Pins = answer.Pins[:min(len(answer.Pins), mostPins)]
	return answer, nil
}

func playersIn(all []entity) map[engine.PlayerID]string {
	names := map[engine.PlayerID]string{}
	for _, e := range all {
		if state, has := read[components.PlayerState](e); has {
			names[state.Player] = state.Name.String()
		}
	}
	return names
}

func pinOf(e entity, kind int) pin {
	owner, _ := read[engine.Owner](e)
	p := pin{ID: e.id().String(), Kind: kind, Owner: owner.Player, Text: firstText(e)}
	if t, placed := read[engine.Transform](e); placed {
		// A Transform's steps keep it within what a float32 holds.
		p.At = &[3]float32{float32(t.Pos.X), float32(t.Pos.Y), float32(t.Yaw)}
	}
	return p
}

func firstText(e entity) string {
	for i := range e.Columns {
		col := &e.Columns[i]
		for _, leaf := range shown(col.Component.Type) {
			if leaf.Type == textType && e.id() != store.Globals {
				return (*components.Text)(aligned(textType, col.Data[e.row*int(col.Component.Size)+int(leaf.Offset):])).String()
			}
		}
	}
	return ""
}

// telling are built-in components that say what an entity is.
var telling = []string{"Pawn", "PlayerState", "Controller"}

// kindOf names a table by the few components that say most of it.
func kindOf(t *store.DumpTable) string {
	const most = 3
	if t.Entities[0] == store.Globals {
		return "Resources"
	}
	columns := slices.Clone(t.Columns)
	slices.SortStableFunc(columns, func(a, b store.DumpColumn) int { return cmp.Compare(plainness(a.Component), plainness(b.Component)) })
	var names []string
	for _, col := range columns[:min(len(columns), most)] {
		names = append(names, shortName(col.Component.Name))
	}
	return cmp.Or(strings.Join(names, " "), "empty")
}

func shortName(name string) string { return name[strings.IndexByte(name, '.')+1:] }

// plainness puts the game's own components before the framework's, and the loop's last.
func plainness(c *store.Component) int {
	module := strings.TrimSuffix(textType.PkgPath(), "components")
	folder, framework := strings.CutPrefix(c.Type.PkgPath()+"/", module)
	switch {
	case slices.Contains(telling, shortName(c.Name)):
		return 0
	case !framework || strings.HasPrefix(folder, "examples/"):
		return 1
	case folder == "" || strings.HasPrefix(folder, "internal/"):
		return 3
	}
	return 2
}

// A wall is a convex outline, grown by a radius.
type wall struct {
	Points [][2]float32 `json:"points"`
	Radius float32      `json:"radius,omitempty"`
}

// askWalls takes the box as X0, Y0, X1 and Y1.
func askWalls(q *question) ([]wall, error) {
	const reach = 1e9 // units, beyond any level
	var corners []float64
	for text := range strings.SplitSeq(q.URL.Query().Get("box"), ",") {
		x, err := strconv.ParseFloat(text, 64)
		if err == nil && number.Finite(x) {
			corners = append(corners, geom.Clamp(x, -reach, reach))
		}
	}
	if len(corners) != 4 || corners[0] > corners[2] || corners[1] > corners[3] {
		return nil, refuse(http.StatusBadRequest, "box must be the least X and Y and then the greatest, with commas between")
	}
	box := geom.Box{Min: geom.Vec3{X: corners[0], Y: corners[1], Z: -reach}, Max: geom.Vec3{X: corners[2], Y: corners[3], Z: reach}}
	pieces, err := q.world.Walls(box)
	walls := []wall{}
	narrow := func(x float64) float32 { return float32(geom.Clamp(x, -math.MaxFloat32, math.MaxFloat32)) }
	for _, piece := range pieces[:min(len(pieces), mostWalls)] {
		w := wall{Radius: narrow(piece.Radius)}
		for _, p := range piece.Points {
			w.Points = append(w.Points, [2]float32{narrow(p.X), narrow(p.Y)})
		}
		walls = append(walls, w)
	}
	return walls, err
}
