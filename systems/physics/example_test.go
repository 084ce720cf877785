package physics_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/physics"
)

// A ball falls five metres onto a floor, and rebounds with two fifths of its speed.
func Example() {
	newGame := func() *foretick.Game {
		g := foretick.NewGame("drop")
		physics.Install(g, physics.Config{Gravity: geom.Vec2{Y: 10}})
		g.AddSystem(foretick.Start, "build", func(c *foretick.Context) {
			floor := physics.Body{Kind: physics.Static, Shape: physics.Box(20, 1)}
			ball := physics.Body{Shape: physics.Circle(0.5), Mass: 1, Restitution: 0.4}
			if err := physics.Add(c, c.Spawn(0), floor, foretick.Transform{Pos: geom.Vec3{Y: 6}}); err != nil {
				c.Warn(err)
			}
			if err := physics.Add(c, c.Spawn(0), ball, foretick.Transform{}); err != nil {
				c.Warn(err)
			}
		})
		g.AddSystem(foretick.Rules, "listen", func(c *foretick.Context) {
			for _, contact := range physics.Began(c) {
				if contact.Speed > 1 {
					fmt.Printf("it lands at %.0f m/s\n", contact.Speed)
				}
			}
		})
		return g
	}
	session, err := play.Offline(newGame, play.Config{Manual: true})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = session.Close() }()
	for frame := range 180 {
		session.Update(time.Unix(0, 0).Add(time.Duration(frame) * time.Second / 60))
	}
	// Output:
	// it lands at 10 m/s
	// it lands at 4 m/s
	// it lands at 2 m/s
}
