//go:build !js

package browser_test

import (
	"fmt"
	"image"
	"math"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	arena "github.com/foretick/foretick/examples/arena/game"
	carball "github.com/foretick/foretick/examples/car-ball/game"
	platformer "github.com/foretick/foretick/examples/platformer/game"
	duel "github.com/foretick/foretick/examples/scifi-duel/game"
	urban "github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/match"
)

// widestName shows in the screenshots whether a name overprints anything.
const widestName = "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW"

// A phone's display in CSS pixels, and the short side of the screen that a game draws on it.
const phoneShort, phoneLong, screenShort = 390, 844, 400

// A handset is a tab that Chromium passes off as a phone. Places on it are in the game's pixels,
// from the left and the top, or if they are negative from the right and the bottom.
type handset struct {
	*tab
	display geom.Vec2
	density float64 // the device pixel ratio
}

func newHandset(t *testing.T) *handset {
	h := &handset{tab: newTab(t), density: 1}
	h.call("Emulation.setTouchEmulationEnabled", object{"enabled": true, "maxTouchPoints": 5}, nil)
	h.turn(phoneShort, phoneLong)
	return h
}

func (h *handset) turn(width, height float64) {
	h.display = geom.Vec2{X: width, Y: height}
	h.call("Emulation.setDeviceMetricsOverride", object{"width": width, "height": height, "deviceScaleFactor": h.density, "mobile": true}, nil)
}

// open waits for the game to uncover the page.
func (h *handset) open(url string) {
	h.visit(url)
	eventually(h.t, "the game to show", func() bool {
		return h.eval(`document.getElementById("cover")?.hidden && !!document.querySelector("canvas")`) == "true"
	})
	h.frames()
}

func at(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

// touch sends an event with a finger at each place.
func (h *handset) touch(event string, places ...geom.Vec2) {
	points := []object{}
	for id, p := range places {
		p = p.Scale(float64(phoneShort) / screenShort)
		if p.X < 0 {
			p.X += h.display.X
		}
		if p.Y < 0 {
			p.Y += h.display.Y
		}
		points = append(points, object{"id": id, "x": p.X, "y": p.Y})
	}
	h.call("Input.dispatchTouchEvent", object{"type": event, "touchPoints": points}, nil)
}

func (h *handset) tap(p geom.Vec2) {
	h.touch("touchStart", p)
	h.touch("touchEnd")
	h.frames()
}

// flick is a tap that lands and lifts between two frames, which Chromium's own events cannot promise.
func (h *handset) flick(p geom.Vec2) {
	p = p.Scale(float64(phoneShort) / screenShort).Add(h.display)
	h.call("Runtime.evaluate", object{"expression": fmt.Sprintf(`{
		const target = document.querySelector("canvas"), touch = new Touch({identifier: 9, target, clientX: %v, clientY: %v});
		for (const type of ["touchstart", "touchend"]) target.dispatchEvent(new TouchEvent(type, {changedTouches: [touch], bubbles: true}));
	}`, p.X, p.Y)}, nil)
}

// pictures takes one upright and one on its side, where it leaves the phone.
func (h *handset) pictures(name string) (portrait, landscape image.Image) {
	h.turn(phoneShort, phoneLong)
	portrait = h.picture(name + "-portrait")
	h.turn(phoneLong, phoneShort)
	return portrait, h.picture(name + "-landscape")
}

// deeds are what a server has seen of the one person in its match.
type deeds struct {
	mu     sync.Mutex
	seen   map[string]bool // since they were last forgotten
	at     geom.Vec2
	walked float64 // metres
}

// A witness names what holds on a tick, of the person and their pawn.
type witness func(c *foretick.Context, p foretick.PlayerID, pawn ecs.Entity) map[string]bool

func (d *deeds) watch(newGame func() *foretick.Game, tell witness) func() *foretick.Game {
	return func() *foretick.Game {
		g := newGame()
		g.AddSystem(foretick.Rules, "witness", func(c *foretick.Context) {
			for _, p := range match.Standings(c.World(), nil) {
				if pawn := players.PawnOf(c.World(), p.Player); !p.Bot && pawn != 0 {
					d.note(ecs.Get[foretick.Transform](c.World(), pawn).Pos.XY(), tell(c, p.Player, pawn))
				}
			}
		})
		return g
	}
}

func (d *deeds) note(pos geom.Vec2, facts map[string]bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if step := pos.Dist(d.at); step < 2 { // or else it is a respawn
		d.walked += step
	}
	d.at = pos
	d.seen["moved"] = d.walked > 2
	for fact, holds := range facts {
		d.seen[fact] = d.seen[fact] || holds
	}
}

func (d *deeds) forget() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.seen, d.walked = map[string]bool{}, 0
}

