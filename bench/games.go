package main

import (
	"cmp"
	"fmt"
	"log/slog"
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
	upKbps  float64 // likewise
	payload float64 // bytes a second, likewise
	micros  float64 // of the server's time, for each second of play
}

// A lineup is a match of an example game, and who plays it.
type lineup struct {
	newGame  func() *foretick.Game
	mode     string
	settings foretick.Settings
	players  int
	idle     bool // they press nothing, where otherwise bots play
	loss     float64
	log      *slog.Logger // the clients', if not the default
}

func deathmatch(players int) lineup {
	return lineup{newGame: urban.New, mode: "deathmatch", players: players}
}

func (l lineup) rig() (*rig, error) {
	r, err := newRig(l.newGame, 60, play.Config{Mode: l.mode, Settings: l.settings, Seed: 1})
	for n := 0; n < l.players && err == nil; n++ {
		err = r.join(play.Config{Players: []play.Player{{Bot: !l.idle}}, Log: l.log}, nil)
	}
	if err != nil {
		return nil, err
	}
	err = r.admit()
	for _, c := range r.clients {
		c.SetLink(transport.Link{RTT: 100 * time.Millisecond, Loss: l.loss})
	}
	return r, err
}

// A tally sums the clients' reports.
type tally struct{ down, up, payload, moved, compared float64 }

func (r *rig) tally() (t tally) {
	for _, c := range r.clients {
		p := c.Report().Players[0]
		t.down += float64(p.BytesDown)
		t.up += float64(p.BytesUp)
		t.payload += float64(p.PayloadDown)
		t.moved += p.MetresMoved
		t.compared += float64(p.SnapshotsCompared)
	}
	return t
}

func (l lineup) fight() (b bout, err error) {
	const seconds = 20
	r, err := l.rig()
	if err != nil {
		return b, err
	}
	r.run(12)
	before := r.tally()
	spent := r.run(seconds)
	after := r.tally()
	each := float64(l.players * seconds)
	if moved := after.moved - before.moved; !l.idle && moved < each/2 {
		return b, fmt.Errorf("%d bots moved only %.0f m", l.players, moved)
	}
	if compared := after.compared - before.compared; l.idle && compared < 25*each {
		return b, fmt.Errorf("%d idle players compared only %.0f snapshots", l.players, compared)
	}
	// What was lost was sent all the same.
	arrived := each * (1 - l.loss)
	return bout{
		players: l.players, kbps: (after.down - before.down) / 125 / arrived, upKbps: (after.up - before.up) / 125 / each,
		payload: (after.payload - before.payload) / arrived, micros: micros(spent, seconds),
	}, r.close()
}

// matchesPerCore is how many full deathmatches one core could serve over UDP, by the CPU time of one.
func matchesPerCore() (matches float64, err error) {
	const turns, seconds = 4, 5
	m, err := openMatch("deathmatch", 30)
	if err != nil {
		return 0, err
	}
	defer func() { err = cmp.Or(m.close(), err) }()
	m.run(m.scene.settle)
	for range turns {
		matches = max(matches, seconds/m.run(seconds*m.clock.rate).Seconds())
	}
	_, err = m.check()
	return matches, err
}

func measureGames(f *figures, chart string) error {
	var bouts []bout
	for _, players := range []int{2, 6, 12, 20, 30} {
		b, err := deathmatch(players).fight()
		if err != nil {
			return err
		}
		bouts = append(bouts, b)
	}
	full := bouts[len(bouts)-1]
	idle, err := lineup{newGame: urban.New, mode: "deathmatch", players: 2, idle: true}.fight()
	if err != nil {
		return fmt.Errorf("idle: %w", err)
	}
	matches, err := matchesPerCore()
	if err != nil {
		return fmt.Errorf("over UDP: %w", err)
	}
	*f = append(*f, figures{
		{"deathmatch_kbps", full.kbps}, {"deathmatch_payload_bytes", full.payload / 30},
		{"deathmatch_up_kbps", full.upKbps}, {"idle_up_kbps", idle.upKbps},
		{"deathmatch_tick_us", full.micros / 30}, {"matches_per_core", matches},
	}...)
	downtown := foretick.WithSettings(urban.Settings{Citizens: 2000, Downtown: 30})
	for _, run := range []struct {
		name  string
		sends float64 // a second
		lineup
	}{
		{"deathmatch_lossy", 30, lineup{newGame: urban.New, mode: "deathmatch", players: 30, loss: 0.05}},
		{"roam_downtown", 30, lineup{newGame: urban.New, mode: urban.Roam, players: 30, settings: downtown}},
		{"raid", 60, lineup{newGame: scifi.New, mode: "raid", players: 10}},
		{"raid_lossy", 60, lineup{newGame: scifi.New, mode: "raid", players: 10, loss: 0.05}},
	} {
		b, err := run.fight()
		if err != nil {
			return fmt.Errorf("%s: %w", run.name, err)
		}
		f.add(run.name+"_kbps", b.kbps)
		f.add(run.name+"_payload_bytes", b.payload/run.sends)
	}
	if chart == "" {
		return nil
	}
	return drawChart(chart, bouts)
}

// measureSoak plays an hour, and compares the heap at its end with that after ten minutes.
func measureSoak(f *figures) error {
	r, err := deathmatch(6).rig()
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
