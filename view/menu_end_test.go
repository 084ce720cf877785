package view

import (
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick/net/play"
)

func serveStroll(t *testing.T, c play.Config) *play.Session {
	t.Helper()
	s, err := play.Serve(strollGame, c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func (h *hand) labels() (labels []string) {
	h.do(gesture{})
	for _, r := range h.rows {
		labels = append(labels, r.label)
	}
	return labels
}

func TestAPrivateRoomAsksForItsPasswordAndAStoppedServerIsRejoined(t *testing.T) {
	t.Parallel()
	server := serveStroll(t, play.Config{Password: "a+b"})
	address := server.Status().Address
	useMenu(t, "join "+address, func(h *hand) {
		h.until("prompt", func() bool { return h.open && h.page == promptPage })
		h.do(gesture{edit: edit{typed: "a+b"}, accept: true})
		h.enter()

		go func() { _ = server.Close() }()
		h.until("end", func() bool { return h.open && h.page == endPage })
		if h.lead() != "The server was stopped" || h.labels()[h.focus] != "Rejoin" {
			t.Errorf("the page says %q, and offers %q", h.lead(), h.labels())
		}
		if h.choose("Menu"); h.labels()[h.focus] != "Rejoin" {
			t.Errorf("the menu offers %q", h.labels())
		}
		_ = server.Close()
		again := serveStroll(t, play.Config{Password: "a+b", Listen: address})
		h.choose("Rejoin")
		if h.enter(); again.Vitals().Players != 1 {
			t.Errorf("the new server has %d players", again.Vitals().Players)
		}
		h.do(gesture{escape: true})
		h.choose("Leave the match")
		h.until("leaving", func() bool { return h.task == nil })
		h.choose("Rejoin")
		h.enter()
	})
}

func TestAHostWhoWasReplacedComesBackByItself(t *testing.T) {
	t.Parallel()
	useMenu(t, "host -listen 127.0.0.1:0", func(h *hand) {
		guest, err := play.Join(strollGame, h.enter().Address, play.Config{Players: []play.Player{{Controls: idle()}}})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = guest.Close() }()
		go func() { _ = guest.Run(t.Context()) }()
		first, player := h.session(), h.session().Players()
		h.until("hand-over", first.StepAway)
		h.until("return", func() bool { return h.session() != nil && h.session() != first && h.session().Context() != nil })
		if got := h.session().Players(); !slices.Equal(got, player) || !guest.Status().TookOver || h.open {
			t.Errorf("player %v came back as %v, to %+v", player, got, guest.Status())
		}
	})
}

func TestTheMenuOffersOnlyWhatCanWork(t *testing.T) {
	for line, want := range map[string]string{
		"menu":                               "Play,Host,Join by address,",
		"menu -directory http://127.0.0.1:1": "Play,Host,Browse,Join by address,",
		"menu -relay 127.0.0.1:1":            "Play,Host,Join by code,",
	} {
		useMenu(t, line, func(h *hand) {
			if got := strings.Join(h.labels(), ","); !strings.HasPrefix(got, want) {
				t.Errorf("%s offers %s", line, got)
			}
		})
	}
}

func TestEveryPageFitsAPhone(t *testing.T) {
	useMenu(t, "menu", func(h *hand) {
		for _, screen := range [][2]float64{{400, 866}, {866, 400}, {400, 400}, {1280, 720}} {
			for _, page := range []string{mainPage, hostPage, joinPage, filterPage, promptPage} {
				h.show(page)
				h.arrange(pixels(screen[0], screen[1]))
				foot := h.place(h.visible).Y + noteLine*float64(h.layout.noteLines)
				if h.corner.X < 0 || h.visible < 4 || foot > screen[1] {
					t.Errorf("on %v, page %s has %d rows from %v, and ends at %v", screen, page, h.visible, h.corner, foot)
				}
			}
		}
	})
}
