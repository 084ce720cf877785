package engine

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

const (
	// MaxCommand bounds a reliable command, in bytes as encoded.
	MaxCommand = 16 << 10
	// MaxFleeting bounds what shares a datagram. A larger event or result goes reliably.
	MaxFleeting = 512

	// replyPatience is how long an unreliable command waits for its result.
	replyPatience = 3 * time.Second
)

// outbox holds local players' commands from when they are sent until their
// results have been presented.
type outbox struct {
	stamp    Tick // the last tick sampled
	limiter  Limiter
	seqs     [2]uint32
	queued   []Command
	taken    []Command
	awaiting []Command // those that want a result, and all reliable ones
	answered []answer
	retired  bool
}

type answer struct {
	command Command
	result  Result
}

// Send queues the command in def.Scratch for the next sampled tick, and returns
// its number.
func (l *Loop) Send(player PlayerID, def *CommandDef) (uint32, error) {
	l.Need(!l.Stepping(), "SendCommand", "in the Input or Present phase; the simulation emits events instead")
	if l.retired {
		return 0, fmt.Errorf("cannot send %s: this world has ended, so %w", def.Name, ErrNoReply)
	}
	if l.Seat(player) == nil {
		return 0, fmt.Errorf("cannot send %s: player %d is not on this machine", def.Name, player)
	}
	if def.FromHost {
		return 0, fmt.Errorf("cannot send %s: it is the host's, through play.Submit", def.Name)
	}
	if err := def.Check(def.Scratch); err != nil {
		return 0, fmt.Errorf("cannot send %s: %w", def.Name, err)
	}
	// The round trip gives the command slices of its own before ids are rewritten.
	if err := def.Decode(def.Encode(def.Scratch), def.Scratch); err != nil {
		return 0, fmt.Errorf("cannot send %s: %w", def.Name, err)
	}
	def.Entities(def.Scratch, func(_ *schema.Field, e *store.Entity) { *e = l.Stable(*e) })
	data, limit := def.Encode(def.Scratch), def.limit()
	if len(data) > limit {
		return 0, fmt.Errorf("cannot send %s: it takes %d bytes, over the limit of %d", def.Name, len(data), limit)
	}
	if !l.limiter.Allow(def, player, l.stamp, l.Setup.TickRate, 0) {
		return 0, fmt.Errorf("cannot send %s: %w (%v a second, %d at once)", def.Name, ErrTooFast, def.PerSecond, def.Burst)
	}
	return l.Enqueue(player, def.Kind, data), nil
}

// Enqueue queues a command with no check at all.
func (l *Loop) Enqueue(player PlayerID, kind int, data []byte) uint32 {
	cmd := Command{Player: player, Kind: kind, Data: data}
	var channel uint32
	if kind < len(l.Def.Commands) {
		def := l.Def.Commands[kind]
		if cmd.Reply = len(def.Listeners) > 0; def.Unreliable {
			channel = 1
		}
	}
	l.seqs[channel]++
	cmd.Seq = l.seqs[channel]<<1 | channel
	l.queued = append(l.queued, cmd)
	return cmd.Seq
}

// Reliable reports which channel a command's number belongs to.
func Reliable(seq uint32) bool { return seq&1 == 0 }

// chargeLate counts the waiting commands against the tick that will stamp them,
// if ticks were skipped since they were sent. The authority counts them there.
func (l *Loop) chargeLate(tick Tick) {
	for _, cmd := range l.queued {
		if tick > l.stamp+1 && cmd.Kind < len(l.Def.Commands) {
			l.limiter.Allow(l.Def.Commands[cmd.Kind], cmd.Player, tick, l.Setup.TickRate, math.Inf(1))
		}
	}
}

