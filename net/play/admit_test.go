package play_test

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A tap keeps every datagram that is sent.
type tap struct {
	transport.Transport
	sent *[]byte
}

func (t tap) Send(now time.Time, to transport.Addr, data []byte) error {
	*t.sent = append(*t.sent, data...)
	return t.Transport.Send(now, to, data)
}

func TestAdmission(t *testing.T) {
	const password = "correct horse"
	game := func() *foretick.Game {
		g := fixture.New()
		g.AddMode(foretick.Mode{Name: "fenced", Crossplay: foretick.Crossplay{Fence: foretick.ByInput, Reason: "a mouse aims better"}})
		return g
	}
	inRoom(t, func(r *room) {
		key := play.NewKey()
		host := r.host(game, play.Config{Players: bot, Bots: 1, Password: password, Key: key, Log: discard, Admit: func(a *play.Applicant) error {
			switch string(a.Credential) {
			case "banned":
				return foretick.Rejection("you are banned")
			case "faulty":
				panic("no database")
			}
			a.Names[0] = "Verified " + a.Names[0]
			return nil
		}})
		for want, c := range map[string]play.Config{
			"needs a password":      {},
			"password is wrong":     {Password: "guess"},
			"a mouse aims better":   {Password: password, Device: foretick.Device{Input: foretick.Gamepad}},
			"you are banned":        {Password: password, Credential: []byte("banned")},
			"failed to check":       {Password: password, Credential: []byte("faulty")},
			"other than the pinned": {Password: password, Pin: play.NewKey().Public()},
		} {
			c.Players = bot
			guest := r.join(game, c)
			if r.run(time.Second); guest.Status().Cause != play.Refused || !strings.Contains(guest.Status().Reason, want) {
				r.Errorf("got %+v; want a refusal with %q", guest.Status(), want)
			}
		}
		var sent []byte
		guest := r.add(play.Join(game, "host", play.Config{
			Players: []play.Player{{Name: "Ada"}}, Password: password, Pin: key.Public(), Device: foretick.Device{Platform: foretick.Switch},
			Transport: tap{r.socket(""), &sent}, Manual: true,
		}))
		if r.run(time.Second); guest.Status().State != play.Playing || guest.Report().Players[0].Name != "Verified Ada" || bytes.Contains(sent, []byte(password)) {
			r.Errorf("got %+v and %+v", guest.Status(), guest.Report().Players)
		}
		if l := host.Listing(); !l.Private || l.Players != 3 || l.Key != key.Public() || l.Mode != "fenced" || guest.Listing() != (play.Listing{}) {
			r.Errorf("the listing is %+v", l)
		}
	})
}

func TestASlowAdmissionCostsTheOthersNoTick(t *testing.T) {
	for _, model := range foretick.Models()[1:] {
		inRoom(t, func(r *room) {
			host := r.host(fixture.New, play.Config{Model: model, Players: bot, Admit: func(*play.Applicant) error {
				time.Sleep(2 * time.Second)
				return nil
			}})
			r.run(time.Second)
			guest, before := r.join(fixture.New, play.Config{Players: bot}), host.Context().Tick()
			if r.run(1900 * ms); guest.Status().State != play.Connecting || host.Context().Tick() < before+112 {
				r.Errorf("%s: the host ran %d ticks in 1.9 s, and the guest is %v", model, host.Context().Tick()-before, guest.Status().State)
			}
			if r.run(2 * time.Second); guest.Status().State != play.Playing {
				r.Errorf("%s: the guest is %+v", model, guest.Status())
			}
		})
	}
}

func TestTravelSendsTheMapAndRecordsEachWorld(t *testing.T) {
	game := func() *foretick.Game {
		g := fixture.New()
		foretick.UseMaps(g, foretick.Maps[terrain]{
			Builtin: func(string) (terrain, error) { return terrain("home"), nil },
			Read:    func(path string) (terrain, error) { return terrain(path), nil },
			Decode:  func(b []byte) (terrain, error) { return b, nil },
		})
		g.AddSystem(foretick.Rules, "leave", func(c *foretick.Context) {
			if at, _ := ecs.Static[terrain](c.World()); c.Tick() == 120 && string(at) == "home" {
				c.Travel(foretick.Destination{Map: "away"})
			}
		})
		return g
	}
	for _, model := range foretick.Models()[1:] {
		inRoom(t, func(r *room) {
			dir := r.TempDir()
			host := r.host(game, play.Config{Model: model, Seats: 2, Players: bot, Maps: map[string]string{"away": "the host's file"}, Record: filepath.Join(dir, "match.replay")})
			guest := r.join(game, play.Config{Players: bot, Link: transport.Link{RTT: 100 * ms, Loss: 0.05}})
			r.run(8 * time.Second)
			if at, _ := ecs.Static[terrain](guest.World()); string(at) != "the host's file" || fixture.BodyOf(guest.World(), guest.Players()[0]) == 0 {
				r.Errorf("%s: the guest is on %q, and %+v", model, at, guest.Status())
			}
			if err := host.Close(); err != nil {
				r.Fatal(err)
			}
			for _, name := range []string{"match.replay", "match.2.replay"} {
				replay := r.add(play.Replay(game, filepath.Join(dir, name), play.Config{}))
				if err := replay.Run(context.Background()); err != nil || replay.Report().Ticks < 120 {
					r.Errorf("%s: %s gave %v after %d ticks", model, name, err, replay.Report().Ticks)
				}
			}
		})
	}
}

func TestPing(t *testing.T) {
	s, err := play.Serve(fixture.New, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	address := s.Status().Address
	if rtt, err := play.Ping(t.Context(), address); err != nil || rtt <= 0 || s.Listing().Players != 0 {
		t.Errorf("got %v and %v", rtt, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := play.Ping(ctx, address); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled ping gave %v", err)
	}
	if err := s.Close(); err != nil {
		t.Error(err)
	}
}
