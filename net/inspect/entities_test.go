package inspect

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

// noting returns the game, and where the one pawn of a player was on each tick of the world that last stepped it.
func noting(player foretick.PlayerID, places map[foretick.Tick]float64, on *atomic.Bool) func() *foretick.Game {
	return func() *foretick.Game {
		g := newGame()
		g.AddSystem(foretick.Rules, "note", func(c *foretick.Context) {
			for q := ecs.NewFilter2[foretick.Transform, purse](c.World()).Read(); q.Next(); {
				if at, _ := q.Get(); c.OwnerOf(q.Entity()) == player && on.Load() {
					places[c.Tick()] = at.Pos.X
				}
			}
		})
		return g
	}
}

func TestAnyTickOfTheLastMinuteIsShownAsItWas(t *testing.T) {
	for _, model := range foretick.Models() {
		t.Run(string(model), func(t *testing.T) {
			v, places, live := newVisitor(t), map[foretick.Tick]float64{}, &atomic.Bool{}
			player := foretick.PlayerID(2)
			if model == foretick.Offline {
				player = 1
			}
			live.Store(true)
			nettest.Run(t, noting(player, places, live), v.hosting(model), func(t *testing.T, m *nettest.Match) {
				v.t = t
				guest := m.Join(lossy)
				nettest.Script(guest, zigzag)
				m.Ready()
				m.Run(65 * time.Second)
				if _, err := foretick.SendCommand(guest.Context(), guest.Player(), wave{"hi"}); err != nil {
					t.Fatal(err)
				}
				m.Run(time.Second)
				live.Store(false)
				line := get[timelineAnswer](v, "/v1/timeline")
				if line.Last-line.First != 3600 {
					t.Fatalf("the timeline has ticks %d to %d", line.First, line.Last)
				}
				seen := map[any]bool{}
				for _, tick := range []foretick.Tick{line.Last - 30, line.First, line.First + 1, line.Last - 500, line.Last - 499, line.Last - 777} {
					page := get[worldPage](v, "/v1/world?tick=%d", tick)
					x := page.field(pawnOf(guest), "foretick.Transform", "Pos.X")
					if seen[x] = true; page.Tick != tick || x != places[tick] {
						t.Errorf("tick %d shows tick %d, with the pawn at %v; it was at %v", tick, page.Tick, x, places[tick])
					}
				}
				if w := v.request(http.MethodGet, "/v1/world?tick=5", ""); w.Code != http.StatusNotFound || len(seen) < 3 {
					t.Errorf("a tick that has gone gave %d, %s; the pawn had %d places", w.Code, w.Body, len(seen))
				}
				marks := v.marks()
				if marks.Events < 30 || marks.Commands != 1 || marks.Lost == 0 && model == foretick.Server || marks.Rollback == 0 && model == foretick.Rollback {
					t.Errorf("the marks are %+v", marks)
				}
				requireGustStory(v, pawnOf(guest), line.Last/gustEvery*gustEvery-gustEvery+1)
			})
		})
	}
}

func requireGustStory(v visitor, pawn ecs.Entity, tick foretick.Tick) {
	v.t.Helper()
	story := get[tickAnswer](v, "/v1/tick?tick=%d&id=%v", tick, pawn)
	gust := func(w writeLine) bool { return w.System == "gust" && w.Phase == "Rules" && w.Field == "Pos.Y" }
	if !slices.ContainsFunc(story.Writes, gust) || len(story.Events) == 0 || story.Events[0].Name != "inspect.blown" || len(story.Inputs) == 0 || story.Drift != "" {
		v.t.Errorf("the story of tick %d is %+v", tick, story)
	}
}

func TestTheWorldIsPagedAndSearchedAndTextIsText(t *testing.T) {
	v := newVisitor(t)
	nettest.Run(t, newGame, v.hosting(foretick.Offline), func(t *testing.T, m *nettest.Match) {
		v.t = t
		player := m.Join(nettest.Link{})
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			for i := range 25 {
				ecs.Set(c.World(), c.Spawn(0), purse{Coins: int32(100 + i)})
			}
		})
		whole := get[worldPage](v, "/v1/world")
		if got := whole.field(pawnOf(player), "inspect.purse", "Motto"); got != "<b>héllo</b>" || whole.Tick != m.Tick() || whole.Next != 0 {
			t.Errorf("the motto is %v on tick %d", got, whole.Tick)
		}
		var paged []string
		for page := (worldPage{Next: -1}); page.Next != 0; {
			page = get[worldPage](v, "/v1/world?limit=10&offset=%d", max(page.Next, 0))
			for _, e := range page.Entities {
				paged = append(paged, e.ID)
			}
		}
		if len(paged) != whole.Total || len(slices.Compact(paged)) != len(whole.Entities) || whole.Total < 27 {
			t.Errorf("the pages have %v, of %d", paged, whole.Total)
		}
		for search, want := range map[string]int{"purse": 26, "PURSE+pawn": 1, "coins>120": 4, "purse.coins=7": 1, "h%C3%A9llo": 1, pawnOf(player).String(): 1, "oins=7": 0} {
			if got := get[mapAnswer](v, "/v1/map?q=%s", search).Matches; got != want {
				t.Errorf("%q finds %d; want %d", search, got, want)
			}
		}
		for _, route := range []string{"/v1/world?tick=-1", "/v1/world?limit=x", "/v1/walls?box=1,2", "/v1/tick", "/v1/client?conn=NaN"} {
			if w := v.request(http.MethodGet, route, ""); w.Code != http.StatusBadRequest {
				t.Errorf("%s gave %d, %s", route, w.Code, w.Body)
			}
		}
	})
}

