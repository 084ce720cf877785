package server

// A listen server gives its successors what it would give a replay: the whole world now and
// then, and every frame since. One that takes over runs those frames with everyone away, and so
// keeps for each the reliable events that it may have missed.

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

// A standing is what a checkpoint holds besides the world.
type standing struct {
	Present []engine.PlayerID
	Away    []engine.Absence
	Unheard map[link.PublicKey]sim.Journal
}

// Checkpoint implements migrate.Checkpointer.
func (s *Server) Checkpoint() func() []byte {
	st := standing{s.sim.Present, s.absences, map[link.PublicKey]sim.Journal{}}
	for _, c := range slices.Concat(s.clients, s.away) {
		if len(c.unheard.Events) > 0 && !c.party.Spare {
			st.Unheard[c.party.Identity] = c.unheard
		}
	}
	var w byteio.Writer
	w.Bytes(wire.Encode(st))
	image := sim.Take(s.loop).Image()
	return func() []byte { return append(w, image.Pack()...) }
}

func (s *Server) logFrame() {
	if s.Supply != nil {
		sim.WriteFrame(&s.frames, &s.frame, s.encodeInput)
	}
}

func (s *Server) encodeInput(in engine.PlayerInput) []byte {
	s.note.Reset()
	s.loop.Def.Input.Write(&s.note, in.Value)
	return s.note.Bytes()
}

func (s *Server) supply() {
	if len(s.frames) > 0 {
		s.Supply(s.frames)
	}
	s.frames = s.frames[:0]
}

// Restore brings a new server to where the old one last was. It returns what that may have left undone.
func (s *Server) Restore(now time.Time, checkpoint []byte, frames [][]byte) (undone sim.Outcome, err error) {
	if err := s.load(checkpoint); err != nil {
		return nil, err
	}
	listener := s.sim.Listener
	s.sim.Listener = nil // the old host's handlers have heard these ticks
	var raw sim.RawFrame
	for _, some := range frames {
		for r := (byteio.Reader{Rest: some}); len(r.Rest) > 0 && !s.last; {
			raw.Read(&r, s.loop.Tick+1)
			if r.Bad || raw.Decode(s.loop.Def, &s.frame) != nil {
				return nil, fmt.Errorf("the frame of tick %d is garbled", raw.Tick)
			}
			undone = append(undone, s.replay(now)...)
		}
	}
	s.sim.Listener = listener
	for _, player := range s.sim.Present {
		if s.acceptor.Holder(player) == nil {
			s.Remove(player)
		}
	}
	s.changed = true
	// The register may have counted the strikes, and it is better to forgive one than to count it twice.
	return slices.DeleteFunc(undone, func(e engine.Effect) bool { return e.Kind == engine.StrikeEffect }), nil
}

func (s *Server) load(checkpoint []byte) error {
	r := byteio.Reader{Rest: checkpoint}
	st, ok := wire.Parse[standing](r.Bytes(len(checkpoint)))
	if !ok {
		return errors.New("its checkpoint is garbled")
	}
	image, err := sim.Unpack(r.Rest)
	if err != nil {
		return err
	}
	if err := image.Load(s.loop); err != nil {
		return err
	}
	s.sim.Present, s.absences, s.sent = st.Present, st.Away, image.Tick
	s.followRegister()
	for _, p := range s.acceptor.Parties {
		if len(p.Players) == 0 && s.byParty[p] == nil {
			s.keepAway(p) // it has answered the call already, and is loading
		}
		if c := s.byParty[p]; c != nil && !p.Spare {
			s.inheritUnheard(c, st.Unheard[p.Identity])
		}
	}
	return nil
}

func (s *Server) inheritUnheard(c *client, j sim.Journal) {
	for i := range j.Events {
		if ev := &j.Events[i]; ev.Kind >= 0 && ev.Kind < len(s.loop.Def.Events) && ev.Tick <= s.loop.Tick {
			c.unheard.Add(ev)
		}
	}
}

// replay steps a frame of the old host's.
func (s *Server) replay(now time.Time) sim.Outcome {
	outcome := s.step()
	s.absences = append(s.absences[:0], s.frame.Away...)
	if len(s.frame.Joins) > 0 {
		s.followRegister()
	}
	if s.last || s.loop.Tick%s.every == 0 {
		s.send(now)
	}
	return outcome
}

// Resume takes in those who have voted, and have this world's plan and map.
func (s *Server) Resume(now time.Time, voters []admit.Voter) {
	for _, v := range voters {
		v.Ready.Voted = true
		s.acceptor.Enter(now, v.Party, v.Ready)
	}
}
