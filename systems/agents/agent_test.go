package agents_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/save"
	"github.com/foretick/foretick/systems/agents"
	"github.com/foretick/foretick/systems/clocks"
)

func TestBadOrdersAreRefusedByName(t *testing.T) {
	a := agents.Agent{Speed: speed, Radius: radius}
	for want, err := range map[string]error{
		"cannot go to {NaN 0}":  a.GoTo(xy(math.NaN(), 0)),
		"cannot go to {0 +Inf}": a.GoTo(xy(0, math.Inf(1))),
		"to within -1":          a.Approach(xy(0, 0), -1),
		"Radius is 0":           new(agents.Agent).GoTo(xy(0, 0)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want %q", err, want)
		}
	}
	if a != (agents.Agent{Speed: speed, Radius: radius}) {
		t.Error("a refused order changed the agent")
	}
}

func TestBadConfigurationIsNamed(t *testing.T) {
	for want, config := range map[string]agents.Config{
		"Config.Spacing is -1":       {Spacing: -1},
		"Config.Ground is NaN":       {Ground: math.NaN()},
		"Config.StepHeight is 2":     {StepHeight: 2},
		"Config.WorkPerTick is 1;":   {WorkPerTick: 1},
		"Config.WorkPerSearch is -5": {WorkPerSearch: -5},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q; want %q", got, want)
				}
			}()
			newGame(nil, config)
		}()
	}
}

func TestAnAgentWithNoRadiusIsWarnedOfOnce(t *testing.T) {
	s := newScene(t, newGame(nil, agents.Config{}))
	s.InRules(func(c *foretick.Context) { foretick.SpawnWith(c, 0, body{Agent: agents.Agent{Speed: speed}}) })
	s.Step(1)
	if got := fmt.Sprint(s.Out.Problems); !strings.Contains(got, "Radius is 0") {
		t.Errorf("got %s; want the cause", got)
	}
	s.Step(1)
	if len(s.Out.Problems) > 0 {
		t.Errorf("got %v again", s.Out.Problems)
	}
}

func TestPaceTheClockAndStopHoldAnAgentBack(t *testing.T) {
	g := newGame(nil, agents.Config{})
	pace := 1.0
	components.AddRestraint(g, func(*foretick.Context, ecs.Entity) components.Restraint { return components.Restraint{Pace: pace} })
	s := newScene(t, g)
	e := s.send(xy(0, 0), xy(100, 0))
	requireSpeed := func(want float64) {
		t.Helper()
		clear(s.walked)
		s.step(60)
		if math.Abs(s.walked[e]-want) > 0.01 {
			t.Errorf("it walked %.2f m in a second; want %v", s.walked[e], want)
		}
	}
	for _, pace = range []float64{0, 0.5, 2, 1} {
		requireSpeed(speed * pace)
	}
	s.InRules(func(c *foretick.Context) { clocks.Hitstop(c, time.Second, clocks.Motion) })
	requireSpeed(0)
	requireSpeed(speed)
	s.InRules(func(c *foretick.Context) { ecs.Get[agents.Agent](c.World(), e).Stop() })
	requireSpeed(0)
	s.await(agents.Idle, 0, e)
}

func TestASavedAgentGoesOnToItsGoal(t *testing.T) {
	before := newScene(t, newGame(nil, agents.Config{}))
	before.send(xy(10, 12), xy(26, 12))
	before.step(30)
	var file *save.File
	before.InRules(func(c *foretick.Context) { file = save.ExportWorld(c) })

	after := newScene(t, newGame(twoDoors, agents.Config{}))
	var e ecs.Entity
	after.InRules(func(c *foretick.Context) {
		imported, err := save.Import(c, file)
		must(err)
		e = imported.Entities[0]
	})
	after.await(agents.Arrived, 6, e)
	after.requireAt(e, xy(26, 12), 0.01)
}
