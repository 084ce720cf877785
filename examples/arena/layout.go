package main

import (
	"math"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// These are in pixels.
const (
	// margin is the gap between the HUD and the edge of the screen.
	margin = 12
	// belowClock is the first row that the clock leaves free.
	belowClock = 78
	// buttonColumn and buttonsEnd bound the Menu, Scores and Chat buttons in a phone's top right corner.
	buttonColumn, buttonsEnd = 62, 160
	// thumbs is the side of the square that the touch controls take in each bottom corner.
	thumbs = 212
)

// A layout is where the parts of the HUD go, in pixels.
type layout struct {
	compact bool
	// upright is set on a phone that is too narrow for panels beside the clock.
	upright bool

	clockX float64
	// minimap is the most room that it takes. A phone's is in its top left corner, and else it is in the bottom right.
	minimap rect
	// pools is a phone's panel, and sheet the room for what covers its field, such as the scores.
	pools, sheet rect
	// feed is the kill feed's top right corner.
	feed      geom.Vec2
	feedLines int
	// name is the most width that a name takes in the feed, or over a head.
	name float64
	// chat is its bottom left corner.
	chat               geom.Vec2
	chatWidth, bannerY float64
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
	middle, small, pools := math.Round(screen.X/2), xy(126, 92), xy(186, 62)
	switch {
	case !f.Compact():
		return layout{
			clockX: middle, minimap: rect{size: xy(220, 160)}, feed: xy(corner.X, margin), feedLines: 5, name: 120,
			chat: xy(margin, corner.Y), chatWidth: 380, bannerY: 110,
		}
	case screen.X < 700:
		return layout{
			compact: true, upright: true, clockX: math.Round((screen.X - buttonColumn + margin) / 2),
			minimap: rect{xy(margin, belowClock), small}, pools: rect{xy(2*margin+small.X, belowClock), pools},
			sheet: rect{xy(8, buttonsEnd), xy(screen.X-16, corner.Y-buttonsEnd)},
			feed:  xy(corner.X, buttonsEnd+16), feedLines: 2, name: 100,
			chat: xy(margin, screen.Y-thumbs), chatWidth: screen.X - 2*margin, bannerY: 256,
		}
	}
	return layout{
		compact: true, clockX: middle,
		minimap: rect{xy(margin, margin), small}, pools: rect{xy(middle-pools.X/2, corner.Y-pools.Y), pools},
		sheet: rect{xy(margin, belowClock), xy(screen.X-margin-buttonColumn, corner.Y-belowClock)},
		feed:  xy(screen.X-buttonColumn, belowClock), feedLines: 2, name: 90,
		chat: xy(thumbs, corner.Y-pools.Y-30), chatWidth: screen.X - 2*thumbs, bannerY: 152,
	}
}
