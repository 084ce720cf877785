package combat

// What a server tells a client of a fight must not give away what is out of its sight.

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
)

// judged is the event that tells a shooter of the Rewound in their stream. As an event it can
// be kept from one who does not see its target.
type judged struct {
	Key     Key
	Rewound Rewound
}

func keepSecrets(g *foretick.Game) {
	foretick.DeclareEvent[judged](g, foretick.EventOptions{})
	foretick.OnEvent(g, hearJudged)
	engine.OnSend((*engine.Game)(g), redactJudged)
	engine.OnSend((*engine.Game)(g), redactHurt)
}

func noteRewound(c *foretick.Context, stream *Stream, result answer) {
	if result.rewound != stream.Rewound {
		foretick.Emit(c, 0, foretick.ToPlayers(result.player), judged{result.key, result.rewound})
	}
	stream.Rewound = result.rewound
}

func redactJudged(_ *engine.Context, _ *engine.Event, j *judged, to engine.Viewer) bool {
	if !to.Sees(j.Rewound.Target) {
		j.Rewound = Rewound{}
	}
	return true
}

func emitHurt(c *foretick.Context, b Blow, victim foretick.PlayerID) {
	to := engine.Event{Source: b.Target, About: b.By, Reach: engine.ToPlayers, Players: []foretick.PlayerID{victim, b.Attacker}}
	engine.Emit((*engine.Context)(c).Loop(), to, Hurt{Attacker: b.Attacker, Victim: victim, Weapon: b.Weapon, Amount: min(b.Amount, maxBlow), From: b.From})
}

func redactHurt(c *engine.Context, ev *engine.Event, h *Hurt, to engine.Viewer) bool {
	switch {
	case !to.Seated(h.Victim):
		return to.Sees(ev.Source)
	case to.Seated(h.Attacker), to.Sees(ev.About), ev.About == 0 && to.SeesAllAt(h.From):
		return true
	}
	h.From, h.Unseen = geom.Vec3{}, true
	if at, placed := ecs.Read[foretick.Transform]((*foretick.Context)(c).World(), ev.Source); placed {
		h.From = at.Pos
	}
	return true
}

func emitKilled(c *foretick.Context, k Killed) {
	to := engine.Event{Source: k.Target, Reach: engine.ToViewers, Players: []foretick.PlayerID{k.Victim, k.Killer}}
	if ecs.Has[components.Pawn](c.World(), k.Target) {
		to.Reach = engine.ToAll // the scoreboard tells as much
	}
	engine.Emit((*engine.Context)(c).Loop(), to, k)
}
