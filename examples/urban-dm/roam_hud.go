package main

import (
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/view"
)

// A bagNote is a change to the inventory, in words.
type bagNote struct {
	text   string
	colour color.NRGBA
	at     float64
}

func (s *scene) inventoryChanged(f *view.Frame, c foretick.Change[game.Inventory]) {
	// Offline and among peers this world has everyone's.
	if c.Kind == foretick.Removed || f.Context.OwnerOf(c.Entity) != f.Following {
		return
	}
	for item := range c.New.Items.Changes(&c.Old.Items) {
		note, gain := bagNote{colour: green, at: s.clock}, int(item.New.Count)-int(item.Old.Count)
		switch {
		case item.Kind == foretick.Removed:
			note.text, note.colour = fmt.Sprintf("%v: none left", item.Old.Kind), red
		case item.Kind == foretick.Added || item.New.Kind != item.Old.Kind:
			note.text = fmt.Sprintf("New: %v × %d", item.New.Kind, item.New.Count)
		default:
			note.text, note.colour = fmt.Sprintf("%v %+d", item.New.Kind, gain), gold
		}
		if s.bagNotes = append(s.bagNotes, note); gain > 0 {
			s.sounds.Play(f, soundPickup, 0.6)
		}
	}
}

// drawStanding draws the wanted level, honour and bounty.
func (h *hud) drawStanding() {
	const width, height = 220, 54
	honor := ecs.Get[presets.Honor](h.world, players.ControllerOf(h.world, h.Following))
	if honor == nil {
		return
	}
	at := xy(h.layout.clockX, margin)
	h.batch.Rect(at.Sub(xy(width/2, 0)), xy(width, height), ink)
	for n := 0.0; n < honor.MaxWantedLevel; n++ {
		shine, middle := view.Fade(grey, 0.3), at.Add(xy(30*(n-(honor.MaxWantedLevel-1)/2), 19))
		if n < honor.WantedLevel {
			shine = gold
		}
		for point := range 5 {
			a := float64(point)*2*math.Pi/5 - math.Pi/2
			h.batch.Polygon(shine, middle, middle.Add(heading(a-math.Pi/5).Scale(5)), middle.Add(heading(a).Scale(12)), middle.Add(heading(a+math.Pi/5).Scale(5)))
		}
	}
	h.batch.Flush(h.screen)
	h.text(fmt.Sprintf("HONOR %.0f     BOUNTY $%.0f", math.Floor(honor.Honor), honor.Bounty), at.Add(xy(0, 36)), view.Style{Size: 12, Color: grey, Align: view.Center})
}

// drawInventory draws a row of slots beside the radar, or on a phone under it.
func (h *hud) drawInventory() {
	bag := ecs.Get[game.Inventory](h.world, players.ControllerOf(h.world, h.Following))
	if bag == nil {
		return
	}
	slot, keys := 58.0, [...]string{game.Medkit: "3", game.FuelCan: "4", game.Cash: ""}
	first, step := h.corner().Sub(xy(h.layout.radarSide+8+slot, slot)), -(slot + 4)
	notes := first.Add(xy(slot, 0))
	if h.layout.compact {
		slot = 40
		first, step = h.layout.radar.Add(xy(0, h.layout.radarSide+4)), slot+4
		notes = h.layout.chat.Add(xy(h.layout.chatWidth, 0))
		clear(keys[:])
	}
	for i, item := range bag.Items.All() {
		at := first.Add(xy(float64(i)*step, 0))
		h.box(at, xy(slot, slot), ink)
		h.batch.Sprite(h.itemSprite(item.Kind), view.Pose{Pos: at.Add(xy(slot/2, 0.41*slot)), Scale: 0.012 * slot})
		h.batch.Flush(h.screen)
		h.text(fmt.Sprint(item.Count), at.Add(xy(slot-5, slot-19)), view.Style{Size: 15, Bold: true, Align: view.Right})
		h.text(keys[item.Kind], at.Add(xy(4, 2)), view.Style{Size: 12, Color: gold})
	}
	h.drawBagNotes(notes)
}

// drawBagNotes draws the latest changes to the inventory, upwards from their bottom right corner.
func (h *hud) drawBagNotes(right geom.Vec2) {
	const seconds = 4
	h.bagNotes = slices.DeleteFunc(h.bagNotes, func(n bagNote) bool { return h.clock > n.at+seconds })
	for i, n := range h.bagNotes {
		style := view.Style{Size: 15, Bold: true, Color: view.Fade(n.colour, n.at+seconds-h.clock), Align: view.Right}
		at, width := right.Sub(xy(0, 28*float64(len(h.bagNotes)-i))), h.Font.Width(n.text, style)+16
		h.box(at.Sub(xy(width, 0)), xy(width, 25), ink)
		h.text(n.text, at.Add(xy(-8, 4)), style)
	}
}

// drawDashboard takes the place of a driver's vitals.
func (h *hud) drawDashboard(at geom.Vec2, car ecs.Entity) {
	barWidth := math.Floor((h.layout.vitalsWidth - 152) / 3)
	v, speed := ecs.Get[presets.Vehicle](h.world, car), ecs.Get[game.Car](h.world, car).Speed
	h.box(at, xy(h.layout.vitalsWidth, vitalsHeight), ink)
	h.text(fmt.Sprintf("%.0f", math.Abs(speed)*3.6), at.Add(xy(62, 12)), view.Style{Size: 30, Bold: true, Align: view.Right})
	h.text("km/h", at.Add(xy(66, 27)), view.Style{Size: 13, Color: grey})
	for i, gauge := range [...]struct {
		name   string
		share  float64
		colour color.NRGBA
	}{{"Fuel", v.Fuel / max(v.MaxFuel, 1), gold}, {"Boost", v.Boost / max(v.MaxBoost, 1), cyan}, {"Body", v.Health / max(v.MaxHealth, 1), green}} {
		bar := at.Add(xy(114+float64(i)*(barWidth+12), 36))
		h.batch.Rect(bar, xy(barWidth, 9), view.Fade(grey, 0.25))
		h.box(bar, xy(barWidth*gauge.share, 9), gauge.colour)
		h.text(gauge.name, bar.Sub(xy(0, 22)), view.Style{Size: 14, Color: grey})
	}
}
