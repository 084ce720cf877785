package play_test

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/rng"
)

func TestMain(m *testing.M) {
	if spec := os.Getenv(roleVariable); spec != "" {
		log.Fatal(act(spec))
	}
	// Under wasm the runtime has a goroutine of its own for the host's events.
	goleak.VerifyTestMain(m, goleak.IgnoreCurrent(), goleak.IgnoreAnyFunction("runtime.handleEvent"))
}

const ms = time.Millisecond

var (
	bot     = []play.Player{{Bot: true}}
	discard = slog.New(slog.DiscardHandler)
)

// A room is sessions on one memory network, in virtual time.
type room struct {
	*testing.T
	network  *transport.Memory
	sessions []*play.Session
}

func inRoom(t *testing.T, body func(r *room)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &room{T: t, network: transport.NewMemory()}
		defer func() {
			for _, s := range r.sessions {
				_ = s.Close()
			}
		}()
		body(r)
	})
}

func (r *room) socket(name string) transport.Transport {
	t, err := r.network.Listen(name)
	if err != nil {
		r.Fatal(err)
	}
	return t
}

func (r *room) add(s *play.Session, err error) *play.Session {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
	r.sessions = append(r.sessions, s)
	return s
}

func (r *room) host(newGame func() *foretick.Game, c play.Config) *play.Session {
	c.Transport, c.Seed = r.socket("host"), cmp.Or(c.Seed, 1)
	return r.add(play.Host(newGame, c))
}

func (r *room) join(newGame func() *foretick.Game, c play.Config) *play.Session {
	c.Transport, c.Seed = r.socket(""), cmp.Or(c.Seed, 1)
	return r.add(play.Join(newGame, "host", c))
}

// run updates the sessions, or only those named, every 16 ms.
func (r *room) run(d time.Duration, only ...*play.Session) {
	if only == nil {
		only = r.sessions
	}
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(16 * ms) {
		for _, s := range only {
			s.Update(time.Now())
		}
	}
}

func TestAHostItsBotsAndAGuestPlayUnderEveryModel(t *testing.T) {
	for _, model := range foretick.Models()[1:] {
		inRoom(t, func(r *room) {
			path := filepath.Join(r.TempDir(), "match.replay")
			settings := foretick.WithSettings(fixture.Settings{BulletLife: 7})
			host := r.host(fixture.New, play.Config{Model: model, Players: bot, Bots: 2, Seats: 4, Record: path, Settings: settings})
			if r.run(time.Second); model.Peers() != (host.Status().State == play.Waiting) {
				r.Errorf("%s: with a seat empty the host is %v", model, host.Status().State)
			}
			guest := r.join(fixture.New, play.Config{Players: []play.Player{{Name: "Ada\x1b", Bot: true}}, Link: transport.Link{RTT: 150 * ms, Loss: 0.05}})
			r.run(14 * time.Second)
			line := guest.Report().Players[0]
			if s := guest.Status(); s.State != play.Playing || s.Model != model || line.MetresMoved < 20 || line.Name != "Ada" ||
				ecs.NewFilter1[fixture.Body](guest.World()).Count() != 4 || foretick.SettingsOf[fixture.Settings](guest.Context()).BulletLife != 7 {
				r.Errorf("%s: got %+v and %+v", model, s, line)
			}
			closed := make(chan error)
			go func() { closed <- host.Close() }()
			r.run(2*time.Second, guest)
			if err := <-closed; err != nil || model.Peers() && guest.Report().StateHash != host.Report().StateHash {
				r.Errorf("%s: closing gave %v; the hashes are %s and %s", model, err, guest.Report().StateHash, host.Report().StateHash)
			}
			if r.run(time.Second); guest.Status().Cause != play.Finished || guest.Report().Players[0].EndReason != "finished" || host.Report().Server.PlayersJoined != 4 {
				r.Errorf("%s: when the host ends the match the guest has %+v", model, guest.Status())
			}
			replay := r.add(play.Replay(fixture.New, path, play.Config{}))
			if err := replay.Run(context.Background()); err != nil || replay.Report().StateHash != host.Report().StateHash || replay.Report().Ticks < 700 || replay.Report().Model != model {
				r.Errorf("%s: the replay gave %v and %+v; the host ended on %s", model, err, replay.Report(), host.Report().StateHash)
			}
		})
	}
}

