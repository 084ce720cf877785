package view

import (
	"fmt"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/net/play"
)

// stallPatience is how long a stall lasts before it is announced. A banner that
// flashed for each lost tick would be worse than the stall.
const stallPatience = 250 * time.Millisecond

// catchUpNotice is how long a player is told that they were cut off. Catching up takes a few frames.
const catchUpNotice = 2 * time.Second

// notices tell the player why the game is not simply running.
type notices struct {
	*panel
	title   string
	hasMenu bool
	byTouch bool
	// code is that of the match's room, if it is at a relay.
	code    string
	devices []*Device
	status  play.Status
	flowing time.Time // when it was last not stalled
	stalled bool
	// caughtUp is when it was last catching up, and cutOff is set for a while after.
	caughtUp time.Time
	cutOff   bool
	warning  warningStrip
}

func (n *notices) update(s play.Status, now time.Time) {
	n.status = s
	if !s.Stalled {
		n.flowing = now
	}
	if s.CatchingUp {
		n.caughtUp = now
	}
	n.cutOff = now.Sub(n.caughtUp) < catchUpNotice
	n.stalled = now.Sub(n.flowing) > stallPatience
	n.warning.update(s.Warning, now)
}

// words is empty while the match is being played.
func (n *notices) words() (headline, detail string) {
	where := n.status.Address
	if n.code != "" {
		where = "room " + n.code
	}
	switch s := n.status; {
	case s.Reconnecting:
		return "Reconnecting", where
	case s.State == play.Connecting:
		return "Connecting", where
	case s.State == play.Loading:
		return "Loading the match", where
	case s.State == play.Waiting:
		return "Waiting for players", "The match at " + where + " starts when its seats are filled."
	case s.State == play.Ended:
		return endWords(s)
	}
	return "", ""
}

// banner is shown over a match that is held up, or that someone here cannot play.
func (n *notices) banner() string {
	if n.stalled {
		return "Waiting for the network…"
	}
	if n.cutOff {
		return "You fell behind. Catching up…"
	}
	for _, d := range n.devices {
		if d.lacksPad() {
			return fmt.Sprintf("Local player %d needs a gamepad", d.seat+1)
		}
	}
	return ""
}

// draw keeps the warning above floor, which is in pixels from the bottom.
func (n *notices) draw(screen *ebiten.Image, overWorld bool, floor float64) {
	n.drawState(screen, overWorld)
	n.warning.draw(screen, n.panel, floor)
}

func (n *notices) drawState(screen *ebiten.Image, overWorld bool) {
	size := point(screen.Bounds().Size())
	middle := size.X / 2
	headline, detail := n.words()
	if headline == "" {
		if banner := n.banner(); banner != "" {
			n.fill(screen, pixels(middle-170, 110), pixels(340, 36), n.back)
			n.Draw(screen, banner, pixels(middle, 117), Style{Size: 18, Color: n.warn, Align: Center})
		}
		return
	}
	n.veil(screen, overWorld)
	y, loud := size.Y*0.36, Style{Size: min(40, size.X/14), Bold: true, Align: Center}
	if n.status.Err != nil {
		loud.Color = n.warn
	}
	n.Draw(screen, n.title, pixels(middle, y-36), Style{Size: 20, Color: n.accent, Bold: true, Align: Center})
	n.Draw(screen, headline, pixels(middle, y), loud)
	y += 64
	quiet := Style{Size: 18, Color: n.dim, Align: Center}
	for _, line := range n.Wrap(detail, max(size.X*0.7, shortestSide-2*formMargin), quiet) {
		n.Draw(screen, line, pixels(middle, y), quiet)
		y += 26
	}
	if n.status.State == play.Loading {
		n.bar(screen, pixels(middle-180, y+20), pixels(360, 8), n.status.Progress)
	}
	switch {
	case n.byTouch:
	case n.hasMenu:
		n.Draw(screen, "Press Esc for the menu", pixels(middle, y+44), Style{Align: Center})
	case n.status.State == play.Ended:
		n.Draw(screen, "Press Esc to close", pixels(middle, y+30), Style{Align: Center})
	}
}
