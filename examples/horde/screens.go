package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/horde/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/view"
)

const keysHint = "WASD and Space,  arrows and Enter,  or a gamepad"

// backdrop draws bugs that circle the screen.
func (w *window) backdrop() {
	w.screen.Fill(ink(night, 1))
	w.batch.Sprite(w.art.Glow, view.Pose{Pos: xy(w.middle(), w.titleY(330)), Scale: 13, Stretch: 1.4, Tint: ink(0x8a5a40, 0.45)})
	r, seconds := rng.New(1), float64(w.now.UnixMilli()%3_600_000)/1000
	for range 260 {
		radius, breed := r.Range(390, 760), game.Breed(max(r.IntN(12)-9, 0))
		walked := r.Range(0, 9000) + seconds*r.Range(20, 45)
		way := xy(radius, 0).Rotate(walked / radius)
		shade := uint32(255 - (radius-390)/2)
		w.batch.Sprite(w.bugSprite(breed, walked), view.Pose{Pos: w.size.Scale(0.5).Add(way.Scale(w.scale())), Yaw: way.Angle() + math.Pi/2, Tint: ink(shade*0x010101, 1)})
	}
}

func (w *window) panel(p plate, edge uint32) {
	corner := p.top.Sub(xy(p.size.X/2, 0))
	w.batch.Rect(corner.Sub(xy(2, 2)), p.size.Add(xy(4, 4)), ink(edge, 1))
	w.batch.Rect(corner, p.size, ink(card, 1))
}

func (w *window) heading(title, line string, rgb uint32) {
	const leaveButton = 62 // pixels from the right
	top := 84.0
	if w.compact {
		top = barHeight + 4
	}
	w.batch.Rect(xy(0, 0), w.size, ink(night, 0.78))
	w.text(title, xy(w.middle(), top), 54, rgb)
	w.paragraph(line, xy(w.middle(), top+72*w.scale()), w.size.X-2*leaveButton, 18, dim)
}

func (w *window) drawTitle() {
	w.backdrop()
	middle := w.middle()
	w.text("HORDE", xy(middle, w.titleY(96)), 120, gold)
	w.text("Dig in. Hold out. Spend the gems.", xy(middle, w.titleY(236)), 20, white)
	labels := map[string]string{playAlone: "Play", hostMatch: "Host   ‹ " + string(w.model) + " ›", joinMatch: "Join   " + w.address, quitGame: "Quit"}
	for i, row := range titleRows() {
		p, edge, color := w.titleCard(i), uint32(card), uint32(dim)
		if i == w.row {
			edge, color = gold, white
		}
		w.panel(p, edge)
		w.text(labels[row], p.at(0, 9), 22/w.scale(), color)
	}
	if p := w.vault.progress(); p != (game.Progress{}) {
		w.text(fmt.Sprintf("Best wave %d     Gems %d", p.BestWave, p.Gems), xy(middle, w.titleY(552)), 18, jewel)
	}
	if !w.thumbs.InUse() {
		w.text(keysHint, xy(middle, w.titleY(596)), 16, dim)
	}
}

func (w *window) drawConnecting() {
	w.backdrop()
	status := w.session.Status()
	w.text(fmt.Sprintf("%v  %s", status.State, status.Address), xy(w.middle(), w.titleY(320)), 24, white)
	w.text("Esc goes back", xy(w.middle(), w.titleY(366)), 16, dim)
}

func (w *window) portrait(m game.Member, at geom.Vec2, scale float64) {
	w.batch.Sprite(w.art.Face, view.Pose{Pos: at, Scale: scale})
	w.batch.Sprite(w.art.Hat, view.Pose{Pos: at, Scale: scale, Tint: ink(seatColor(m.Seat), 1)})
	w.batch.Sprite([game.Classes]view.Sprite{w.art.Gun, w.art.Lance, w.art.Sprayer}[m.Class], view.Pose{Pos: at, Scale: scale})
}

func (w *window) readiness(m game.Member, at geom.Vec2) {
	if m.Ready {
		w.text("READY", at, 20, jewel)
	} else {
		w.text("not ready", at.Add(xy(0, 3)), 16, dim)
	}
}

