package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick"
	scifi "github.com/foretick/foretick/examples/scifi-duel/game"
	urban "github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

const (
	peerLoss = 0.02
	// hubStep is the time between two steps of a hub, which really wakes for each packet.
	hubStep = 2 * time.Millisecond
	// drift keeps one screen's frames from falling at the same point of every tick.
	drift = 20 * time.Microsecond
)

// A meeting is bots that fight under rollback, each on a machine and a link of its own.
type meeting struct {
	*rig
	// peers has the host first, if that plays.
	peers []*play.Session
	links []transport.Link
	due   []time.Time
	now   time.Time
	frame time.Duration
	// frames has the time that each update of each peer took, once it is not nil.
	frames [][]float64
}

// spread is so many links, from 20 to 150 ms.
func spread(n int) (links []transport.Link) {
	for i := range n {
		rtt := 20*time.Millisecond + 130*time.Millisecond*time.Duration(i)/time.Duration(n-1)
		links = append(links, transport.Link{RTT: rtt, Loss: peerLoss})
	}
	return links
}

// meet starts a match at a dedicated hub, or with hosted at a player who has the first link.
func meet(newGame func() *foretick.Game, mode string, links []transport.Link, hosted bool) (*meeting, error) {
	bot := []play.Player{{Bot: true}}
	c := play.Config{Model: foretick.Rollback, Mode: mode, Seats: len(links), Tune: func(p *foretick.Profile) { p.Players = max(p.Players, len(links)) }}
	open, guests := play.Serve, links
	if hosted {
		open, guests, c.Players = play.Host, links[1:], bot
	}
	r, err := openRig(open, newGame, 60, c)
	for i := 0; i < len(guests) && err == nil; i++ {
		err = r.join(play.Config{Players: bot, Link: guests[i]}, nil)
	}
	if err != nil {
		return nil, err
	}
	m := &meeting{rig: r, peers: r.clients, links: links, now: r.start, frame: time.Second / 60}
	if hosted {
		m.peers = append([]*play.Session{r.host}, r.clients...)
		m.frame = hubStep // a step of this hub is a frame of its host's, and the guest's must be as short
	}
	for i := range m.peers {
		m.due = append(m.due, m.now.Add(time.Second/60*time.Duration(i*7%len(links))/time.Duration(len(links))))
	}
	m.play(8 * time.Second)
	if all, err := playing(m.peers); !all {
		return nil, fmt.Errorf("the peers did not all get in: %w", err)
	}
	return m, nil
}

// play updates each peer once a frame, at moments of its own.
func (m *meeting) play(d time.Duration) {
	for end := m.now.Add(d); m.now.Before(end); m.now = m.now.Add(hubStep) {
		for i, p := range m.peers {
			if m.now.Before(m.due[i]) {
				continue
			}
			began := time.Now()
			p.Update(m.now)
			m.due[i] = m.due[i].Add(m.frame + drift*time.Duration(1+i%3))
			if m.frames != nil {
				m.frames[i] = append(m.frames[i], micros(time.Since(began), 1))
			}
		}
		m.host.Update(m.now)
	}
}

// during returns what each peer's report has gained in a match that f plays.
func (m *meeting) during(f func()) ([]foretick.PlayerReport, error) {
	var gains []foretick.PlayerReport
	for _, p := range m.peers {
		gains = append(gains, p.Report().Players[0])
	}
	f()
	var hits, lost int
	for i, p := range m.peers {
		was, r := gains[i], p.Report().Players[0]
		r.Ticks, r.StalledTicks, r.LateInputs = r.Ticks-was.Ticks, r.StalledTicks-was.StalledTicks, r.LateInputs-was.LateInputs
		r.Rollbacks, r.ResimulatedTicks = r.Rollbacks-was.Rollbacks, r.ResimulatedTicks-was.ResimulatedTicks
		r.BytesDown, r.BytesUp = r.BytesDown-was.BytesDown, r.BytesUp-was.BytesUp
		if r.MetresMoved < was.MetresMoved+1 || r.HashesCompared == was.HashesCompared || r.Desyncs+r.Reconnects > 0 {
			return nil, fmt.Errorf("a bot did not play soundly: %+v", r)
		}
		hits, lost = hits+r.Hits-was.Hits, lost+r.PacketsLost-was.PacketsLost
		gains[i] = r
	}
	if hits == 0 || lost == 0 {
		return nil, fmt.Errorf("there were %d hits and %d lost packets", hits, lost)
	}
	return gains, m.close()
}

