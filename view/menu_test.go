package view

import (
	"context"
	"fmt"
	"io"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/directory"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
)

func strollGame() *foretick.Game {
	g := foretick.NewGame("stroll")
	g.AddMode(foretick.Mode{Name: "park"})
	g.AddMode(foretick.Mode{Name: "race", Crossplay: foretick.Crossplay{Fence: foretick.ByInput, Reason: "fair steering"}})
	players.Install(g, players.Config{})
	return g
}

func idle() foretick.Controls {
	return players.Control(func(*foretick.Context, foretick.PlayerID) (in players.MoveIntent) { return in })
}

// A hand is a launch.Window that works the menu as a player would, and draws nothing.
type hand struct {
	*menu
	t       *testing.T
	options launch.WindowOptions
	script  func(*hand)
}

// useMenu has the LAN off, so that nothing is multicast.
func useMenu(t *testing.T, line string, script func(*hand)) {
	var log strings.Builder
	p := launch.Program{NewGame: strollGame, Window: &hand{t: t, script: script}, Stdout: io.Discard, Stderr: &log}
	if status := p.Run(t.Context(), strings.Fields(line+" -lan=false")); status != 0 {
		t.Errorf("exit status %d\n%s", status, &log)
	}
}

func (h *hand) Prepare(o launch.WindowOptions) ([]foretick.Controls, error) {
	h.options = o
	return []foretick.Controls{idle()}, nil
}

func (h *hand) Show(ctx context.Context, _ *play.Session) error {
	h.menu = newMenu(ctx, h.options.Menu, func() {})
	defer h.wait()
	if page := h.options.MenuPage; page != "" {
		h.show(page)
	}
	h.script(h)
	return nil
}

func (h *hand) do(g gesture) {
	if h.update(g, pixels(screenWidth, screenHeight)); h.session() != nil {
		h.session().Update(time.Now())
	}
}

func (h *hand) until(what string, done func() bool) {
	h.t.Helper()
	for end := time.Now().Add(15 * time.Second); ; time.Sleep(2 * time.Millisecond) {
		if h.do(gesture{}); done() {
			return
		} else if time.Now().After(end) {
			h.t.Fatalf("no %s: on page %s, with the problem %q", what, h.page, h.problem)
		}
	}
}

// at moves down to a row, and does something there.
func (h *hand) at(label string, g gesture) {
	h.t.Helper()
	h.do(gesture{})
	for tries := 0; h.rows[h.focus].label != label; tries++ {
		if h.do(gesture{down: 1}); tries > len(h.rows) {
			h.t.Fatalf("page %s has no row %q", h.page, label)
		}
	}
	h.do(g)
}

func (h *hand) choose(label string)      { h.at(label, gesture{accept: true}) }
func (h *hand) write(label, text string) { h.at(label, gesture{edit: edit{typed: text}}) }

func (h *hand) enter() play.Status {
	h.t.Helper()
	h.until("match", func() bool { return !h.open && h.session() != nil && h.session().Context() != nil })
	return h.session().Status()
}

func TestEscOpensTheMenuAndAMistakeThereKeepsTheMatch(t *testing.T) {
	t.Parallel()
	useMenu(t, "-listen 127.0.0.1:0", func(h *hand) {
		own, first := h.enter().Address, h.session()
		h.do(gesture{escape: true})
		h.choose("Join by address")
		for _, c := range [][2]string{{"", "address first"}, {"nonsense", "host:port"}, {own, "you are the host"}} {
			h.address = ""
			h.write("Address", c[0])
			h.choose("Join")
			h.until(c[1], func() bool { return strings.Contains(h.problem, c[1]) })
		}
		h.choose("Back")
		if h.choose("Resume"); h.open || h.session() != first || !h.playing() {
			t.Error("the match did not go on")
		}
		h.do(gesture{escape: true})
		h.at("Mode", gesture{right: 1})
		if h.choose("Play"); h.enter().Mode != "race" || first.Status().State != play.Ended {
			t.Error("Play did not replace the match")
		}
		h.do(gesture{escape: true})
		h.choose("Leave the match")
		h.until("leaving", func() bool { return h.task == nil })
		if h.do(gesture{escape: true}); !h.open || h.session() != nil {
			t.Error("with no match, the menu must stay")
		}
		if h.choose("Quit"); !h.quit {
			t.Error("it did not quit")
		}
	})
}

func TestOnePlayerHostsAndAnotherBrowsesAndJoins(t *testing.T) {
	t.Parallel()
	const key = "a-key-of-enough-bytes"
	handler, _ := directory.New(directory.Config{Key: key})
	service := httptest.NewServer(handler)
	defer service.Close()
	useMenu(t, fmt.Sprint("menu host -listen 127.0.0.1:0 -directory ", service.URL, " -directory-key ", key), func(host *hand) {
		host.write("Room name", "The den")
		host.write("Password", "swordfish")
		host.at("Mode", gesture{right: -1})
		host.choose("Start")
		address := host.enter().Address
		useMenu(t, "menu -device gamepad -directory "+service.URL, func(h *hand) {
			find := func() row {
				h.choose("Browse")
				h.until("room", func() bool {
					if h.found == nil && len(h.list.Rooms)+len(h.list.Fenced) == 0 {
						h.choose("Search again")
					}
					return h.found == nil
				})
				return h.rows[slices.IndexFunc(h.rows, func(r row) bool { return r.room != nil })]
			}
			if r := find(); r.barred == "" || r.press != nil || !strings.Contains(r.hint, "fair steering") {
				t.Errorf("a gamepad got %+v", r)
			}
			h.choose("Back")
			h.at("You play with", gesture{right: -1})
			if r := find(); r.barred != "" || r.room.Name != "The den" || r.room.Ping == 0 {
				t.Errorf("a keyboard got %+v", r.room)
			}
			h.choose("Filter")
			h.choose("Access")
			h.choose("Search")
			if h.until("search", func() bool { return h.found == nil }); h.filter.Access != lobby.Open || len(h.list.Rooms) > 0 {
				t.Errorf("%+v passed %+v", h.filter, h.list)
			}
			h.filter.Access = ""
			h.choose("Back")
			find()
			h.choose(address)
			h.write("Password", "swordfishy")
			h.choose("Join")
			h.until("prompt", func() bool { return h.open && h.page == promptPage })
			if !strings.Contains(h.problem, "not the password") {
				t.Errorf("the prompt says %q", h.problem)
			}
			h.write("Password", "swordfish")
			if h.choose("Join"); h.enter().Address != address {
				t.Error("it joined another match")
			}
		})
	})
}

func TestAHostWhoQuitsHandsTheMatchOver(t *testing.T) {
	t.Parallel()
	useMenu(t, "host -listen 127.0.0.1:0", func(h *hand) {
		guest, err := play.Join(strollGame, h.enter().Address, play.Config{Players: []play.Player{{Controls: idle()}}})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = guest.Close() }()
		ticks := func() foretick.Tick {
			if guest.Update(time.Now()); guest.Context() == nil {
				return 0
			}
			return guest.Context().Tick()
		}
		h.until("successor", func() bool { return ticks() > 90 && len(h.session().Successors()) > 0 })
		h.do(gesture{escape: true})
		h.choose("Quit")
		h.until("new host", func() bool { return ticks() > 0 && guest.Listing().Players == 1 })
	})
}
