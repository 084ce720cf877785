package launch

import (
	"context"
	"syscall/js"
	"time"

	"github.com/foretick/foretick/internal/page"
	safetext "github.com/foretick/foretick/internal/text"
	"github.com/foretick/foretick/net/play"
)

// linkEvery is how often the page's link is brought in line with the match.
const linkEvery = 250 * time.Millisecond

// uncover tells the page that the window takes over from its loading screen.
func uncover() { page.Tell("foretick-show", nil) }

// explain tells the page why the run has failed. The console has that with its advice for developers.
func explain(message string) { page.Tell("foretick-failed", safetext.ForPlayer(message)) }

func pageAddress() string { return js.Global().Get("location").Get("href").String() }

func (r *run) bookmarkKey() string { return "foretick/" + r.title + "/bookmark" }

// enterTab takes up the tab's bookmark. Until leave is called, it tells the other machines when the page
// is about to stop, and the page which room it is in.
func (m *Menu) enterTab() (leave func()) {
	if !page.Present() {
		return func() {}
	}
	key, document := m.first.bookmarkKey(), js.Global().Get("document")
	m.first.resume(page.SessionStorage.Get(key), pageAddress())
	_ = page.SessionStorage.Set(key, "") // then there was none

	ctx, cancel := context.WithCancel(context.Background())
	go m.showLink(ctx)
	stops := []func(){
		cancel,
		page.On(document, "freeze", func(js.Value) { m.stepAway() }),
		page.On(document, "visibilitychange", func(js.Value) {
			if page.Hidden() && page.Handheld() { // a phone stops a hidden page with no further word
				m.stepAway()
			}
		}),
		page.On(js.Global(), "pagehide", func(js.Value) {
			m.stepAway()
			_ = page.SessionStorage.Set(key, m.bookmark(pageAddress())) // failing that, the address is followed afresh
			if room := m.last.relayed; room != nil {
				_ = room.Close() // which gives up its place at the relay
			}
		}),
	}
	return func() {
		if r := m.first; len(r.sessions) == 0 && r.does(Hosts) { // its relay was down, and the next try should have the same link
			_ = page.SessionStorage.Set(key, r.resumed)
		}
		for _, stop := range stops {
			stop()
		}
	}
}

func (m *Menu) stepAway() {
	if s := m.Session(); s != nil {
		s.StepAway()
	}
}

// An invitation is the code of the room that this machine plays in, and whether it hosts there with no guest.
type invitation struct {
	code  string
	alone bool
}

func (m *Menu) invitation() invitation {
	s := m.Session()
	if s == nil || m.last.code == "" || s.Status().State == play.Ended {
		return invitation{}
	}
	v := s.Vitals()
	return invitation{m.last.code, v.Hosting && v.RemotePlayers == 0}
}

func (m *Menu) showLink(ctx context.Context) {
	defer page.Tell("foretick-room", nil)
	for shown := (invitation{}); ctx.Err() == nil; time.Sleep(linkEvery) {
		now := m.invitation()
		switch {
		case now == shown:
		case now.code == "":
			page.Tell("foretick-room", nil)
		default:
			page.Tell("foretick-room", map[string]any{"relay": m.last.relay, "code": now.code, "alone": now.alone})
		}
		shown = now
	}
}
