package view

import "testing"

func TestShakeMovesThePictureAndNotTheAim(t *testing.T) {
	c := Camera{Center: pixels(10, 5), Height: 18, Screen: pixels(1280, 720)}
	spot, pixel := pixels(12, 4), pixels(720, 320)
	c.Shake(1)
	c.Update(0.01)
	if c.ToScreen(spot).Dist(pixel) < 1 || c.ToWorld(pixel).Dist(spot) > 1e-9 {
		t.Errorf("while shaking, the spot is at %v and the pixel points at %v", c.ToScreen(spot), c.ToWorld(pixel))
	}
	if c.Update(1); c.ToScreen(spot) != pixel {
		t.Errorf("after a second the spot is at %v; want %v", c.ToScreen(spot), pixel)
	}
}

func TestFollowIsTheSameAtAnyFrameRateAndCutsToWhatIsFar(t *testing.T) {
	slow := Camera{Height: 18, Screen: pixels(1280, 720)}
	fast, target := slow, pixels(4, 0)
	slow.Follow(target, 0.1, 0.1)
	for range 10 {
		fast.Follow(target, 0.1, 0.01)
	}
	if slow.Center.Dist(fast.Center) > 1e-9 || slow.Center.X < 2 || slow.Center.X > 3 {
		t.Errorf("got %v and %v; want both two thirds of the way", slow.Center, fast.Center)
	}
	if slow.Follow(pixels(500, 0), 0.1, 0.01); slow.Center.X != 500 {
		t.Errorf("got %v; want a cut", slow.Center)
	}
}
