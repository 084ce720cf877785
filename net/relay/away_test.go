package relay

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

var onlineModels = []foretick.Model{foretick.Server, foretick.Rollback, foretick.Delay, foretick.Lockstep}

// A tab is a browser's, whose identity outlasts its sessions.
type tab struct {
	*play.Session
	town     *town
	router   *router
	identity *play.Identity
}

func (b *tab) config() *play.Config {
	c := b.town.config("")
	c.Identity, c.Device.Platform, c.Link.Loss = b.identity, foretick.Web, 0
	b.router = b.town.routers[len(b.town.routers)-1]
	return c
}

func (w *town) newTab() *tab { return &tab{town: w, identity: play.NewIdentity(play.NewKey())} }

func (b *tab) host(model foretick.Model) (code string) {
	c := b.config()
	c.Model = model
	code, err := Host(b.town.Context(), "relay", c)
	if err != nil {
		b.town.Fatal(err)
	}
	b.Session = b.town.keep(play.Host(fixture.New, *c))
	return code
}

func (b *tab) join(code string) *tab {
	c := b.config()
	address, err := Join(b.town.Context(), "relay", code, c)
	if err != nil {
		b.town.Fatal(err)
	}
	b.Session = b.town.keep(play.Join(fixture.New, address, *c))
	return b
}

// unload is all that a page gets to do as it goes.
func (b *tab) unload() (handedOver bool) {
	b.SetLink(play.Config{}.Link)
	b.town.run(100 * time.Millisecond)
	handedOver = b.StepAway()
	b.router.cut = true
	b.town.sessions = slices.DeleteFunc(b.town.sessions, func(s *play.Session) bool { return s == b.Session })
	_ = b.Close()
	return handedOver
}

func TestAPageThatReloadsIsTheSamePlayerAndHoldsNobodyUp(t *testing.T) {
	for _, model := range onlineModels {
		for _, who := range []string{"guest", "host", "host with one guest"} {
			t.Run(string(model)+"/"+who, func(t *testing.T) {
				inTown(t, Config{}, func(w *town) {
					tabs := []*tab{w.newTab()}
					code := tabs[0].host(model)
					tabs = append(tabs, w.newTab().join(code))
					if who != "host with one guest" {
						tabs = append(tabs, w.newTab().join(code))
					}
					w.run(4 * time.Second)
					goes, stays := tabs[0], tabs[1]
					if who == "guest" {
						goes = tabs[2]
					}
					player := goes.Players()[0]
					if handedOver := goes.unload(); handedOver == (who == "guest") {
						t.Errorf("handed over: %v", handedOver)
					}
					w.run(time.Second)
					w.requirePlay(stays.Session, len(tabs))
					if silence := stays.Report().Players[0].LongestSilenceMillis; silence > 700 {
						t.Errorf("the others waited %v ms", silence)
					}

					goes.join(code)
					friend := w.newTab().join(code)
					w.run(3 * time.Second)
					w.requirePlay(goes.Session, len(tabs)+1)
					w.requirePlay(friend.Session, len(tabs)+1)
					if got := goes.Players(); !slices.Equal(got, []foretick.PlayerID{player}) {
						t.Errorf("player %d came back as %v", player, got)
					}
				})
			})
		}
	}
}

func TestAGuestWhoStepsAwayAndWakesReconnects(t *testing.T) {
	for _, model := range onlineModels {
		inTown(t, Config{}, func(w *town) {
			host := w.newTab()
			guest := w.newTab().join(host.host(model))
			w.run(3 * time.Second)
			guest.StepAway()
			w.run(3 * time.Second)
			w.requirePlay(guest.Session, 2)
			if r := guest.Report().Players[0]; r.Reconnects != 1 || guest.Status().TookOver {
				t.Errorf("%s: got %+v", model, r)
			}
		})
	}
}

func TestAHostWithNoSuccessorStaysWhenItStepsAway(t *testing.T) {
	inTown(t, Config{}, func(w *town) {
		host := w.newTab()
		host.host(foretick.Server)
		w.run(time.Second)
		if host.StepAway() {
			t.Error("it handed over to nobody")
		}
		w.requirePlay(host.Session, 1)
	})
}

func TestTheCodeFindsEachNewHostEvenAtARelayThatHasRestarted(t *testing.T) {
	inTown(t, Config{}, func(w *town) {
		host := w.newTab()
		code := host.host(foretick.Server)
		for range 3 {
			next := w.newTab().join(code)
			w.run(4 * time.Second)
			if !host.unload() {
				t.Fatalf("got %+v and %+v", host.Status(), next.Status())
			}
			w.run(time.Second)
			w.stop()
			w.start(Config{})
			w.run(time.Second)
			host = next
		}
		last := w.newTab().join("https://game.example/?relay=https://game.example/&code=" + code)
		w.run(2 * time.Second)
		w.requirePlay(last.Session, 5)
	})
}

