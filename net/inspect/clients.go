package inspect

import (
	"cmp"
	"math"
	"net/http"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/net/internal/interest"
	"github.com/foretick/foretick/net/internal/probe"
)

type clientLine struct {
	Conn      engine.ConnID `json:"conn"`
	Players   []playerLine  `json:"players"`
	RTTMillis int64         `json:"rtt_ms"`
	Loss      float64       `json:"loss"`
	// Bytes is all that it has been sent, with headers.
	Bytes int `json:"bytes"`
}

type playerLine struct {
	ID   engine.PlayerID `json:"id"`
	Name string          `json:"name"`
}

func askClients(q *question) ([]clientLine, error) {
	clients, err := q.world.Clients()
	lines := []clientLine{}
	for _, c := range clients {
		line := clientLine{Conn: c.Conn, Players: []playerLine{}, RTTMillis: c.Link.RTT.Milliseconds(), Loss: c.Link.Loss, Bytes: c.Link.BytesSent}
		for _, j := range c.Players {
			line.Players = append(line.Players, playerLine{j.Player, j.Name})
		}
		lines = append(lines, line)
	}
	return lines, err
}

type clientAnswer struct {
	// Entities is by id.
	Entities map[string]sightingLine `json:"entities"`
	// Withheld has, for each form, the fields that it leaves out, by component. A component that is never sent has "*".
	Withheld map[string]map[string][]string `json:"withheld"`
	// Bytes were counted over Ticks.
	Bytes *foretick.Traffic `json:"bytes"`
	Ticks int               `json:"ticks"`
}

// A sightingLine has a Form and a Tier, or else says why the entity is Hidden.
type sightingLine struct {
	Form   string `json:"form,omitempty"`
	Tier   string `json:"tier,omitempty"`
	Hidden string `json:"hidden,omitempty"`
}

var formNames = [interest.Forms]string{
	interest.Onlooker: "interpolated", interest.Teammate: "a teammate's", interest.Keeper: "owned",
	interest.Predictor: "predicted", interest.Copredictor: "predicted as a viewer",
}

func askClient(q *question) (clientAnswer, error) {
	conn := q.number("conn", 0, math.MaxInt32)
	view, found, err := q.world.View(engine.ConnID(conn))
	if err = cmp.Or(q.bad, err); err != nil {
		return clientAnswer{}, err
	}
	if !found {
		return clientAnswer{}, refuse(http.StatusNotFound, "connection %d is not in this world; /v1/clients lists those that are", conn)
	}
	answer := clientAnswer{Entities: map[string]sightingLine{}, Withheld: map[string]map[string][]string{}, Bytes: view.Traffic, Ticks: view.Ticks}
	for _, s := range view.Sightings {
		line := lineOf(s)
		answer.Entities[s.Entity.String()] = line
		if line.Form != "" && answer.Withheld[line.Form] == nil {
			answer.Withheld[line.Form] = withheld(q.world.Def, s.Clearance)
		}
	}
	return answer, nil
}

func lineOf(s probe.Sighting) sightingLine {
	if s.Form == interest.Unseen {
		return sightingLine{Hidden: s.Hidden}
	}
	return sightingLine{Form: formNames[s.Form], Tier: s.Tier.String()}
}

func withheld(d *engine.Definition, clearance schema.Clearance) map[string][]string {
	all := map[string][]string{}
	for _, c := range d.Components {
		if !c.Replicated {
			all[c.Name] = []string{"*"}
			continue
		}
		for _, f := range c.Fields {
			if f.Secrecy > clearance {
				all[c.Name] = append(all[c.Name], f.Name)
			}
		}
	}
	return all
}
