package main

import (
	"fmt"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/view"
)

// vitalsHeight is in pixels.
const vitalsHeight = 58

// A hud draws one frame's text and gauges, in pixels.
type hud struct {
	*scene
	*view.Frame
	screen *ebiten.Image
	world  *ecs.World
	layout layout
}

func (h *hud) text(line string, at geom.Vec2, style view.Style) float64 {
	return h.Font.Draw(h.screen, line, at, style)
}

// box is drawn at once, so that text can go over it.
func (h *hud) box(at, size geom.Vec2, c color.NRGBA) {
	h.batch.Rect(at, size, c)
	h.batch.Flush(h.screen)
}

// name is a player's name, cut to a width.
func (h *hud) name(p foretick.PlayerID, width float64, style view.Style) string {
	return h.FitName(p, game.NameOf(h.world, p), width, style)
}

func (h *hud) corner() geom.Vec2 { return cornerOf(h.Frame) }

func (h *hud) draw() {
	h.standings = match.Standings(h.world, h.standings)
	h.drawLabels()
	h.drawHits()
	if !h.drawOpening() {
		h.drawPanels()
	}
	if len(h.Devices) > 0 {
		if pointer, pointing := h.Devices[0].Pointer(); pointing {
			h.batch.Sprite(h.sprites.Crosshair, view.Pose{Pos: pointer, Scale: 1.1, Tint: gold})
		}
	}
	h.batch.Flush(h.screen)
}

func (h *hud) drawPanels() {
	if h.layout.compact && h.drawAlone() {
		return
	}
	h.drawTop()
	if roaming(h.Frame) {
		h.drawInventory()
	}
	h.drawKillFeed()
	h.drawRadar()
	if !h.layout.compact {
		h.drawTopTen(xy(margin, 210))
	}
	h.drawChat()
	for i, p := range h.Watched {
		h.drawVitals(p, i)
	}
	if h.Page == tiersTitle {
		h.drawTiers()
	} else if h.Debug && !h.layout.compact {
		h.drawLegend()
	}
	if h.wantsScores() {
		h.drawScoreboard()
	} else {
		h.drawBanner()
		h.killCam.draw(h)
	}
	if len(h.Devices) > 0 && !h.layout.compact {
		h.drawHelp()
	}
}

func (h *hud) drawTop() {
	if roaming(h.Frame) {
		h.drawStanding()
	} else {
		h.drawClock()
	}
}

// drawAlone draws what has a phone's screen to itself, and reports whether there is any such thing.
func (h *hud) drawAlone() bool {
	switch {
	case h.chat.box.Typing():
		// The on-screen keyboard covers the lower half.
		h.chat.box.Draw(h.screen, h.Font, xy(margin, 0.4*h.Camera.Screen.Y), h.Camera.Screen.X-margin-buttonColumn)
	case h.board == topTenBoard:
		h.drawTop()
		h.drawTopTen(xy(h.layout.clockX-topTenWidth/2, belowClock))
	case h.wantsScores():
		h.drawTop()
		h.drawScoreboard()
	default:
		return false
	}
	return true
}

// drawLabels puts a name and a health bar over each of the others, and a prompt on a door in reach.
func (h *hud) drawLabels() {
	const barWidth = 36
	use := "E  "
	if h.Touch.InUse() {
		use = "Use: "
	}
	for q := ecs.NewFilter1[components.Health](h.world).With(ecs.Type[players.Pawn]()).Without(ecs.Type[components.Dead]()).Query(); q.Next(); {
		pos, ok := view.PlaceOf(h.Context, q.Entity())
		owner := h.Context.OwnerOf(q.Entity())
		if !ok || !h.Camera.Sees(pos, 1) {
			continue
		}
		if door := game.DoorNear(h.world, pos.WithZ(0)); door != 0 && len(h.Devices) > 0 && h.Context.IsLocal(owner) {
			at, _ := view.PlaceOf(h.Context, door)
			h.text(use+"door", h.Camera.ToScreen(at).Add(xy(0, 12)), view.Style{Size: 14, Bold: true, Align: view.Center, Shadow: true})
		}
		if car := game.CarNear(h.world, pos.WithZ(0)); car != 0 && len(h.Devices) > 0 && h.Context.IsLocal(owner) {
			at, _ := view.PlaceOf(h.Context, car)
			h.text(use+"drive", h.Camera.ToScreen(at), view.Style{Size: 14, Bold: true, Align: view.Center, Shadow: true})
		}
		if h.Watches(owner) && len(h.Watched) == 1 {
			continue
		}
		at, health := h.Camera.ToScreen(pos).Sub(xy(barWidth/2, 0.9*h.Camera.Zoom())), q.Get()
		h.batch.Rect(at.Sub(xy(1, 1)), xy(barWidth+2, 6), ink)
		h.batch.Rect(at, xy(barWidth*health.Current/max(health.Max, 1), 4), colourOf(owner))
		style := view.Style{Size: 13, Bold: true, Align: view.Center, Shadow: true}
		h.text(h.name(owner, h.layout.name, style), at.Add(xy(barWidth/2, -18)), style)
	}
	h.batch.Flush(h.screen)
}

