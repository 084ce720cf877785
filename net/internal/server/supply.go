package server

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

// A listen server supplies its heirs as it would a replay: the whole world now and
// then, and every frame since. One that takes over simulates those frames.
const (
	keyframeEvery = 5 * time.Second
	// A keyframe goes in pieces, and only while little else is waiting, so that it
	// does not hold up the frames or the client's own reliable messages.
	keyframePiece = 4 << 10
	keyframeQueue = 8 << 10
	// An heir with supplyQueue bytes waiting cannot keep up with the frames. It is told to
	// drop what it has, and starts afresh once they have drained.
	supplyQueue   = 512 << 10
	maxFrameItems = 1 << 16
)

// keyframe is the world after a tick, and who is in it.
type keyframe struct {
	Tick           engine.Tick
	Players        []engine.PlayerID
	State, History []byte
}

// supply is what one heir is being sent.
type supply struct {
	begun  bool
	unsent []byte
	keyed  engine.Tick
	bytes  int // in all, as they weigh on the wire
}

// logFrame adds the tick just stepped to what the heirs are sent next.
func (s *Server) logFrame() {
	f, w := &s.frame, &s.frames
	if !s.plan.Migrates {
		return
	}
	if w.Len() == 0 {
		wire.Begin(w, wire.KindFrames)
		w.Bits(uint64(f.Tick), 32)
	}
	w.Bool(true)
	w.Uint(uint64(len(f.Joins)), 0)
	for _, j := range f.Joins {
		wire.WriteJoin(w, j)
	}
	w.Uint(uint64(len(f.Leaves)), 0)
	for _, p := range f.Leaves {
		w.Uint(uint64(p), 3)
	}
	w.Uint(uint64(len(f.Inputs)), 2)
	for _, in := range f.Inputs {
		w.Uint(uint64(in.Player), 3)
		wire.WriteLag(w, in.Lag)
		s.loop.Def.Input.Write(w, in.Value)
	}
	w.Uint(uint64(len(f.Commands)), 0)
	for i := range f.Commands {
		w.Uint(uint64(f.Commands[i].Conn), 3)
		wire.WriteStamped(w, &f.Commands[i])
	}
	w.Uint(uint64(len(f.Sights)), 0)
	for _, sight := range f.Sights {
		w.Uint(uint64(sight.Question), 1)
		schema.WriteEntity(w, sight.Entity)
		for _, v := range [...]float64{sight.Pos.X, sight.Pos.Y, sight.Pos.Z} {
			w.Bits(math.Float64bits(v), 64)
		}
	}
}

func (s *Server) readFrame(r *bitio.Reader, tick engine.Tick) error {
	f, input := &s.frame, s.loop.Def.Input
	f.Reset(tick)
	count := func(order uint) int { return r.Count(order, min(maxFrameItems, r.Left())) }
	for range count(0) {
		f.Joins = append(f.Joins, match.ReadJoin(r))
	}
	for range count(0) {
		f.Leaves = append(f.Leaves, engine.PlayerID(r.Uint(3)))
	}
	for range count(2) {
		in := engine.PlayerInput{Player: engine.PlayerID(r.Uint(3)), Lag: wire.ReadLag(r), Value: input.New()}
		if err := input.Read(r, in.Value); err != nil {
			return err
		}
		f.Inputs = append(f.Inputs, in)
	}
	for range count(0) {
		conn := engine.ConnID(r.Uint(3))
		cmd := wire.ReadStamped(r, tick)
		cmd.Conn = conn
		f.Commands = append(f.Commands, cmd)
	}
	number := func() float64 { return math.Float64frombits(r.Bits(64)) }
	for range count(0) {
		f.Sights = append(f.Sights, engine.Sight{Question: r.Count(1, math.MaxInt32), Entity: schema.ReadEntity(r), Pos: geom.Vec3{X: number(), Y: number(), Z: number()}})
	}
	if !r.OK() {
		return schema.ErrMalformed
	}
	return nil
}