func (w *window) drawLobby(world *ecs.World) {
	line := "Left and right pick a class. The wave starts when everyone here is ready."
	if w.thumbs.InUse() {
		line = "Miners fire by themselves. Hold Dig against rock: ore pays."
	}
	if address := w.session.Status().Address; address != "" {
		line += "  Others join at " + address
	}
	w.heading("THE CREW", line, gold)
	crew := game.Crew(world)
	seats := uint8(game.Seats)
	if w.compact && len(crew) == 1 {
		seats = crew[0].Seat + 1 // a phone has no keys for others to join by
	}
	for seat := range seats {
		p := w.place(row{count: int(seats), size: xy(230, 340), top: 214, gap: 30}, int(seat))
		i := slices.IndexFunc(crew, func(m game.Member) bool { return m.Seat == seat })
		if i < 0 {
			w.panel(p, card)
			w.text("Empty", p.at(0, 134), 22, stone)
			w.text("Space, Enter or A joins", p.at(0, 170), 16, dim)
			continue
		}
		m, kit := crew[i], crew[i].Class.Kit()
		w.panel(p, seatColor(seat))
		w.portrait(m, p.at(0, 126), p.scale)
		if state := components.StateOf(world, m.Player); state != nil {
			w.text(w.font.Fit(state.Name.String(), p.size.X-16, w.style(20, white)), p.at(0, 14), 20, seatColor(seat))
		}
		w.text("‹  "+kit.Name+"  ›", p.at(0, 220), 24, white)
		w.paragraph(kit.Blurb, p.at(0, 254), p.size.X, 16, dim)
		w.readiness(m, p.at(0, 298))
	}
	if w.compact {
		return
	}
	middle := w.middle()
	w.text("Miners fire by themselves. Hold the button against rock to dig: ore pays, and a tunnel is easy to hold.", xy(middle, 588), 17, white)
	w.text("X, Backspace or Back leaves     G starts now (host)     P pauses (offline)     F3 network     Esc title", xy(middle, 622), 15, dim)
}

// roll draws the crew in a row, with who is ready.
func (w *window) roll(crew []game.Member) {
	for i, m := range crew {
		at := xy(w.middle()+(float64(i)-float64(len(crew)-1)/2)*130*w.scale(), 580)
		if w.compact {
			at.Y = w.size.Y - 64
		}
		w.portrait(m, at, 0.5*w.scale())
		w.readiness(m, at.Add(xy(0, 46*w.scale())))
	}
}

func (w *window) drawShop(world *ecs.World) {
	wave, progress := ecs.Resource[game.Run](world).Wave, ecs.Resource[game.Progress](world)
	w.heading(fmt.Sprintf("WAVE %d HELD", wave), fmt.Sprintf("The crew has %d gems. Upgrades are for everyone, and last from run to run.", progress.Gems), gold)
	for i, ware := range [game.Upgrades]struct {
		name, blurb string
		icon        view.Sprite
	}{
		game.Powder: {"Powder", "Harder shots", w.art.Powder}, game.Trigger: {"Trigger", "Faster shots", w.art.Trigger},
		game.Boots: {"Boots", "Quicker feet", w.art.Boots}, game.Helmet: {"Helmet", "One more heart", w.art.Helmet},
	} {
		p, u := w.shopCard(i), game.Upgrade(i)
		w.panel(p, card)
		w.batch.Sprite(ware.icon, view.Pose{Pos: p.at(0, 70), Scale: p.scale})
		for level := range game.MaxLevel {
			color := uint32(night)
			if level < progress.Levels[u] {
				color = gold
			}
			w.batch.Rect(p.at(float64(level)*18-70, 198), xy(14, 8).Scale(p.scale), ink(color, 1))
		}
		w.text(ware.name, p.at(0, 132), 24, white)
		w.text(ware.blurb, p.at(0, 166), 16, dim)
		switch price := fmt.Sprintf("%d gems", progress.Price(u)); {
		case progress.Levels[u] == game.MaxLevel:
			w.text("Sold out", p.at(0, 226), 20, stone)
		case progress.CanBuy(u):
			w.text(price, p.at(0, 226), 20, jewel)
		default:
			w.text(price, p.at(0, 226), 20, stone)
		}
	}
	last := w.shopCard(int(game.Upgrades))
	w.panel(last, card)
	w.batch.Sprite(w.art.BeetleA, view.Pose{Pos: last.at(0, 70), Yaw: math.Pi / 2, Scale: 1.5 * last.scale})
	w.text("Go on", last.at(0, 132), 24, white)
	w.text(fmt.Sprintf("Ready for wave %d", wave+1), last.at(0, 166), 16, dim)
	for _, s := range w.seats {
		if m := game.MinerOf(world, s.player); m != nil && s.device != touchScreen {
			tip := w.shopCard(s.cursor).at((float64(m.Seat)-1.5)*36, -4)
			w.batch.Polygon(ink(seatColor(m.Seat), 1), tip, tip.Add(xy(-14, -22)), tip.Add(xy(14, -22)))
		}
	}
	w.roll(game.Crew(world))
}

func (w *window) drawOver(world *ecs.World) {
	run, progress := ecs.Resource[game.Run](world), ecs.Resource[game.Progress](world)
	w.heading("OVERRUN", "The gems and upgrades stay. Press the button for a new cave.", blood)
	for i, figure := range []struct {
		label string
		value int
	}{{"wave reached", run.Wave}, {"bugs squashed", run.Kills}, {"best wave held", progress.BestWave}, {"gems kept", progress.Gems}} {
		p := w.place(row{count: 4, size: xy(190, 150), top: 280, gap: 30}, i)
		w.panel(p, card)
		w.text(fmt.Sprint(figure.value), p.at(0, 26), 54, white)
		w.text(figure.label, p.at(0, 104), 17, dim)
	}
	w.roll(game.Crew(world))
}
