package main

import (
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// These are in pixels.
const (
	margin = 18
	// belowScore is the first row that the clock and a raid's orders leave free.
	belowScore = 98
	// buttonColumn is the width of the Menu and Scores buttons, in a phone's top right corner.
	buttonColumn = 62
	// thumbs is the side of the square that the touch controls take in each bottom corner.
	thumbs = 214
)

// A layout is where the parts of the HUD go, in pixels.
type layout struct {
	compact bool

	scoreX, plaqueWidth float64
	gauges, gaugesSize  geom.Vec2
	radar               geom.Vec2
	radarRadius         float64
	// news is its top right corner.
	news      geom.Vec2
	newsWidth float64
	newsLines int
	// banner and kill are the middles of their top edges.
	banner, kill            geom.Vec2
	bannerSize, bannerWidth float64
}

func layoutOf(f *view.Frame) layout {
	screen := f.Camera.Screen
	middle := screen.X / 2
	if !f.Compact() {
		return layout{
			scoreX: middle, plaqueWidth: 136, gauges: xy(margin, screen.Y-margin-104), gaugesSize: xy(272, 104),
			radar: screen.Sub(xy(margin+78, margin+78)), radarRadius: 78,
			news: xy(screen.X-margin, margin), newsWidth: min(400, middle-200-margin), newsLines: 5,
			banner: xy(middle, 0.22*screen.Y), kill: xy(middle, 0.76*screen.Y), bannerSize: 42, bannerWidth: 800,
		}
	}
	l := layout{
		compact: true, scoreX: middle, plaqueWidth: 100, gauges: xy(margin, margin), gaugesSize: xy(160, 76), radarRadius: 44,
		news: xy(screen.X-buttonColumn, belowScore), newsWidth: 300, newsLines: 2,
		banner: xy(middle, 140), kill: xy(middle-30, screen.Y-50), bannerSize: 26, bannerWidth: 360,
	}
	if screen.X < 700 {
		l.scoreX = (screen.X - buttonColumn + margin) / 2
		l.gauges.Y = belowScore
		l.news, l.newsWidth = xy(screen.X-margin, belowScore+84), screen.X-150
		l.banner.Y = 280
		l.kill = xy(middle, screen.Y-thumbs-30)
	}
	l.radar = l.gauges.Add(xy(l.radarRadius, l.gaugesSize.Y+8+l.radarRadius))
	return l
}
