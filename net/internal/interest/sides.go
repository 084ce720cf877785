package interest

import (
	"math"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// sides are the players and teams of a scene, with what each owns and sees from.
type sides struct {
	players map[engine.PlayerID]*player
	teams   [math.MaxUint8 + 1]eyes // what each shares
	// enrolled are the players who are on a team, as of the count of rolls that were called.
	enrolled []*player
	rolls    uint32
	// playing lists their teams, in a game with fog.
	playing    []engine.Team
	playingSet engine.SeenBy

	// unsettled is the first Publish to have the last change of eyes that was no move, and strayed
	// the furthest that any has moved since the last one.
	unsettled uint32
	strayed   float64

	staleEyes []*eyes
	builder   builder
	idle      []*player // who may be of no more use
}

// A player is kept while they own anything, are on a team or have a viewer.
type player struct {
	// anchors are what their tiers are measured from, and scouts their other eyes.
	anchors, scouts eyes
	// touched has, as of one Publish, what was touched among what they own or have just lost.
	touched []uint32
	publish uint32

	id      engine.PlayerID
	team    engine.Team
	roll    uint32
	changed uint32 // the first Publish to have their present team
	owned   []uint32
	viewers int
}

func (s *Scene) player(id engine.PlayerID) *player {
	p := s.players[id]
	if p == nil {
		p = &player{id: id}
		p.anchors.lingers = true
		s.players[id] = p
	}
	return p
}

func (p *player) touch(index, publish uint32) {
	if p.publish != publish {
		p.publish, p.touched = publish, p.touched[:0]
	}
	p.touched = append(p.touched, index)
}

func (s *Scene) forgetPlayers() {
	for _, p := range s.idle {
		if len(p.owned) == 0 && p.viewers == 0 && p.team == 0 && s.players[p.id] == p {
			delete(s.players, p.id)
		}
	}
	clear(s.idle)
	s.idle = s.idle[:0]
}

// teamOf is an entity's own team, or else its owner's.
func (s *Scene) teamOf(f *facts) engine.Team {
	if f.traits.any(hasTeam) || f.owner == 0 {
		return f.team
	}
	if p := s.players[f.owner]; p != nil {
		return p.team
	}
	return 0
}

// observeTeams calls the roll.
func (s *Scene) observeTeams() {
	s.rolls++
	for id, team := range s.loop.Members {
		if team == 0 {
			continue
		}
		p := s.player(id)
		if p.roll == s.rolls {
			continue // the first entry counts, as it does for the loop
		}
		if p.team == 0 {
			s.enrolled = append(s.enrolled, p)
		}
		p.roll = s.rolls
		s.transfer(p, team)
	}
	s.enrolled = slices.DeleteFunc(s.enrolled, func(p *player) bool {
		if p.roll != s.rolls {
			s.transfer(p, 0)
			s.idle = append(s.idle, p)
		}
		return p.team == 0
	})
	s.listPlaying()
}

// transfer moves a player to a team, with all that they own.
func (s *Scene) transfer(p *player, team engine.Team) {
	if p.team == team {
		return
	}
	p.team, p.changed, s.unsettled = team, s.published+1, s.published+1
	for _, index := range p.owned {
		s.unshare(index)
		s.share(index)
		s.restate(index)
	}
}

// file enters an item in the lists of its owner and its team.
func (s *Scene) file(index uint32) {
	it := &s.items[index]
	s.share(index)
	if it.owner == 0 {
		return
	}
	p := s.player(it.owner)
	it.owned = enlist(&p.owned, index)
	if set := s.eyesOf(it); set != nil {
		it.eye = enlist(&set.members, index)
		s.outdate(set)
	}
}

func (s *Scene) unfile(index uint32) {
	it := &s.items[index]
	s.unshare(index)
	if it.owner == 0 {
		return
	}
	p := s.players[it.owner]
	p.touch(index, s.published+1)
	s.items[delist(&p.owned, it.owned)].owned = it.owned
	if it.eye != 0 {
		set := s.eyesOf(it)
		s.items[delist(&set.members, it.eye)].eye = it.eye
		s.outdate(set)
	}
	it.owned, it.eye = 0, 0
	if len(p.owned) == 0 {
		s.idle = append(s.idle, p)
	}
}

// eyesOf is the set of its owner's that an item belongs in, or nil.
func (s *Scene) eyesOf(it *item) *eyes {
	switch {
	case !s.anchored:
	case it.anchors():
		return &s.players[it.owner].anchors
	case s.Ranged() && it.traits.any(hasVision) && it.traits.any(hasTransform):
		return &s.players[it.owner].scouts
	}
	return nil
}

func (s *Scene) share(index uint32) {
	it := &s.items[index]
	if !it.vision.Shared || !it.traits.any(hasTransform) || !s.Ranged() {
		return
	}
	if team := s.teamOf(&it.facts); team != 0 {
		it.sharedWith, it.shared = team, enlist(&s.teams[team].members, index)
		s.outdate(&s.teams[team])
	}
}

func (s *Scene) unshare(index uint32) {
	it := &s.items[index]
	if it.shared == 0 {
		return
	}
	set := &s.teams[it.sharedWith]
	s.items[delist(&set.members, it.shared)].shared = it.shared
	it.shared = 0
	s.outdate(set)
}

// enlist returns the new member's position plus one.
func enlist(list *[]uint32, index uint32) int32 {
	*list = append(*list, index)
	return int32(len(*list))
}

// delist returns the member that was last, and now takes the place.
func delist(list *[]uint32, place int32) uint32 {
	all := *list
	last := all[len(all)-1]
	all[place-1], *list = last, all[:len(all)-1]
	return last
}

func (s *Scene) eyeMoved(it *item) {
	if it.eye != 0 {
		s.shift(s.eyesOf(it), it)
	}
	if it.shared != 0 {
		s.shift(&s.teams[it.sharedWith], it)
	}
}

func (s *Scene) shift(set *eyes, it *item) {
	if set.stale {
		return
	}
	step, ok := set.shift(store.Index(it.entity), it.pos, s.published+1)
	if !ok {
		s.outdate(set)
	}
	s.strayed = max(s.strayed, step)
}

func (s *Scene) outdate(set *eyes) {
	if !set.stale {
		set.stale = true
		s.staleEyes = append(s.staleEyes, set)
	}
}

func (s *Scene) refreshEyes() {
	for _, set := range s.staleEyes {
		set.stale = false
		if len(set.members) == 0 && set.lingers {
			continue
		}
		set.all = set.all[:0]
		for _, index := range set.members {
			it := &s.items[index]
			radius := s.ranges.interest
			if it.traits.any(hasVision) {
				radius = max(it.vision.Radius, 0)
			}
			set.all = append(set.all, eye{it.pos, radius, index})
		}
		s.builder.build(set)
		set.built, s.unsettled = s.published+1, s.published+1
	}
	clear(s.staleEyes)
	s.staleEyes = s.staleEyes[:0]
}
