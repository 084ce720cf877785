package play_test

import (
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/token"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

// loadingFor is a game that takes some time to load, and travels on tick 120.
func loadingFor(d time.Duration) func() *foretick.Game {
	return chiming("", func(g *foretick.Game) {
		g.OnLoad(func(*foretick.Context) error {
			time.Sleep(d)
			return nil
		})
		g.AddSystem(foretick.Rules, "travel", func(c *foretick.Context) {
			if c.Tick() == 120 {
				c.Travel(foretick.Destination{})
			}
		})
	})
}

func TestASlowRelaysHandlersHearEachWorldFromItsFirstTick(t *testing.T) {
	inRoom(t, func(r *room) {
		var ticks []foretick.Tick
		handlers := []play.Handler{play.On(func(tick foretick.Tick, _ chime) { ticks = append(ticks, tick) })}
		relay := r.add(play.Serve(loadingFor(time.Second), play.Config{Model: foretick.Rollback, Seats: 2, Transport: r.socket("host"), Handlers: handlers}))
		r.join(loadingFor(0), play.Config{Players: bot})
		r.join(loadingFor(0), play.Config{Players: bot})
		r.run(5500 * ms)
		err := relay.Close()
		if firsts := slices.DeleteFunc(ticks, func(tick foretick.Tick) bool { return tick != 1 }); err != nil || len(firsts) != 2 {
			r.Errorf("they heard the first tick of %d worlds, and Close gave %v", len(firsts), err)
		}
	})
}

func TestGuestsCannotTakeTheSeatOfABotThatIsLoading(t *testing.T) {
	inRoom(t, func(r *room) {
		server := r.add(play.Serve(loadingFor(time.Second), play.Config{Seats: 2, Bots: 1, Transport: r.socket("host")}))
		r.join(loadingFor(0), play.Config{Players: bot})
		r.join(loadingFor(0), play.Config{Players: bot})
		r.run(1800 * ms)
		if v := server.Vitals(); v.Players != 2 || v.RemotePlayers != 1 {
			r.Errorf("got %+v", v)
		}
	})
}

func TestANewHostKeepsTheSeatsAndTheTokensOfTheOld(t *testing.T) {
	inRoom(t, func(r *room) {
		var travel atomic.Bool
		game := chiming("", func(g *foretick.Game) {
			g.AddMode(foretick.Mode{Name: "one"})
			g.AddMode(foretick.Mode{Name: "two"})
			g.AddSystem(foretick.Rules, "travel", func(c *foretick.Context) {
				if travel.Swap(false) {
					c.Travel(foretick.Destination{Mode: "two"})
				}
			})
		})
		issuer := token.NewIssuer(play.Key{1})
		verifier := token.Verifier{Issuer: issuer.Public(), Key: play.PublicKey{2}}
		tokenOf := func(id string) []byte {
			signed, _ := issuer.Issue(token.Grant{Account: lobby.Account{ID: id}, Address: "127.0.0.1:7777", Key: verifier.Key, Expires: time.Now().Add(time.Minute)})
			return []byte(signed)
		}
		host, copied := r.host(game, play.Config{Players: bot, Seats: 4, Admit: lobby.Admit(verifier)}), tokenOf("owner")
		heir := r.add(play.Join(game, "host", play.Config{Players: bot, UploadKbps: 9000, Credential: tokenOf("heir"), Transport: r.socket("heir"), Admit: lobby.Admit(verifier)}))
		owner := r.join(game, play.Config{Players: bot, Credential: copied})
		r.run(3 * time.Second)
		if err := r.meanwhile(host.HandOver, 2*time.Second, heir, owner); err != nil {
			r.Fatal(err)
		}
		thief := r.add(play.Join(game, "heir", play.Config{Players: bot, Credential: copied, Transport: r.socket("")}))
		r.run(time.Second)
		added := owner.AddPlayer(bot[0])
		r.run(time.Second)
		travel.Store(true)
		r.run(time.Second)
		if thief.Status().Cause != play.Refused || added.Err() != nil || len(owner.Players()) != 2 {
			r.Errorf("the copy got %+v, and its owner %+v and %v", thief.Status(), owner.Status(), added.Err())
		}
		if got := heir.Listing(); got.Mode != "two" || got.Seats != 4 {
			r.Errorf("got %+v", got)
		}
	})
}

func TestAStrangerCannotTellAGuestThatTheMatchIsOver(t *testing.T) {
	inRoom(t, func(r *room) {
		host := r.host(fixture.New, play.Config{Players: bot})
		guest := r.add(play.Join(fixture.New, "host", play.Config{Players: bot, Transport: r.socket("guest")}))
		r.run(2 * time.Second)
		host.SetLink(transport.Link{Loss: 1})
		r.run(2 * time.Second)
		e := link.NewEndpoint(r.socket(""), link.Config{})
		conn := e.Dial(time.Now(), transport.NamedAddr("guest"))
		opened := false
		for range 40 {
			for _, ok := e.Poll(time.Now()); ok; _, ok = e.Poll(time.Now()) {
				opened = true
				_ = conn.SendReliable(append([]byte{byte(wire.KindOver)}, `{"Reason":"over","Passes":["00000000000000000000000000000000"]}`...))
				conn.Close(time.Now(), link.Finished, "over")
			}
			e.Flush(time.Now())
			r.run(16 * ms)
		}
		r.run(5 * time.Second)
		host.SetLink(transport.Link{})
		r.run(3 * time.Second)
		if got := guest.Status(); !opened || got.State != play.Playing || guest.Report().Players[0].Reconnects != 1 {
			r.Errorf("got %+v", got)
		}
	})
}

// A bulk is a map of so many bytes.
type bulk []byte

func (b bulk) Bytes() []byte { return b }

func TestADownloadOf16MiBAt100msTakesSeconds(t *testing.T) {
	if testing.Short() {
		t.Skip("seals 16 MiB")
	}
	game := chiming("", func(g *foretick.Game) {
		foretick.UseMaps(g, foretick.Maps[bulk]{
			Builtin: func(string) (bulk, error) { return bulk{1}, nil },
			Read:    func(string) (bulk, error) { return make(bulk, 16<<20), nil },
			Decode:  func(data []byte) (bulk, error) { return data, nil },
		})
	})
	inRoom(t, func(r *room) {
		r.add(play.Serve(game, play.Config{Map: "large", Transport: r.socket("host")}))
		guest, began := r.join(game, play.Config{Players: bot, Link: transport.Link{RTT: 100 * ms}}), time.Now()
		for guest.Status().State < play.Playing {
			r.run(16 * ms)
		}
		took := time.Since(began)
		r.Logf("it took %v", took)
		if guest.Status().State != play.Playing || took > 6*time.Second {
			r.Errorf("after %v, got %+v", took, guest.Status())
		}
	})
}

func TestAServerWhoseTicksCostTooMuchRunsSlowAndKeepsItsMatch(t *testing.T) {
	inRoom(t, func(r *room) {
		game := chiming("", func(g *foretick.Game) {
			g.AddSystem(foretick.Rules, "toil", func(*foretick.Context) { time.Sleep(50 * ms) })
		})
		host := r.host(game, play.Config{Players: bot})
		guests := []*play.Session{r.join(game, play.Config{Players: bot, Link: lagging}), r.join(game, play.Config{Players: bot, Link: lagging})}
		r.run(15 * time.Second)
		for _, s := range guests {
			if got := s.Report().Players[0]; s.Status().TookOver || got.Reconnects > 0 || got.LongestSilenceMillis > 500 || got.MetresMoved < 5 {
				r.Errorf("got %+v and %+v", s.Status(), got)
			}
		}
		if ticks := host.Vitals().Ticks; ticks < 250 || ticks > 310 {
			r.Errorf("%d ticks ran in 15 s", ticks)
		}
	})
}

func TestPeersStartWithMinPlayersAndKeepTheOtherSeatsOpen(t *testing.T) {
	inRoom(t, func(r *room) {
		r.add(play.Serve(fixture.New, play.Config{Model: foretick.Rollback, Seats: 4, MinPlayers: 2, Transport: r.socket("host")}))
		var guests []*play.Session
		for _, want := range []play.State{play.Waiting, play.Playing, play.Playing} {
			guests = append(guests, r.join(fixture.New, play.Config{Players: bot}))
			r.run(2 * time.Second)
			if got := guests[len(guests)-1].Status(); got.State != want {
				r.Errorf("guest %d has %+v; want %v", len(guests), got, want)
			}
		}
	})
}
