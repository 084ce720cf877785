package peer

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
)

// refusedBy lists who is refused as of a tick, which follows from the tick before.
func (p *Peer) refusedBy(tick engine.Tick) []engine.PlayerID {
	before := p.at(tick - 1)
	var refused []engine.PlayerID
	for i := range p.log.seats {
		s := &p.log.seats[i]
		turnedAway := s.newcomer && s.first == tick && !before.admitting
		if turnedAway || tick <= s.last+1 && slices.Contains(before.refused, s.Player) {
			refused = append(refused, s.Player)
		}
	}
	return refused
}

// compose builds a tick's frame from what is known, and returns its signature, which is equal for frames that are.
func (p *Peer) compose(tick engine.Tick, refused []engine.PlayerID, f *engine.Frame, signature []byte) []byte {
	f.Reset(tick)
	p.composeSeats(f, refused)
	p.composeInputs(f)
	p.composeCommands(f)
	return p.sign(signature[:0], f, len(refused))
}

func (p *Peer) composeSeats(f *engine.Frame, refused []engine.PlayerID) {
	for i := range p.log.seats {
		s := &p.log.seats[i]
		if s.last < s.first || slices.Contains(refused, s.Player) {
			continue // they never joined
		}
		if f.Tick == s.first {
			f.Joins = append(f.Joins, s.Join)
		}
		if f.Tick == s.last+1 {
			f.Leaves = append(f.Leaves, s.Player)
		}
		if !s.active(f.Tick) {
			continue
		}
		f.Inputs = append(f.Inputs, engine.PlayerInput{Player: s.Player, Value: p.idle})
		if a := p.log.absence(s.Player, f.Tick); a != nil {
			f.Away = append(f.Away, engine.Absence{Player: s.Player, Since: max(a.first, s.first)})
		}
	}
}

// findInput finds a player who is in the frame.
func findInput(f *engine.Frame, player engine.PlayerID) (int, bool) {
	return slices.BinarySearchFunc(f.Inputs, player, func(in engine.PlayerInput, p engine.PlayerID) int { return cmp.Compare(in.Player, p) })
}

// composeInputs guesses that a missing record is the one before.
func (p *Peer) composeInputs(f *engine.Frame) {
	for _, s := range p.log.streams {
		if !s.active(f.Tick) {
			continue
		}
		known := &s.run
		if s == p.own && f.Tick > s.have && p.records.have > s.have {
			known = &p.records
		}
		for _, in := range known.at(min(f.Tick, known.have)) {
			if i, ok := findInput(f, in.Player); ok {
				f.Inputs[i].Value = in.Value
			}
		}
	}
}

func (p *Peer) composeCommands(f *engine.Frame) {
	for _, cmd := range p.log.commandsOn(f.Tick) {
		f.Commands = append(f.Commands, cmd.Command)
	}
	if p.own != nil && p.own.active(f.Tick) {
		f.Commands = p.guessedOn(f.Tick, f.Commands)
	}
	f.Commands = slices.DeleteFunc(f.Commands, func(cmd engine.Command) bool {
		_, seated := findInput(f, cmd.Player)
		return !seated && cmd.Conn != 0
	})
	match.SortCommands(f.Commands)
}

func (p *Peer) sign(b []byte, f *engine.Frame, refused int) []byte {
	// Joins and leaves are never guessed or moved, so their counts tell frames apart.
	for _, n := range [...]int{len(f.Joins), len(f.Leaves), len(f.Away), len(f.Commands), refused} {
		b = binary.AppendUvarint(b, uint64(n))
	}
	for _, a := range f.Away {
		b = binary.LittleEndian.AppendUint64(b, uint64(a.Player)<<32|uint64(a.Since))
	}
	for i := range f.Commands {
		b = binary.LittleEndian.AppendUint64(b, uint64(f.Commands[i].Conn)<<32|uint64(f.Commands[i].Seq))
	}
	for _, in := range f.Inputs {
		b = binary.LittleEndian.AppendUint16(b, uint16(in.Player))
		b = append(b, p.loop.Def.Input.Bytes(in.Value)...)
	}
	return b
}
