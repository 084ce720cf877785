package server

import (
	"log/slog"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

type order struct {
	Target ecs.Entity
	Text   string
	Path   []float64 `net:"min=0,max=9,step=1/8,len=4"`
}

// seated is a server with one player in it.
func seated(tb testing.TB) (*Server, *client) {
	g := fixture.New()
	foretick.HandleCommand(g, foretick.CommandOptions{Predicted: true}, func(_ *foretick.Context, from foretick.Caller, o order) (foretick.None, error) {
		if from.Player != 1 || len(o.Path) > 4 || len(o.Path) > 0 && !(o.Path[0] >= 0 && o.Path[0] <= 9) {
			tb.Errorf("the game was given %+v from %+v", o, from)
		}
		return foretick.None{}, nil
	})
	socket, _ := transport.NewMemory().Listen("")
	endpoint, o := link.NewEndpoint(socket, link.Config{}), match.Options{Log: slog.New(slog.DiscardHandler)}
	def, now := (*engine.Game)(g).Def(), time.Now()
	settings, _ := def.EncodeSettings(engine.Boxed{})
	plan := &match.Plan{Model: foretick.Server, Profile: foretick.Profile{}.Filled(), Settings: settings, Seats: 1}
	party := &admit.Party{Players: []engine.Join{{Player: 1}}}
	a := admit.NewAcceptor(endpoint, def, admit.Register{Parties: []*admit.Party{party}, Counts: &stats.Host{}, Log: o.Log}, admit.Guard{}, nil)
	a.Offer(now, plan, engine.Map{})
	world, err := o.NewSim((*engine.Game)(g), plan.Setup(engine.Map{}), false)
	if err != nil {
		tb.Fatal(err)
	}
	s, err := New(world, a, o)
	if err != nil {
		tb.Fatal(err)
	}
	s.start, a.World = now, s
	a.Attach(now, party, endpoint.Dial(now, socket.LocalAddr()))
	a.Enter(now, party, wire.Ready{})
	return s, s.clients[0]
}

func (s *Server) stepTwice() {
	for range 2 {
		s.compose(s.start)
		s.step()
		s.logFrame()
	}
}

// FuzzInputs gives a server any packet of inputs and commands, and runs what it took.
func FuzzInputs(f *testing.F) {
	s, _ := seated(f)
	var w bitio.Writer
	w.Bool(false)
	(&wire.InputHead{Count: 1, Newest: 2}).Write(&w)
	wire.WritePlayer(&w, 1, 0)
	s.loop.Def.Input.Write(&w, s.loop.Def.Input.New())
	w.Bool(false)
	w.Bool(true)
	wire.WriteStamped(&w, &engine.Command{Player: 1, Seq: 2, Tick: 2, Data: s.loop.Def.Commands[0].Encode(s.loop.Def.Commands[0].New())})
	w.Bool(false)
	if s.takeInputs(s.clients[0], w.Bytes(), s.start); len(s.clients[0].commands) != 1 || s.counts.Strikes > 0 {
		f.Fatal("the sound packet was not taken")
	}
	f.Add(w.Bytes())
	f.Fuzz(func(t *testing.T, packet []byte) {
		s, c := seated(t)
		for range 2 {
			s.takeInputs(c, packet, s.start)
			s.stepTwice()
			s.send(s.start)
		}
		if at := ecs.Get[foretick.Transform]((*ecs.World)(s.loop.World), fixture.BodyOf((*ecs.World)(s.loop.World), 1)); at != nil && !(at.Pos.Len() < fixture.Speed) {
			t.Errorf("four ticks went to %v", at.Pos)
		}
	})
}

// FuzzSupply has a successor take over with any frames.
func FuzzSupply(f *testing.F) {
	s, _ := seated(f)
	s.Supply = func([]byte) {}
	checkpoint := s.Checkpoint()()
	s.stepTwice()
	f.Add([]byte(s.frames))
	f.Fuzz(func(t *testing.T, frames []byte) {
		s, _ := seated(t)
		s.Exit(s.clients[0].party, true)
		s.joins = nil
		if _, err := s.Restore(s.start, checkpoint, [][]byte{frames}); err == nil && int(s.loop.Tick) > 8*len(frames) {
			t.Errorf("%d bytes ran %d ticks", len(frames), s.loop.Tick)
		}
	})
}
