package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/physics"
)

// The pitch, in metres. Its centre is the origin, and the goal lines are at X = ±HalfLength.
const (
	HalfLength   = 38.0
	HalfWidth    = 23.0
	CornerRadius = 10.0
	HalfGoal     = 7.0 // from the middle of a goal's mouth to a post
	GoalDepth    = 5.0
)

const (
	wallThickness = 4.0 // m
	cornerFacets  = 4   // the straight walls that make one round corner
)

// ballLayer lets the goals' sensors ignore the cars.
const ballLayer physics.Layers = 2

// A Goal is the sensor behind a goal line.
type Goal struct {
	// Attackers is the team that scores here.
	Attackers foretick.Team
}

func installPitch(g *foretick.Game) {
	foretick.Register[Goal](g)
	g.AddSystem(foretick.Start, "build-pitch", buildPitch)
}

// Corner returns the points of the wall round the corner at +X and +Y, from the goal
// line to the side. The other three are its mirror images.
func Corner() (points [cornerFacets + 1]geom.Vec2) {
	centre := geom.Vec2{X: HalfLength - CornerRadius, Y: HalfWidth - CornerRadius}
	for i := range points {
		points[i] = centre.Add(heading(math.Pi / 2 * float64(i) / cornerFacets).Scale(CornerRadius))
	}
	return points
}

func buildPitch(c *foretick.Context) {
	for _, y := range [...]float64{-1, 1} {
		addWall(c, geom.Vec2{Y: y * (HalfWidth + wallThickness/2)}, physics.Box(2*HalfLength, wallThickness))
	}
	for _, team := range Teams() {
		buildEnd(c, team)
	}
}

// buildEnd builds the end that a team attacks.
func buildEnd(c *foretick.Context, attackers foretick.Team) {
	x := Forward(attackers)
	for _, y := range [...]float64{-1, 1} {
		// One block is the end wall, the post and the side of the net.
		const length = HalfWidth - HalfGoal
		middle := geom.Vec2{X: x * (HalfLength + GoalDepth/2), Y: y * (HalfGoal + length/2)}
		addWall(c, middle, physics.Box(GoalDepth, length))
		buildCorner(c, x, y)
	}
	addWall(c, geom.Vec2{X: x * (HalfLength + GoalDepth + wallThickness/2)}, physics.Box(wallThickness, 2*(HalfGoal+wallThickness)))

	// The sensor starts a ball's width behind the line, so a ball that reaches it is wholly over.
	const depth = GoalDepth - 2*BallRadius
	sensor := physics.Body{Kind: physics.Static, Shape: physics.Box(depth, 2*HalfGoal), Sensor: true, Ignore: ^ballLayer}
	goal := spawnBody(c, sensor, geom.Vec2{X: x * (HalfLength + GoalDepth - depth/2)})
	ecs.Set(c.World(), goal, Goal{Attackers: attackers})
}

// buildCorner fills a corner with wedges that meet at its tip. x and y are 1 or -1.
func buildCorner(c *foretick.Context, x, y float64) {
	tip := geom.Vec2{X: HalfLength + wallThickness, Y: HalfWidth + wallThickness}
	mirror := func(p geom.Vec2) geom.Vec2 { return geom.Vec2{X: x * p.X, Y: y * p.Y} }
	points := Corner()
	for i := range cornerFacets {
		wedge := physics.Polygon(geom.Vec2{}, mirror(points[i].Sub(tip)), mirror(points[i+1].Sub(tip)))
		addWall(c, mirror(tip), wedge)
	}
}

// addWall adds a wall with no friction, so that a car that scrapes along it keeps its speed.
func addWall(c *foretick.Context, at geom.Vec2, shape physics.Shape) {
	spawnBody(c, physics.Body{Kind: physics.Static, Shape: shape}, at)
}

func spawnBody(c *foretick.Context, body physics.Body, at geom.Vec2) ecs.Entity {
	e := c.Spawn(0)
	if err := physics.Add(c, e, body, foretick.Transform{Pos: at.WithZ(0)}); err != nil {
		c.Warn(err)
	}
	return e
}

// heading is the unit vector along a yaw.
func heading(yaw float64) geom.Vec2 { return geom.Vec2{X: 1}.Rotate(yaw) }
