package main

import (
	"log/slog"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/view"
)

const (
	// killCamLength fits, with killCamWait, in the time before a respawn.
	killCamLength = 2100 * time.Millisecond
	// killCamWait is how many seconds after a death it starts, so that it ends with the fall.
	killCamWait = 0.3
)

// A killCam shows a player their last seconds again, while they wait to respawn.
type killCam struct {
	*view.Flashback
	// past is a scene of its own, so that its sparks and marks stay out of the live one.
	past   *scene
	killer foretick.PlayerID
	// dead is how many seconds the followed player has been.
	dead float64
}

func newKillCam(live *scene) *killCam {
	past := &scene{sprites: live.sprites, batch: live.batch, sounds: live.sounds}
	newGame := func() *foretick.Game {
		g := game.New()
		past.listen(g)
		return g
	}
	return &killCam{Flashback: view.NewFlashback(newGame, killCamLength), past: past}
}

func (k *killCam) update(live *scene, f *view.Frame) {
	k.watchForDeath(f)
	k.Size = xy(440, 270)
	if f.Compact() {
		k.Size = xy(190, 108)
	}
	then := k.Update(f)
	if then == nil {
		return
	}
	k.past.level, k.past.tiles, k.past.painted, k.past.walls = live.level, live.tiles, live.painted, live.walls
	k.past.clock += then.Elapsed
	k.aim(then)
	k.past.animate(then)
}

func (k *killCam) watchForDeath(f *view.Frame) {
	w := f.Context.World()
	death, isDead := ecs.Read[components.Dead](w, players.PawnOf(w, f.Following))
	if !isDead || len(f.Watched) > 1 {
		k.dead = 0
		k.Stop()
		return
	}
	waiting := k.dead < killCamWait
	k.dead += f.Elapsed
	if !waiting || k.dead < killCamWait {
		return
	}
	k.killer = death.Killer
	k.past.reset()
	if err := k.Play(f, killCamLength); err != nil {
		slog.Warn("no kill cam", "error", err)
	}
}

// aim frames the victim and, if the victim could see them, the killer.
func (k *killCam) aim(then *view.Frame) {
	const closest, margin, lag = 10, 2.5, 0.1 // m, m and seconds
	both := then.Framing()
	if at, seen := view.PlaceOf(then.Context, players.PawnOf(then.Context.World(), k.killer)); seen {
		both.Include(at)
	}
	if !both.Empty() {
		then.Camera.Height = max(closest, both.Height(&then.Camera, margin))
		then.Camera.Follow(both.Center(), lag, then.Elapsed)
	}
}

func (k *killCam) draw(h *hud) {
	const border = 3
	at := xy(h.layout.feed.X-k.Size.X-border, h.layout.radar.Y-k.Size.Y-margin)
	if h.layout.compact {
		at = xy((h.Camera.Screen.X-k.Size.X)/2, h.layout.bannerY+70)
	}
	k.Draw(h.screen, at, func(picture *ebiten.Image, then *view.Frame) {
		h.box(at.Sub(xy(border, border)), k.Size.Add(xy(2*border, 2*border)), red)
		k.past.drawWorld(picture, then)
		h.Font.Draw(picture, "KILL CAM", xy(10, 6), view.Style{Size: 16, Bold: true, Shadow: true})
	})
}
