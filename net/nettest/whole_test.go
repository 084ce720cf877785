package nettest_test

import (
	"errors"
	"fmt"
	"log/slog"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

type (
	parcel struct {
		Items []uint32
		Text  string
		Reach float64
		Few   []bool `net:"len=2"`
		Grade uint8  `net:"max=9"`
	}
	fetch struct{ Which uint8 }
)

// A post is a game that emits and answers with parcels, and what came of those.
type post struct {
	parcels  []parcel
	heard    []parcel
	answers  []foretick.Result[fetch, parcel]
	handled  chan parcel
	warnings strings.Builder
}

func (p *post) game(g *foretick.Game) {
	foretick.DeclareEvent[parcel](g, foretick.EventOptions{Wait: true})
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[parcel]) {
		if c.IsLocal(1) {
			p.heard = append(p.heard, e.Value)
		}
	})
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, _ foretick.Caller, f fetch) (parcel, error) {
		foretick.Emit(c, 0, foretick.ToAll(), p.parcels[f.Which])
		return p.parcels[f.Which], nil
	})
	foretick.OnResult(g, func(_ *foretick.Context, r foretick.Result[fetch, parcel]) { p.answers = append(p.answers, r) })
}

// send has a player ask for one parcel under a model, and returns the match's faults.
func (p *post) send(t *testing.T, model foretick.Model, link nettest.Link, sent parcel) (faults []error) {
	p.parcels, p.handled = []parcel{sent}, make(chan parcel, 1)
	c := nettest.Config{Model: model, Adjust: func(c *play.Config) {
		c.Log = slog.New(slog.NewTextHandler(&p.warnings, &slog.HandlerOptions{Level: slog.LevelWarn}))
		c.Handlers = []play.Handler{play.On(func(_ foretick.Tick, got parcel) { p.handled <- got })}
	}}
	nettest.Run(t, with(p.game), c, func(t *testing.T, m *nettest.Match) {
		a := m.Join(link)
		m.Ready()
		if _, err := foretick.SendCommand(a.Context(), a.Player(), fetch{}); err != nil {
			t.Fatal(err)
		}
		m.RunUntil(20*sec, func() bool { return len(p.answers) > 0 })
		m.Run(sec)
		if a.Status().State != play.Playing {
			t.Errorf("the match did not go on: %+v", a.Status())
		}
		faults = m.Faults()
	})
	return faults
}

func TestLargeEventsAndResultsArriveWhole(t *testing.T) {
	sent := parcel{Items: make([]uint32, 9000), Text: strings.Repeat("né", 7000) + "\xff", Reach: math.Inf(1)}
	for i := range sent.Items {
		sent.Items[i] = uint32(i)
	}
	for _, model := range foretick.Models() {
		var p post
		faults := p.send(t, model, lossy, sent)
		if len(faults) > 0 || len(p.heard) != 1 || len(p.handled) != 1 {
			t.Fatalf("%s: heard %d times and handled %d, with %v", model, len(p.heard), len(p.handled), faults)
		}
		for _, got := range []parcel{p.heard[0], p.answers[0].Value, <-p.handled} {
			if !reflect.DeepEqual(got, sent) {
				t.Errorf("%s: got %d items, %d bytes and %v", model, len(got.Items), len(got.Text), got.Reach)
			}
		}
	}
}

func TestWhatCannotArriveWholeIsRefusedByName(t *testing.T) {
	for want, c := range map[string]struct {
		sent     parcel
		wireOnly bool
	}{
		"field Grade is 10, outside 0 to 9":                        {parcel{Grade: 10}, false},
		"field Few has 3 items, over its limit of 2":               {parcel{Few: make([]bool, 3)}, true},
		"over the limit of 1048576, and its largest field is Text": {parcel{Text: strings.Repeat("x", 1<<20)}, true},
	} {
		for _, model := range []foretick.Model{foretick.Offline, foretick.Server, foretick.Rollback} {
			var p post
			faults := p.send(t, model, near, c.sent)
			if (len(p.handled) == 1) != c.wireOnly {
				t.Errorf("%s, %s: the handler heard it %d times", model, want, len(p.handled))
			}
			if c.wireOnly && model != foretick.Server {
				if len(faults) > 0 || len(p.heard) != 1 || !reflect.DeepEqual(p.heard[0], c.sent) || p.answers[0].Err != nil {
					t.Errorf("%s has no wire, yet: %v, %v", model, faults, p.answers[0].Err)
				}
				continue
			}
			said := []string{fmt.Sprint(p.answers[0].Err), fmt.Sprint(errors.Join(faults...))}
			if !model.Peers() {
				said = append(said, p.warnings.String())
			}
			for _, text := range said {
				if len(p.heard) > 0 || !strings.Contains(text, want) || !strings.Contains(text, "nettest_test.") {
					t.Errorf("%s: heard %d times, and %q was said; want none, and %q", model, len(p.heard), text, want)
				}
			}
		}
	}
}

func TestLongSettingsReachEveryMachine(t *testing.T) {
	type script struct {
		Lines []string
		Limit float64
	}
	want := script{strings.Fields(strings.Repeat(strings.Repeat("x", 300)+" ", 100)), math.Inf(1)}
	newGame := func() *foretick.Game {
		g := foretick.NewGame("script")
		foretick.UseSettings(g, script{})
		return g
	}
	nettest.EveryModel(t, newGame, nettest.Config{Settings: foretick.WithSettings(want)}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(lossy)
		m.Ready()
		if got := foretick.SettingsOf[script](a.Context()); !reflect.DeepEqual(got, want) {
			t.Errorf("got %d lines and %v", len(got.Lines), got.Limit)
		}
	})
	huge := play.Config{Settings: foretick.WithSettings(script{Lines: []string{strings.Repeat("x", 2<<20)}})}
	if _, err := play.Serve(newGame, huge); err == nil || !strings.Contains(err.Error(), "largest field is Lines") {
		t.Errorf("a server with 2 MiB of settings gave %v", err)
	}
	if s, err := play.Offline(newGame, huge); err != nil || s.Close() != nil {
		t.Errorf("offline they gave %v", err)
	}
}

func TestABurstOfLargeEventsEndsNobodysMatch(t *testing.T) {
	type (
		bulletin struct{ Text string }
		dossier  struct {
			Page   int32
			Source string `net:"-,len=4"`
		}
	)
	heard := map[string]int{}
	newGame := with(func(g *foretick.Game) {
		foretick.DeclareEvent[bulletin](g, foretick.EventOptions{Reliable: true})
		foretick.DeclareEvent[dossier](g, foretick.EventOptions{})
		foretick.OnEvent(g, func(*foretick.Context, foretick.Event[bulletin]) { heard["bulletin"]++ })
		foretick.OnEvent(g, func(*foretick.Context, foretick.Event[dossier]) { heard["dossier"]++ })
	})
	nettest.Run(t, newGame, nettest.Config{Hosted: true}, func(t *testing.T, m *nettest.Match) {
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			foretick.Emit(c, 0, foretick.ToAll(), dossier{1, strings.Repeat("x", 2<<20)})
			for range 6 {
				foretick.Emit(c, 0, foretick.ToAll(), bulletin{strings.Repeat("x", 1e6)})
			}
		})
		m.RunUntil(20*sec, func() bool { return heard["bulletin"] == 4 })
		faults := m.Faults()
		if len(faults) != 1 || !strings.Contains(faults[0].Error(), "bulletin") || heard["dossier"] != 1 || m.Host().Status().State != play.Playing {
			t.Errorf("heard %v, with %v and %+v", heard, faults, m.Host().Status())
		}
	})
}
