package main

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	carball "github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/physics"
	"github.com/foretick/foretick/systems/smoothing"
)

const (
	carBallLoss = 0.02
	// touchWindow is how many ticks after a touch the ball's corrections count against it: half a second.
	touchWindow = 30
	// settleSeconds lets the clients' clocks adapt to their links, and the first kick-off pass.
	settleSeconds = 5
)

func measureCarBall(f *figures) error {
	alone, err := dribbleAlone(60)
	if err != nil {
		return fmt.Errorf("one car: %w", err)
	}
	shared, err := playCarBall(300, true)
	if err != nil {
		return fmt.Errorf("six cars: %w", err)
	}
	unshared, err := playCarBall(300, false)
	if err != nil {
		return fmt.Errorf("six cars that do not predict each other: %w", err)
	}
	*f = append(*f, figures{
		{"solo_ball_corrections", float64(alone.corrections)},
		{"solo_ball_resimulations", float64(alone.resimulations)},
		{"solo_ball_touches", float64(alone.touches)},
		{"ball_error_p95_m", percentile(shared.largest, 95)},
		{"ball_error_sum_p95_m", percentile(shared.summed, 95)},
		{"ball_error_net_p95_m", percentile(shared.net, 95)},
		{"ball_error_touches", float64(shared.touches)},
		{"ball_error_unshared_p95_m", percentile(unshared.largest, 95)},
		{"ball_error_unshared_sum_p95_m", percentile(unshared.summed, 95)},
		{"ball_error_unshared_net_p95_m", percentile(unshared.net, 95)},
		{"ball_error_unshared_touches", float64(unshared.touches)},
		{"car_ball_kbps", shared.kbps},
		{"car_ball_worst_kbps", shared.worstKbps},
		{"car_ball_frame_us", shared.meanFrameMicros},
		{"car_ball_frame_p99_us", percentile(shared.frameMicros, 99)},
	}...)
	return nil
}

// A touch is a contact between a car and the ball that began on the server.
type touch struct {
	tick   foretick.Tick
	driver foretick.PlayerID
}

// A ballJump is how far one rewind moved the ball on a client that had predicted up to a tick.
type ballJump struct {
	tick   foretick.Tick
	offset geom.Vec3
}

// A ballLog watches every world of one match. Rules run only on the server, so nothing is logged twice.
type ballLog struct {
	// shared is whether the cars stay predicted by all who see them, as the game has them.
	shared  bool
	touches []touch
	jumps   map[foretick.PlayerID][]ballJump
}

func (l *ballLog) newGame() *foretick.Game {
	g := carball.New()
	g.AddSystem(foretick.Rules, "log-touches", l.logTouches)
	g.Replace(foretick.ReconcileSystem, l.reconcile)
	if !l.shared {
		g.AddSystem(foretick.Rules, "unshare-cars", unshareCars, foretick.Last())
	}
	return g
}

func (l *ballLog) logTouches(c *foretick.Context) {
	for _, contact := range physics.Began(c) {
		if car, ok := carball.Toucher(c.World(), contact); ok {
			l.touches = append(l.touches, touch{c.Tick(), c.OwnerOf(car)})
		}
	}
}

func (l *ballLog) reconcile(c *foretick.Context) {
	corrections := c.Reconcile()
	smoothing.Absorb(c, corrections)
	for _, moved := range corrections {
		if !ecs.Has[carball.Ball](c.World(), moved.Entity) {
			continue
		}
		for p := range c.LocalPlayers() {
			l.jumps[p] = append(l.jumps[p], ballJump{c.Tick(), moved.Offset})
		}
	}
}

func unshareCars(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter1[carball.Car](w).With(ecs.Type[foretick.PredictedByViewers]()).Read(); q.Next(); {
		ecs.Remove[foretick.PredictedByViewers](w, q.Entity())
	}
}

// errorAfter returns the largest of a client's jumps in the window after a touch, the sum of their lengths, and
// how far they moved the ball in all. The window is on the client's own clock, so it opens when that player sees the touch, or should have.
func (l *ballLog) errorAfter(t touch, p foretick.PlayerID) (largest, sum, net float64) {
	var moved geom.Vec3
	for _, jump := range l.jumps[p] {
		if jump.tick >= t.tick && jump.tick <= t.tick+touchWindow {
			largest = max(largest, jump.offset.Len())
			sum += jump.offset.Len()
			moved = moved.Add(jump.offset)
		}
	}
	return largest, sum, moved.Len()
}

// endlessMatch outlasts any measurement, so that none includes the pause before a rematch.
func endlessMatch() foretick.Settings {
	return foretick.WithSettings(carball.Settings{Length: time.Hour})
}

// A carBallMatch is what six bots saw, each on a client of its own.
type carBallMatch struct {
	touches int
	// These have a sample, in metres, for each touch and each client that did not make it.
	largest, summed, net []float64
	kbps, worstKbps      float64 // down: the mean of the clients, and the most
	// frameMicros has the time of every update of every client.
	frameMicros     []float64
	meanFrameMicros float64
}

