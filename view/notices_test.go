package view

import (
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick/net/play"
)

func TestAPlayerIsToldOfAReconnect(t *testing.T) {
	var n notices
	for _, state := range []play.State{play.Connecting, play.Loading} {
		n.update(play.Status{State: state, Reconnecting: true}, time.Now())
		if headline, _ := n.words(); headline != "Reconnecting" {
			t.Errorf("%v: the screen says %q", state, headline)
		}
	}
}

func TestAPlayerWithNoGamepadIsToldSo(t *testing.T) {
	n := notices{devices: []*Device{NewDevice(0, 3), NewDevice(1, 3), NewDevice(2, 3)}}
	for _, want := range []string{"Local player 2 needs a gamepad", "Local player 3 needs a gamepad", ""} {
		if got := n.banner(); got != want {
			t.Errorf("with %d gamepads got %q; want %q", len(n.devices[0].plugged), got, want)
		}
		for _, d := range n.devices {
			d.plugged = append(d.plugged, ebiten.GamepadID(len(d.plugged)))
			d.deal.update(d.plugged)
		}
	}
}

func TestAPlayerWhoWasCutOffIsToldForLongEnoughToRead(t *testing.T) {
	var n notices
	start := time.Now()
	for _, c := range []struct {
		after  time.Duration
		status play.Status
		want   string
	}{
		{0, play.Status{}, ""},
		{time.Second, play.Status{Stalled: true}, "Waiting for the network…"},
		{2 * time.Second, play.Status{CatchingUp: true}, "You fell behind. Catching up…"},
		{3 * time.Second, play.Status{}, "You fell behind. Catching up…"},
		{5 * time.Second, play.Status{}, ""},
	} {
		n.update(c.status, start.Add(c.after))
		if got := n.banner(); got != c.want {
			t.Errorf("after %v got %q; want %q", c.after, got, c.want)
		}
	}
}
