package peer

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/wire"
)

// sampled is what this machine's players have done, and the log does not have yet.
type sampled struct {
	// records reach back to the last tick of the peer's own stream in the log.
	records run
	// commands are kept until the tick that they run on is confirmed.
	commands []ownCommand
	// floors has, by lane, the tick of the last that the hub has placed.
	floors [2]engine.Tick
}

type ownCommand struct {
	engine.Command
	// placedOn is zero until the hub has given it a tick.
	placedOn engine.Tick
	// A bulk one goes by the reliable channel. An unguessed one is left out of the frames until it is placed.
	bulk, unguessed bool
}

// sample takes this machine's inputs and commands up to a tick, and sends them.
func (p *Peer) sample(now time.Time, through engine.Tick) {
	if p.own == nil || p.own.last != open {
		return
	}
	if p.records.have < p.own.have {
		p.records = run{have: p.own.have} // the hub has gone on without them
	}
	if p.records.have >= through {
		return
	}
	for p.records.have < through && !p.ended() {
		tick := p.records.have + 1
		p.takeCommands(p.loop.Sample(tick, 0))
		rec, err := p.ownRecord(tick)
		if err != nil {
			p.breach(err)
			return
		}
		p.records.add(rec)
		p.sendRecord(tick, rec)
	}
	p.loop.Run(engine.Send)
	p.send(now)
}

func (p *Peer) ownRecord(tick engine.Tick) (record, error) {
	before, rec := p.records.newest(), make(record, len(p.loop.Seats))
	for i, s := range p.loop.Seats {
		value, _ := s.Log.At(tick)
		kept, err := p.log.coder.keep(value, before.of(s.Player))
		if err != nil {
			return nil, err
		}
		rec[i] = engine.PlayerInput{Player: s.Player, Value: kept}
	}
	return rec, nil
}

func (p *Peer) takeCommands(commands []engine.Command) {
	room := inlineBudget
	for _, cmd := range commands {
		cmd.Conn = p.id
		own := ownCommand{Command: cmd, bulk: len(cmd.Data) > min(room, maxInline)}
		if !own.bulk {
			room -= len(cmd.Data)
		}
		own.unguessed = own.bulk || p.heldUp(laneOf(&cmd))
		p.commands = append(p.commands, own)
		p.sendCommand(&own)
	}
}

// heldUp reports whether a command would have to wait in its lane. Under rollback a wrong guess at
// that is cheap, and a lane must not stay unguessed for as long as it is busy.
func (p *Peer) heldUp(lane uint64) bool {
	return slices.ContainsFunc(p.commands, func(c ownCommand) bool {
		return c.placedOn == 0 && laneOf(&c.Command) == lane && (c.bulk || c.unguessed && p.window == 0)
	})
}

func (p *Peer) notePlaced(commands []placed) {
	for i := range commands {
		cmd := &commands[i]
		if cmd.Conn != p.id {
			continue
		}
		p.floors[laneOf(&cmd.Command)] = cmd.tick
		if k := slices.IndexFunc(p.commands, func(c ownCommand) bool { return c.Seq == cmd.Seq }); k >= 0 {
			p.commands[k].placedOn = cmd.tick
		}
	}
}

// guessedOn appends the commands that the hub would place on a tick, were they to come now.
func (p *Peer) guessedOn(tick engine.Tick, to []engine.Command) []engine.Command {
	for i := range p.commands {
		c := &p.commands[i]
		if c.placedOn == 0 && !c.unguessed && tick == max(c.Tick, p.own.have+1, p.floors[laneOf(&c.Command)]) {
			to = append(to, c.Command)
		}
	}
	return to
}

// settleCommands forgets those of a tick that is confirmed. One whose player was not in it gets no result.
func (p *Peer) settleCommands(tick engine.Tick) {
	p.commands = slices.DeleteFunc(p.commands, func(c ownCommand) bool {
		if c.placedOn == tick {
			p.loop.GiveUpOn(c.Seq)
		}
		return c.placedOn == tick
	})
}

func (p *Peer) beginEntry(sort uint64) {
	p.writer.Reset()
	p.writer.Bits(sort, entryBits)
}

func (p *Peer) sendRecord(tick engine.Tick, rec record) {
	p.beginEntry(recordEntry)
	p.writer.Uint(uint64(tick-p.recordTick-1), 0)
	p.log.coder.write(&p.writer, rec, p.lastRecord)
	p.out.add(p.writer.Bytes())
	p.lastRecord, p.recordTick = rec, tick
}

func (p *Peer) sendCommand(c *ownCommand) {
	w := &p.writer
	if c.bulk {
		wire.Begin(w, wire.KindCommand)
		wire.WriteStamped(w, &c.Command)
		p.uplink.Tell(w.Bytes())
		p.beginEntry(bulkEntry)
		w.Bits(laneOf(&c.Command), 1)
	} else {
		p.beginEntry(commandEntry)
		w.Int(int64(c.Tick)-int64(p.recordTick)-1, 0)
		w.Bool(c.unguessed)
		wire.WriteCommand(w, &c.Command)
	}
	p.out.add(w.Bytes())
}

// sendAgain gives a new hub all that the old one's log lacks.
func (p *Peer) sendAgain() {
	if p.own == nil {
		return
	}
	for i := range p.commands {
		if c := &p.commands[i]; c.placedOn == 0 {
			p.sendCommand(c)
		}
	}
	for tick := p.own.have + 1; tick <= p.records.have; tick++ {
		p.sendRecord(tick, p.records.at(tick))
	}
}

func (p *Peer) sendVote(tick engine.Tick, d digest) {
	p.beginEntry(voteEntry)
	wire.WriteTick(&p.writer, tick)
	p.writer.Bits(d.Hash, 64)
	p.writer.Bits(d.Chain, 64)
	p.out.add(p.writer.Bytes())
}