// drawVitals draws the i'th of the panels that stand side by side at the bottom.
func (h *hud) drawVitals(p foretick.PlayerID, i int) {
	const height = vitalsHeight
	width := h.layout.vitalsWidth
	barWidth, weaponX := width-230, width-190
	pawn := players.PawnOf(h.world, p)
	health, arms, belt := ecs.Get[components.Health](h.world, pawn), ecs.Get[combat.Shooter](h.world, pawn), ecs.Get[game.Belt](h.world, pawn)
	at := h.layout.vitals.Add(xy((float64(i)-float64(len(h.Watched))/2)*(width+8)+4, 0))
	if ecs.Has[game.Car](h.world, pawn) {
		h.drawDashboard(at, pawn)
	}
	if health == nil || arms == nil || belt == nil {
		return
	}
	h.batch.Rect(at, xy(width, height), ink)
	h.batch.Rect(at, xy(4, height), colourOf(p))
	vigour, share := green, health.Current/max(health.Max, 1)
	if share < 0.35 {
		vigour = red
	}
	h.batch.Rect(at.Add(xy(16, 38)), xy(barWidth, 9), view.Fade(grey, 0.25))
	h.box(at.Add(xy(16, 38)), xy(barWidth*share, 9), vigour)
	quiet := view.Style{Size: 14, Color: grey}
	h.text(h.name(p, barWidth-48, quiet), at.Add(xy(16, 14)), quiet)
	h.text(fmt.Sprint(math.Ceil(health.Current)), at.Add(xy(16+barWidth, 5)), view.Style{Size: 26, Bold: true, Color: vigour, Align: view.Right})

	slot := arms.InHand()
	weapon, _ := combat.WeaponOf(h.Context.Game(), slot.Weapon)
	if arms.Reloading {
		weapon.Name = "Reloading"
	}
	h.text(weapon.Name, at.Add(xy(weaponX, 14)), quiet)
	// A server tells only their owner what a player carries.
	if !h.Context.IsLocal(p) && h.Session.Playback() == nil {
		return
	}
	h.drawFitness(pawn, at.Add(xy(16, 50)), barWidth)
	const roundsWidth = 130
	each := roundsWidth / float64(max(weapon.Magazine, 1))
	for n := range weapon.Magazine {
		round := gold
		if n >= int(slot.Loaded) {
			round = view.Fade(grey, 0.25)
		}
		h.batch.Rect(at.Add(xy(weaponX+math.Round(float64(n)*each), 38)), xy(math.Floor(each)-2, 9), round)
	}
	if !arms.Reloading {
		spare := h.text(fmt.Sprint(" ", slot.Reserve), at.Add(xy(weaponX+roundsWidth, 15)), view.Style{Size: 14, Color: grey, Align: view.Right})
		h.text(fmt.Sprint(slot.Loaded), at.Add(xy(weaponX+roundsWidth-spare, 5)), view.Style{Size: 26, Bold: true, Align: view.Right})
	}
	for n := range game.BeltSize {
		pose := view.Pose{Pos: at.Add(xy(width-38+20*float64(n), height/2+2)), Scale: 0.95}
		if n >= int(belt.Grenades) {
			pose.Tint = view.Fade(grey, 0.25)
		}
		h.batch.Sprite(h.sprites.Grenade, pose)
	}
}

func (h *hud) drawLegend() {
	at := xy(h.Camera.Screen.X/2-200, 76)
	h.box(at, xy(400, 24), ink)
	h.batch.Circle(at.Add(xy(16, 12)), 6, 1.5, cyan)
	h.batch.Circle(at.Add(xy(186, 12)), 6, 2.5, red)
	h.text("the server's position", at.Add(xy(30, 4)), view.Style{Size: 13})
	h.text("your last shot's rewound hitbox", at.Add(xy(200, 4)), view.Style{Size: 13})
}

// drawHelp lists the controls through the warm-up, and a newcomer's first seconds.
func (h *hud) drawHelp() {
	const seconds = 12
	if h.clock > seconds && match.State(h.world).Phase != components.Warmup {
		return
	}
	const width, lineHeight = 190, 19
	keys := [...][2]string{
		{"WASD", "move"}, {"Left click", "fire"}, {"Right click", "grenade"}, {"Space", "jump"}, {"Shift, C", "sprint, crouch"},
		{"R, Q", "reload, swap"}, {"E", "door"}, {"Tab, Enter", "scores, chat"}, {"F3", "net graph"}, {"F4", "worse link"}, {"Esc", "menu"},
	}
	if roaming(h.Frame) {
		keys[6] = [2]string{"E, 3, 4", "car, heal, refuel"}
	}
	size := xy(width, lineHeight*float64(len(keys))+14)
	at := h.corner().Sub(size).Sub(xy(0, h.layout.radarSide+8))
	h.box(at, size, ink)
	for i, key := range keys {
		y := 8 + lineHeight*float64(i)
		h.text(key[0], at.Add(xy(82, y)), view.Style{Size: 13, Bold: true, Color: gold, Align: view.Right})
		h.text(key[1], at.Add(xy(92, y)), view.Style{Size: 13})
	}
}

// drawFitness draws a pawn's stamina as a thin bar, in the colour of the effect that it is under.
func (h *hud) drawFitness(pawn ecs.Entity, at geom.Vec2, width float64) {
	set, fit := ecs.Read[presets.Combat](h.world, pawn)
	if !fit {
		return
	}
	colour := grey
	switch {
	case set.Armour > 0:
		colour = cyan
		label := at.Sub(xy(12, 70))
		if h.layout.upright {
			label.Y = at.Y + 12 // the clock is above
		}
		h.text(fmt.Sprintf("ADRENALINE  %.0f%% armour", set.Armour), label, view.Style{Size: 13, Bold: true, Color: cyan, Shadow: true})
	case effects.Stacks(h.world, pawn, game.Winded) > 0:
		colour = red
	}
	h.batch.Rect(at, xy(width, 3), view.Fade(colour, 0.25))
	h.box(at, xy(width*set.Stamina/set.MaxStamina, 3), colour)
}
