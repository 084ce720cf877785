package view

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
	"github.com/hajimehoshi/ebiten/v2/inpututil"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// A Page is a table in the overlay.
type Page struct {
	Title string
	// Rows is called five times a second while the page is shown. Each row is a
	// label and a value.
	Rows func(*play.Session) [][2]string
}

// An Overlay shows what the network is doing. F3 steps through its pages, of
// which the first is a net graph, and F4 through the presets of a simulated link.
// In an ebiten.Game of your own, call Update from Update, and Draw last in Draw.
type Overlay struct {
	panel *panel
	pages []Page // after the net graph
	page  int    // 0 is hidden, and 1 the net graph

	session *play.Session
	model   foretick.Model
	link    string
	sampled time.Time
	trail   trail
	gauges  []gauge
	rows    [][2]string
	// toast is how much longer a change of link is announced, in samples.
	toast int
}

// NewOverlay returns a hidden overlay, with any pages of the game's own.
func NewOverlay(font *Font, pages ...Page) *Overlay {
	return &Overlay{panel: newPanel(font), pages: slices.Concat([]Page{{"Totals", totals}}, profilerPages(), pages)}
}

// Show opens the first page, or hides the overlay.
func (o *Overlay) Show(shown bool) {
	if o.page = 0; shown {
		o.page = 1
	}
}

// Open shows the page with a title, in any case, and reports whether there is one.
func (o *Overlay) Open(title string) bool {
	i := slices.IndexFunc(o.pages, func(p Page) bool { return strings.EqualFold(p.Title, title) })
	if i >= 0 {
		o.page = i + 2
	}
	return i >= 0
}

// Page is the title of the open page. It is empty for none, and for the net graph.
func (o *Overlay) Page() string {
	if o.page < 2 {
		return ""
	}
	return o.pages[o.page-2].Title
}

// Shown reports whether a page is open, so that a game can draw its own aids too.
func (o *Overlay) Shown() bool { return o.page != 0 }

// Update reads the overlay's keys and samples the session. Given another session,
// it starts its graphs afresh.
func (o *Overlay) Update(s *play.Session, now time.Time) {
	if s != o.session {
		o.session, o.trail, o.rows = s, nil, nil
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyF3) {
		o.turn()
	}
	if inpututil.IsKeyJustPressed(ebiten.KeyF4) && len(o.gauges) > 0 {
		s.SetLink(nextPreset(s.Link()))
		o.toast = 3 * rateSamples
	}
	if now.Sub(o.sampled) < sampleEvery {
		return
	}
	o.sampled, o.toast = now, max(0, o.toast-1)
	o.link = describeLink(s.Link())
	if m := s.Status().Model; m != o.model && s.Playback() == nil {
		o.model, o.gauges = m, gauges(m)
	}
	if players := s.Report().Players; len(players) > 0 {
		o.trail.add(sample{now, players[0]})
	}
	if o.page > 1 {
		o.rows = o.pages[o.page-2].Rows(s)
	}
}

func (o *Overlay) turn() { o.page, o.rows = (o.page+1)%(len(o.pages)+2), nil }

// turnByTap has a tap on the open page's title do what F3 does.
func (o *Overlay) turnByTap(t *Touchscreen) {
	const titleHeight = 44 // pixels
	if !o.Shown() {
		return
	}
	_, tapped := t.takeTap(func(at geom.Vec2) bool { return at.X < overlayMargin+overlayWidth && at.Y < overlayMargin+titleHeight })
	if tapped {
		o.turn()
	}
}

// rowsWithin ends with a count of the rows that a screen of a height has no room for.
func rowsWithin(rows [][2]string, height float64) [][2]string {
	most := max(1, int((height-2*overlayMargin-overlayFrame)/rowHeight))
	if len(rows) <= most {
		return rows
	}
	return append(rows[:most-1:most-1], [2]string{fmt.Sprint("and ", len(rows)-most+1, " more")})
}

// presetOf is negative for a link that is no preset.
func presetOf(l transport.Link) int {
	return slices.IndexFunc(transport.Presets(), func(p transport.Preset) bool { return p.Link == l })
}

func nextPreset(l transport.Link) transport.Link {
	all := transport.Presets()
	return all[(presetOf(l)+1)%len(all)].Link
}

func describeLink(l transport.Link) string {
	name := "custom"
	if i := presetOf(l); i >= 0 {
		name = transport.Presets()[i].Name
	}
	if l == (transport.Link{}) {
		return name
	}
	return fmt.Sprintf("%s: %d ms ±%d, %.3g%% loss", name, l.RTT.Milliseconds(), l.Jitter.Milliseconds(), 100*l.Loss)
}

