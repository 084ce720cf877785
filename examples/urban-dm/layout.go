package main

import (
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// These are in pixels.
const (
	// margin is the gap between the HUD and the edge of the screen.
	margin = 14
	// belowClock is the first row that the clock leaves free.
	belowClock = 74
	// buttonColumn and buttonsEnd bound the Menu, Scores and Chat buttons in a phone's top right corner.
	buttonColumn, buttonsEnd = 62, 158
	// thumbs is the side of the square that the touch controls take in each bottom corner.
	thumbs = 214
)

// A layout is where the parts of the HUD go, in pixels.
type layout struct {
	compact bool
	// upright is set on a phone that is too narrow for panels beside the clock.
	upright bool

	clockX float64
	// vitals is the middle of the top edge of their row.
	vitals      geom.Vec2
	vitalsWidth float64
	radar       geom.Vec2
	radarSide   float64
	// feed is the kill feed's top right corner.
	feed      geom.Vec2
	feedLines int
	// name is the most width that a name takes in the feed, or over a head.
	name float64
	// chat is its bottom left corner.
	chat      geom.Vec2
	chatWidth float64
	bannerY   float64
	// clearance is how far past the map's edge a phone looks, so that no thumb hides the player.
	clearance geom.Vec2
}

// cornerOf is the bottom right of the HUD, which stays clear of a replay's controls.
func cornerOf(f *view.Frame) geom.Vec2 {
	if f.Session.Playback() != nil {
		return f.Camera.Screen.Sub(xy(margin, margin+34))
	}
	return f.Camera.Screen.Sub(xy(margin, margin))
}

func layoutOf(f *view.Frame) layout {
	screen, corner := f.Camera.Screen, cornerOf(f)
	switch {
	case !f.Compact():
		return layout{
			clockX: screen.X / 2, vitals: xy(screen.X/2, corner.Y-vitalsHeight), vitalsWidth: 380,
			radar: corner.Sub(xy(144, 144)), radarSide: 144, feed: xy(corner.X, margin), feedLines: 6, name: 150,
			chat: xy(margin, corner.Y), chatWidth: 396, bannerY: 150,
		}
	case screen.X < 700:
		middle := (screen.X - buttonColumn + margin) / 2
		return layout{
			compact: true, upright: true, clockX: middle, vitals: xy(middle, belowClock), vitalsWidth: 330,
			radar: xy(margin, buttonsEnd), radarSide: 84, feed: xy(corner.X, buttonsEnd), feedLines: 3, name: 84,
			chat: xy(margin, screen.Y-thumbs), chatWidth: screen.X - 2*margin, bannerY: 304,
			clearance: xy(40, thumbs+30),
		}
	}
	return layout{
		compact: true, clockX: screen.X / 2, vitals: xy(screen.X/2-30, corner.Y-vitalsHeight), vitalsWidth: 330,
		radar: xy(margin, margin), radarSide: 96, feed: xy(screen.X-buttonColumn, belowClock), feedLines: 2, name: 100,
		chat: xy(thumbs, corner.Y-vitalsHeight-26), chatWidth: screen.X - 2*thumbs, bannerY: 146,
		clearance: xy(thumbs+10, 80),
	}
}
