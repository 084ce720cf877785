package combat_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/systems/combat"
)

// clickFor presses the trigger five times a second.
func clickFor(m *nettest.Match, c *nettest.Client, d time.Duration) {
	for range d / (200 * ms) {
		nettest.Hold(c, press(components.Fire))
		m.Run(50 * ms)
		nettest.Hold(c, press(0))
		m.Run(150 * ms)
	}
}

// The shots that are fired during a mishap never happen, and later ones have their keys.
func TestEachShotAfterAMishapPlays(t *testing.T) {
	mishaps := map[string]func(*nettest.Match, *nettest.Client){
		"reconnect": func(m *nettest.Match, c *nettest.Client) {
			c.Partition(true)
			clickFor(m, c, 2*time.Second)
			m.Run(10 * time.Second)
			c.Partition(false)
		},
		"killed host": func(m *nettest.Match, c *nettest.Client) {
			m.Host().Kill()
			clickFor(m, c, time.Second)
		},
	}
	for name, mishap := range mishaps {
		t.Run(name, func(t *testing.T) {
			for _, weapon := range []combat.WeaponID{rifle, pistol, hose} {
				seen := newWitness()
				nettest.Run(t, setup{weapon: weapon, extra: seen.install}.game, nettest.Config{Hosted: true}, func(t *testing.T, m *nettest.Match) {
					_, c := pair(m)
					m.Run(2 * time.Second)
					first := c.World()
					mishap(m, c)
					m.RunUntil(10*time.Second, func() bool { return c.World() != first })
					m.Run(500 * ms)
					clickFor(m, c, 2*time.Second)
					m.Run(time.Second)
					if lost, later := seen.effects[first], seen.effects[c.World()]; lost < 4 || later != 10 {
						t.Errorf("weapon %d: %d shots played during the mishap, and %d of 10 after it", weapon, lost, later)
					}
				})
			}
		})
	}
}