func TestOnlyTheDeedOfARoomsLatestMatchClaimsIt(t *testing.T) {
	inTown(t, Config{}, func(w *town) {
		host, guest := w.config(""), w.config("")
		host.Key = play.NewKey()
		earlier, foreign := newDeed(time.Now(), host.Key), newDeed(time.Now().Add(time.Hour), play.NewKey())
		w.run(time.Second)
		code, _ := Host(w.Context(), "relay", host)
		if _, err := Join(w.Context(), "relay", code, guest); err != nil {
			t.Fatal(err)
		}
		usurper, key := guest.Transport.(*port), play.NewKey().Public()
		forged, redated, own := usurper.claim, earlier, decode[deed](host.Venue.Deed())
		forged.Term, forged.Host = 9, usurper.id
		redated.Grant.Opened += 1e6
		for i, c := range []claim{forged, foreign.claim(9, usurper.id, key), earlier.claim(9, usurper.id, key), redated.claim(9, usurper.id, key), own.claim(1, usurper.id, key)} {
			usurper.claim, usurper.due = c, time.Time{}
			usurper.Receive(time.Now())
			w.run(time.Second)
			newcomer := w.config("")
			address, err := Join(w.Context(), "relay", code, newcomer)
			if holds := c.Grant == own.Grant && c.Term == 1; err != nil || holds != (newcomer.Pin == key) || holds != (address != nameOf(hostID).String()) {
				t.Errorf("after claim %d a newcomer is sent to %s: %v", i, address, err)
			}
		}
	})
}

func TestGuestsWhoWakeTogetherDoNotVoteOutTheirHost(t *testing.T) {
	for i, model := range slices.Repeat(onlineModels, 2) {
		asleep := time.Duration(i/len(onlineModels)) * 3 * time.Second
		inTown(t, Config{}, func(w *town) {
			host := w.newTab()
			code := host.host(model)
			sleepers := []*tab{w.newTab().join(code), w.newTab().join(code)}
			w.run(4 * time.Second)
			all := w.sessions
			w.sessions = all[:1]
			for _, b := range sleepers {
				b.StepAway()
			}
			w.run(asleep)
			w.sessions = all
			w.run(3 * time.Second)
			w.requirePlay(host.Session, 3)
			w.requirePlay(sleepers[1].Session, 3)
		})
	}
}

func TestAKeyOpensItsRoomAgainOnceNobodyHostsThere(t *testing.T) {
	for _, handsOver := range []bool{false, true} {
		inTown(t, Config{}, func(w *town) {
			host := w.newTab()
			c := host.config()
			code, _ := Host(w.Context(), "relay", c)
			host.Session = w.keep(play.Host(fixture.New, *c))
			guest := w.newTab().join(code)
			w.run(4 * time.Second)
			if handsOver {
				host.unload()
				w.run(time.Second)
				host = guest
			}
			reopen := func() (err error) {
				again, done := w.config(""), make(chan struct{})
				again.Key = c.Key
				again.Transport.(*router).seen = new([]byte) // it is on another goroutine
				go func() {
					defer close(done)
					_, err = Host(w.Context(), "relay", again)
				}()
				w.run(2500 * time.Millisecond)
				<-done
				return err
			}
			if err := reopen(); !errors.Is(err, ErrTaken) {
				t.Errorf("while its match goes on, got %v", err)
			}
			host.router.cut = true
			if err := reopen(); err != nil {
				t.Errorf("after a crash, got %v", err)
			}
			if address, err := Join(w.Context(), "relay", code, w.config("")); address != nameOf(hostID).String() {
				t.Errorf("a newcomer is sent to %s: %v", address, err)
			}
		})
	}
}

func TestAHandOverSurvivesLossAndANarrowWindow(t *testing.T) {
	for _, model := range onlineModels {
		for moment := range 6 {
			inTown(t, Config{}, func(w *town) {
				host := w.newTab()
				guest := w.newTab().join(host.host(model))
				w.run(3*time.Second + time.Duration(moment)*37*time.Millisecond)
				// The host's last messages are not acked, and the guest then loses every other datagram.
				guest.router.cut = true
				w.run(400 * time.Millisecond)
				guest.router.cut, guest.router.halves = false, true
				host.SetLink(transport.Link{})
				handedOver := host.StepAway()
				host.router.cut = true
				w.run(200 * time.Millisecond)
				guest.router.halves = false
				w.run(2 * time.Second)
				if !handedOver || !guest.Status().TookOver {
					t.Errorf("%s, moment %d: handed over: %v, to %+v", model, moment, handedOver, guest.Status())
				}
			})
		}
	}
}