func (d *deeds) has(fact string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.seen[fact]
}

func (d *deeds) await(t *testing.T, facts ...string) {
	t.Helper()
	for _, fact := range facts {
		eventually(t, "the server to see: "+fact, func() bool { return d.has(fact) })
	}
}

// joinByPhone serves an example, and has a phone take a seat in it.
func joinByPhone(t *testing.T, example, name string, newGame func() *foretick.Game, tell witness, flags ...string) (*handset, *deeds) {
	dir, server := build(t, example), new(deeds)
	server.forget()
	host := newHost(t, server.watch(newGame, tell), append([]string{"serve", "-web-dir", dir}, flags...)...)
	h := newHandset(t)
	h.open(host.page + "?name=" + name)
	return h, server
}

// hold keeps fingers down until the server has seen every fact. They land again each second, since
// a control may have been hidden, and the first of them then pushes its stick another way.
func (h *handset) hold(server *deeds, fingers []geom.Vec2, facts ...string) {
	h.t.Helper()
	server.forget()
	push := at(50, 0)
	for _, fact := range facts {
		eventually(h.t, "the server to see: "+fact, func() bool {
			if server.has(fact) {
				return true
			}
			h.touch("touchStart", fingers...)
			h.touch("touchMove", append([]geom.Vec2{fingers[0].Add(push)}, fingers[1:]...)...)
			time.Sleep(time.Second)
			h.touch("touchEnd")
			push = push.Rotate(math.Pi / 2)
			return false
		})
	}
}

func TestUrbanDMPlaysByTouch(t *testing.T) {
	h, server := joinByPhone(t, "urban-dm", "Ada", urban.New, func(c *foretick.Context, p foretick.PlayerID, pawn ecs.Entity) map[string]bool {
		in := foretick.InputOf[urban.Input](c, p).Walker
		arms, _ := ecs.Read[combat.Shooter](c.World(), pawn)
		belt, armed := ecs.Read[urban.Belt](c.World(), pawn)
		moving, up := in.Move != geom.Vec2{}, math.Abs(geom.AngleDiff(in.Yaw, -math.Pi/2)) < 0.1
		return map[string]bool{
			"playing":     match.State(c.World()).Phase == components.Playing && !urban.Opening.Playhead(c).Active(),
			"fired":       arms.FiredAt != 0,
			"threw":       armed && belt.ReadyAt > c.Tick(),
			"all at once": moving && up && in.Buttons.Has(components.Fire) && in.Buttons.Has(components.Sprint),
			"pushing":     moving,
			"at rest":     !moving,
		}
	}, "-bots", "3")
	stick, fireUp, sprint, grenade, menu := at(84, -84), at(-84, -130), at(-176, -114), at(-48, -178), at(-31, 31)
	server.await(t, "playing")
	h.hold(server, []geom.Vec2{stick, fireUp, sprint}, "moved", "fired", "all at once")
	portrait, landscape := h.pictures("phone")
	requireScene(t, portrait)
	requireScene(t, landscape)
	h.hold(server, []geom.Vec2{stick, fireUp, sprint}, "moved", "all at once")
	eventually(t, "a tap within one frame to throw a grenade", func() bool {
		h.flick(grenade)
		time.Sleep(300 * time.Millisecond)
		return server.has("threw")
	})

	push := func() {
		eventually(t, "the stick to be pushed", func() bool {
			server.forget()
			h.touch("touchStart", stick.Add(at(50, 0)))
			time.Sleep(500 * time.Millisecond)
			if server.has("pushing") {
				return true
			}
			h.touch("touchEnd")
			return false
		})
		server.forget()
	}
	push()
	h.touch("touchCancel")
	server.await(t, "at rest")
	push()
	h.turn(phoneShort, phoneLong)
	server.await(t, "at rest")
	h.touch("touchEnd")

	h.tap(at(-31, 81))
	h.pictures("phone-urban-dm-scores")
	h.tap(at(-31, 81))
	h.tap(menu)
	server.forget()
	h.touch("touchStart", stick.Add(at(50, 0)))
	h.picture("phone-urban-dm-menu")
	time.Sleep(time.Second)
	if server.has("pushing") {
		t.Error("the stick works under the menu, or the menu's button did not open it")
	}
}