// supplyHeirs sends the frames since the last send, and more of a keyframe.
func (s *Server) supplyHeirs(now time.Time) {
	s.door.Publish(now)
	var made []byte
	for _, c := range s.clients {
		u := &c.supply
		if !s.door.Heir(c.party) {
			u.begun, u.unsent = false, nil
			continue
		}
		give := func(msg []byte) {
			s.tell(c, msg)
			u.bytes += len(msg)*9/8 + 32
		}
		if u.begun && c.conn.Queued() > supplyQueue {
			give([]byte{byte(wire.KindFrames)})
			u.begun, u.unsent = false, nil
		}
		if !u.begun && c.conn.Queued() > supplyQueue/8 {
			continue
		}
		if u.begun && s.frames.Len() > 0 {
			give(s.frames.Bytes())
		}
		flags := byte(0)
		if !u.begun || len(u.unsent) == 0 && s.loop.Tick >= u.keyed+s.loop.Ticks(keyframeEvery) {
			if made == nil {
				made = s.keyframe()
			}
			u.begun, u.unsent, u.keyed, flags = true, made, s.loop.Tick, match.KeyframeBegins
		}
		for ; len(u.unsent) > 0 && (flags != 0 || c.conn.Queued() < keyframeQueue); flags = 0 {
			n := min(len(u.unsent), keyframePiece)
			if n == len(u.unsent) {
				flags |= match.KeyframeEnds
			}
			give(append([]byte{byte(wire.KindKeyframe), flags}, u.unsent[:n]...))
			u.unsent = u.unsent[n:]
		}
	}
	s.frames.Reset()
}

func (s *Server) keyframe() []byte {
	var snapshot store.Snapshot
	s.loop.World.Save(&snapshot)
	k := keyframe{Tick: s.loop.Tick, Players: s.present, State: match.Compress(state.Capture(&snapshot).Bytes()), History: match.Compress(s.loop.AppendHistory(nil))}
	return wire.JSON(0, k)[1:]
}

// TakeOver brings a new server to where the old one last was, and takes in those who voted.
func (s *Server) TakeOver(now time.Time, t *match.Takeover) error {
	if err := s.catchUp(t.Supply); err != nil {
		return match.PublicError{Text: "the old host's state cannot be loaded", Cause: err}
	}
	for _, player := range s.present {
		if !slices.ContainsFunc(s.door.Parties, func(p *match.Party) bool { return p.Has(player) }) {
			s.leaves = append(s.leaves, player)
		}
	}
	for _, b := range t.Ballots {
		s.door.Attach(now, b.Party, b.Conn)
		s.admit(match.Arrival{Party: b.Party, Voted: true})
	}
	return nil
}

func (s *Server) catchUp(supply match.Supply) error {
	k, ok := wire.Parse[keyframe](supply.Keyframe)
	image, err := match.Expand(k.State)
	history, err2 := match.Expand(k.History)
	if !ok || err != nil || err2 != nil {
		return errors.New("its keyframe is garbled")
	}
	if err := match.Load(s.loop, k.Tick, image, history); err != nil {
		return err
	}
	s.present = k.Players
	var out engine.Output
	for _, frames := range supply.Frames {
		r := bitio.NewReader(frames)
		for tick := engine.Tick(r.Bits(32)); r.Bool(); tick++ {
			if err := s.readFrame(&r, tick); err != nil || tick != s.loop.Tick+1 {
				return fmt.Errorf("the frame of tick %d is garbled", tick)
			}
			s.loop.Step(&s.frame, &out)
			s.notePresent()
		}
	}
	return nil
}

func (s *Server) notePresent() {
	for _, j := range s.frame.Joins {
		s.present = append(s.present, j.Player)
	}
	if len(s.frame.Leaves) > 0 {
		s.present = slices.DeleteFunc(s.present, func(p engine.PlayerID) bool { return slices.Contains(s.frame.Leaves, p) })
	}
}
