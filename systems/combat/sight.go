package combat

// What a server tells a client of a fight must not give away what is out of its sight.

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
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
	foretick.OnSend(g, redactJudged)
}

func noteRewound(c *foretick.Context, stream *Stream, result answer) {
	if result.rewound != stream.Rewound {
		foretick.Emit(c, 0, foretick.ToPlayers(result.player), judged{result.key, result.rewound})
	}
	stream.Rewound = result.rewound
}

func redactJudged(_ *foretick.Context, j *judged, to foretick.Recipient) bool {
	if !to.Sees(j.Rewound.Target) {
		j.Rewound = Rewound{}
	}
	return true
}

func emitHurt(c *foretick.Context, b Blow, victim foretick.PlayerID) {
	to := foretick.ToPlayers(victim, b.Attacker).About(b.By)
	foretick.Emit(c, b.Target, to, Hurt{Attacker: b.Attacker, Victim: victim, Weapon: b.Weapon, Amount: min(b.Amount, maxBlow), From: b.From})
}

func redactHurt(c *foretick.Context, h *Hurt, to foretick.Recipient) bool {
	switch {
	case !to.Seated(h.Victim):
		return to.Sees(to.Source)
	case to.Seated(h.Attacker), to.Sees(to.About), to.About == 0 && to.SeesAllAt(h.From):
		return true
	}
	h.From, h.Unseen = geom.Vec3{}, true
	if at, placed := ecs.Read[foretick.Transform](c.World(), to.Source); placed {
		h.From = at.Pos
	}
	return true
}

func emitKilled(c *foretick.Context, k Killed) {
	to := foretick.ToViewersAnd(k.Victim, k.Killer)
	if ecs.Has[components.Pawn](c.World(), k.Target) {
		to = foretick.ToAll() // the scoreboard tells as much
	}
	foretick.Emit(c, k.Target, to, k)
}
