package view_test

import (
	"fmt"
	"image/color"
	"log"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/smoothing"
	"github.com/foretick/foretick/view"
)

func newGame() *foretick.Game {
	g := foretick.NewGame("walk")
	players.Install(g, players.Config{})
	return g
}

// This is the whole of a game's func main.
func ExampleWindow() {
	shapes := view.NewBatch()
	launch.Main(newGame, view.Window(view.Config{Draw: func(screen *ebiten.Image, f *view.Frame) {
		shapes.Camera = &f.Camera
		for q := ecs.NewFilter1[smoothing.Visual](f.Context.World()).Query(); q.Next(); {
			shapes.Circle(q.Get().Pos.XY(), 0.4, 0.1, color.NRGBA{255, 200, 80, 255})
		}
		shapes.Flush(screen)
	}}))
}

// ownGame is an ebiten.Game that knows nothing of launch or Window.
type ownGame struct {
	session *play.Session
	overlay *view.Overlay
}

func (g *ownGame) Update() error {
	g.session.Update(time.Now())
	g.overlay.Update(g.session, time.Now())
	return g.session.Status().Err
}

func (g *ownGame) Draw(screen *ebiten.Image)  { g.overlay.Draw(screen) }
func (g *ownGame) Layout(w, h int) (int, int) { return w, h }

func ExampleOverlay() {
	session, err := play.Host(newGame, play.Config{Players: []play.Player{{Bot: true}}})
	if err == nil {
		err = ebiten.RunGame(&ownGame{session, view.NewOverlay(view.NewFont())})
	}
	if err != nil {
		log.Fatal(err)
	}
}

func ExampleCamera() {
	c := view.Camera{Center: geom.Vec2{X: 10, Y: 10}, Height: 18, Screen: geom.Vec2{X: 1280, Y: 720}}
	fmt.Println(c.Zoom(), c.ToScreen(geom.Vec2{X: 11, Y: 10}))
	// Output: 40 {680 360}
}