func totals(s *play.Session) [][2]string {
	r := s.Report()
	rows := [][2]string{{"ticks", fmt.Sprint(r.Ticks)}}
	add := func(label, format string, values ...any) {
		rows = append(rows, [2]string{label, fmt.Sprintf(format, values...)})
	}
	if len(r.Players) > 0 {
		p := r.Players[0]
		if r.Model.Peers() {
			add("rollbacks, deepest", "%d, %d ticks", p.Rollbacks, p.MaxRollbackTicks)
			add("hashes compared", "%d", p.HashesCompared)
		} else {
			add("corrections", "%d in %d states", p.Corrections, p.SnapshotsCompared)
			if p.RemoteCorrections > 0 {
				add("remote corrections", "%d", p.RemoteCorrections)
			}
			add("late inputs", "%d", p.LateInputs)
		}
		add("largest correction", "%.2f m", p.MaxCorrectionMetres)
		add("shots, resolved, hits", "%d, %d, %d", p.Shots, p.ShotsResolved, p.Hits)
		add("events, cancelled", "%d, %d", p.EventsPlayed, p.EventsCancelled)
	}
	if r.Server != nil {
		add("server entities", "%d", r.Server.Entities)
		add("server wake p50, p99", "%d, %d µs", r.Server.TickP50Micros, r.Server.TickP99Micros)
	}
	if list := s.Mispredictions(); len(list) > 0 {
		m := list[len(list)-1]
		add("last mispredicted", "%s %s", m.Component[strings.LastIndex(m.Component, ".")+1:], m.Field)
	}
	return rows
}

// The overlay's layout, in pixels.
const (
	overlayMargin, overlayPad = 14, 10
	overlayWidth              = 310
	gaugeHeight, rowHeight    = 28, 19
	graphWidth                = 2 * samples
	// overlayFrame is the height of all but a page's body.
	overlayFrame = 2*overlayPad + 46
)

// Draw draws the open page in the top left corner.
func (o *Overlay) Draw(screen *ebiten.Image) {
	p := o.panel
	if !o.Shown() {
		if o.toast > 0 {
			p.Draw(screen, "Link  "+o.link, pixels(overlayMargin, overlayMargin), Style{Shadow: true})
		}
		return
	}
	title, body := "Network", 0.0
	rows := rowsWithin(o.rows, float64(screen.Bounds().Dy()))
	if o.page > 1 {
		title, body = o.pages[o.page-2].Title, float64(len(rows))*rowHeight
	} else if len(o.trail) > 0 {
		body = float64(len(o.gauges)) * gaugeHeight
	}
	at, right := pixels(overlayMargin+overlayPad, overlayMargin+overlayPad), float64(overlayMargin+overlayWidth-overlayPad)
	p.fill(screen, pixels(overlayMargin, overlayMargin), pixels(overlayWidth, body+overlayFrame), p.back)
	p.Draw(screen, title+"   "+string(o.model), at, Style{Size: 15, Bold: true})
	p.Draw(screen, fmt.Sprintf("%.0f fps   F3 %d/%d", ebiten.ActualFPS(), o.page, len(o.pages)+1), pixels(right, at.Y+2), Style{Size: 12, Color: p.dim, Align: Right})
	at.Y += 26
	footer := "There is no link in this match."
	if len(o.gauges) > 0 {
		footer = "F4 link   " + o.link
	}
	p.Draw(screen, footer, pixels(at.X, at.Y+body+5), Style{Size: 12, Color: p.dim})
	if o.page > 1 {
		for i, row := range rows {
			o.row(screen, row[0], row[1], pixels(at.X, at.Y+float64(i)*rowHeight), right)
		}
	} else if len(o.trail) > 0 {
		for i, g := range o.gauges {
			y := at.Y + float64(i)*gaugeHeight
			o.row(screen, g.label, fmt.Sprintf(g.format, g.read(o.trail)), pixels(at.X, y+5), right-graphWidth-8)
			o.graph(g, pixels(right-graphWidth, y))
		}
		p.shapes.Flush(screen)
	}
}

func (o *Overlay) row(screen *ebiten.Image, label, value string, at geom.Vec2, right float64) {
	room := right - at.X - o.panel.Draw(screen, value, pixels(right, at.Y), Style{Size: 13, Align: Right})
	o.panel.Draw(screen, o.panel.Fit(label, room, Style{Size: 13}), at, Style{Size: 13, Color: o.panel.dim})
}

func (o *Overlay) graph(g gauge, at geom.Vec2) {
	const height, barWidth = gaugeHeight - 4, graphWidth / samples
	var values [samples]float64
	top := g.least
	for i := range values {
		if n := len(o.trail) - samples + i + 1; n > 0 {
			values[i] = g.read(o.trail[:n])
			top = max(top, math.Abs(values[i]))
		}
	}
	p := o.panel
	p.shapes.Rect(at, pixels(graphWidth, height), Fade(p.dim, 0.12))
	for i, v := range values {
		ink, tall := p.accent, math.Ceil(math.Abs(v)/top*height)
		if g.bad || v < 0 {
			ink = p.warn
		}
		p.shapes.Rect(pixels(at.X+float64(i)*barWidth, at.Y+height-tall), pixels(barWidth, tall), Fade(ink, 0.85))
	}
}
