package interest

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A Driver is a player who owns something that viewers predict, and whose inputs they therefore need.
type Driver struct {
	Player engine.PlayerID
	// driven are those entities, and bodies the ones whose movement the inputs would give away.
	driven, bodies []store.Entity
}

// Drivers lists them in order of player, as of the last Observe. The list lasts until the next call.
func (s *Scene) Drivers() []Driver {
	s.drivers = s.drivers[:0]
	if len(s.driven) == 0 {
		return nil
	}
	slices.SortFunc(s.driven, func(a, b uint32) int { return cmp.Compare(s.items[a].owner, s.items[b].owner) })
	for place, index := range s.driven {
		it := &s.items[index]
		it.driven = int32(place + 1)
		if place == 0 || s.items[s.driven[place-1]].owner != it.owner {
			s.addDriver(it.owner)
		}
		d := &s.drivers[len(s.drivers)-1]
		d.driven = append(d.driven, it.entity)
	}
	return s.drivers
}

// addDriver reuses the memory of an earlier list.
func (s *Scene) addDriver(id engine.PlayerID) {
	last := len(s.drivers)
	s.drivers = slices.Grow(s.drivers, 1)[:last+1]
	d := &s.drivers[last]
	*d = Driver{Player: id, driven: d.driven[:0], bodies: s.appendBodies(d.bodies[:0], s.players[id])}
}

// appendBodies appends a player's pawn. For one who has none, any of their anchors may be what they steer.
func (s *Scene) appendBodies(bodies []store.Entity, p *player) []store.Entity {
	if pawn := s.loop.Def.Component(reflect.TypeFor[components.Pawn]()); pawn != nil {
		for _, index := range p.owned {
			if e := s.items[index].entity; s.loop.World.Peek(e, pawn.Store) != nil {
				bodies = append(bodies, e)
			}
		}
	}
	if len(bodies) > 0 {
		return bodies
	}
	for _, index := range p.owned {
		if it := &s.items[index]; it.anchors() {
			bodies = append(bodies, it.entity)
		}
	}
	return bodies
}

// GetsInputs is the one rule for forwarding: the viewer predicts something of the driver's, and
// sees each of their bodies. It follows the client's acting on a Scan.
func (v *Viewer) GetsInputs(d *Driver) bool {
	if v.Seated(d.Player) {
		return false
	}
	for _, body := range d.bodies {
		if !v.client.Holds(body) {
			return false
		}
	}
	return slices.ContainsFunc(d.driven, v.client.Predicts)
}
