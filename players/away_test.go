package players_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
)

func TestEveryMachineKnowsWhoIsAway(t *testing.T) {
	game, link := newGame(players.Config{}), nettest.Link{RTT: 60 * ms, Loss: 0.03}
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback, foretick.Delay, foretick.Lockstep} {
		file := filepath.Join(t.TempDir(), "away.replay")
		nettest.Run(t, game, nettest.Config{Model: model, Hosted: true, Record: file}, func(t *testing.T, m *nettest.Match) {
			gone := m.JoinWith(link, func(c *play.Config) { c.Identity = play.NewIdentity(play.NewKey()) })
			others := []*nettest.Client{m.Join(link), m.Join(link)}
			m.Ready()
			m.Run(3 * time.Second) // in which its identity learns the successors
			player := gone.Player()
			require := func(when string, away bool) {
				t.Helper()
				for _, c := range others {
					if components.IsAway(c.World(), player) != away || components.IsAway(c.World(), c.Player()) {
						t.Errorf("%s, %s: player %d does not see that only player %d is away: %v", model, when, c.Player(), player, away)
					}
				}
			}
			require("at first", false)
			gone.Kill()
			m.Run(8 * time.Second)
			others = append(others, m.Join(link))
			m.Run(3 * time.Second)
			require("after a crash and a late join", true)
			m.Host().HandOver()
			m.Run(4 * time.Second)
			require("after a migration", true)
			gone.Restart()
			m.Run(5 * time.Second)
			require("after its return", false)
		})
		replay, err := play.Replay(game, file, play.Config{})
		if err != nil {
			t.Fatal(err)
		}
		if err := replay.Run(t.Context()); err != nil || !components.IsAway(replay.World(), 2) || replay.Close() != nil {
			t.Errorf("%s: the first host's replay ends with %v, or with nobody away", model, err)
		}
	}
}