func TestSciFiDuelPlaysByTouch(t *testing.T) {
	h, server := joinByPhone(t, "scifi-duel", widestName, duel.New, func(c *foretick.Context, p foretick.PlayerID, pawn ecs.Entity) map[string]bool {
		in := foretick.InputOf[duel.Input](c, p)
		arms, _ := ecs.Read[duel.Armament](c.World(), pawn)
		return map[string]bool{
			"launched":    in.Torpedo && arms.TorpedoAt > duel.Guns.Now(c),
			"all at once": in.Thrust != geom.Vec2{} && in.Fire && in.Torpedo && math.Abs(geom.AngleDiff(in.Aim, -math.Pi/2)) < 0.1,
		}
	}, "-mode", "melee", "-model", "server", "-bots", "7")
	h.hold(server, []geom.Vec2{at(84, -84), at(-84, -130), at(-182, -52)}, "moved", "launched", "all at once")
	h.pictures("phone-scifi-duel")
	h.tap(at(-31, 81))
	h.pictures("phone-scifi-duel-scores")
}

func TestArenaPlaysByTouch(t *testing.T) {
	h, server := joinByPhone(t, "arena", widestName, arena.New, func(c *foretick.Context, p foretick.PlayerID, pawn ecs.Entity) map[string]bool {
		caster, _ := ecs.Read[abilities.Caster](c.World(), pawn)
		_, recharging := caster.Slots[1].Charges(c)
		return map[string]bool{
			"joined": true,
			"picked": arena.ChoiceOf(c.World(), p).Hero == arena.Ranger,
			"bought": arena.PurseOf(c.World(), p).Owned[0] > 0,
			"cast":   recharging > 0,
		}
	}, "-mode", arena.Practice)
	until := func(fact string, act func()) {
		eventually(t, "the server to see: "+fact, func() bool {
			act()
			time.Sleep(500 * time.Millisecond)
			return server.has(fact)
		})
	}
	server.await(t, "joined")
	time.Sleep(time.Second) // the cards have no place until they have been drawn
	h.pictures("phone-arena-pick")
	if server.has("picked") {
		t.Fatal("the seat began with the hero that a tap should pick")
	}
	until("picked", func() { h.tap(at(400, 250)) })
	h.tap(at(46, -180))
	h.pictures("phone-arena-shop")
	until("bought", func() { h.tap(at(300, 140)) })
	h.tap(at(46, -180))
	h.hold(server, []geom.Vec2{at(84, -84)}, "moved")
	until("cast", func() {
		h.touch("touchStart", at(-174, -48))
		h.touch("touchMove", at(-130, -60))
		h.picture("phone-arena-aim")
		h.touch("touchEnd")
	})
	server.forget()
	until("moved", func() { h.tap(at(560, 200)) })
	h.pictures("phone-arena")
	h.tap(at(-31, 81))
	h.pictures("phone-arena-scores")
}

