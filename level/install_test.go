package level_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
)

// yard is a map of that many metres square.
func yard(metres, objects string) []byte {
	return []byte(`<map orientation="orthogonal" width="` + metres + `" height="` + metres + `" tilewidth="1" tileheight="1">` +
		`<objectgroup name="things">` + objects + `</objectgroup></map>`)
}

const spawnPoint = `<object id="1" type="spawn" x="3" y="4"><properties><property name="team" value="2"/></properties><point/></object>`

func gameOn(builtin []byte) func() *foretick.Game {
	load := level.Builtin(fstest.MapFS{"yard.tmx": {Data: builtin}}, "yard.tmx")
	return func() *foretick.Game {
		g := foretick.NewGame("yard")
		level.Install(g, load)
		players.Install(g, players.Config{})
		return g
	}
}

func TestAClientPredictsAgainstTheHostsLevel(t *testing.T) {
	file := filepath.Join(t.TempDir(), "small.tmx")
	if err := os.WriteFile(file, yard("8", spawnPoint), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, size := range map[string]float64{"": 12, file: 8} {
		nettest.Run(t, gameOn(yard("12", spawnPoint)), nettest.Config{Map: path}, func(t *testing.T, m *nettest.Match) {
			a := m.Join(nettest.Link{RTT: 100 * time.Millisecond})
			nettest.Hold(a, players.MoveInput{Move: geom.Vec2{X: 1}})
			m.Ready()
			m.Run(3 * time.Second)
			w := a.World()
			pos := ecs.Get[foretick.Transform](w, players.PawnOf(w, a.Player())).Pos
			points, _ := ecs.Static[components.SpawnPoints](w)
			if pos.Dist(geom.Vec3{X: size - 0.4, Y: 4}) > 0.01 || level.Of(w).Size().X != size || points[0].Team != 2 || a.Report().Corrections != 0 {
				t.Errorf("on a map of %v m the pawn stopped at %v, with %d corrections", size, pos, a.Report().Corrections)
			}
		})
	}
}

func TestALevelWithNowhereToStartIsRefused(t *testing.T) {
	if _, err := play.Offline(gameOn(yard("12", "")), play.Config{}); err == nil || !strings.Contains(err.Error(), "spawn") {
		t.Errorf("got %v", err)
	}
}
