package nettest

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
)

const (
	// beatTicks is the time between two beats.
	beatTicks = 6
	endReason = "the gauntlet is over"
)

// A gauntlet adds these to a game.
type (
	// A ping is a player's command, and an order the host's.
	ping  struct{ Serial uint32 }
	order struct{ End bool }
	// A roll has a bit for each player who has joined this world, and who has left it.
	roll struct{ Joined, Left uint64 }
	// A beat is a reliable event for everyone. Away has bits like a roll's.
	beat struct {
		Roll roll
		Away uint64
	}
)

func bit(p foretick.PlayerID) uint64 { return 1 << (p % 64) }

// A witness is what one session has been promised, and what it has got.
type witness struct {
	name  string
	trial *trial
	// loops are the session's worlds, but for those of its bots.
	loops map[*engine.Loop]bool

	pings []*sentPing
	// answered has when each player sent the latest ping that was carried out.
	answered map[foretick.PlayerID]time.Duration
	// beats has the ticks of those that it has heard, by the seed of the world.
	beats   map[uint64][]foretick.Tick
	heard   map[heardBeat]bool
	last    beat
	heardAt time.Duration
	// warned is set once its log has told of lost events, and closed once it has had its chance to tell of everything.
	warned, closed bool
}

type heardBeat struct {
	world uint64
	tick  foretick.Tick
	beat
}

type sentPing struct {
	player  foretick.PlayerID
	at      time.Duration
	results []error
}

func newWitness(name string, tr *trial) *witness {
	return &witness{
		name: name, trial: tr, loops: map[*engine.Loop]bool{}, answered: map[foretick.PlayerID]time.Duration{},
		beats: map[uint64][]foretick.Tick{}, heard: map[heardBeat]bool{},
	}
}

func (w *witness) install(g *foretick.Game) {
	foretick.RegisterResource[roll](g)
	foretick.DeclareEvent[beat](g, foretick.EventOptions{Reliable: true, Wait: true})
	g.AddSystem(foretick.Rules, "gauntlet", callRoll)
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(*foretick.Context, foretick.Caller, ping) (foretick.None, error) {
		return foretick.None{}, nil
	})
	foretick.HandleCommand(g, foretick.CommandOptions{FromHost: true}, w.obey)
	foretick.OnResult(g, w.takeResult)
	foretick.OnEvent(g, w.hear)
}

func callRoll(c *foretick.Context) {
	r := ecs.Resource[roll](c.World())
	for _, j := range c.Joins() {
		r.Joined |= bit(j.Player)
	}
	for _, p := range c.Leaves() {
		r.Left |= bit(p)
	}
	if c.Tick()%beatTicks != 0 {
		return
	}
	b := beat{Roll: *r}
	for p := range c.Absent() {
		b.Away |= bit(p)
	}
	foretick.Emit(c, 0, foretick.ToAll(), b)
}

func (w *witness) obey(c *foretick.Context, _ foretick.Caller, o order) (foretick.None, error) {
	if o.End {
		c.EndMatch(endReason)
	} else {
		c.Travel(w.trial.setup.Destination)
	}
	return foretick.None{}, nil
}

func (w *witness) ping(c *foretick.Context, p foretick.PlayerID) {
	if _, err := foretick.SendCommand(c, p, ping{uint32(len(w.pings))}); err == nil {
		w.pings = append(w.pings, &sentPing{player: p, at: w.trial.clock})
	}
}

func (w *witness) takeResult(_ *foretick.Context, r foretick.Result[ping, foretick.None]) {
	sent := w.pings[r.Command.Serial]
	sent.results = append(sent.results, r.Err)
	if r.Err == nil {
		w.answered[sent.player] = max(w.answered[sent.player], sent.at)
	} else if errors.Is(r.Err, foretick.ErrNoReply) {
		w.trial.counts.Unanswered++
	}
}

func (w *witness) hear(c *foretick.Context, e foretick.Event[beat]) {
	if l := (*engine.Context)(c).Loop(); w.loops[l] {
		// A new server may run a tick again. If that turns out otherwise, its event is a new one.
		key := heardBeat{l.Setup.Seed, e.Tick, e.Value}
		if w.heard[key] {
			w.trial.match.t.Errorf("%s heard the event of tick %d twice", w.name, e.Tick)
		}
		w.heard[key], w.beats[key.world] = true, append(w.beats[key.world], e.Tick)
		w.last, w.heardAt = e.Value, w.trial.clock
	}
}

// A story is the logs of all of a trial's sessions.
type story struct {
	mu    sync.Mutex
	lines strings.Builder
}

func (s *story) add(who, text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	fmt.Fprintf(&s.lines, "%s %s: %s\n", time.Now().UTC().Format("04:05.000"), who, text)
}

func (s *story) String() string { return s.lines.String() }

// A storyHandler is one session's log.
type storyHandler struct {
	story   *story
	witness *witness
}

func (h storyHandler) Enabled(_ context.Context, level slog.Level) bool {
	return level >= slog.LevelInfo
}
func (h storyHandler) WithAttrs([]slog.Attr) slog.Handler { return h }
func (h storyHandler) WithGroup(string) slog.Handler      { return h }

func (h storyHandler) Handle(_ context.Context, r slog.Record) error {
	words := []string{r.Message}
	var players []foretick.PlayerID
	r.Attrs(func(a slog.Attr) bool {
		words = append(words, a.String())
		switch v := a.Value.Any().(type) {
		case []foretick.PlayerID:
			players = v
		case *link.Error:
			if v.Cause == link.Kicked && !strings.Contains(v.Detail, "of the protocol") {
				h.witness.trial.kicked(players)
			}
		}
		return true
	})
	if r.Level >= slog.LevelWarn && strings.Contains(r.Message, "reliable events") {
		h.witness.warned = true
	}
	h.story.add(h.witness.name, strings.Join(words, " "))
	return nil
}
