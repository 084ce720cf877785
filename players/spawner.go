package players

import (
	"fmt"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
)

// A Spawner makes and removes controllers and pawns. Its methods belong to
// Rules. Call them outside any query, since each must see what the last one did.
type Spawner struct {
	config Config
	kind   bodyKind
}

// SpawnerOf returns the spawner of a game that has installed players.
func SpawnerOf(g *foretick.Game) *Spawner {
	if !g.HasSystem(JoinSystem) {
		panic("players: the game has no spawner; call players.Install first")
	}
	s, _ := foretick.Attached[Spawner](g)
	return s
}

func (s *Spawner) admit(c *foretick.Context) {
	for _, j := range c.Joins() {
		s.Join(c, j)
	}
	for _, p := range c.Leaves() {
		s.Leave(c, p)
	}
	keepParkedOnTeam(c)
	tagAbsent(c)
}

// Join makes a player's public state, controller and pawn, and puts the
// controller in charge of the pawn. JoinSystem calls it for each joiner. For a
// player who is in already it changes nothing, and returns what they have.
func (s *Spawner) Join(c *foretick.Context, j foretick.Join) (controller, pawn ecs.Entity) {
	w, p := c.World(), j.Player
	if p == 0 {
		panic("players: cannot join player 0, which means nobody; take the id from Context.Joins")
	}
	if controller = ControllerOf(w, p); controller != 0 {
		return controller, PawnOf(w, p)
	}
	state := components.PlayerState{Player: p, Name: components.NewText(j.Name), Bot: j.Bot, Team: s.teamFor(w, j)}
	ecs.Set(w, spawn(c, 0, "Join"), state)
	seat := freeSeat(w)
	controller = c.Spawn(p)
	ecs.Set(w, controller, foretick.OwnerOnly{})
	ecs.Set(w, controller, Controller{Seat: seat})
	if s.config.OnJoin != nil {
		s.config.OnJoin(c, j, controller)
	}
	if !s.config.Wait && PawnOf(w, p) == 0 {
		s.Respawn(c, p)
	}
	return controller, PawnOf(w, p)
}

func spawn(c *foretick.Context, owner foretick.PlayerID, call string) ecs.Entity {
	e := c.Spawn(owner)
	if !c.World().Alive(e) {
		panic(fmt.Sprintf("players: Spawner.%s was called inside a query; call it after the loop, or set a components.Respawn", call))
	}
	return e
}

// teamFor is the team that a queue has chosen, or else the smallest.
func (s *Spawner) teamFor(w *ecs.World, j foretick.Join) components.Team {
	if s.config.Teams == 0 {
		return 0
	}
	if j.Team != 0 && int(j.Team) <= s.config.Teams {
		return j.Team
	}
	var sizes [components.MaxTeams + 1]int
	for q := ecs.NewFilter1[components.PlayerState](w).Read(); q.Next(); {
		sizes[min(q.Get().Team, components.MaxTeams)]++
	}
	teams := sizes[1 : s.config.Teams+1]
	return components.Team(1 + slices.Index(teams, slices.Min(teams)))
}

func freeSeat(w *ecs.World) (seat uint16) {
	var taken []uint16
	for q := ecs.NewFilter1[Controller](w).Read(); q.Next(); {
		taken = append(taken, q.Get().Seat)
	}
	for slices.Contains(taken, seat) {
		seat++
	}
	return seat
}

// Respawn replaces the body that the Spawner made for a player, and returns the
// new one. Anything else that they possessed is let go, and the controller is
// kept. It returns zero for a player who is not in the match.
func (s *Spawner) Respawn(c *foretick.Context, p foretick.PlayerID) ecs.Entity {
	w := c.World()
	controller := ControllerOf(w, p)
	if controller == 0 {
		return 0
	}
	s.Unpossess(c, p)
	removeHome(c, controller)
	at := s.config.Place(c, p)
	pawn := spawn(c, p, "Respawn")
	ecs.Set(w, pawn, at)
	s.kind.build(c, pawn, at)
	ecs.Get[Controller](w, controller).Home = pawn
	s.Possess(c, p, pawn)
	if s.config.OnSpawn != nil {
		s.config.OnSpawn(c, p, pawn)
	}
	return pawn
}

