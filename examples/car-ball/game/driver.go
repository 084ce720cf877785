package game

import (
	"math"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/rng"
)

// A driver is a bot's hands. Some tap keys, which are all or nothing, and the others hold a
// stick, which never stays quite still. Either changes its grip only every few ticks.
type driver struct {
	random *rng.Source
	keys   bool

	held Input
	// These are in seconds: until the hands next move, since the car last got
	// anywhere, and until it stops backing out.
	heldFor, stuckFor, backingFor float64
}

// rest forgets what the hands were doing.
func (d *driver) rest() { *d = driver{random: d.random, keys: d.keys} }

// follow returns this tick's input for a course.
func (d *driver) follow(s *sight, to course) Input {
	d.noticeStuck(s)
	d.heldFor -= s.c.Dt()
	if d.heldFor > 0 {
		return d.held
	}
	d.heldFor = d.random.Range(0.02, 0.09)
	way := to.to.Sub(s.pos)
	turn := geom.AngleDiff(s.ahead.Angle(), way.Angle())
	if d.backingFor > 0 {
		d.held = Input{Throttle: -1, Steer: -math.Copysign(1, turn)}
		return d.held
	}
	d.held = pedals(s, to.speed, turn, way.Len())
	d.held.Steer = d.steer(turn, s.spin)
	return d.held
}

// noticeStuck starts to back out once the car has pushed for a while and got nowhere.
func (d *driver) noticeStuck(s *sight) {
	const standstill, patience = 1.5, 0.6 // m/s and seconds
	d.backingFor -= s.c.Dt()
	if d.held.Throttle <= 0 || math.Abs(s.speed) > standstill {
		d.stuckFor = 0
		return
	}
	d.stuckFor += s.c.Dt()
	if d.stuckFor > patience {
		d.backingFor = d.random.Range(0.5, 0.9)
	}
}

// steer turns through an angle, and eases off early for the turn that the car already has.
func (d *driver) steer(turn, spin float64) float64 {
	const gain, foresight, tremor = 3.5, 0.16, 0.1 // of full lock for a radian, seconds, and of full lock
	stick := geom.Clamp(gain*(turn-foresight*spin)+d.random.Range(-tremor, tremor), -1, 1)
	if d.keys {
		return math.Round(geom.Clamp(1.5*stick, -1, 1))
	}
	return stick
}

// pedals works all but the steering, for a place that is so far off and so many radians round.
func pedals(s *sight, speed, turn, gap float64) (in Input) {
	const straight, hairpin, slack = 0.3, 1.3, 4 // radians, radians and m/s
	sharpness := math.Abs(turn)
	// It would orbit a place inside its turning circle, so it slows to tighten that.
	if 2*turnRadius(s.speed)*geom.Sin(min(sharpness, math.Pi/2)) > gap {
		speed = min(speed, TopSpeed/2)
	}
	switch {
	case s.speed < speed && speed > 0:
		in.Throttle = 1
	case s.speed > speed+slack:
		in.Throttle = -1
	}
	in.Boost = speed > TopSpeed && sharpness < straight && s.speed < BoostSpeed-1
	in.Handbrake = sharpness > hairpin && s.speed > TopSpeed/2
	return in
}
