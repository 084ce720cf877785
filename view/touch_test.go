package view

import (
	"testing"

	"github.com/foretick/foretick/geom"
)

// A phone is a touch screen with the walker's controls.
type phone struct {
	Touchscreen
	size geom.Vec2
}

func newPhone() *phone {
	p := &phone{Touchscreen: Touchscreen{Device: NewDevice(0, 1)}, size: pixels(400, 866)}
	WalkerControls(p.Device, nil)
	p.frame()
	return p
}

func (p *phone) frame(events ...touchEvent) {
	p.apply(events, p.size)
	p.Device.Poll()
}

// on is an event at an offset from a control's middle.
func (p *phone) on(kind touchKind, finger int, name string, x, y float64) touchEvent {
	return touchEvent{kind, finger, p.Device.Button(name).Touch.Center(p.size).Add(pixels(x, y))}
}

func (p *phone) down(name string) bool { return p.Device.Button(name).Down() }

func (p *phone) aim() geom.Vec2 { return p.Device.Aim(nil, geom.Vec2{}) }

func TestThreeFingersMoveAimAndPressAtOnce(t *testing.T) {
	p := newPhone()
	p.frame(p.on(fingerLanded, 7, "Move", 0, 0), p.on(fingerLanded, 8, "Fire", 0, 0), p.on(fingerLanded, 9, "Jump", 0, 0))
	// The first finger slides right across the other controls.
	p.frame(p.on(fingerMoved, 7, "Move", 230, 0), p.on(fingerMoved, 8, "Fire", 0, -stickTravel))
	if p.Device.Move() != pixels(1, 0) || p.Device.LeftStick() != pixels(1, 0) || p.aim() != pixels(0, -1) {
		t.Errorf("it moves by %v and aims by %v; want right, and up", p.Device.Move(), p.aim())
	}
	if !p.down("Fire") || !p.down("Jump") || p.down("Sprint") || len(p.Taps()) > 0 {
		t.Error("want Fire and Jump alone to be down")
	}
	p.frame(p.on(fingerLifted, 7, "Move", 230, 0))
	if p.Device.Move() != (geom.Vec2{}) || !p.down("Fire") {
		t.Errorf("with one finger lifted it moves by %v; want it still, and firing", p.Device.Move())
	}
}

func TestATapWithinAFrameReachesATickWithItsAim(t *testing.T) {
	p := newPhone()
	p.frame(p.on(fingerLanded, 1, "Fire", -50, 0), p.on(fingerLifted, 1, "Fire", -50, 0))
	p.frame() // and still no tick
	for tick, want := range []bool{true, false} {
		if down := p.down("Fire"); down != want || p.aim() != pixels(-1, 0) {
			t.Errorf("tick %d has Fire %v and aims by %v; want %v, and left", tick, down, p.aim(), want)
		}
		p.frame()
	}
	if p.aim() != (geom.Vec2{}) {
		t.Errorf("afterwards it aims by %v", p.aim())
	}
}

func TestAHeldControlIsReleased(t *testing.T) {
	for name, disturb := range map[string]func(*phone){
		"by a cancelled touch":  func(p *phone) { p.frame(p.on(fingerCancelled, 1, "Jump", 0, 0)) },
		"by turning the phone":  func(p *phone) { p.size = pixels(866, 400) },
		"by the menu":           func(p *phone) { p.muted = true },
		"by chat":               func(p *phone) { p.Device.SetTyping(true) },
		"by hiding it":          func(p *phone) { p.Device.Button("Jump").Hidden = true },
		"by hiding all":         func(p *phone) { p.Hidden = true },
		"by the mouse":          func(p *phone) { p.frame(touchEvent{kind: otherDeviceUsed}) },
		"by its finger's reuse": func(p *phone) { p.frame(touchEvent{fingerLanded, 1, pixels(200, 200)}) },
	} {
		p := newPhone()
		p.frame(p.on(fingerLanded, 1, "Jump", 0, 0))
		was := p.down("Jump")
		disturb(p)
		p.frame(p.on(fingerMoved, 1, "Jump", 0, 0))
		if !was || p.down("Jump") {
			t.Errorf("%s: want Jump down and then up", name)
		}
	}
}

func TestAFingerThatLandedUnderTheMenuDoesNothing(t *testing.T) {
	p, spot := newPhone(), pixels(200, 200)
	p.muted = true
	p.frame(p.on(fingerLanded, 1, "Fire", 0, 0), touchEvent{fingerLanded, 2, spot})
	p.muted = false
	p.frame(p.on(fingerMoved, 1, "Fire", 40, 0), touchEvent{fingerLifted, 2, spot})
	if p.down("Fire") || p.aim() != (geom.Vec2{}) || len(p.Taps()) > 0 {
		t.Errorf("it fires, aims by %v or taps %v", p.aim(), p.Taps())
	}
}

func TestWhatCountsAsATap(t *testing.T) {
	button, free := menuButton().Center(pixels(400, 866)), pixels(200, 200)
	for name, c := range map[string]struct {
		from, to geom.Vec2
		end      touchKind
		menu     bool
		taps     int
	}{
		"on the field": {free, free.Add(pixels(5, 5)), fingerLifted, false, 1},
		"on a button":  {button, button, fingerLifted, true, 0},
		"a swipe":      {free, button, fingerLifted, false, 0},
		"cancelled":    {button, button, fingerCancelled, false, 0},
		"on a stick":   {pixels(84, 782), pixels(84, 782), fingerLifted, false, 0},
	} {
		p := newPhone()
		p.frame(touchEvent{fingerLanded, 1, c.from}, touchEvent{c.end, 1, c.to})
		if menu := p.Tapped(menuButton()); menu != c.menu || len(p.Taps()) != c.taps {
			t.Errorf("%s: the button has %v, and %d taps are left; want %v and %d", name, menu, len(p.Taps()), c.menu, c.taps)
		}
		if p.frame(); p.Tapped(menuButton()) || len(p.Taps()) > 0 {
			t.Errorf("%s: the tap came twice", name)
		}
	}
}

func TestTheControlsFollowTheLatestDevice(t *testing.T) {
	p := newPhone()
	if p.InUse() {
		t.Error("a desktop shows the controls before any touch")
	}
	p.frame(touchEvent{fingerLanded, 1, pixels(200, 200)})
	if _, pointing := p.Device.Pointer(); !p.InUse() || pointing {
		t.Errorf("after a touch, in use is %v and pointing %v", p.InUse(), pointing)
	}
	if p.frame(touchEvent{kind: otherDeviceUsed}); p.InUse() {
		t.Error("the mouse did not hide the controls")
	}
}

func TestTheWalkersControlsAreApartAndClearOfTheEdges(t *testing.T) {
	const edge = 20 // pixels, for a phone's round corners and its own swipes
	p := newPhone()
	for _, screen := range []geom.Vec2{pixels(400, 400), pixels(400, 866), pixels(866, 400)} {
		others := []Touch{menuButton()}
		for _, b := range p.Device.buttons {
			if !b.Touch.placed() {
				continue
			}
			if min(b.Touch.At.X, b.Touch.At.Y)-b.Touch.radius() < edge {
				t.Errorf("%s is too near an edge", b.Name)
			}
			for _, other := range others {
				if other.gap(screen, b.Touch.Center(screen)) < b.Touch.radius() {
					t.Errorf("on %v, %s overlaps %+v", screen, b.Name, other)
				}
			}
			others = append(others, b.Touch)
		}
	}
}
