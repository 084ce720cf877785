package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// A role is a bot's place in its team's rotation. Whoever is best placed attacks, so one
// that overruns the ball hands over to the next, and drives back to take the last place.
type role int

const (
	attacker role = iota
	supporter
	keeper
)

// A course is where a bot wants to go, and how fast. Above TopSpeed it spends boost.
type course struct {
	to    geom.Vec2
	speed float64
}

// chooseRole counts the team-mates who are better placed.
func (s *sight) chooseRole(was role) role {
	const commitment = 3 // m in an attacker's favour, so that it does not dither
	own := s.effort(s.pos, s.ahead)
	if was == attacker {
		own -= commitment
	}
	next := attacker
	team := s.c.TeamOfPlayer(s.me)
	for q := ecs.NewFilter1[Car](s.c.World()).Read(); q.Next(); {
		mate := s.c.OwnerOf(q.Entity()) != s.me && s.c.TeamOf(q.Entity()) == team
		if mate && s.effort(s.locate(q.Entity())) < own {
			next++
		}
	}
	return next
}

// effort is about how many metres a car must drive to strike the ball upfield.
func (s *sight) effort(pos, ahead geom.Vec2) float64 {
	const turning, overrun = 4, 1.5 // m for a right angle, and for each m that it is past the ball
	way := s.ballAfter(0.4).Sub(pos)
	return way.Len() + turning*(1-ahead.Dot(way.Normalize())) + overrun*max(0, -way.X)
}

// ballAfter is where the ball will be in so many seconds, if it only rolls and meets the sides.
func (s *sight) ballAfter(seconds float64) geom.Vec2 {
	const side, end = HalfWidth - BallRadius, HalfLength - BallRadius
	at := s.ball.Add(s.ballVel.Scale((1 - geom.Exp(-ballDamping*seconds)) / ballDamping))
	within := geom.Vec2{X: geom.Clamp(at.X, -end, end), Y: geom.Clamp(at.Y, -side, side)}
	return within.Sub(at.Sub(within).Scale(ballBounce))
}

func (b *bot) plot(s *sight) course {
	if math.Abs(s.pos.X) > HalfLength {
		return s.leaveNet()
	}
	switch b.role {
	case attacker:
		return s.attack(b.aimY)
	case supporter:
		return s.support()
	}
	return s.keepGoal()
}

func (s *sight) leaveNet() course {
	return course{to: geom.Vec2{X: math.Copysign(HalfLength-5, s.pos.X), Y: s.pos.Y / 2}, speed: TopSpeed / 2}
}

// attack curves in behind the ball, to strike it at the goal.
func (s *sight) attack(aimY float64) course {
	const widestCut = 1.2 // radians between its approach and the shot
	// It heads for a place behind the ball, which closes in as the car nears or lines up.
	const swing, longestRunUp = 0.8, 9 // m for each m and radian, and m
	ball := s.intercept()
	way := ball.Sub(s.pos)
	shot := s.shotFrom(ball, aimY)
	off := math.Abs(geom.AngleDiff(way.Angle(), shot.Angle()))
	if off > widestCut {
		// From the wrong side it passes the ball at a distance, for fear of an own goal.
		const behind, berth = 5, 4 // m
		beside := geom.Vec2{X: -shot.Y, Y: shot.X}
		beside = beside.Scale(math.Copysign(berth, -beside.Dot(way)))
		return course{to: onPitch(ball.Sub(shot.Scale(behind)).Add(beside)), speed: BoostSpeed}
	}
	runUp := geom.Clamp(way.Len()*off*swing, BallRadius, longestRunUp)
	return course{to: onPitch(ball.Sub(shot.Scale(runUp))), speed: BoostSpeed}
}

