//go:build !js

package browser_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	urban "github.com/foretick/foretick/examples/urban-dm/game"
)

// click presses the mouse at a place in the first element that matches, given as shares of its width and height.
func (b *tab) click(selector string, across, down float64) {
	b.until(fmt.Sprintf("document.querySelector(%q) !== null", selector))
	b.eval(fmt.Sprintf("document.querySelector(%q).scrollIntoView({block: 'nearest'})", selector))
	var x, y float64
	place := b.eval(fmt.Sprintf("(r => [r.x + r.width * %v, r.y + r.height * %v].join(' '))(document.querySelector(%q).getBoundingClientRect())", across, down, selector))
	if _, err := fmt.Sscan(place, &x, &y); err != nil {
		b.t.Fatalf("%s is at %q: %v", selector, place, err)
	}
	for _, event := range []string{"mousePressed", "mouseReleased"} {
		b.call("Input.dispatchMouseEvent", object{"type": event, "x": x, "y": y, "button": "left", "clickCount": 1}, nil)
	}
}

// shows waits until an element has some text.
func (b *tab) shows(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("Boolean(document.querySelector(%q)?.innerText.includes(%q))", selector, text))
}

func (b *tab) enter(selector, text string) {
	b.until(fmt.Sprintf("document.querySelector(%q) !== null", selector))
	b.eval(fmt.Sprintf("(input => { input.focus(); input.select(); })(document.querySelector(%q))", selector))
	b.call("Input.insertText", object{"text": text}, nil)
	b.press("Enter")
}

// requireDrawn fails unless each of some canvases, or of those in some elements, has a fair share of its pixels painted.
func (b *tab) requireDrawn(ids ...string) {
	for _, id := range ids {
		b.until(fmt.Sprintf(`(canvas => {
			const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
			return pixels.filter((value, i) => i %% 4 === 3 && value > 0).length > pixels.length / 4 / 50;
		})($(%[1]q).querySelector('canvas') ?? $(%[1]q))`, id))
	}
}

func openInspector(t *testing.T, args ...string) *tab {
	h := newHost(t, urban.New, append([]string{"-headless", "-inspect=127.0.0.1:0"}, args...)...)
	b := newTab(t)
	b.resize(1440, 860)
	b.before("window.faults = []; addEventListener('error', e => faults.push(e.message)); addEventListener('securitypolicyviolation', e => faults.push(e.violatedDirective))")
	b.visit(h.log.logs(t, `inspector is at ([^"]+)`))
	b.shows("#entities", "Pawn")
	return b
}

func (b *tab) requireNoFaults() {
	if faults := b.eval("faults.join() + $('problem').textContent"); faults != "" {
		b.t.Errorf("the page had faults: %s", faults)
	}
}

func TestTheInspectorExplainsACorrectionAndChangesANumber(t *testing.T) {
	needChromium(t)
	const name = `<img src=x onerror=pwned=1>`
	b := openInspector(t, "-link=rtt=150ms,jitter=40ms,loss=15%", "-name="+name)
	b.shows("#entities", name)
	if b.eval("document.querySelectorAll('img').length + typeof pwned") != "0undefined" {
		t.Error("a player's name became a part of the page")
	}

	b.enter("#search", "pawn onerror")
	b.shows("#count", "1 of ")
	b.click("#entities > div", 0.5, 0.5)
	b.shows("#panel", "Pos.X")
	b.until("view.timeline.last > 600")
	b.click("#timeline", 0.3, 0.9)
	b.shows("#pause", "Live")
	paused, _ := strconv.Atoi(b.eval("$('tick').value"))
	b.click("#forward", 0.5, 0.5)
	b.until(fmt.Sprintf("view.map.tick === %d", paused+1))
	b.click("#entities > div", 0.5, 0.5)
	b.shows("#panel", "Writes to")
	b.picture("inspector-entity")
	b.click("#tab-Tick", 0.5, 0.5)
	b.shows("#panel", "Walker.Move.X")

	b.enter("#search", " ")
	b.click("#tab-Corrections", 0.5, 0.5)
	b.until("view.timeline.incidents.some(i => i.tick > 300 && i.summary.includes('.'))")
	b.eval("openIncident(view.timeline.incidents.findLast(i => i.summary.includes('.')))")
	b.shows("#explanation", "First differed")
	b.until("$('explanation').querySelector('tr.divergence b') !== null") // the system that wrote a field
	b.picture("inspector-correction")
	b.requireDrawn("walls", "timeline")

	b.click("#pause", 0.5, 0.5)
	b.click("#tab-Systems", 0.5, 0.5)
	b.shows("#times", "motion")
	b.picture("inspector-systems")
	b.requireDrawn("chart")

	b.click("#tab-Tuning", 0.5, 0.5)
	b.enter(`input[name="Rifle.Interval"]`, "0s")
	b.shows("#verdict", "its Interval must be above zero")
	b.enter(`input[name="Walker.WalkSpeed"]`, "7.5")
	b.shows("#verdict", "becomes 7.5")
	b.enter("#search", "walker.params.walkspeed=7.5")
	b.shows("#count", "8 of ")
	b.picture("inspector-tuning")
	b.requireNoFaults()
}

func TestTheInspectorShowsOneClientsView(t *testing.T) {
	needChromium(t)
	b := openInspector(t, "-mode=roam", "-link=mobile")
	b.click("#tab-Clients", 0.5, 0.5)
	b.click("#clients > div", 0.5, 0.5)
	b.shows("#sent", "beyond the interest radius")
	b.shows("#sent", "foretick.Transform.Pos.X")
	b.until("view.client?.ticks > 180")
	hidden := b.eval("view.map.pins.find(pin => pin.at && view.client.entities[pin.id]?.hidden).id")
	b.eval(fmt.Sprintf("choose(%q)", hidden))
	b.shows("#sent", hidden+" is hidden from this client")
	if sent := b.eval("$('sent').innerText"); !strings.Contains(sent, "critical tier, predicted") || !strings.Contains(sent, "background tier") {
		t.Errorf("the panel has no tiers:\n%s", sent)
	}
	b.picture("inspector-client")
	b.requireDrawn("map")
	b.requireNoFaults()
}
