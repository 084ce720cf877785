package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

const (
	crowdSize   = 1000
	crowdMetres = 600
	crowdTicks  = 600
	crowdRate   = 30
)

// A script is the crowd on each tick, made ahead so that making it is not timed.
type script struct {
	name   string
	ticks  [][]person
	change [][]int // who differs from the tick before
}

func newScript(steer bool) (*script, error) {
	c, s, want := newCrowd(crowdSize, crowdMetres, steer), &script{name: "straight"}, [2]uint32{0x5eed2184, 0x50609297}
	if steer {
		s.name, want = "steer", [2]uint32{0x45048503, 0x496a7036}
	}
	for tick := 0; tick <= crowdTicks; tick++ {
		var changed []int
		for i, p := range c.people {
			if tick > 0 && p != s.ticks[tick-1][i] {
				changed = append(changed, i)
			}
		}
		s.ticks, s.change = append(s.ticks, slices.Clone(c.people)), append(s.change, changed)
		c.step()
	}
	if got := [2]uint32{checksum(s.ticks[0]), checksum(s.ticks[crowdTicks])}; got != want {
		return nil, fmt.Errorf("the %s crowd has checksums %x, not %x", s.name, got, want)
	}
	return s, nil
}

// A coding is what it cost to get a script to one client, per tick.
type coding struct {
	Bytes  float64 `json:"bytes"`
	Encode float64 `json:"encode_us"`
	Decode float64 `json:"decode_us"`
}

func (c *coding) keepBest(o coding) {
	if c.Bytes == 0 {
		*c = o
	}
	c.Encode, c.Decode = min(c.Encode, o.Encode), min(c.Decode, o.Decode)
}

// send plays the script from a server to a client whose acks are three sends
// old when they are used. It times all that either session does.
func (s *script) send(loss float64) (c coding, err error) {
	var entities []ecs.Entity
	tick := 0
	r, err := newRig(func() *foretick.Game {
		g := foretick.NewGame("crowd")
		g.AddMode(foretick.Mode{Name: "crowd", Profile: foretick.Profile{TickRate: crowdRate, SendRate: crowdRate, BudgetKbps: -1}})
		foretick.Replicate[person](g)
		g.AddSystem(foretick.Start, "gather", func(c *foretick.Context) {
			for _, p := range s.ticks[0] {
				entities = append(entities, c.Spawn(0))
				ecs.Set(c.World(), entities[len(entities)-1], p)
			}
		})
		g.AddSystem(foretick.Rules, "walk", func(c *foretick.Context) {
			people := ecs.NewMap[person](c.World())
			for _, i := range s.change[tick] {
				*people.Get(entities[i]) = s.ticks[tick][i]
			}
		})
		return g
	}, crowdRate, play.Config{})
	if err != nil {
		return c, err
	}
	if err := r.join(play.Config{Players: make([]play.Player, 1)}, func(t transport.Transport) transport.Transport {
		return &slowUplink{Transport: t, clock: &r.clock, frames: 2}
	}); err != nil {
		return c, err
	}
	if err := r.admit(); err != nil {
		return c, err
	}
	r.run(4)
	client := r.clients[0]
	client.SetLink(transport.Link{Loss: loss})
	people := ecs.NewMap[person](client.World())
	start := payload(client)
	var encode, decode time.Duration
	for tick = 1; tick <= crowdTicks; tick++ {
		had := payload(client)
		host, clients := r.step()
		encode, decode = encode+host, decode+clients
		if loss > 0 && payload(client) == had {
			continue
		}
		for i, e := range entities {
			if got := people.Get(e); got == nil || *got != s.ticks[tick][i] {
				return c, fmt.Errorf("on tick %d of %s, person %d arrived as %v and not %v", tick, s.name, i, got, s.ticks[tick][i])
			}
		}
	}
	return coding{float64(payload(client)-start) / crowdTicks / (1 - loss), micros(encode, crowdTicks), micros(decode, crowdTicks)}, r.close()
}

func payload(s *play.Session) int { return s.Report().Players[0].PayloadDown }

func measureCrowd(f *figures) error {
	steer, err := newScript(true)
	if err != nil {
		return err
	}
	straight, err := newScript(false)
	if err != nil {
		return err
	}
	peer, err := newColyseus()
	if err != nil {
		return err
	}
	defer peer.close()
	var ours, theirs coding
	for range 4 {
		for range 3 {
			c, err := steer.send(0)
			if err != nil {
				return err
			}
			ours.keepBest(c)
		}
		c, err := peer.send(steer)
		if err != nil {
			return err
		}
		theirs.keepBest(c)
	}
	plain, err := straight.send(0)
	if err != nil {
		return err
	}
	theirPlain, err := peer.send(straight)
	if err != nil {
		return err
	}
	lossy, err := steer.send(0.05)
	*f = append(*f, figures{
		{"crowd_steer_bytes", ours.Bytes}, {"crowd_straight_bytes", plain.Bytes},
		{"crowd_encode_speedup", theirs.Encode / ours.Encode}, {"crowd_decode_speedup", theirs.Decode / ours.Decode},
		{"crowd_steer_bytes_5pct_loss", lossy.Bytes}, {"crowd_encode_us", ours.Encode}, {"crowd_decode_us", ours.Decode},
		{"colyseus_steer_bytes", theirs.Bytes}, {"colyseus_straight_bytes", theirPlain.Bytes},
		{"colyseus_encode_us", theirs.Encode}, {"colyseus_decode_us", theirs.Decode},
	}...)
	return err
}

var notRun = coding{math.NaN(), math.NaN(), math.NaN()}
