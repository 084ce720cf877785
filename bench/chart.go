package main

import (
	"fmt"
	"math"
	"os"
	"strings"
)

// drawChart draws bytes and tick time against the number of players, side by side.
func drawChart(path string, bouts []bout) error {
	const width, height, left, top, plotW, plotH = 380, 250, 46, 44, 310, 160
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12" fill="#333">`+"\n", 2*width, height)
	fmt.Fprintln(&b, `<rect width="100%" height="100%" fill="#fff"/>`)
	most := float64(bouts[len(bouts)-1].players)
	for i, panel := range []struct {
		title string
		value func(bout) float64
	}{
		{"Sent to each client, kbps with all headers", func(b bout) float64 { return b.kbps }},
		{"Server tick (two steps and a send), µs", func(b bout) float64 { return b.micros / 30 }},
	} {
		peak := 0.0
		for _, bout := range bouts {
			peak = max(peak, panel.value(bout))
		}
		unit := math.Pow(10, math.Floor(math.Log10(peak/4)))
		step := math.Ceil(peak*1.1/4/unit) * unit
		y := func(v float64) float64 { return top + plotH*(1-v/(4*step)) }
		fmt.Fprintf(&b, `<g transform="translate(%d)">`+"\n"+`<text x="%d" y="22" font-weight="bold">%s</text>`+"\n", i*width, left, panel.title)
		for n := range 5 {
			v := float64(n) * step
			fmt.Fprintf(&b, `<path d="M%d %.1fh%d" stroke="#ddd"/><text x="%d" y="%.1f" text-anchor="end">%.0f</text>`+"\n", left, y(v), plotW, left-6, y(v)+4, v)
		}
		line := ""
		for _, bout := range bouts {
			x, v := left+plotW*float64(bout.players)/most, panel.value(bout)
			line += fmt.Sprintf("%.1f,%.1f ", x, y(v))
			fmt.Fprintf(&b, `<circle cx="%.1f" cy="%.1f" r="3.5" fill="#1f6feb"/><text x="%.1f" y="%.1f" text-anchor="middle">%.0f</text>`, x, y(v), x, y(v)-8, v)
			fmt.Fprintf(&b, `<text x="%.1f" y="%d" text-anchor="middle">%d</text>`+"\n", x, top+plotH+16, bout.players)
		}
		fmt.Fprintf(&b, `<polyline points="%s" fill="none" stroke="#1f6feb" stroke-width="2"/>`+"\n", strings.TrimSpace(line))
		fmt.Fprintf(&b, `<text x="%d" y="%d" text-anchor="middle">players in Urban DM</text>`+"\n</g>\n", left+plotW/2, top+plotH+36)
	}
	fmt.Fprintln(&b, "</svg>")
	return os.WriteFile(path, []byte(b.String()), 0o666)
}
