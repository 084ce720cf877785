package client

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/wire"
)

// remoteInputs are those that the server forwards, of players whose entities this client predicts.
type remoteInputs struct {
	def     *engine.Definition
	players []remotePlayer // in order of id
	asOf    engine.Tick    // of the snapshot that they came with
	// wrongUntil is the latest tick that was simulated with an input now known to be wrong, or zero.
	wrongUntil engine.Tick
	bits       int // that have been read

	// received has those of the snapshot being read. It keeps its runs for the next.
	received []receivedRun
}

type remotePlayer struct {
	id  engine.PlayerID
	log *engine.Log
}

type receivedRun struct {
	player engine.PlayerID
	*wire.InputRun
}

// read reads the inputs of a snapshot of some kind, and reports whether they are sound.
func (in *remoteInputs) read(r *bitio.Reader, kind wire.Kind) bool {
	in.received = in.received[:0]
	start := r.Left()
	var player engine.PlayerID
	for more := kind == wire.KindSnapshotWithInputs; more; more = r.Bool() {
		player = wire.ReadForwardedPlayer(r, player)
		if !r.OK() || len(in.received) == wire.MaxForwardedPlayers {
			return false
		}
		in.nextRun(player).Read(r)
	}
	if !r.OK() {
		return false
	}
	in.bits += start - r.Left()
	return true
}

func (in *remoteInputs) nextRun(player engine.PlayerID) *wire.InputRun {
	last := len(in.received)
	in.received = slices.Grow(in.received, 1)[:last+1]
	run := &in.received[last]
	run.player = player
	if run.InputRun == nil {
		run.InputRun = wire.NewInputRun(in.def.Input.Type)
	}
	return run.InputRun
}

// accept takes what was read with the snapshot of a tick, unless a later one has overtaken it.
// The client has simulated up to present.
func (in *remoteInputs) accept(tick, present engine.Tick) {
	if tick <= in.asOf {
		return
	}
	in.asOf = tick
	in.players = slices.DeleteFunc(in.players, func(p remotePlayer) bool {
		if slices.ContainsFunc(in.received, func(run receivedRun) bool { return run.player == p.id }) {
			return false
		}
		in.compare(p.log, nil, present)
		return true
	})
	for _, run := range in.received {
		log := in.logOf(run.player)
		in.compare(log, run.InputRun, present)
		// An earlier snapshot may have reached further.
		ticks := max(run.Len(), min(int(log.Newest())-int(tick), wire.MaxForwardedTicks))
		for i := range ticks {
			log.Put(tick+1+engine.Tick(i), 0, run.At(i))
		}
	}
}

func (in *remoteInputs) logOf(id engine.PlayerID) *engine.Log {
	at, found := slices.BinarySearchFunc(in.players, id, func(p remotePlayer, id engine.PlayerID) int { return cmp.Compare(p.id, id) })
	if !found {
		in.players = slices.Insert(in.players, at, remotePlayer{id, engine.NewLog(in.def)})
	}
	return in.players[at].log
}

// compare finds the latest simulated tick on which a log differs from a new run. With no run the player presses nothing.
func (in *remoteInputs) compare(log *engine.Log, run *wire.InputRun, present engine.Tick) {
	for tick := min(present, in.asOf+engine.LogTicks); tick > max(in.asOf, in.wrongUntil); tick-- {
		guessed, _ := log.Held(tick)
		actual := log.Zero()
		if run != nil {
			actual = run.At(int(tick - in.asOf - 1))
		}
		if !in.def.Input.Equal(guessed, actual) {
			in.wrongUntil = tick
		}
	}
}

// addTo adds them to a frame that has the local players' inputs.
func (in *remoteInputs) addTo(f *engine.Frame, l *engine.Loop) {
	if len(in.players) == 0 {
		return
	}
	for _, p := range in.players {
		if l.Seat(p.id) == nil {
			value, _ := p.log.Held(f.Tick)
			f.Inputs = append(f.Inputs, engine.PlayerInput{Player: p.id, Value: value})
		}
	}
	slices.SortFunc(f.Inputs, func(a, b engine.PlayerInput) int { return cmp.Compare(a.Player, b.Player) })
}
