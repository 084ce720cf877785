package view

import "testing"

func TestTheScreenFollowsOnlyATouchDisplayOfAGameThatAsks(t *testing.T) {
	for name, c := range map[string]struct {
		fit, touch    bool
		display, want [2]int
	}{
		"a desktop":                    {true, false, [2]int{1920, 1080}, [2]int{1280, 720}},
		"a tall desktop window":        {true, false, [2]int{390, 844}, [2]int{960, 720}},
		"a very wide desktop window":   {true, false, [2]int{4000, 500}, [2]int{1680, 720}},
		"a game that does not ask":     {false, true, [2]int{390, 844}, [2]int{960, 720}},
		"an upright phone":             {true, true, [2]int{390, 844}, [2]int{400, 866}},
		"a phone on its side":          {true, true, [2]int{844, 390}, [2]int{866, 400}},
		"a large phone":                {true, true, [2]int{430, 932}, [2]int{430, 932}},
		"a tablet":                     {true, true, [2]int{820, 1180}, [2]int{720, 1036}},
		"a laptop with a touch screen": {true, true, [2]int{1920, 1080}, [2]int{1280, 720}},
		"a strip":                      {true, true, [2]int{900, 1}, [2]int{1600, 400}},
		"no room at all":               {true, true, [2]int{0, 0}, [2]int{960, 720}},
	} {
		l := loop{window: &window{config: Config{FitDisplay: c.fit}}}
		l.frame.Touch.present = c.touch
		width, height := l.Layout(c.display[0], c.display[1])
		if [2]int{width, height} != c.want || l.frame.Camera.Screen != pixels(float64(width), float64(height)) {
			t.Errorf("%s: got %d by %d, and a camera of %v; want %v", name, width, height, l.frame.Camera.Screen, c.want)
		}
	}
}

func TestAPhoneSeesNoFurtherThanADesktop(t *testing.T) {
	const height = 18
	for _, display := range [][2]int{{390, 844}, {844, 390}, {844, 280}, {300, 900}, {820, 1180}} {
		l := loop{window: &window{config: Config{FitDisplay: true}}}
		l.frame.Touch.present = true
		l.Layout(display[0], display[1])
		c := &l.frame.Camera
		c.Height = height
		seen := c.ToWorld(c.Screen).Scale(2)
		short, long := min(seen.X, seen.Y), max(seen.X, seen.Y)
		if short > height+1e-9 || long > height*widestView+1e-9 || short < 0.75*height {
			t.Errorf("a display of %v sees %v; want up to %v by %v", display, seen, height, height*widestView)
		}
		c.Fit(pixels(32, 20))
		if seen = c.ToWorld(c.Screen).Scale(2); min(seen.X/32, seen.Y/20) < 1-1e-9 || min(seen.X/32, seen.Y/20) > 1+1e-9 {
			t.Errorf("a display of %v sees %v of a field of 32 by 20; want it just to fit", display, seen)
		}
	}
}

func TestATouchIsPlacedOnALetterboxedScreen(t *testing.T) {
	display, screen := pixels(480, 800), pixels(960, 720)
	if got := displayToScreen(pixels(480, 220), display, screen); got != pixels(960, 0) {
		t.Errorf("got %v; want the top right corner", got)
	}
}

func TestTheOverlayCountsTheRowsThatDoNotFit(t *testing.T) {
	rows := make([][2]string, 20)
	if got := rowsWithin(rows, shortestSide); len(got) != 16 || got[15][0] != "and 5 more" || rows[15][0] != "" {
		t.Errorf("got %q", got)
	}
	if got := rowsWithin(rows, screenHeight); len(got) != len(rows) {
		t.Errorf("a desktop has %d rows; want all", len(got))
	}
}
