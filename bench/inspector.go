package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick"
	urban "github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/net/inspect"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// An inspected is one match played twice in step, once with an inspector that no page has opened.
type inspected struct {
	// hostKey and guestKey are empty for a side that is not measured.
	hostKey, guestKey string
	newGame           func() *foretick.Game
	config            play.Config
	guests            int
}

// measureInspector gives what that adds to an update, in percent.
func measureInspector(f *figures) error {
	for _, scene := range []inspected{
		{"inspector_server_percent", "inspector_client_percent", urban.New, play.Config{}, 8},
		{"inspector_roam_percent", "", urban.New, play.Config{Mode: urban.Roam}, 4},
		{"", "inspector_peer_percent", urban.New, play.Config{Model: foretick.Rollback, Seats: 4}, 4},
		{"inspector_minimal_percent", "", newGame, play.Config{}, 4},
	} {
		if err := scene.measure(f); err != nil {
			return err
		}
	}
	return nil
}

func (s inspected) open(attach func(*play.Config)) (*rig, error) {
	host := s.config
	if s.hostKey != "" {
		attach(&host)
	}
	r, err := newRig(s.newGame, 60, host)
	for n := 0; n < s.guests && err == nil; n++ {
		guest := play.Config{Players: []play.Player{{Bot: true}}, Link: transport.Link{RTT: 100 * time.Millisecond}}
		if n == 0 && s.guestKey != "" {
			attach(&guest)
		}
		err = r.join(guest, nil)
	}
	return r, err
}

func (s inspected) measure(f *figures) error {
	in, err := inspect.Listen("127.0.0.1:0")
	if err != nil {
		return err
	}
	defer in.Close() //nolint:errcheck // nobody has connected
	plain, err := s.open(func(*play.Config) {})
	if err != nil {
		return err
	}
	watched, err := s.open(in.Attach)
	if err != nil {
		return err
	}
	rigs := [2]*rig{plain, watched}
	err = admit(append(plain.clients[:s.guests:s.guests], watched.clients...), func() { stepBoth(rigs, &[2][2]time.Duration{}) })
	if err != nil {
		return err
	}
	host, guest := compareRigs(rigs)
	if s.hostKey != "" {
		f.add(s.hostKey, host)
	}
	if s.guestKey != "" {
		f.add(s.guestKey, guest)
	}
	if moved := watched.clients[0].Report().Players[0].MetresMoved; moved < 100 {
		err = fmt.Errorf("the inspected player moved only %v m", moved)
	}
	return errors.Join(err, cmp.Or(plain.close(), watched.close()))
}

// compareRigs takes the median over windows as long as the time between two checkpoints, so that each has one.
func compareRigs(rigs [2]*rig) (hostPercent, guestPercent float64) {
	const windows, ticks = 40, 240
	var host, guest []float64
	for range windows {
		var spent [2][2]time.Duration
		for range ticks {
			stepBoth(rigs, &spent)
		}
		host = append(host, float64(spent[1][0])/float64(spent[0][0]))
		guest = append(guest, float64(spent[1][1])/float64(spent[0][1]))
	}
	return 100 * (median(host) - 1), 100 * (median(guest) - 1)
}

// stepBoth adds, by rig, the time of the host and of the first guest. The rigs take turns at going
// first, two ticks at a time, since a server works on every other tick.
func stepBoth(rigs [2]*rig, spent *[2][2]time.Duration) {
	first := rigs[0].frame / 2 % 2
	for _, i := range [...]int{first, 1 - first} {
		r := rigs[i]
		now := r.now()
		for n, s := range append([]*play.Session{r.host}, r.clients...) {
			start := time.Now()
			s.Update(now)
			if n < len(spent[i]) {
				spent[i][n] += time.Since(start)
			}
		}
		r.frame++
	}
}
