package view

import (
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/flashback"
	"github.com/foretick/foretick/geom"
)

// A Flashback is a flashback.Reel with a Frame of its own, so that the code which draws the
// live match can draw its last seconds too.
type Flashback struct {
	// Speed is how many times faster than it happened it plays. Zero means 1.
	Speed float64
	// Size is that of its picture, in pixels. Zero is the whole screen.
	Size geom.Vec2
	// Sound lets it be heard over the live match.
	Sound bool

	reel    *flashback.Reel
	frame   Frame
	picture *ebiten.Image
}

// NewFlashback takes what flashback.New does. What newGame passes to OnEvent is called with the flashback's Frame.
func NewFlashback(newGame func() *foretick.Game, keep time.Duration) *Flashback {
	return &Flashback{reel: flashback.New(newGame, keep)}
}

// Play is flashback.Reel.Play. Its camera starts as the live one is.
func (b *Flashback) Play(live *Frame, last time.Duration) error {
	b.reel.Record(live.Context)
	b.frame.Camera = Camera{Center: live.Camera.Center, Height: live.Camera.Height, fitted: live.Camera.fitted}
	return b.reel.Play(last)
}

// Stop ends it, if it is playing.
func (b *Flashback) Stop() { b.reel.Stop() }

// Update keeps what the live match shows, and plays on. Call it from each Config.Update. It returns
// the flashback's Frame, which has no Devices, or nil while none is playing.
func (b *Flashback) Update(live *Frame) *Frame {
	b.reel.Record(live.Context)
	f := &b.frame
	if f.Context = b.reel.Context(); f.Context == nil {
		return nil
	}
	f.Session, f.Font = live.Session, live.Font
	f.Following, f.Watched = live.Following, live.Watched
	f.Elapsed = live.Elapsed * orOne(b.Speed)
	f.Speaker.Muted, f.Speaker.through = !b.Sound, &live.Speaker
	if f.Camera.Screen = b.Size; b.Size == (geom.Vec2{}) {
		f.Camera.Screen = live.Camera.Screen
	}
	ecs.Local[shown](f.Context.World()).frame = f
	b.reel.Update(f.Elapsed)
	f.Camera.Update(f.Elapsed)
	if b.reel.Context() == nil {
		return nil
	}
	return f
}

// Draw has draw fill the flashback's picture, and puts that on the screen with its top left corner at a pixel.
// It reports whether one is playing, and otherwise draws nothing.
func (b *Flashback) Draw(screen *ebiten.Image, at geom.Vec2, draw func(*ebiten.Image, *Frame)) bool {
	f := &b.frame
	width, height := int(f.Camera.Screen.X), int(f.Camera.Screen.Y)
	if b.reel.Context() == nil || width < 1 || height < 1 {
		return false
	}
	if b.picture == nil || b.picture.Bounds().Dx() != width || b.picture.Bounds().Dy() != height {
		b.picture = ebiten.NewImage(width, height)
	}
	b.picture.Clear()
	draw(b.picture, f)
	var place ebiten.DrawImageOptions
	place.GeoM.Translate(at.X, at.Y)
	screen.DrawImage(b.picture, &place)
	return true
}
