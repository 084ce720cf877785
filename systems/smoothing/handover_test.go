package smoothing_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/systems/smoothing"
)

type throttle struct {
	Speed float64 `net:"step=1,min=-100,max=100"` // m/s along X
}

// A shown is how one frame of the viewer's had the racer.
type shown struct {
	x         float64
	predicted bool
}

// A race is a viewer who stands at the origin, and a racer who drives along X.
type race struct {
	*nettest.Match
	viewer, driver *nettest.Client
	racer          ecs.Entity
	frames         []shown
}

func (r *race) game() *foretick.Game {
	g := foretick.NewGame("race")
	foretick.UseInput[throttle](g)
	smoothing.Install(g, smoothing.Config{})
	g.AddSystem(foretick.Rules, "join", func(c *foretick.Context) {
		for _, j := range c.Joins() {
			e := c.Spawn(j.Player)
			ecs.Set(c.World(), e, foretick.Transform{})
			if j.Player == 2 {
				r.racer = e
			}
		}
	})
	g.AddSystem(foretick.Simulate, "drive", func(c *foretick.Context) {
		for q := ecs.NewFilter2[foretick.Transform, foretick.Owner](c.World()).Query(); q.Next(); {
			at, owner := q.Get()
			at.Pos.X += foretick.InputOf[throttle](c, owner.Player).Speed * c.Dt()
		}
	})
	g.AddSystem(foretick.Present, "watch", func(c *foretick.Context) {
		if at, ok := smoothing.Drawn(c, r.racer); ok && c.IsLocal(1) {
			r.frames = append(r.frames, shown{at.Pos.X, ecs.Has[foretick.Predicted](c.World(), r.racer)})
		}
	}, foretick.After(smoothing.VisualSystem))
	return g
}

func runRace(t *testing.T, body func(t *testing.T, r *race)) {
	r := &race{}
	nettest.Run(t, r.game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		// A lost snapshot would stall interpolation, whether or not anything changes timeline.
		link := nettest.Link{RTT: 150 * time.Millisecond, Jitter: 5 * time.Millisecond}
		r.Match, r.viewer, r.driver = m, m.Join(link), m.Join(link)
		m.Run(3 * time.Second)
		body(t, r)
	})
}

func (r *race) share(by foretick.PredictedByViewers) {
	r.InRules(func(c *foretick.Context) { ecs.Set(c.World(), r.racer, by) })
}

// strides returns the least and the most that the racer was drawn to move in a frame, and how often it changed timeline.
func (r *race) strides() (least, most float64, handOvers int) {
	least = r.frames[1].x - r.frames[0].x
	for i, f := range r.frames[1:] {
		least, most = min(least, f.x-r.frames[i].x), max(most, f.x-r.frames[i].x)
		if f.predicted != r.frames[i].predicted {
			handOvers++
		}
	}
	return least, most, handOvers
}

func TestAnEntityChangesTimelineWithNoJump(t *testing.T) {
	for _, speed := range []float64{5, 60} {
		for name, handOver := range map[string]func(*race){
			"crossing the radius": func(r *race) {
				r.share(foretick.PredictedByViewers{Radius: speed / 2})
				r.Run(4 * time.Second)
			},
			"gaining and losing the component": func(r *race) {
				r.share(foretick.PredictedByViewers{})
				r.Run(time.Second)
				r.InRules(func(c *foretick.Context) { ecs.Remove[foretick.PredictedByViewers](c.World(), r.racer) })
				r.Run(2 * time.Second)
			},
		} {
			t.Run(fmt.Sprintf("%s at %v m per s", name, speed), func(t *testing.T) {
				runRace(t, func(t *testing.T, r *race) {
					r.InRules(func(c *foretick.Context) {
						ecs.Get[foretick.Transform](c.World(), r.racer).Teleport(geom.Vec3{X: -2 * speed})
					})
					nettest.Hold(r.driver, throttle{speed})
					r.Run(time.Second)
					r.frames = nil
					handOver(r)
					least, most, handOvers := r.strides()
					stride := speed / 60
					t.Logf("it was drawn at %.2f to %.2f times its speed", least/stride, most/stride)
					if least < 0.25*stride || most > 1.75*stride || handOvers != 2 {
						t.Errorf("a frame moved it %.2f to %.2f m through %d hand-overs; a tick moves it %.2f m", least, most, handOvers, stride)
					}
					if v := ecs.Get[smoothing.Visual](r.viewer.World(), smoothing.Of(r.viewer.World(), r.racer)); v.Leftover != (geom.Vec3{}) {
						t.Errorf("%v is left over", v.Leftover)
					}
					if report := r.viewer.Report(); report.Corrections != 0 || report.MaxCorrectionMetres != 0 {
						t.Errorf("a hand-over counted as a correction: %+v", report)
					}
				})
			})
		}
	}
}

func TestAWrongGuessAtAnotherPlayersInputIsSmoothed(t *testing.T) {
	runRace(t, func(t *testing.T, r *race) {
		r.share(foretick.PredictedByViewers{})
		r.Run(time.Second)
		r.frames = nil
		nettest.Hold(r.driver, throttle{10})
		r.Run(time.Second)
		_, most, _ := r.strides()
		if report := r.viewer.Report(); report.MaxCorrectionMetres < 1 || most > report.MaxCorrectionMetres/2 {
			t.Errorf("a frame moved it %.2f m, of a correction of %.2f m", most, report.MaxCorrectionMetres)
		}
	})
}

func TestAPredictedEntityThatIsHiddenVanishesWithItsVisual(t *testing.T) {
	runRace(t, func(t *testing.T, r *race) {
		r.share(foretick.PredictedByViewers{})
		nettest.Hold(r.driver, throttle{30})
		r.Run(2 * time.Second)
		r.frames = nil
		r.InRules(func(c *foretick.Context) { ecs.Set(c.World(), r.racer, foretick.OwnerOnly{}) })
		r.Run(time.Second)
		least, most, handOvers := r.strides()
		visuals := ecs.NewFilter1[smoothing.Visual](r.viewer.World()).Count()
		if len(r.frames) > 15 || least < 0.4 || most > 0.6 || handOvers != 0 || visuals != 1 {
			t.Errorf("it was drawn as %v, and %d visuals are left", r.frames, visuals)
		}
	})
}

func TestALargeCorrectionSnapsAfterAHandOver(t *testing.T) {
	for name, speed := range map[string]func(foretick.Tick) float64{
		"at rest":  func(foretick.Tick) float64 { return 0 },
		"swerving": func(tick foretick.Tick) float64 { return float64(tick % 7) },
	} {
		runRace(t, func(t *testing.T, r *race) {
			nettest.Script(r.driver, func(c *foretick.Context, _ foretick.PlayerID) throttle { return throttle{speed(c.Tick())} })
			r.share(foretick.PredictedByViewers{})
			r.Run(3 * time.Second)
			r.frames = nil
			r.InRules(func(c *foretick.Context) { ecs.Get[foretick.Transform](c.World(), r.racer).Pos.X += 20 })
			r.Run(time.Second)
			if _, most, _ := r.strides(); most < 19 {
				t.Errorf("%s, it glided by at most %.2f m in a frame", name, most)
			}
		})
	}
}
