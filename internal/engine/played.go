package engine

import (
	"slices"

	"github.com/foretick/foretick/internal/store"
)

// OnPlay has hear called with each event as it plays on this machine, whether or not the game listens to it.
// hear may keep the event, and must not change it.
func (l *Loop) OnPlay(hear func(*Event)) { l.onPlay = append(l.onPlay, hear) }

// keptForPlay copies an event for OnPlay, and is nil if nobody has asked.
func (l *Loop) keptForPlay(ev *Event, data []byte) *Event {
	if len(l.onPlay) == 0 {
		return nil
	}
	kept := *ev
	kept.Data = slices.Clone(data)
	kept.Players = slices.Clone(ev.Players)
	return &kept
}

func (l *Loop) tellPlayed(n *Notice) {
	if n.event == nil {
		return
	}
	for _, hear := range l.onPlay {
		hear(n.event)
	}
}

// OnDespawn has hear called with each entity that a step despawns, while it is still whole. hear must only read.
func (l *Loop) OnDespawn(hear func(store.Entity)) { l.onDespawn = append(l.onDespawn, hear) }

func (l *Loop) tellDespawning(e store.Entity) {
	if len(l.onDespawn) == 0 || !l.Stepping() {
		return
	}
	for _, hear := range l.onDespawn {
		hear(e)
	}
}

// Arrive ends a tick whose state was written to the world, and not simulated.
func (l *Loop) Arrive(tick Tick) {
	l.World.Advance()
	l.lived(tick)
	l.Seek(tick)
	l.Stepped = l.World.Version()
}