func playCarBall(seconds int, shared bool) (m carBallMatch, err error) {
	log := &ballLog{shared: shared, jumps: map[foretick.PlayerID][]ballJump{}}
	six := lineup{newGame: log.newGame, settings: endlessMatch(), players: 2 * carball.TeamSize, loss: carBallLoss}
	if !shared {
		six.log = slog.New(slog.DiscardHandler) // they would warn, rightly, that they are steadily wrong
	}
	r, err := six.rig()
	if err != nil {
		return m, err
	}
	r.run(settleSeconds)
	log.touches = nil
	var before []foretick.PlayerReport
	for _, c := range r.clients {
		before = append(before, c.Report().Players[0])
	}
	m.timeFrames(r, seconds)
	for i, c := range r.clients {
		after := c.Report().Players[0]
		if err := checkCarBallClient(before[i], after, seconds, shared); err != nil {
			return m, err
		}
		kbps := sentKbps(after.BytesDown-before[i].BytesDown, seconds, carBallLoss)
		m.kbps += kbps / float64(len(r.clients))
		m.worstKbps = max(m.worstKbps, kbps)
	}
	touches := log.touches
	r.run(1) // for the last touches' windows to close
	m.sampleErrors(log, touches, before)
	if m.touches < seconds/2 || slices.Max(m.largest) == 0 {
		return m, fmt.Errorf("the ball was touched %d times in %d s, or never corrected", m.touches, seconds)
	}
	return m, r.close()
}

func checkCarBallClient(before, after foretick.PlayerReport, seconds int, shared bool) error {
	lost := after.PacketsLost - before.PacketsLost
	moved := after.MetresMoved - before.MetresMoved
	if lost == 0 || moved < 3*float64(seconds) {
		return fmt.Errorf("a bot lost %d packets and drove %.0f m", lost, moved)
	}
	wrongGuesses := after.RemoteCorrections - before.RemoteCorrections
	if (wrongGuesses > 0) != shared {
		return fmt.Errorf("a client guessed other cars wrong %d times; want some only if it predicts them", wrongGuesses)
	}
	return nil
}

// timeFrames plays on, and times each client's updates.
func (m *carBallMatch) timeFrames(r *rig, seconds int) {
	var total time.Duration
	for range seconds * r.rate {
		now := r.now()
		r.host.Update(now)
		for _, c := range r.clients {
			start := time.Now()
			c.Update(now)
			spent := time.Since(start)
			total += spent
			m.frameMicros = append(m.frameMicros, micros(spent, 1))
		}
		r.frame++
	}
	m.meanFrameMicros = micros(total, len(m.frameMicros))
}

func (m *carBallMatch) sampleErrors(log *ballLog, touches []touch, clients []foretick.PlayerReport) {
	m.touches = len(touches)
	for _, t := range touches {
		for _, client := range clients {
			if client.ID == t.driver {
				continue
			}
			largest, sum, net := log.errorAfter(t, client.ID)
			m.largest = append(m.largest, largest)
			m.summed = append(m.summed, sum)
			m.net = append(m.net, net)
		}
	}
}

// A dribble counts a lone car's touches, and how often its client was wrong.
type dribble struct{ touches, corrections, resimulations int }

func dribbleAlone(seconds int) (d dribble, err error) {
	log := &ballLog{shared: true, jumps: map[foretick.PlayerID][]ballJump{}}
	r, err := newRig(log.newGame, 60, play.Config{Settings: endlessMatch()})
	if err != nil {
		return d, err
	}
	dribbler := play.Player{Controls: foretick.Control(chaseBall)}
	if err := cmp.Or(r.join(play.Config{Players: []play.Player{dribbler}}, nil), r.admit()); err != nil {
		return d, err
	}
	r.clients[0].SetLink(transport.Link{RTT: 150 * time.Millisecond})
	r.run(settleSeconds)
	log.touches = nil
	before := r.clients[0].Report().Players[0]
	r.run(seconds)
	after := r.clients[0].Report().Players[0]
	d = dribble{
		touches:       len(log.touches),
		corrections:   after.Corrections - before.Corrections,
		resimulations: after.Resimulations - before.Resimulations,
	}
	compared := after.SnapshotsCompared - before.SnapshotsCompared
	moved := after.MetresMoved - before.MetresMoved
	if d.touches < seconds/4 || compared < 25*seconds || moved < 3*float64(seconds) {
		return d, fmt.Errorf("it touched the ball %d times, drove %.0f m and compared %d snapshots", d.touches, moved, compared)
	}
	return d, r.close()
}

// chaseBall nudges the ball along, wherever that leads, and boosts to catch it up.
func chaseBall(c *foretick.Context, p foretick.PlayerID) carball.Input {
	const far = 12 // m
	car, _ := ecs.Read[foretick.Transform](c.World(), players.LocalPawn(c, p))
	ball, _ := ecs.Read[foretick.Transform](c.World(), carball.BallOf(c.World()))
	way := ball.Pos.Sub(car.Pos).XY()
	turn := geom.AngleDiff(car.Yaw, way.Angle())
	return carball.Input{Throttle: 0.5, Steer: geom.Clamp(3*turn, -1, 1), Boost: way.Len() > far}
}
