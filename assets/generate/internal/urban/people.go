package urban

import (
	"fmt"
	"image"

	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
)

const (
	cloth paint.Color = 0xf4f4f4 // takes a tint
	skin  paint.Color = 0xe0ac84
	steel paint.Color = 0x4a515c
)

// centred is a square sprite that turns about its middle.
func centred(name, doc string, pixels int, draw func(paint.Canvas)) pack.Sprite {
	return pack.Centred(name, doc, pixels, pixels, draw)
}

func people() []pack.Sprite {
	armed := func(name string, gun func(paint.Canvas)) pack.Sprite {
		return pack.Sprite{Name: name, Doc: "head, hands and gun, over a body; the muzzle is 0.95 m ahead", Width: 88, Height: 64, Pivot: image.Pt(24, 32),
			Draw: func(c paint.Canvas) {
				c.Outlined(paint.Disc(0.6, -0.04, 0.085), skin)
				c.Outlined(paint.Disc(0.33, 0.08, 0.085), skin)
				gun(c.At(0.45, 0, 0))
				c.Outlined(paint.Disc(0.05, 0, 0.17), skin)
				c.Outlined(paint.Disc(-0.02, 0, 0.2), 0x525c6b)
				c.Soft(paint.Disc(-0.05, -0.05, 0.08), paint.White.Alpha(35), 0.12)
			}}
	}
	var sprites []pack.Sprite
	for i, stride := range []float64{0, 0.36, 0, -0.36} {
		sprites = append(sprites, centred(fmt.Sprint("Body", i), "a frame of the walk, to tint; frame 0 also stands", 88, func(c paint.Canvas) {
			feet(c, stride)
			c.Outlined(paint.Line(0.05, -0.28, 0.52, -0.08, 0.18), cloth.Shade(-12))
			c.Outlined(paint.Line(0.03, 0.3, 0.27, 0.14, 0.18), cloth.Shade(-12))
			torso := c.At(0, 0, stride/3)
			torso.Outlined(paint.Rect(-0.38, -0.22, 0.3, 0.44, 0.09), cloth.Shade(-35))
			shoulders(torso, 0.41)
		}))
	}
	sprites = append(sprites, armed("HoldingRifle", rifle), armed("HoldingShotgun", shotgun))
	for i, stride := range []float64{0, 0.2, 0, -0.2} {
		sprites = append(sprites, centred(fmt.Sprint("Pedestrian", i), "a frame of the walk, to tint", 56, func(c paint.Canvas) {
			feet(c, stride)
			c.Outlined(paint.Line(0, -0.28, -stride, -0.3, 0.15), cloth.Shade(-12))
			c.Outlined(paint.Line(0, 0.28, stride, 0.3, 0.15), cloth.Shade(-12))
			shoulders(c, 0.33)
		}))
	}
	return append(sprites,
		centred("PedestrianHead", "over a pedestrian", 32, func(c paint.Canvas) {
			c.Outlined(paint.Disc(0.04, 0, 0.15), skin)
			c.Outlined(paint.Disc(-0.03, 0, 0.16), 0x6b4630)
		}),
		centred("Shadow", "under a person", 72, func(c paint.Canvas) { c.Soft(paint.Disc(0, 0, 0.42), paint.Black.Alpha(42), 0.26) }),
		centred("Corpse", "to tint", 120, func(c paint.Canvas) {
			c.Outlined(paint.Line(-0.15, -0.1, -0.76, -0.27, 0.22), cloth.Shade(-55))
			c.Outlined(paint.Line(-0.15, 0.1, -0.7, 0.2, 0.22), cloth.Shade(-55))
			c.Outlined(paint.Line(0.3, -0.24, 0.66, -0.5, 0.17), cloth.Shade(-28))
			c.Outlined(paint.Line(0.3, 0.24, 0, 0.52, 0.17), cloth.Shade(-28))
			c.Outlined(paint.Rect(-0.25, -0.27, 0.72, 0.54, 0.17), cloth.Shade(-18))
			c.Outlined(paint.Rect(-0.08, -0.17, 0.38, 0.34, 0.07), cloth.Shade(-42))
			c.Outlined(paint.Disc(0.58, 0.04, 0.19), 0x6f7784)
		}))
}

func feet(c paint.Canvas, stride float64) {
	c.Outlined(paint.Line(stride-0.06, -0.14, stride+0.08, -0.14, 0.18), 0x50535a)
	c.Outlined(paint.Line(-stride-0.06, 0.14, 0.08-stride, 0.14, 0.18), 0x50535a)
}

func shoulders(c paint.Canvas, half float64) {
	s := paint.Line(-0.02, 0.2-half, -0.02, half-0.2, 0.42)
	c.Outlined(s, cloth.Shade(-16))
	c.Soft(s.Grow(-0.08), cloth, 0.08)
}

// rifle and shotgun are a metre long, about the origin.
func rifle(c paint.Canvas) {
	c.Outlined(paint.Rect(0.1, -0.035, 0.4, 0.07, 0.01), steel.Shade(20))
	c.Outlined(paint.Rect(-0.45, -0.06, 0.72, 0.12, 0.03), steel)
	c.Fill(paint.Rect(-0.15, -0.018, 0.26, 0.036, 0.01), steel.Shade(45))
}

func shotgun(c paint.Canvas) {
	c.Outlined(paint.Rect(-0.45, -0.07, 0.4, 0.14, 0.04), 0xa5683a)
	c.Outlined(paint.Rect(0.05, -0.09, 0.26, 0.18, 0.04), 0xa5683a)
	c.Outlined(paint.Rect(-0.12, -0.055, 0.62, 0.11, 0.01), 0x98a1ad)
	c.Fill(paint.Rect(0, -0.008, 0.5, 0.016, 0), steel)
}
