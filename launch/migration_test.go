package launch_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/save"
)

// mining earns a gem a second, and asks for a save each time.
func mining() *foretick.Game {
	g := newGame()
	foretick.DeclareEvent[Progress](g, foretick.EventOptions{})
	g.AddSystem(foretick.Rules, "mine", func(c *foretick.Context) {
		if second := c.Ticks(time.Second); c.Tick()%second == 0 {
			foretick.Emit(c, 0, foretick.ToHost(), Progress{Gems: int32(c.Tick() / second)})
		}
	})
	return g
}

// A leavingWindow plays for five seconds, and then leaves by the menu.
type leavingWindow struct{ menu *launch.Menu }

func (w *leavingWindow) Prepare(o launch.WindowOptions) ([]foretick.Controls, error) {
	w.menu = o.Menu
	return nil, nil
}

func (w *leavingWindow) Show(_ context.Context, s *play.Session) error {
	for range 500 {
		s.Update(time.Now())
		time.Sleep(10 * time.Millisecond)
	}
	w.menu.Leave()
	return nil
}

func TestANewHostSavesTheMatchAndKeepsItsOwnSave(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("progress.save", []byte("the guest's own"), 0o600); err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		network := transport.NewMemory()
		run := func(p launch.Program, line string) {
			var log strings.Builder
			p.Stderr = &log
			if status := p.Run(t.Context(), strings.Fields(line+" -lan=false")); status != 0 {
				t.Errorf("%s: exit status %d\n%s", line, status, &log)
			}
		}
		go run(launch.Program{NewGame: mining, Window: new(leavingWindow), Adjust: func(_ launch.Opening, c *play.Config) (err error) {
			c.Transport, err = network.Listen("127.0.0.1:1")
			return err
		}}, "host")
		synctest.Wait()
		run(launch.Program{NewGame: mining, Adjust: func(o launch.Opening, c *play.Config) (err error) {
			c.Transport, err = network.Listen("127.0.0.1:2")
			if err != nil {
				return err
			}
			return saveAsHost(o, c)
		}}, "join 127.0.0.1:1 -for 12s")
	})
	own, _ := os.ReadFile("progress.save")
	inherited, _ := filepath.Glob("inherited-*.save")
	if string(own) != "the guest's own" || len(inherited) != 1 {
		t.Fatalf("the guest's save holds %q, beside %v", own, inherited)
	}
	file, err := save.Read(inherited[0])
	if err != nil {
		t.Fatal(err)
	}
	if p, _ := save.Resource[Progress](file); p.Gems < 8 {
		t.Errorf("got %+v; want the gems of both hosts' time", p)
	}
}