// A brawl is what the worst-off peer of a match met.
type brawl struct {
	downKbps, upKbps float64
	// These are the mean and the 99th percentile of an update's time.
	frameMicros, slowFrameMicros float64
}

func fightAmongPeers(newGame func() *foretick.Game, mode string, players int) (b brawl, err error) {
	const seconds = 15
	m, err := meet(newGame, mode, spread(players), false)
	if err != nil {
		return b, err
	}
	m.frames = make([][]float64, players)
	gains, err := m.during(func() { m.play(seconds * time.Second) })
	for i, r := range gains {
		b.downKbps = max(b.downKbps, sentKbps(r.BytesDown, seconds, peerLoss))
		b.upKbps = max(b.upKbps, float64(r.BytesUp)/125/seconds)
		frames, sum := m.frames[i], 0.0
		for _, f := range frames {
			sum += f
		}
		b.frameMicros = max(b.frameMicros, sum/float64(len(frames)))
		b.slowFrameMicros = max(b.slowFrameMicros, percentile(frames, 99))
	}
	return b, err
}

// stalledShare is that of the others' ticks, while one of eight is cut off for a second in every five.
func stalledShare(outages int) (float64, error) {
	const victim = 3
	m, err := meet(urban.New, "deathmatch", spread(8), false)
	if err != nil {
		return 0, err
	}
	gains, err := m.during(func() {
		for range outages {
			m.peers[victim].SetLink(transport.Link{RTT: m.links[victim].RTT, Loss: 1})
			m.play(time.Second)
			m.peers[victim].SetLink(m.links[victim])
			m.play(4 * time.Second)
		}
	})
	if err != nil {
		return 0, err
	}
	if late := gains[victim].LateInputs; late < 45*outages {
		return 0, fmt.Errorf("only %d inputs were late in %d outages", late, outages)
	}
	var stalled, ticks int
	for _, r := range slices.Delete(gains, victim, victim+1) {
		stalled, ticks = stalled+r.StalledTicks, ticks+r.Ticks
	}
	return float64(stalled) / float64(ticks), nil
}

// measureDuel gives each side's mean rollback depth and input delay, in ticks.
func measureDuel(f *figures, name string, near, far time.Duration) error {
	m, err := meet(scifi.New, scifi.Duel, []transport.Link{{RTT: near, Loss: peerLoss}, {RTT: far, Loss: peerLoss}}, near == 0)
	if err != nil {
		return err
	}
	gains, err := m.during(func() { m.play(time.Minute) })
	for i, r := range gains {
		side := "duel_" + name + [...]string{"_near", "_far"}[i]
		f.add(side+"_depth", float64(r.ResimulatedTicks)/float64(r.Rollbacks))
		f.add(side+"_delay", float64(r.InputDelayTicks))
	}
	return err
}

func measurePeers(f *figures) error {
	four, err := fightAmongPeers(urban.New, "deathmatch", 4)
	if err != nil {
		return fmt.Errorf("four: %w", err)
	}
	crowd, err := fightAmongPeers(urban.New, "deathmatch", 32)
	if err != nil {
		return fmt.Errorf("a deathmatch of 32: %w", err)
	}
	melee, err := fightAmongPeers(scifi.New, scifi.Melee, scifi.MeleeSeats)
	if err != nil {
		return fmt.Errorf("the melee: %w", err)
	}
	stalled, err := stalledShare(12)
	if err != nil {
		return fmt.Errorf("outages: %w", err)
	}
	*f = append(*f, figures{
		{"peers_4_kbps", four.downKbps}, {"peers_32_kbps", max(crowd.downKbps, melee.downKbps)}, {"peers_stalled_share", stalled},
		{"peers_up_kbps", max(four.upKbps, crowd.upKbps, melee.upKbps)}, {"deathmatch_32_kbps", crowd.downKbps}, {"melee_kbps", melee.downKbps},
		{"melee_frame_us", melee.frameMicros}, {"melee_frame_p99_us", melee.slowFrameMicros},
	}...)
	const ms = time.Millisecond
	return cmp.Or(measureDuel(f, "hosted", 0, 100*ms), measureDuel(f, "hub", 20*ms, 120*ms))
}
