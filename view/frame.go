package view

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
)

// A Frame is what a window gives a game to draw with. It is the same value on
// every call.
type Frame struct {
	Session *play.Session
	// Context is the session's, between ticks.
	Context *foretick.Context
	// Elapsed is the seconds of game time since the last update. It follows a
	// replay's speed, and is zero while that is paused.
	Elapsed float64
	// Following is whose view to show: the first player here, or else the one that
	// a spectator chose. It is zero while there is nobody.
	Following foretick.PlayerID
	// Watched are the players whose view this is: all who play here, or else the one followed.
	Watched []foretick.PlayerID
	// Debug is set while the overlay is shown.
	Debug bool
	// Page is the title of the overlay's open page, so that a game can draw what goes with it.
	Page string

	// Camera starts on the origin, with a Height of 20. The screen is 720 pixels high,
	// unless Config.FitDisplay is set.
	Camera  Camera
	Speaker Speaker
	Font    *Font
	// Devices are those of the people who play here, in the order of
	// Session.Players. There are none if bots have the controls, or while the menu is open.
	Devices []*Device
	// Touch is the touch screen, for taps and for buttons that belong to no Device.
	Touch Touchscreen
}

// Compact reports whether a HUD should be laid out for a phone: the screen is smaller than any
// desktop's, or touch controls have its bottom corners.
func (f *Frame) Compact() bool {
	return f.Touch.InUse() || f.Camera.Screen.X < screenHeight*4/3 || f.Camera.Screen.Y < screenHeight
}

// shown marks the world that a window draws.
type shown struct{ frame *Frame }

// OnEvent is foretick.OnEvent for sights and sounds: it calls play only in the
// world that a window shows, and not in those of a server or bots in the same process.
func OnEvent[E any](g *foretick.Game, play func(*Frame, foretick.Event[E])) {
	foretick.OnEvent(g, WhenShown(play))
}

// OnChange is to foretick.OnChange as OnEvent is to foretick.OnEvent.
func OnChange[T comparable](g *foretick.Game, f func(*Frame, foretick.Change[T])) {
	foretick.OnChange(g, WhenShown(f))
}

// WhenShown adapts any other listener, such as one for foretick.OnResult or foretick.OnRenumber, so
// that it too is called only in the world that a window shows.
func WhenShown[T any](listen func(*Frame, T)) func(*foretick.Context, T) {
	return func(c *foretick.Context, news T) {
		if f := ecs.Local[shown](c.World()).frame; f != nil {
			listen(f, news)
		}
	}
}

// owners lists, in order, the players who own something in w.
func owners(w *ecs.World, list []foretick.PlayerID) []foretick.PlayerID {
	for q := ecs.NewFilter1[foretick.Owner](w).Read(); q.Next(); {
		if p := q.Get().Player; p != 0 {
			list = append(list, p)
		}
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// after returns the player who comes after p, going round.
func after(list []foretick.PlayerID, p foretick.PlayerID) foretick.PlayerID {
	if len(list) == 0 {
		return p
	}
	i, found := slices.BinarySearch(list, p)
	if found {
		i++
	}
	return list[i%len(list)]
}

func pixels(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

// FitName cuts a player's name to a width in pixels, and says after it if they are away.
func (f *Frame) FitName(p foretick.PlayerID, name string, width float64, s Style) string {
	const away = " (away)"
	if !components.IsAway(f.Context.World(), p) {
		return f.Font.Fit(name, width, s)
	}
	return f.Font.Fit(name, width-f.Font.Width(away, s), s) + away
}
