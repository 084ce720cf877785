package main

import (
	"image/color"

	"github.com/foretick/foretick/examples/horde/game"
)

// Colours, as 0xRRGGBB.
const (
	night = 0x100c18
	earth = 0x2c2230
	stone = 0x6b5d78
	card  = 0x272036
	dim   = 0xa398b8
	white = 0xfff8ec
	gold  = 0xffcf5a
	jewel = 0x5ff2e0
	blood = 0xff4f6a
)

func ink(rgb uint32, opacity float64) color.NRGBA {
	return color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), uint8(max(1, 255*min(opacity, 1)))}
}

func seatColor(seat uint8) uint32 {
	return [game.Seats]uint32{gold, 0x62b8ff, 0xff9ad5, 0xf4f4f4}[seat]
}

func breedColor(b game.Breed) uint32 {
	return [...]uint32{game.Mite: 0xe8553d, game.Runner: 0xb9e04a, game.Beetle: 0xb067f0}[b]
}