// intercept is the first place on the ball's path that the bot can reach in time.
func (s *sight) intercept() geom.Vec2 {
	const step, horizon, reach = 0.1, 1.5, BallRadius + CarLength/2 // seconds, seconds and m
	pace := max(s.speed, 0.7*TopSpeed)
	for t := 0.0; t < horizon; t += step {
		if at := s.ballAfter(t); s.pos.Dist(at)-reach <= pace*t {
			return at
		}
	}
	return s.ballAfter(horizon)
}

// shotFrom is the way to send the ball. Near its own goal, any way that leads from there will do.
func (s *sight) shotFrom(ball geom.Vec2, aimY float64) geom.Vec2 {
	const danger = 22 // m from its own goal
	fromOwnGoal := ball.Sub(geom.Vec2{X: -HalfLength - 2})
	if fromOwnGoal.Len() < danger {
		return fromOwnGoal.Normalize().Add(ball.Sub(s.pos).Normalize().Scale(0.8)).Normalize()
	}
	// The ball keeps some of its drift across the shot, so the bot aims against that.
	shot := geom.Vec2{X: HalfLength + 1, Y: aimY}.Sub(ball).Normalize()
	return shot.Scale(BoostSpeed).Sub(s.ballVel.Scale(0.5)).Normalize()
}

// support waits behind the ball for a rebound, and collects boost meanwhile.
func (s *sight) support() course {
	const behind, detour = 15, 14 // m
	ball := s.ballAfter(0.6)
	if pad, ok := s.padWithin(detour); ok {
		return course{to: pad, speed: TopSpeed}
	}
	return s.takePost(geom.Vec2{X: max(ball.X-behind, 7-HalfLength), Y: ball.Y * 0.3})
}

// keepGoal stays between the ball and the goal, and comes out as far as the ball is upfield.
func (s *sight) keepGoal() course {
	const detour = 20 // m
	ball := s.ballAfter(0.6)
	if pad, ok := s.padWithin(detour); ok && ball.X > 0 {
		return course{to: pad, speed: TopSpeed}
	}
	return s.takePost(geom.Vec2{X: 4 - HalfLength + max(0, ball.X)*0.6, Y: geom.Clamp(ball.Y*0.3, 2-HalfGoal, HalfGoal-2)})
}

// takePost drives to a place, and there creeps round to face the ball.
func (s *sight) takePost(post geom.Vec2) course {
	const near, facing, creep = 5, 0.9, 4 // m, a cosine, and m/s
	gap := s.pos.Dist(post)
	switch {
	case gap > near && s.pos.X > s.ball.X:
		return course{to: post, speed: BoostSpeed}
	case gap > near:
		return course{to: post, speed: min(TopSpeed, 1.5*gap)}
	case s.ahead.Dot(s.ball.Sub(s.pos).Normalize()) < facing:
		return course{to: s.ball, speed: creep}
	}
	return course{to: s.ball}
}

// padWithin returns the best pad that is ready and behind the ball, if the bot is short of boost.
func (s *sight) padWithin(detour float64) (best geom.Vec2, ok bool) {
	if s.boost > FullBoost/2 {
		return best, false
	}
	for q := ecs.NewFilter2[Pad, foretick.Transform](s.c.World()).Read(); q.Next(); {
		pad, at := q.Get()
		pos := at.Pos.XY().Scale(s.forward)
		// A pad that is ahead of the car, or big, seems nearer.
		gap := s.pos.Add(s.ahead.Scale(4)).Dist(pos)
		if !pad.Big {
			gap *= 2
		}
		if pad.ReadyAt <= s.c.Tick() && pos.X < s.ball.X && gap < detour {
			best = pos
			ok = true
			detour = gap
		}
	}
	return best, ok
}

// onPitch returns the nearest place at which a car clears the straight walls.
func onPitch(p geom.Vec2) geom.Vec2 {
	const side, end = HalfWidth - CarWidth/2, HalfLength - CarWidth/2
	return geom.Vec2{X: geom.Clamp(p.X, -end, end), Y: geom.Clamp(p.Y, -side, side)}
}
