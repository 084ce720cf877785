package view_test

import (
	"image/color"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/view"
)

// The least game with a window, as the manual quotes it.
func Example_leastWindow() {
	type Coin struct{}
	newGame := func() *foretick.Game {
		g := foretick.NewGame("coins")
		foretick.Replicate[Coin](g)
		players.Install(g, players.Config{})
		return g
	}
	shapes := view.NewBatch()
	launch.Main(newGame, view.Window(view.Config{Draw: func(screen *ebiten.Image, f *view.Frame) {
		screen.Fill(color.Black)
		shapes.Camera = &f.Camera // so that shapes are in metres, and not in pixels
		for coin := range view.Each[Coin](f.Context) {
			shapes.Disc(coin.Pos, 0.3, color.NRGBA{255, 205, 70, 255})
		}
		shapes.Flush(screen)
		f.Font.Draw(screen, "Collect the coins", geom.Vec2{X: 24, Y: 20}, view.Style{Size: 22})
	}}))
}

func ExampleFlashback() {
	newGame := func() *foretick.Game {
		g := foretick.NewGame("walk")
		players.Install(g, players.Config{})
		return g
	}
	shapes := view.NewBatch()
	draw := func(screen *ebiten.Image, f *view.Frame) {
		screen.Fill(color.Black)
		shapes.Camera = &f.Camera
		for pawn := range view.Each[players.Pawn](f.Context) {
			shapes.Disc(pawn.Pos, 0.4, color.NRGBA{90, 180, 255, 255})
		}
		shapes.Flush(screen)
	}
	back := view.NewFlashback(newGame, 3*time.Second)
	back.Size = geom.Vec2{X: 480, Y: 270}
	launch.Main(newGame, view.Window(view.Config{
		Update: func(f *view.Frame) {
			back.Update(f) // keeps what is being drawn, and plays on
			if inpututil.IsKeyJustPressed(ebiten.KeyR) {
				_ = back.Play(f, 3*time.Second)
			}
		},
		Draw: func(screen *ebiten.Image, f *view.Frame) {
			draw(screen, f)
			back.Draw(screen, geom.Vec2{X: 16, Y: 16}, draw)
		},
	}))
}
