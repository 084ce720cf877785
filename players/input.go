package players

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/geom"
)

// A MoveIntent is what a player wants, at full precision. Keep aim here from
// update to update, so that small movements of a mouse add up.
type MoveIntent struct {
	// Move is in world space. For a first-person game, rotate the stick by Yaw.
	Move       geom.Vec2
	Yaw, Pitch float64
	Buttons    components.Buttons
}

// A MoveInput is a MoveIntent as it is sent and simulated. On the wire it takes
// 7 bytes: two 8-bit axes, two 10-bit angles and 16 buttons. Zero and full
// stick survive exactly.
type MoveInput struct {
	Move       geom.Vec2 `net:"step=1/127,min=-1,max=1"`
	Yaw, Pitch float64   `net:"angle=10"`
	Buttons    components.Buttons
}

// Input returns the intent as an input, which foretick.RoundInputSystem rounds
// before it is predicted or sent.
func (in MoveIntent) Input() MoveInput { return MoveInput(in) }

// Round returns the input that the authority will get.
func (in MoveInput) Round() MoveInput {
	const axisSteps, angleSteps = 127, 1 << 10
	lane := func(x float64) int64 {
		if math.IsNaN(x) {
			return 0
		}
		return int64(geom.Clamp(x, -1<<50, 1<<50) + math.Copysign(0.5, x))
	}
	axis := func(x float64) float64 {
		return float64(max(-axisSteps, min(axisSteps, lane(float64(x*axisSteps))))) / axisSteps
	}
	angle := func(a float64) float64 {
		wrapped := (lane(a*angleSteps/(2*math.Pi))+angleSteps/2)&(angleSteps-1) - angleSteps/2
		return float64(wrapped) * (2 * math.Pi) / angleSteps
	}
	return MoveInput{geom.Vec2{X: axis(in.Move.X), Y: axis(in.Move.Y)}, angle(in.Yaw), angle(in.Pitch), in.Buttons}
}

// Control makes controls from a function that is called once a tick, as a bot's is.
func Control(sample func(c *foretick.Context, p foretick.PlayerID) MoveIntent) foretick.Controls {
	return foretick.Control(func(c *foretick.Context, p foretick.PlayerID) MoveInput { return sample(c, p).Input() })
}