func (l *Loop) takeCommands(tick Tick, lag Lag) []Command {
	l.queued, l.taken = l.taken[:0], l.queued
	for i := range l.taken {
		cmd := &l.taken[i]
		cmd.Tick, cmd.Lag = tick, lag
		if cmd.Reply || Reliable(cmd.Seq) {
			l.awaiting = append(l.awaiting, *cmd)
		}
	}
	for i := 0; i < len(l.awaiting); i++ {
		if cmd := l.awaiting[i]; !Reliable(cmd.Seq) && tick > cmd.Tick+l.Ticks(replyPatience) {
			l.Answer(Result{Seq: cmd.Seq, Kind: cmd.Kind, Rejection: string(ErrNoReply)})
			i--
		}
	}
	return l.taken
}

// Answer hands the result of a local command to presentation, once.
func (l *Loop) Answer(r Result) {
	i := slices.IndexFunc(l.awaiting, func(c Command) bool { return c.Seq == r.Seq && c.Reply })
	if i >= 0 {
		r.Data = slices.Clone(r.Data)
		l.answered = append(l.answered, answer{l.awaiting[i], r})
		l.awaiting = slices.Delete(l.awaiting, i, i+1)
	}
}

// Delivered notes that the authority has had every reliable command up to a number.
func (l *Loop) Delivered(seq uint32) {
	l.awaiting = slices.DeleteFunc(l.awaiting, func(cmd Command) bool { return !cmd.Reply && cmd.Seq <= seq })
}

// GiveUpOn gives up on a command that has had its tick, unless it has had its result too.
func (l *Loop) GiveUpOn(seq uint32) {
	l.abandon(func(cmd Command) bool { return cmd.Seq == seq })
}

// abandon gives ErrNoReply for some commands, or logs their loss if nobody listens for it.
func (l *Loop) abandon(which func(Command) bool) {
	drop := func(cmd Command) bool {
		if !which(cmd) {
			return false
		}
		if Reliable(cmd.Seq) {
			l.Counts.CommandsLost++
		}
		if cmd.Reply {
			l.answered = append(l.answered, answer{cmd, Result{Rejection: string(ErrNoReply)}})
		} else if Reliable(cmd.Seq) && cmd.Kind < len(l.Def.Commands) {
			l.ReportProblems(fmt.Errorf("command %s of player %d may have been lost: %w", l.Def.Commands[cmd.Kind].Name, cmd.Player, ErrNoReply))
		}
		return true
	}
	l.awaiting = slices.DeleteFunc(l.awaiting, drop)
	l.queued = slices.DeleteFunc(l.queued, drop)
}

// Retire is for a world that will run no more ticks. Every command that has no result gets
// ErrNoReply, the listeners hear all that waits for them, and no more commands are taken.
func (l *Loop) Retire() {
	l.retired = true
	l.abandon(func(Command) bool { return true })
	if len(l.answered)+len(l.notices) > 0 {
		l.presentOnly(EventsSystem)
	}
}

// InheritCounts carries on the counters of the world that this machine had before.
func (l *Loop) InheritCounts(old *Loop) {
	l.Counts = old.Counts
	l.Counts.Tallies = maps.Clone(old.Counts.Tallies)
}

// AnswerAgain has the result just given presented twice, as a test of its listeners.
func (l *Loop) AnswerAgain(seq uint32) {
	if n := len(l.answered); n > 0 && l.answered[n-1].command.Seq == seq {
		l.answered = append(l.answered, l.answered[n-1])
	}
}

func (l *Loop) presentAnswers() {
	for i := 0; i < len(l.answered); i++ {
		a := l.answered[i]
		def := l.Def.Commands[a.command.Kind]
		for _, listen := range def.Listeners {
			if def.Decode(a.command.Data, def.Scratch) != nil {
				break
			}
			def.Entities(def.Scratch, func(_ *schema.Field, e *store.Entity) { *e = l.Find(*e) })
			var err error = Rejection(a.result.Rejection)
			if a.result.Rejection == "" {
				err = def.Result.Decode(a.result.Data, def.Result.Scratch)
			}
			listen(&l.context, a.command.Player, a.command.Seq, err)
		}
	}
	l.answered = l.answered[:0]
}
