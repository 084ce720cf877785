package main

import (
	"fmt"
	"time"

	"github.com/foretick/foretick"
	scifi "github.com/foretick/foretick/examples/scifi-duel/game"
	urban "github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A bout is what fighting bots cost a server, at 100 ms.
type bout struct {
	players int
	kbps    float64 // down, the mean of the clients
	payload float64 // bytes a second, likewise
	micros  float64 // of the server's time, for each second of play
}

func botRig(newGame func() *foretick.Game, mode string, players int, loss float64) (*rig, error) {
	r, err := newRig(newGame, 60, play.Config{Mode: mode, Seed: 1})
	for n := 0; n < players && err == nil; n++ {
		err = r.join(play.Config{Players: []play.Player{{Bot: true}}}, nil)
	}
	if err != nil {
		return nil, err
	}
	err = r.admit()
	// Only now: resends of the reliable channel keep real time, so it must be quick to join.
	for _, c := range r.clients {
		c.SetLink(transport.Link{RTT: 100 * time.Millisecond, Loss: loss})
	}
	return r, err
}

func fight(newGame func() *foretick.Game, mode string, players int, loss float64) (b bout, err error) {
	const seconds = 20
	r, err := botRig(newGame, mode, players, loss)
	if err != nil {
		return b, err
	}
	received := func() (wire, payload, moved float64) {
		for _, c := range r.clients {
			p := c.Report().Players[0]
			wire, payload, moved = wire+float64(p.BytesDown), payload+float64(p.PayloadDown), moved+p.MetresMoved
		}
		return wire, payload, moved
	}
	r.run(12)
	wire, payload, moved := received()
	spent := r.run(seconds)
	wireNow, payloadNow, movedNow := received()
	if movedNow-moved < float64(players*seconds)/2 {
		return b, fmt.Errorf("%d bots moved only %.0f m", players, movedNow-moved)
	}
	// What was lost was sent all the same.
	each := float64(players*seconds) * (1 - loss)
	return bout{players, (wireNow - wire) / 125 / each, (payloadNow - payload) / each, micros(spent, seconds)}, r.close()
}

func measureGames(f *figures, chart string) error {
	var bouts []bout
	for _, players := range []int{2, 6, 12, 20, 30} {
		b, err := fight(urban.New, "deathmatch", players, 0)
		if err != nil {
			return err
		}
		bouts = append(bouts, b)
	}
	full := bouts[len(bouts)-1]
	*f = append(*f, figures{
		{"deathmatch_kbps", full.kbps}, {"deathmatch_payload_bytes", full.payload / 30},
		{"deathmatch_tick_us", full.micros / 30}, {"matches_per_core", 1e6 / full.micros},
	}...)
	for _, run := range []struct {
		name, mode     string
		newGame        func() *foretick.Game
		players, sends int
		loss           float64
	}{
		{"deathmatch_lossy", "deathmatch", urban.New, 30, 30, 0.05},
		{"raid", "raid", scifi.New, 10, 60, 0},
		{"raid_lossy", "raid", scifi.New, 10, 60, 0.05},
	} {
		b, err := fight(run.newGame, run.mode, run.players, run.loss)
		if err != nil {
			return fmt.Errorf("%s: %w", run.name, err)
		}
		f.add(run.name+"_kbps", b.kbps)
		f.add(run.name+"_payload_bytes", b.payload/float64(run.sends))
	}
	if chart == "" {
		return nil
	}
	return drawChart(chart, bouts)
}

// measureSoak plays an hour, and compares the heap at its end with that after ten minutes.
func measureSoak(f *figures) error {
	r, err := botRig(urban.New, "deathmatch", 6, 0)
	if err != nil {
		return err
	}
	r.run(600)
	early := heapBytes()
	r.run(3000)
	late := heapBytes()
	*f = append(*f, figures{{"soak_heap_mb_10min", early / 1e6}, {"soak_heap_mb_60min", late / 1e6}, {"soak_hits", float64(r.clients[0].Report().Players[0].Hits)}}...)
	return r.close()
}
