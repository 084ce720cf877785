package abilities_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/abilities"
)

var nearby = nettest.Link{RTT: 60 * time.Millisecond, Loss: 0.02}

// castFor has a client cast from its first slot whenever it can, and returns the ids.
func castFor(m *nettest.Match, c *nettest.Client, d time.Duration) (ids []abilities.CastID) {
	const pause = 250 * time.Millisecond
	for range d / pause {
		if id, err := abilities.Ask(c.Context(), players.PawnOf(c.World(), c.Player()), 0, none); err == nil {
			ids = append(ids, id)
		}
		m.Run(pause)
	}
	return ids
}

// The casts that are asked for during a mishap never happen, and later ones have their ids.
func TestEachCastAfterAMishapPlays(t *testing.T) {
	mishaps := map[string]func(*nettest.Match, *nettest.Client) []abilities.CastID{
		"reconnect": func(m *nettest.Match, c *nettest.Client) []abilities.CastID {
			c.Partition(true)
			defer c.Partition(false)
			return castFor(m, c, 12*time.Second)
		},
		"killed host": func(m *nettest.Match, c *nettest.Client) []abilities.CastID {
			m.Host().Kill()
			return castFor(m, c, time.Second)
		},
	}
	for name, mishap := range mishaps {
		t.Run(name, func(t *testing.T) {
			heard := map[hearing]int{}
			newGame := duel(listening(heard), abilities.Ability{Cooldown: 100 * time.Millisecond})
			for _, model := range []foretick.Model{foretick.Server, foretick.Rollback, foretick.Lockstep} {
				nettest.Run(t, newGame, nettest.Config{Model: model, Hosted: true}, func(t *testing.T, m *nettest.Match) {
					m.Join(nearby)
					caster := m.Join(nearby)
					m.Ready()
					m.Run(3 * time.Second)
					lost := mishap(m, caster)
					m.Run(4 * time.Second)
					clear(heard)
					later := castFor(m, caster, 2*time.Second)
					m.Run(time.Second)
					if len(lost) == 0 || len(later) < 3 {
						t.Fatalf("%s: it asked for %d casts, and then %d", model, len(lost), len(later))
					}
					for _, id := range later {
						played := heard[hearing{caster.Player(), id, abilities.Released, 0}]
						if played != 1 {
							t.Errorf("%s: cast %v played %d times", model, id, played)
						}
					}
				})
			}
		})
	}
}

// Its caster guesses the release while there is no host, and the new host then runs that tick.
func TestACastThatOutlivesItsHostPlaysOnce(t *testing.T) {
	heard := map[hearing]int{}
	newGame := duel(listening(heard), abilities.Ability{CastTime: time.Second})
	nettest.Run(t, newGame, nettest.Config{Hosted: true}, func(t *testing.T, m *nettest.Match) {
		onlooker, caster := m.Join(nearby), m.Join(nearby)
		m.Ready()
		m.Run(3 * time.Second)
		id := castFor(m, caster, 500*time.Millisecond)[0]
		m.Host().Kill()
		m.Run(700 * time.Millisecond)
		guessed := heard[hearing{caster.Player(), id, abilities.Released, 0}]
		m.Run(4 * time.Second)
		for _, c := range []*nettest.Client{caster, onlooker} {
			played := heard[hearing{c.Player(), id, abilities.Released, 0}]
			if guessed != 1 || played != 1 || c.Report().Migrations != 1 {
				t.Errorf("it was guessed %d times, and played %d times for player %d", guessed, played, c.Player())
			}
		}
	})
}