// removeHome despawns a controller's own body, unless another player has taken it.
func removeHome(c *foretick.Context, controller ecs.Entity) {
	if home := ecs.Get[Controller](c.World(), controller).Home; !ecs.Has[Pawn](c.World(), home) {
		c.World().Despawn(home)
	}
}

// Possess puts a player in charge of a body, which need not be a walker: it gets
// the Pawn tag, the player as its Owner and, unless Config.Bare, an Intent that
// follows their input. The player lets go of the body that they had, and so does
// whoever had this one. It fails if the player or the body does not exist.
func (s *Spawner) Possess(c *foretick.Context, p foretick.PlayerID, body ecs.Entity) bool {
	w := c.World()
	controller := ControllerOf(w, p)
	if controller == 0 || !w.Alive(body) || ecs.Has[Controller](w, body) {
		return false
	}
	if ecs.Get[Controller](w, controller).Pawn == body {
		return true
	}
	s.Unpossess(c, p)
	if ecs.Has[Pawn](w, body) {
		s.Unpossess(c, c.OwnerOf(body))
	}
	ecs.Set(w, body, foretick.Owner{Player: p})
	ecs.Set(w, body, Pawn{})
	unpark(w, body)
	s.kind.possess(c, p, body)
	ecs.Get[Controller](w, controller).Pawn = body
	return true
}

// Unpossess leaves a player with no pawn, and returns the body that they had. It
// stays in the world with no owner, and its Intent is to do nothing. The player's own body stays on
// their team until it is possessed again.
func (s *Spawner) Unpossess(c *foretick.Context, p foretick.PlayerID) ecs.Entity {
	w := c.World()
	controller := ecs.Get[Controller](w, ControllerOf(w, p))
	if controller == nil {
		return 0
	}
	body := controller.Pawn
	if controller.Pawn = 0; !w.Alive(body) {
		return 0
	}
	if in := ecs.Get[components.Intent](w, body); in != nil {
		*in = idle(*in)
	}
	if body == controller.Home {
		park(c, body)
	}
	ecs.Remove[Pawn](w, body)
	ecs.Remove[foretick.Owner](w, body)
	ecs.Remove[components.Respawn](w, body)
	ecs.Remove[components.Frozen](w, body)
	return body
}

func idle(in components.Intent) components.Intent {
	return components.Intent{Yaw: in.Yaw, Pitch: in.Pitch}
}

// Leave removes a player's state, their own body and all that they own. A body
// that they only possessed is let go. JoinSystem calls it for each leaver.
func (s *Spawner) Leave(c *foretick.Context, p foretick.PlayerID) {
	w := c.World()
	controller := ControllerOf(w, p)
	if controller == 0 {
		return
	}
	if s.config.OnLeave != nil {
		s.config.OnLeave(c, p)
	}
	s.Unpossess(c, p)
	removeHome(c, controller)
	for q := ecs.NewFilter1[foretick.Owner](w).Read(); q.Next(); {
		if q.Get().Player == p {
			w.Despawn(q.Entity())
		}
	}
	for q := ecs.NewFilter1[components.PlayerState](w).Read(); q.Next(); {
		if q.Get().Player == p {
			w.Despawn(q.Entity())
		}
	}
}

func (s *Spawner) respawnDue(c *foretick.Context) {
	w := c.World()
	var due []foretick.PlayerID
	for q := ecs.NewFilter2[components.Respawn, foretick.Owner](w).Read(); q.Next(); {
		if ask, owner := q.Get(); ask.At <= c.Tick() {
			due = append(due, owner.Player)
			ecs.Remove[components.Respawn](w, q.Entity())
		}
	}
	// Each spawn sways the choice of the next, so the lowest player goes first.
	slices.Sort(due)
	for _, p := range slices.Compact(due) {
		s.Respawn(c, p)
	}
}
