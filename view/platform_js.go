package view

import (
	"strings"
	"syscall/js"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/page"
)

const inBrowser = true

const (
	// hiddenStep is the time between two updates of a hidden page, and shownStep between two looks at one that is shown.
	hiddenStep = 8 * time.Millisecond
	shownStep  = 50 * time.Millisecond
)

func canvas() js.Value { return js.Global().Get("document").Call("querySelector", "canvas") }

// displaySize is in CSS pixels.
func displaySize() geom.Vec2 {
	body := js.Global().Get("document").Get("body")
	return pixels(body.Get("clientWidth").Float(), body.Get("clientHeight").Float())
}

// keepName has the page remember the player's name for their next visit.
func keepName(name string) { page.Tell("foretick-name", name) }

// maySound reports whether the device is ready though it has not said so. It hears only of presses that follow its opening.
func maySound() bool { return page.Pressed() }

// narrate puts the words of the menu or the notice inside the canvas, where a screen reader finds them.
// It also tells the page to keep clear of the menu.
func (l *loop) narrate() {
	var lines []string
	switch m := l.menu; {
	case m == nil || !m.open:
		headline, detail := l.notices.words()
		lines = append(lines, headline, detail)
	case m.task != nil:
		lines = append(lines, m.doing)
	default:
		lines = append(lines, m.heading(), m.lead(), sentence(m.problem))
		for i, r := range m.rows {
			lines = append(lines, map[bool]string{true: "> "}[i == m.focus]+strings.TrimSpace(r.label+" "+r.value+" "+r.barred))
		}
	}
	if words := strings.Join(lines, "\n"); words != l.narrated {
		l.narrated = words
		canvas().Set("textContent", words)
		page.Tell("foretick-menu", l.menu != nil && l.menu.open)
	}
}

// playWhileHidden updates the match while the page gets no frames, since the others would wait for
// it. Its players press nothing. It returns when the window closes.
func (l *loop) playWhileHidden() {
	for {
		step := shownStep
		if page.Hidden() {
			step = hiddenStep
			l.updateHidden(time.Now())
		}
		select {
		case <-l.done:
			return
		case <-time.After(step):
		}
	}
}

func (l *loop) updateHidden(now time.Time) {
	l.turn.Lock()
	defer l.turn.Unlock()
	if l.menu != nil {
		l.menu.collectTask()
		l.watch(l.menu.session())
	}
	f := &l.frame
	if f.Session == nil || f.Session.Playback() != nil {
		return
	}
	// A match with nobody else in it waits, and a phone that has stepped away stays away until it is looked at.
	if s := f.Session.Status(); s.Model == foretick.Offline || s.Reconnecting && page.Handheld() {
		return
	}
	for _, d := range l.devices {
		d.muted = true
		d.Poll()
	}
	f.Touch.muted = true
	f.Touch.Update(f.Camera.Screen)
	muted := f.Speaker.Muted
	f.Speaker.Muted, f.Devices = true, nil
	l.elapse(now)
	l.updateSession(now)
	l.updateGame() // in which its effects age
	f.Speaker.Muted = muted
}