func TestOverRealUDP(t *testing.T) {
	host, err := play.Host(fixture.New, play.Config{Seed: 1, Players: bot, Bots: 1, Loopback: true})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := play.Serve(fixture.New, play.Config{Listen: host.Status().Address}); !errors.Is(err, transport.ErrPortTaken) {
		t.Errorf("listening there again gave %v", err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for host.Report().Players[0].SnapshotsCompared < 10 && ctx.Err() == nil {
		slice, stop := context.WithTimeout(ctx, 50*ms)
		if err := host.Run(slice); err != nil {
			t.Fatal(err)
		}
		stop()
	}
	if r := host.Report(); r.Players[0].MetresMoved == 0 || r.Server.PlayersJoined != 2 || host.Close() != nil {
		t.Errorf("got %+v", r)
	}
	again, err := play.Serve(fixture.New, play.Config{Listen: host.Status().Address})
	if err != nil || again.Close() != nil {
		t.Errorf("the port was not freed: %v", err)
	}
}

func TestEachRefusalReachesThePlayer(t *testing.T) {
	different := func() *foretick.Game {
		type Extra struct{ N int8 }
		g := fixture.New()
		foretick.Replicate[Extra](g)
		return g
	}
	stepped := func(coarse bool) func() *foretick.Game {
		return func() *foretick.Game {
			g := fixture.New()
			if coarse {
				type Fuel struct {
					Litres float64 `net:"step=1"`
				}
				foretick.Replicate[Fuel](g)
			} else {
				type Fuel struct {
					Litres float64 `net:"step=0.5"`
				}
				foretick.Replicate[Fuel](g)
			}
			return g
		}
	}
	inRoom(t, func(r *room) {
		nobody := r.join(fixture.New, play.Config{Players: bot})
		r.run(6 * time.Second)
		r.host(stepped(true), play.Config{Players: bot, Seats: 2})
		bad := transport.Link{RTT: 100 * ms, Loss: 0.1}
		for s, want := range map[*play.Session][2]string{
			nobody: {string(play.NoAnswer), "no answer"},
			r.join(stepped(false), play.Config{Players: bot, Link: bad}):                     {string(play.WrongBuild), "play_test.Fuel, field Litres"},
			r.join(different, play.Config{Players: bot, Link: bad, Seed: 1}):                 {string(play.WrongBuild), "play_test.Extra"},
			r.join(stepped(true), play.Config{Players: make([]play.Player, 2), Link: bad}):   {string(play.Full), "seats are taken"},
			r.join(stepped(true), play.Config{Record: filepath.Join(r.TempDir(), "replay")}): {string(play.Failed), "record on the server"},
		} {
			r.run(3 * time.Second)
			if got := s.Status(); string(got.Cause) != want[0] || !strings.Contains(got.Reason, want[1]) || got.Err == nil || strings.Contains(got.Reason, "\n") {
				r.Errorf("got %+v; want %q", got, want)
			}
		}
	})
}

func TestABadConfigIsNamed(t *testing.T) {
	for want, c := range map[string]play.Config{
		`unknown model "telepathy"`:     {Model: "telepathy"},
		`unknown mode "golf"`:           {Mode: "golf"},
		"from 1 to 32 players":          {Model: foretick.Rollback, Seats: 33, Tune: func(p *foretick.Profile) { p.Players = 64 }},
		"cannot wait for 3 players":     {Model: foretick.Rollback, Seats: 2, MinPlayers: 3},
		"do not fit in 2 seats":         {Seats: 2, Bots: 3},
		"takes no map":                  {Map: "town.tmx"},
		"SendRate must divide":          {Tune: func(p *foretick.Profile) { p.SendRate = 7 }},
		"takes a fixture.Settings":      {Settings: foretick.WithSettings(3)},
		"the controls produce":          {Players: []play.Player{{Controls: foretick.Control(func(*foretick.Context, foretick.PlayerID) int8 { return 0 })}}},
		"cannot record":                 {Record: filepath.Join(t.TempDir(), "no", "such")},
		`unknown behaviour "dance"`:     {Behave: "dance", Bots: 1},
		transport.ErrBadAddress.Error(): {Listen: "127.0.0.1:port"},
	} {
		if _, err := play.Host(fixture.New, c); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
}

func TestAGameThatStopsUpdatingKeepsItsSeat(t *testing.T) {
	inRoom(t, func(r *room) {
		host, guest := r.host(fixture.New, play.Config{Players: bot}), r.join(fixture.New, play.Config{Players: bot})
		r.run(time.Second)
		r.run(20*time.Second, host)
		r.run(time.Second)
		before := guest.Report().Players[0]
		r.run(2 * time.Second)
		if after := guest.Report().Players[0]; guest.Status().State != play.Playing || after.Corrections != before.Corrections || after.SnapshotsCompared < before.SnapshotsCompared+50 {
			r.Errorf("got %+v and %+v", guest.Status(), after)
		}
	})
}

func TestAPanicOnTheServerNamesTheSystem(t *testing.T) {
	faulty := func() *foretick.Game {
		g := fixture.New()
		g.AddSystem(foretick.Rules, "faulty", func(c *foretick.Context) {
			for q := ecs.NewFilter1[fixture.Body](c.World()).Query(); q.Next() && c.Tick() == 50; {
				panic("oh no")
			}
		}, foretick.If(func(c *foretick.Context) bool { return c.Tick() == 50 }))
		return g
	}
	inRoom(t, func(r *room) {
		r.host(faulty, play.Config{Players: bot, Log: discard})
		r.join(faulty, play.Config{Players: bot})
		r.run(2 * time.Second)
		for i, s := range r.sessions {
			got, isHost := s.Status(), i == 0
			if got.Err == nil || !strings.Contains(got.Reason, `system "faulty" panicked on tick 50`) || strings.Contains(got.Reason, "oh no") != isHost {
				r.Errorf("session %d got %+v; want the system named, and what it said on the host alone", i, got)
			}
		}
	})
}

type terrain []byte

func (t terrain) Bytes() []byte { return t }

func TestAGuestIsSentAMapThatItLacks(t *testing.T) {
	custom, random := make(terrain, 60<<10), rng.New(1)
	for i := range custom {
		custom[i] = byte(random.Uint64())
	}
	game := func() *foretick.Game {
		g := fixture.New()
		foretick.UseMaps(g, foretick.Maps[terrain]{
			Builtin: func(string) (terrain, error) { return terrain("built in"), nil },
			Read:    func(string) (terrain, error) { return custom, nil },
			Decode:  func(b []byte) (terrain, error) { return b, nil },
		})
		return g
	}
	inRoom(t, func(r *room) {
		r.host(game, play.Config{Map: "custom"})
		guest, partly := r.join(game, play.Config{Players: bot, Link: transport.Link{RTT: 100 * ms, Loss: 0.05}}), false
		for range 300 {
			r.run(16 * ms)
			partly = partly || guest.Status().State == play.Loading && guest.Status().Progress > 0.3
		}
		if got, _ := ecs.Static[terrain](guest.World()); !bytes.Equal(got, custom) || !partly {
			r.Errorf("it has a map of %d bytes; progress was shown: %t", len(got), partly)
		}
	})
}

func record(t *testing.T, seconds int) (path string, hashes map[foretick.Tick]uint64) {
	path, hashes = filepath.Join(t.TempDir(), "offline.replay"), map[foretick.Tick]uint64{}
	s, err := play.Offline(fixture.New, play.Config{Seed: 1, Players: bot, Bots: 2, Record: path})
	if err != nil {
		t.Fatal(err)
	}
	start := time.Now()
	for frame := range seconds * 100 {
		s.Update(start.Add(time.Duration(frame) * 10 * ms))
		hashes[s.Context().Tick()] = s.World().Hash()
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	return path, hashes
}

func TestAReplaySeeksPausesAndChangesSpeed(t *testing.T) {
	path, hashes := record(t, 25)
	s, err := play.Replay(fixture.New, path, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	p := s.Playback()
	for _, tick := range []foretick.Tick{1400, 3, 601, 600, 1500, 700} {
		if p.Seek(tick); p.Tick() != tick || s.World().Hash() != hashes[tick] {
			t.Errorf("after seeking %d it is on tick %d, with another hash; %v", tick, p.Tick(), s.Status().Err)
		}
	}
	now := time.Now()
	for _, speed := range []float64{0, 4, 0.5} {
		from := p.Tick()
		p.SetSpeed(speed)
		for range 10 {
			now = now.Add(100 * ms)
			s.Update(now)
		}
		if got := float64(p.Tick() - from); got < speed*60-1 || got > speed*60+1 {
			t.Errorf("at speed %v a second played %v ticks", speed, got)
		}
	}
}

func TestABadReplayIsNamed(t *testing.T) {
	path, _ := record(t, 5)
	whole, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	flipped := bytes.Clone(whole)
	flipped[len(flipped)/2] ^= 1
	changed := func() *foretick.Game {
		g := fixture.New()
		g.Configure("fly", foretick.If(func(c *foretick.Context) bool { return c.Tick() < 100 }))
		return g
	}
	for _, c := range []struct {
		game  func() *foretick.Game
		data  []byte
		clean bool
		want  string
	}{
		{fixture.New, whole[:len(whole)*3/4], true, "cut short after tick"},
		{fixture.New, flipped, false, "damaged"},
		{fixture.New, []byte("a shopping list"), false, "not a Foretick replay"},
		{func() *foretick.Game { return foretick.NewGame("chess") }, whole, false, "chess"},
		{changed, whole, false, "desync on tick 100"},
	} {
		if err := os.WriteFile(path, c.data, 0o600); err != nil {
			t.Fatal(err)
		}
		s, err := play.Replay(c.game, path, play.Config{})
		said := ""
		if err == nil {
			err = s.Run(context.Background())
			said = s.Status().Reason
		}
		if err != nil {
			said = err.Error()
		}
		if (err == nil) != c.clean || !strings.Contains(said, c.want) {
			t.Errorf("got %q, %v; want %q", said, err, c.want)
		}
	}
}