func TestAPastThatCannotBeSimulatedAgainIsNotPassedOff(t *testing.T) {
	v, outside := newVisitor(t), int32(0)
	careless := func() *foretick.Game {
		g := newGame()
		g.AddSystem(foretick.Rules, "count", func(c *foretick.Context) {
			for q := ecs.NewFilter1[purse](c.World()).Query(); q.Next(); {
				outside++
				q.Get().Coins = outside
			}
		})
		return g
	}
	nettest.Run(t, careless, v.hosting(foretick.Offline), func(t *testing.T, m *nettest.Match) {
		v.t = t
		m.Join(nettest.Link{})
		m.Run(5 * time.Second)
		for _, tick := range []foretick.Tick{50, m.Tick()} {
			if drift := get[tickAnswer](v, "/v1/tick?tick=%d", tick).Drift; !strings.Contains(drift, "field Coins") {
				t.Errorf("tick %d is told with %q", tick, drift)
			}
		}
	})
}

func TestTheInspectorFollowsATravelAMigrationAndAReconnect(t *testing.T) {
	for _, model := range foretick.Models()[1:] {
		t.Run(string(model), func(t *testing.T) {
			v := newVisitor(t)
			nettest.Run(t, newGame, nettest.Config{Model: model, Hosted: true}, func(t *testing.T, m *nettest.Match) {
				v.t = t
				guest := m.JoinWith(lossy, v.Attach)
				nettest.Script(guest, zigzag)
				present := func(when string, wantAuthority bool) {
					t.Helper()
					m.Run(5 * time.Second)
					worlds, page := get[[]worldLine](v, "/v1/worlds"), get[worldPage](v, "/v1/world")
					past := get[worldPage](v, "/v1/world?tick=%d", page.Tick-40)
					if worlds[0].Ended || (worlds[0].Role != "client") != wantAuthority || past.field(pawnOf(guest), "inspect.purse", "Secret") != 9.0 {
						t.Fatalf("%s, the worlds are %+v, and the first has %+v", when, worlds, past)
					}
				}
				present("at first", model.Peers())
				guest.Partition(true)
				m.Run(12 * time.Second)
				guest.Partition(false)
				present("after a reconnect", model.Peers())
				m.InRules(func(c *foretick.Context) { c.Travel(foretick.Destination{}) })
				present("after a travel", model.Peers())
				m.Host().HandOver()
				present("after a migration", true)
				if worlds := get[[]worldLine](v, "/v1/worlds"); len(worlds) < 3 || !worlds[len(worlds)-1].Ended {
					t.Errorf("the worlds are %+v", worlds)
				}
			})
		})
	}
}

func TestAWholeRecordingIsScrubbed(t *testing.T) {
	dir, places, live := t.TempDir(), map[foretick.Tick]float64{}, &atomic.Bool{}
	replay, states := filepath.Join(dir, "m.replay"), filepath.Join(dir, "m.states")
	var pawn ecs.Entity
	live.Store(true)
	config := nettest.Config{Record: replay, Adjust: func(c *play.Config) { c.RecordState = states }}
	nettest.Run(t, noting(1, places, live), config, func(_ *testing.T, m *nettest.Match) {
		guest := m.Join(lossy)
		nettest.Script(guest, zigzag)
		m.Run(70 * time.Second)
		pawn = pawnOf(guest)
	})
	for _, path := range []string{replay, states} {
		v, c := newVisitor(t), play.Config{}
		v.Attach(&c)
		s, err := play.Replay(newGame, path, c)
		if err != nil {
			t.Fatal(err)
		}
		line := get[timelineAnswer](v, "/v1/timeline")
		for line.Known < line.Last {
			line = get[timelineAnswer](v, "/v1/timeline")
		}
		if marks := v.marks(); line.First != 1 || line.Last < 4100 || marks.Events < 40 {
			t.Errorf("%s has ticks %d to %d, and marks of %+v", path, line.First, line.Last, marks)
		}
		for _, tick := range []foretick.Tick{4000, 120, 2400, 2401} {
			if x := get[worldPage](v, "/v1/world?tick=%d", tick).field(pawn, "foretick.Transform", "Pos.X"); x != places[tick] {
				t.Errorf("%s has the pawn at %v on tick %d; it was at %v", path, x, tick, places[tick])
			}
		}
		if path == replay {
			requireGustStory(v, pawn, 601)
		} else if story := get[tickAnswer](v, "/v1/tick?tick=601&id=%v", pawn); len(story.Events) != 1 || len(story.Inputs) != 1 || story.Traced {
			t.Errorf("the story of some states is %+v", story)
		}
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestAWorldIsNotTouchedWhileItsGameDraws(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v, c := newVisitor(t), play.Config{Players: make([]play.Player, 3)}
		v.Attach(&c)
		s, err := play.Offline(newGame, c)
		if err != nil {
			t.Fatal(err)
		}
		var window sync.WaitGroup
		window.Go(func() {
			for range 200 {
				s.Update(time.Now())
				for q := ecs.NewFilter1[purse](s.World()).Query(); q.Next(); {
					time.Sleep(5 * time.Millisecond)
				}
			}
		})
		time.Sleep(time.Second + time.Millisecond)
		asked := time.Now()
		page := get[worldPage](v, "/v1/world")
		waited := time.Since(asked)
		window.Wait()
		if err := s.Close(); err != nil || waited == 0 || page.Tick < 55 {
			t.Errorf("tick %d was read after %v, and not in the next update; %v", page.Tick, waited, err)
		}
		if ended := get[worldPage](v, "/v1/world"); ended.Tick < 170 {
			t.Errorf("once it has closed, the world is at tick %d", ended.Tick)
		}
	})
}
