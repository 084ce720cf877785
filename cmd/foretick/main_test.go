package main

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
)

// expect runs the tool, and returns what it printed on either stream.
func expect(t *testing.T, status int, args []string, wants ...string) string {
	t.Helper()
	var out strings.Builder
	if got := run(t.Context(), args, &out, &out); got != status {
		t.Errorf("%v: exit status %d; want %d\n%s", args, got, status, &out)
	}
	for _, want := range wants {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%v: no %q in\n%s", args, want, &out)
		}
	}
	return out.String()
}

func write(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestWrongUsageExitsWithTwo(t *testing.T) {
	for _, args := range [][]string{nil, {"paint"}, {"map"}, {"map", "a", "b"}, {"inspect", "a", "-tick", "soon"}} {
		expect(t, exitUsage, args, "usage: foretick")
	}
	expect(t, exitOK, []string{"help"}, "inspect FILE", "map FILE")
}

func TestMapNeedsNoImageOrSpawn(t *testing.T) {
	path := write(t, "yard.tmx", `<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="8">
<tileset firstgid="1" name="t" tilewidth="16" tileheight="8" tilecount="4" columns="2"><image source="gone.png" width="32" height="16"/></tileset>
<group name="g"><layer name="floor" width="2" height="2"><data encoding="csv">1,0,2,3</data></layer></group>
<objectgroup name="things"><object id="1" x="1" y="1"/></objectgroup></map>`)
	var got mapSummary
	if err := json.Unmarshal([]byte(expect(t, exitOK, []string{"map", path, "-json"}, `"tile_width": 16`)), &got); err != nil {
		t.Fatal(err)
	}
	if got.Width != 2 || got.TileHeight != 8 || !slices.Equal(got.Layers, []layerSummary{{"tile", "floor", 3}, {"object", "things", 1}}) {
		t.Errorf("got %+v", got)
	}
	expect(t, exitOK, []string{"map", path}, "not playable", `"floor": 3`)
	if out := expect(t, exitFailure, []string{"map", write(t, "bad.tmx", "<map")}, "bad.tmx"); strings.Count(out, "\n") != 1 {
		t.Errorf("want one line; got %q", out)
	}
}

type tank struct{ Fuel uint8 }

func worldWithFuel(litres uint8) []byte {
	w := ecs.NewWorld()
	ecs.Set(w, w.Spawn(), tank{litres})
	var s store.Snapshot
	(*store.World)(w).Save(&s)
	return state.Capture(&s).Bytes()
}

func recording(t *testing.T) string {
	var file strings.Builder
	w, err := replay.NewWriter(&file, replay.Header{Model: "rollback", Seed: 42, TickRate: 10}, engine.NewGame("tanks").Def())
	if err != nil {
		t.Fatal(err)
	}
	for tick := engine.Tick(1); tick <= 20; tick++ {
		f := engine.Frame{Tick: tick}
		if tick == 12 {
			f.Joins = []engine.Join{{Player: 1, Name: "Ada\x1b[2J"}}
		}
		err = errors.Join(err, w.Tick(&f, uint64(tick)))
	}
	if err := errors.Join(err, w.Keyframe(replay.Keyframe{Tick: 10, State: worldWithFuel(90)}),
		w.Witness(replay.Witness{Tick: 20, Who: "host", State: worldWithFuel(80)}),
		w.Witness(replay.Witness{Tick: 20, Who: "peer 2", State: worldWithFuel(75)}), w.Close("desync")); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestInspectExplainsStatesWithoutTheirGame(t *testing.T) {
	const server, client = "../../internal/compat/testdata/states1-server.states", "../../internal/compat/testdata/states1-client.states"
	expect(t, exitOK, []string{"inspect", server}, "mine", "of the whole world", "keyframes   2", "events      6")
	expect(t, exitOK, []string{"inspect", client}, "client drew them", "player      1")
	expect(t, exitOK, []string{"inspect", "-tick", "330", server}, "after tick 330", "compat.cart {Ore=62 Speed=")
	expect(t, exitFailure, []string{"inspect", "-tick", "9000", server}, "runs from 1 to")
}

func TestInspectExplainsAReplayWithoutItsGame(t *testing.T) {
	file := recording(t)
	path := write(t, "a.replay", file)
	expect(t, exitOK, []string{"inspect", path}, "tanks", "2s: ticks 1 to 20", "complete: desync", `"Ada\x1b[2J"`, "field Fuel: 80 vs 75")
	expect(t, exitOK, []string{"inspect", "-tick", "13", path}, "after tick 10", "Fuel=90", "tick 12: player 1 joins")
	expect(t, exitOK, []string{"inspect", path, "-tick", "20"}, "witness peer 2", "Fuel=75")
	expect(t, exitFailure, []string{"inspect", path, "-tick", "21"}, "runs from 1 to 20")
	expect(t, exitOK, []string{"inspect", write(t, "cut.replay", file[:len(file)-3])}, "cut short")
	expect(t, exitFailure, []string{"inspect", write(t, "text.replay", "this is no recording")}, "not a Foretick replay")
}
