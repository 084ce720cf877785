package game_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/systems/match"
)

func awaitResult(m *nettest.Match) components.Winner {
	m.RunUntil(30*time.Second, func() bool { return match.State(m.Authority()).Phase == components.Intermission })
	return match.State(m.Authority()).Winner
}

func TestTheLeaderWinsAtFullTimeAndARematchFollows(t *testing.T) {
	nettest.Run(t, game.New, lasting(offline, 2*time.Second, time.Minute), func(t *testing.T, m *nettest.Match) {
		kickOff(m, steady, 2)
		shoot(m, game.Orange)
		left := schedule(m).Left(m.Tick())
		m.Run(4 * time.Second)
		if now := schedule(m).Left(m.Tick()); now != left || left < 60 {
			t.Errorf("the clock went from %d ticks to %d after a goal; want it stopped", left, now)
		}
		if winner := awaitResult(m); winner.Team != game.Orange {
			t.Errorf("the winner is %+v; want Orange", winner)
		}
		putBall(m, geom.Vec2{X: game.HalfLength + 2}, geom.Vec2{})
		m.Run(time.Second)
		if score(m) != [2]int32{0, 1} {
			t.Errorf("the score is %v; want no goal after the whistle", score(m))
		}
		awaitPlay(m)
		if score(m) != [2]int32{} || ballPos(m) != (geom.Vec2{}) || schedule(m).Left(m.Tick()) < 110 {
			t.Errorf("the rematch starts at %v with the ball at %v and %+v", score(m), ballPos(m), schedule(m))
		}
	})
}

func TestALevelMatchGoesToTheNextGoalOrIsDrawn(t *testing.T) {
	for _, want := range []foretick.Team{game.Blue, 0} {
		nettest.Run(t, game.New, lasting(offline, time.Second, 2*time.Second), func(t *testing.T, m *nettest.Match) {
			kickOff(m, steady, 2)
			m.RunUntil(2*time.Second, func() bool { return schedule(m).Overtime })
			awaitPlay(m)
			start := m.Tick()
			if want != 0 {
				shoot(m, want)
			}
			winner := awaitResult(m)
			if sudden := m.Tick()-start < 60; winner.Team != want || sudden != (want != 0) {
				t.Errorf("%+v won after %d ticks of overtime; want team %d", winner, m.Tick()-start, want)
			}
		})
	}
}

func TestLatecomersPlayAtOnceAndARematchEvensTheTeams(t *testing.T) {
	nettest.Run(t, game.New, lasting(nettest.Config{}, 2*time.Second, 0), func(t *testing.T, m *nettest.Match) {
		cars := kickOff(m, steady, 3)
		cars = append(cars, m.Join(steady), m.Join(steady))
		m.Ready()
		late := cars[4]
		if at := carPos(m, late); at.X > -25 || !schedule(m).InPlay(m.Tick()) {
			t.Errorf("Blue's latecomer is at %v; want them at their own end, in play", at)
		}
		cars[1].Leave()
		cars[3].Leave()
		awaitResult(m)
		m.RunUntil(10*time.Second, func() bool { return match.State(m.Authority()).Round == 2 })
		m.Run(100 * time.Millisecond)
		if team := components.TeamOf(m.Authority(), late.Player()); team != game.Orange || carPos(m, late).X < 0 {
			t.Errorf("the newest of three Blues is on team %d at %v; want them moved to Orange", team, carPos(m, late))
		}
		m.RequireConverged()
	})
}

func TestAMatchThatEveryoneLeftStartsAfresh(t *testing.T) {
	nettest.Run(t, game.New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := kickOff(m, steady, 1)[0]
		shoot(m, game.Blue)
		a.Leave()
		m.RunUntil(20*time.Second, func() bool { return match.State(m.Authority()).Phase == components.Warmup })
		kickOff(m, steady, 1)
		if score(m) != [2]int32{} || ballPos(m) != (geom.Vec2{}) {
			t.Errorf("the next player starts at %v, with the ball at %v", score(m), ballPos(m))
		}
	})
}
