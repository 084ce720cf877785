package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A match is a scene served over UDP on loopback, to clients in another process.
type match struct {
	scene scene
	port  *socket
	host  *play.Session
	crew  *crew
	clock clock
}

// openMatch returns once all the clients are playing.
func openMatch(name string, clients int) (*match, error) {
	scene, err := newScene(name, clients)
	if err != nil {
		return nil, err
	}
	udp, err := transport.ListenUDP("127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	m := &match{scene: scene, port: &socket{Transport: udp}}
	m.host, err = play.Serve(scene.newGame, play.Config{Mode: scene.mode, Seed: 1, Transport: m.port, Manual: true})
	if err != nil {
		return nil, err
	}
	m.crew, err = hire(name, clients, udp.LocalAddr().String())
	if err != nil {
		return nil, errors.Join(err, m.host.Close())
	}
	m.clock = clock{start: time.Now(), rate: 30}
	for !m.tick() {
		if m.clock.frame > 1000 || m.crew.failed {
			return nil, errors.Join(errors.New("the clients did not all get in"), m.close())
		}
		time.Sleep(10 * time.Millisecond)
	}
	return m, nil
}

// tick has the clients play two frames and the server wake once. It reports whether all are playing.
func (m *match) tick() (ready bool) {
	ready = m.crew.order("play") == "playing"
	m.host.Update(m.clock.now())
	m.clock.frame++
	return ready
}

// run returns the CPU time that this process took for some ticks.
func (m *match) run(ticks int) time.Duration {
	start := cpuTime()
	for range ticks {
		m.tick()
	}
	return cpuTime() - start
}

// check proves that the scene was played, and returns the mean count of entities in a client's view.
func (m *match) check() (inView float64, err error) {
	answer := m.crew.order("check")
	if _, err := fmt.Sscan(answer, &inView); err != nil {
		return 0, fmt.Errorf("the clients' worlds are wrong: %s", answer)
	}
	if m.scene.checkHost != nil {
		err = m.scene.checkHost(m.host)
	}
	return inView, err
}

func (m *match) close() error { return cmp.Or(m.crew.dismiss(), m.host.Close()) }
