package accounts

import (
	"errors"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
)

// Each of these is on an entity of its own, so a match with no store has none.
type (
	// kept stands for a player whose document is stored, and has the version that Rules were last given.
	kept struct {
		Player  foretick.PlayerID
		Version engine.Version
	}
	// pending stands for a write that has had no outcome.
	pending struct{ Write WriteID }
	// closed says that the match has lost its store.
	closed struct{}
)

// An inbox passes a frame's news to the game.
type inbox struct {
	reload  func(*foretick.Context, engine.Reload)
	outcome func(*foretick.Context, Outcome)
	page    func(*foretick.Context, Page)
}

func installInbox(g *foretick.Game, in inbox) {
	register[kept](g)
	register[pending](g)
	register[closed](g)
	run := func(c *engine.Context) { in.take((*foretick.Context)(c)) }
	(*engine.Game)(g).Def().Inbox = &engine.System{Phase: engine.Rules, Name: "accounts", Run: run}
	g.AddSystem(foretick.Publish, "accounts-leave", forgetLeavers)
}

func register[T any](g *foretick.Game) {
	foretick.Register[T](g)
	foretick.NeverSaveEntitiesWith[T](g)
}

// spawnHidden makes an entity for its owner alone, and gives it none, so that no client is sent it.
func spawnHidden[T any](c *foretick.Context, value T) {
	e := c.Spawn(0)
	ecs.Set(c.World(), e, value)
	ecs.Set(c.World(), e, foretick.OwnerOnly{})
}

func find(w *ecs.World, p foretick.PlayerID) (e ecs.Entity, account *kept) {
	for q := ecs.NewFilter1[kept](w).Query(); q.Next(); {
		if q.Get().Player == p {
			e, account = q.Entity(), q.Get()
		}
	}
	return e, account
}

// forgetLeavers runs after Rules, which may write for a player on the tick that they leave.
func forgetLeavers(c *foretick.Context) {
	for _, p := range loopOf(c).Frame.Leaves {
		if e, account := find(c.World(), p); account != nil {
			c.World().Despawn(e)
		}
	}
}

func (in inbox) take(c *foretick.Context) {
	frame := loopOf(c).Frame
	for _, j := range frame.Joins {
		admit(c, j)
	}
	var news engine.News
	for i := range frame.Commands {
		if cmd := &frame.Commands[i]; cmd.IsNews() && !news.Read(cmd.Data) {
			c.Warn(errors.New("the account store's news is garbled"))
		}
	}
	if news.Closed {
		closeStore(c)
		news.Voids = append(news.Voids, engine.Void{Last: math.MaxUint32})
	}
	for _, r := range news.Reloads {
		if _, account := find(c.World(), r.Player); account != nil {
			account.Version = r.Version
			in.reload(c, r)
		}
	}
	if len(news.Outcomes)+len(news.Voids) > 0 {
		in.settle(c, &news)
	}
	for _, p := range news.Pages {
		if in.page != nil {
			in.page(c, Page{Board(p.Query.Board), p.Query.Skip, p.Query.Player, rowsOf(p.Rows), Failure(p.Failure).Err()})
		}
	}
}

// admit checks for a closed store, since among peers the old host may have planned a join for after the change.
func admit(c *foretick.Context, j engine.Join) {
	version := engine.DecodeLoaded(j.Document).Version
	if version != 0 && ecs.NewFilter1[closed](c.World()).Count() == 0 {
		spawnHidden(c, kept{j.Player, version})
	}
}

func closeStore(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter1[kept](w).Query(); q.Next(); {
		w.Despawn(q.Entity())
	}
	if ecs.NewFilter1[closed](w).Count() == 0 {
		spawnHidden(c, closed{})
	}
}

// settle gives the pending writes that the news covers their outcomes, in the order of asking.
func (in inbox) settle(c *foretick.Context, news *engine.News) {
	w := c.World()
	failures := map[WriteID]Failure{}
	for _, o := range news.Outcomes {
		failures[WriteID(o.ID)] = Failure(o.Failure)
	}
	entities := map[WriteID]ecs.Entity{}
	var settled []WriteID
	for q := ecs.NewFilter1[pending](w).Query(); q.Next(); {
		id := q.Get().Write
		_, known := failures[id]
		void := slices.ContainsFunc(news.Voids, func(v engine.Void) bool { return v.First <= id.Tick() && id.Tick() <= v.Last })
		if !known && void {
			failures[id] = ErrUnknown
		}
		if known || void {
			entities[id] = q.Entity()
			settled = append(settled, id)
		}
	}
	slices.Sort(settled)
	for _, id := range settled {
		w.Despawn(entities[id])
		if in.outcome != nil {
			in.outcome(c, Outcome{id, failures[id].Err()})
		}
	}
}
