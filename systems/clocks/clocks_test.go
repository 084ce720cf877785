package clocks_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/internal/looptest"
)

const flight, music clocks.Clock = "flight", "music"

func Example() {
	g := foretick.NewGame("duel")
	clocks.Declare(g, flight)
	g.AddSystem(foretick.Simulate, "fly", func(*foretick.Context) { /* move the ships */ }, foretick.If(flight.Running))
	g.AddSystem(foretick.Rules, "heavy-hit", func(c *foretick.Context) {
		clocks.Hitstop(c, 80*time.Millisecond, flight)
	})
	fmt.Println(g.HasSystem("fly"))
	// Output: true
}

func TestAHitstopPausesOnlyTheClocksThatItLists(t *testing.T) {
	g := foretick.NewGame("clocks")
	clocks.Declare(g, music, flight, music)
	var ran foretick.Tick
	var pattern string
	g.AddSystem(foretick.Simulate, "fly", func(*foretick.Context) { ran++ }, foretick.If(flight.Running))
	g.AddSystem(foretick.Publish, "check", func(c *foretick.Context) {
		if flight.Now(c) != ran || music.Now(c) != c.Tick() || music.Dt(c) != c.Dt() {
			t.Errorf("tick %d: flight reads %d after running %d times; music reads %d", c.Tick(), flight.Now(c), ran, music.Now(c))
		}
		pattern += fmt.Sprint(int(flight.Dt(c) / c.Dt()))
	})
	l := looptest.New(g)
	stop := func(ticks time.Duration) {
		l.InRules(func(c *foretick.Context) { clocks.Hitstop(c, ticks*time.Second/60, flight) })
	}
	stop(3)
	stop(1) // inside the first
	l.Step(3)
	stop(1)
	stop(2) // on the last tick of the one before
	l.Step(4)
	if want := "1000110001" + "1"; pattern != want {
		t.Errorf("ran on %s, want %s", pattern, want)
	}
}

func TestAnUnknownClockIsNamed(t *testing.T) {
	defer func() {
		if text, _ := recover().(string); !strings.Contains(text, `"flight"; add it with clocks.Declare`) {
			t.Errorf("got %q", text)
		}
	}()
	flight.Now(looptest.New(foretick.NewGame("none")).Context())
}

func TestASuspendedClockStopsGameplayButNotCommands(t *testing.T) {
	type flown struct{ Ticks, Bought int32 }
	type buy struct{}
	game := func() *foretick.Game {
		g := foretick.NewGame("shop")
		clocks.Declare(g, flight)
		foretick.ReplicateResource[flown](g)
		g.AddSystem(foretick.Rules, "fly", func(c *foretick.Context) { ecs.Resource[flown](c.World()).Ticks++ }, foretick.If(flight.Running))
		foretick.HandleCommand(g, foretick.CommandOptions{}, func(c *foretick.Context, _ foretick.Caller, _ buy) (foretick.None, error) {
			ecs.Resource[flown](c.World()).Bought++
			return foretick.None{}, nil
		})
		return g
	}
	nettest.EveryModel(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		client := m.Join(nettest.Link{RTT: 100 * time.Millisecond, Loss: 0.05})
		m.Ready()
		m.InRules(func(c *foretick.Context) { clocks.Suspend(c, flight) })
		before := *ecs.Resource[flown](m.Authority())
		if _, err := foretick.SendCommand(client.Context(), client.Player(), buy{}); err != nil {
			t.Fatal(err)
		}
		m.Run(2 * time.Second)
		if got := *ecs.Resource[flown](client.World()); got != (flown{before.Ticks, 1}) || flight.Running(client.Context()) {
			t.Errorf("while suspended, %+v became %+v", before, got)
		}
		m.InRules(func(c *foretick.Context) { clocks.Resume(c, flight) })
		m.Run(time.Second)
		if got := ecs.Resource[flown](m.Authority()).Ticks; got < before.Ticks+55 || got > before.Ticks+65 {
			t.Errorf("a second after it resumed, %d had become %d", before.Ticks, got)
		}
	})
}
