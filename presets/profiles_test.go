package presets_test

import (
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
)

func gameWith(p foretick.Profile) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("preset")
		g.AddMode(foretick.Mode{Name: "only", Profile: p})
		players.Install(g, players.Config{})
		return g
	}
}

func TestEachProfileRunsAtItsRateAndRefusesOneTooMany(t *testing.T) {
	for _, c := range []struct {
		profile       foretick.Profile
		radius        float64
		players, rate int
	}{
		{presets.Urban(), 300, 30, 30}, {presets.Frontier(), 500, 7, 30}, {presets.SciFi(), 12000, 10, 60},
		{presets.Hunter(), 400, 4, 30}, {presets.CapitalRaid(presets.Hunter()), 400, 4, 60},
	} {
		nettest.Run(t, gameWith(c.profile), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
			a := m.Join(nettest.Link{})
			for range c.players - 1 {
				m.Join(nettest.Link{})
			}
			m.Ready()
			extra := m.Join(nettest.Link{RTT: 100 * time.Millisecond, Loss: 0.05})
			sends, inputs := a.Seen(nettest.States()), a.Seen(nettest.Inputs())
			// An input that stays the same is sent less often.
			for frame := range 40 {
				nettest.Hold(a, players.MoveInput{Yaw: float64(frame) / 50})
				m.Run(50 * time.Millisecond)
			}
			sends, inputs = a.Seen(nettest.States())-sends, a.Seen(nettest.Inputs())-inputs
			if c.profile.InterestRadius != c.radius || sends < 2*c.rate-1 || sends > 2*c.rate+1 || inputs < 117 || inputs > 123 || extra.Status().Cause != play.Full {
				t.Errorf("%+v: %d sends and %d inputs in 2 s; one more player got %+v", c.profile, sends, inputs, extra.Status())
			}
		})
	}
}

func TestOfflineProfilesOpenNoSocketAndSeatOne(t *testing.T) {
	for _, p := range []foretick.Profile{presets.Period(), presets.MindPalace(), presets.CapitalRaid(presets.Period())} {
		s, err := play.Host(gameWith(p), play.Config{Players: make([]play.Player, 1)})
		if err != nil {
			t.Fatal(err)
		}
		start := time.Now()
		for frame := range 100 {
			s.Update(start.Add(time.Duration(frame) * 10 * time.Millisecond))
		}
		if status := s.Status(); status.Model != foretick.Offline || status.Address != "" || s.Report().Server != nil || s.Report().Ticks != 60 {
			t.Errorf("got %+v after %d ticks", status, s.Report().Ticks)
		}
		if _, err := play.Host(gameWith(p), play.Config{Players: make([]play.Player, 2)}); err == nil {
			t.Error("two players were seated")
		}
		if _, err := play.Serve(gameWith(p), play.Config{Model: foretick.Server}); err == nil || !strings.Contains(err.Error(), "offline only") {
			t.Errorf("serving it gave %v", err)
		}
	}
}