func TestCarBallPlaysByTouch(t *testing.T) {
	h, server := joinByPhone(t, "car-ball", widestName, carball.New, func(c *foretick.Context, p foretick.PlayerID, pawn ecs.Entity) map[string]bool {
		in := foretick.InputOf[carball.Input](c, p)
		car, _ := ecs.Read[carball.Car](c.World(), pawn)
		return map[string]bool{"all at once": in.Throttle > 0 && in.Steer != 0 && car.Boosting}
	}, "-bots", "3")
	h.hold(server, []geom.Vec2{at(84, -84), at(-68, -68), at(-56, -156)}, "all at once", "moved")
	h.pictures("phone-car-ball")
}

// showsMenuButton looks for anything light in the top right corner of a dark picture.
func showsMenuButton(picture image.Image) bool {
	const side = 56 // pixels
	for i := range side * side {
		if red, _, _, _ := picture.At(picture.Bounds().Dx()-1-i%side, i/side).RGBA(); red > 0x8000 {
			return true
		}
	}
	return false
}

func TestThePlatformerPlaysByTouch(t *testing.T) {
	h, server := joinByPhone(t, "platformer", widestName, platformer.New, func(c *foretick.Context, p foretick.PlayerID, pawn ecs.Entity) map[string]bool {
		in := foretick.InputOf[platformer.Input](c, p)
		body, _ := ecs.Read[platformer.Body](c.World(), pawn)
		runner, _ := ecs.Read[platformer.Runner](c.World(), pawn)
		return map[string]bool{"jumped while running": in.Run != 0 && body.Fall < 0, "fired": runner.Loaded > c.Tick()}
	})
	if !showsMenuButton(h.picture("phone-platformer-untouched")) {
		t.Error("a phone shows no controls before it is touched")
	}
	h.density = 3 // this game is the cheapest to draw so finely
	h.turn(phoneShort, phoneLong)
	h.hold(server, []geom.Vec2{at(76, -76), at(-62, -62), at(-50, -140)}, "moved", "jumped while running", "fired")
	h.pictures("phone-platformer")
	h.density = 1
	h.turn(phoneShort, phoneLong)
	h.key("keyDown", 'D')
	eventually(t, "a key to hide the controls", func() bool { return !showsMenuButton(h.picture("phone-platformer-keys")) })
}

// playAlone is for an example that has no server which takes browsers.
func playAlone(t *testing.T, example, query string) *handset {
	static := httptest.NewServer(http.FileServer(http.Dir(build(t, example))))
	t.Cleanup(static.Close)
	h := newHandset(t)
	h.open(static.URL + "?offline&name=" + widestName + query)
	return h
}

func requireMovement(t *testing.T, r foretick.Report) {
	if len(r.Players) == 0 || r.Players[0].MetresMoved < 2 {
		t.Errorf("the report has %+v; want a player who moved", r.Players)
	}
}

func TestTheWalkersOwnControlsPlayMinimalByTouch(t *testing.T) {
	h := playAlone(t, "minimal", "&for=10s")
	h.touch("touchStart", at(134, -84))
	time.Sleep(2 * time.Second)
	h.touch("touchEnd")
	h.pictures("phone-minimal")
	requireMovement(t, h.report())
}

func TestHordePlaysByTouch(t *testing.T) {
	h := playAlone(t, "horde", "")
	play, class, ready, leave, quit := at(433, 185), at(44, -36), at(-44, -36), at(-31, 71), at(433, 243)
	h.pictures("phone-horde-title")
	h.tap(play)
	time.Sleep(time.Second)
	h.tap(class)
	h.pictures("phone-horde-lobby")
	h.tap(ready)
	for _, push := range []geom.Vec2{at(134, -84), at(34, -84), at(84, -134)} {
		time.Sleep(300 * time.Millisecond)
		h.touch("touchStart", push, at(-76, -76))
		time.Sleep(time.Second)
		h.touch("touchEnd")
	}
	h.pictures("phone-horde")
	h.tap(leave)
	h.tap(quit)
	requireMovement(t, h.report())
}
