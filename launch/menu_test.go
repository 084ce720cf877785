package launch

import (
	"context"
	"errors"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/net/play"
)

// A scriptedWindow works the menu.
type scriptedWindow struct {
	blindWindow
	script func(context.Context, *Menu) error
}

func (w *scriptedWindow) Show(ctx context.Context, _ *play.Session) error {
	return w.script(ctx, w.asked.Menu)
}

func useMenu(t *testing.T, p Program, line string, script func(context.Context, *Menu) error) {
	t.Helper()
	p.Window = &scriptedWindow{script: script}
	var log strings.Builder
	p.Stderr = &log
	if status := p.Run(t.Context(), strings.Fields(line+" -lan=false")); status != exitOK {
		t.Errorf("%s: exit status %d\n%s", line, status, &log)
	}
}

func playAmongBots(ctx context.Context, m *Menu) error { return m.Play(ctx, m.Defaults()) }

func TestPlayMovesFromTheUsualPortWhateverTheCommandLineSaid(t *testing.T) {
	usual := silentPort(t)
	p := Program{NewGame: stroll(9), Adjust: func(_ Opening, c *play.Config) error {
		if c.Listen == hostAddress {
			c.Listen = usual
		}
		return nil
	}}
	useMenu(t, p, "host -listen 127.0.0.1:0", playAmongBots)
}

// silentPort is taken, by something that never answers.
func silentPort(t *testing.T) string {
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = silent.Close() })
	return silent.LocalAddr().String()
}

func TestPlayOpensNoRoomOnTheRelay(t *testing.T) {
	useMenu(t, Program{NewGame: stroll(9)}, "menu -relay "+silentPort(t), playAmongBots)
}

func TestAPlayerWhoBrowsesADirectoryCanHostWithoutItsKey(t *testing.T) {
	useMenu(t, Program{NewGame: stroll(9)}, "menu -listen 127.0.0.1:0 -directory http://127.0.0.1:1", func(ctx context.Context, m *Menu) error {
		return m.Host(ctx, m.Defaults())
	})
}

func TestASpectatorWhoPicksPlayGetsNoBotInTheirName(t *testing.T) {
	seated := -1
	p := Program{NewGame: stroll(9), Adjust: func(_ Opening, c *play.Config) error {
		seated = len(c.Players)
		return nil
	}}
	if useMenu(t, p, "menu -spectate -model offline", playAmongBots); seated != 0 {
		t.Errorf("%d players were seated, with no controls to play by", seated)
	}
}

func TestALostMatchThatWasLeftDoesNotFailTheNext(t *testing.T) {
	withDoomedServer(t, func(t *testing.T, p Program) {
		useMenu(t, p, "join host -model offline", func(ctx context.Context, m *Menu) error {
			for s := m.Session(); !s.Status().Reconnecting; time.Sleep(16 * time.Millisecond) {
				if s.Update(time.Now()); s.Status().State == play.Ended {
					return s.Status().Err
				}
			}
			return playAmongBots(ctx, m)
		})
	})
}

// A stuckHost is a session whose hand-over fails, and so leaves it open.
type stuckHost struct {
	handOverErr, closeErr error
	closed                bool
}

func (s *stuckHost) HandOver() error { return s.handOverErr }

func (s *stuckHost) Close() error {
	s.closed = true
	return s.closeErr
}

func TestLeavingClosesTheSessionAndKeepsTheFirstError(t *testing.T) {
	notReady, diskFull := errors.New("no successor is ready"), errors.New("the disk is full")
	for _, c := range []struct{ handOver, close, want error }{
		{nil, nil, nil}, {notReady, nil, notReady}, {notReady, diskFull, notReady}, {nil, diskFull, diskFull},
	} {
		s := &stuckHost{handOverErr: c.handOver, closeErr: c.close}
		if err := handOverOrClose(s); !s.closed || !errors.Is(err, c.want) {
			t.Errorf("%+v: got %v, and closed is %t", c, err, s.closed)
		}
	}
}
