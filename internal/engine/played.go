package engine

import "slices"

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

// Arrive ends a tick whose state was written to the world, and not simulated.
func (l *Loop) Arrive(tick Tick) {
	l.World.Advance()
	l.lived(tick)
	l.Seek(tick)
	l.Stepped = l.World.Version()
}
