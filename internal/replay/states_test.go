package replay

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/internal/tape"
)

type (
	hive  struct{ Honey uint16 }
	wings struct {
		Beat  float32 `net:"step=1/16,min=1,max=9"`
		Queen ecs.Entity
	}
	buzz struct {
		Song  string
		Notes [][]uint8
	}
)

// swarm spawns, reshapes and despawns parents and children on every tick.
func swarm(t testing.TB) *engine.Loop {
	g := foretick.NewGame("swarm")
	foretick.Replicate[wings](g)
	foretick.RegisterResource[hive](g)
	foretick.DeclareEvent[buzz](g, foretick.EventOptions{})
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[buzz]) { c.OwnerOf(e.Source) })
	g.AddSystem(foretick.Rules, "swarm", func(c *foretick.Context) {
		w, r := c.World(), c.RandomSequence("swarm")
		var bees []ecs.Entity
		for q := ecs.NewFilter1[wings](w).Query(); q.Next(); {
			bees = append(bees, q.Entity())
			q.Get().Beat += float32(r.Range(-1, 1))
		}
		bee := foretick.SpawnWith(c, 0, struct{ wings }{})
		bees = append(bees, bee)
		pick := func() ecs.Entity { return bees[r.Uint64()%uint64(len(bees))] }
		ecs.Get[wings](w, bee).Queen = pick()
		ecs.Set(w, pick(), foretick.Transform{Yaw: r.Range(-3, 3)})
		if parent, child := pick(), pick(); store.Index(store.Entity(parent)) < store.Index(store.Entity(child)) {
			ecs.Set(w, child, ecs.ChildOf{Parent: parent})
		}
		ecs.Remove[ecs.ChildOf](w, pick())
		if c.Tick()%3 == 0 {
			w.Despawn(pick())
			ecs.Resource[hive](w).Honey++
			foretick.Emit(c, bee, foretick.ToAll(), buzz{"zzz", [][]uint8{{1, 2}, {}}})
		}
	})
	l, err := engine.NewLoop((*engine.Game)(g), engine.Setup{TickRate: 4}, false)
	must(t, err)
	return l
}

func spellWorld(l *engine.Loop) []string {
	var lines []string
	for _, t := range l.World.Tables() {
		for _, e := range t.Entities {
			for _, def := range l.Def.Components {
				if p := l.World.Peek(e, def.Store); p != nil {
					lines = append(lines, e.String()+def.Name+string(def.Encode(p)))
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

// recordSwarm returns the chunks of so many ticks, and the world after each.
func recordSwarm(t testing.TB, ticks int) (chunks []Chunk, worlds [][]string) {
	l := swarm(t)
	w, err := NewStateWriter(func(c Chunk) error { chunks = append(chunks, c); return nil }, "offline", l)
	must(t, err)
	for range ticks {
		step := sim.Step{Frame: &engine.Frame{Tick: l.Tick + 1}, Output: &engine.Output{}}
		l.Step(step.Frame, step.Output)
		must(t, w.Tick(step))
		worlds = append(worlds, spellWorld(l))
	}
	must(t, w.Close("done"))
	return chunks, worlds
}

func fileOf(t testing.TB, chunks []Chunk) []byte {
	var b bytes.Buffer
	f := StateFile{Out: &b}
	for _, c := range chunks {
		must(t, f.Write(c))
	}
	return b.Bytes()
}

// showSwarm plays a file as a session does, and calls shown after each sample.
func showSwarm(t testing.TB, file []byte, shown func(*engine.Loop)) error {
	s, err := ReadStates(bytes.NewReader(file))
	if err != nil {
		return err
	}
	l := swarm(t)
	s.Revision = l.Def.Revision // which a game that is in use cannot change
	f, err := s.Fit(l.Def, true)
	if err != nil {
		return err
	}
	stage := tape.NewStage(l, s.Layouts(), f.Places)
	for i := range s.Len {
		sample, err := s.Read(&stage.Scene, i, i)
		if err != nil {
			return err
		}
		events, err := f.Events(sample, nil)
		if err := errors.Join(err, f.Frame(sample, &engine.Frame{}), stage.Show(&sample.Sample)); err != nil {
			return err
		}
		l.ConfirmHeard(events)
		l.Present(0.5, 0)
		shown(l)
	}
	return nil
}

func TestStatesReadBackThroughSpawnsReshapesAndDespawns(t *testing.T) {
	chunks, worlds := recordSwarm(t, 400)
	ticks := 0
	must(t, showSwarm(t, fileOf(t, chunks), func(l *engine.Loop) {
		if ticks++; !slices.Equal(spellWorld(l), worlds[l.Tick-1]) {
			t.Fatalf("tick %d has %q; want %q", l.Tick, spellWorld(l), worlds[l.Tick-1])
		}
	}))
	if ticks != 400 || len(worlds[399]) < 20 {
		t.Errorf("it showed %d ticks, of which the last has %d values", ticks, len(worlds[399]))
	}
}

func TestDamageToAnyByteOfStatesIsFound(t *testing.T) {
	chunks, _ := recordSwarm(t, 6)
	file := fileOf(t, chunks)
	for i := range file {
		bad := slices.Clone(file)
		bad[i] ^= 0x20
		if _, err := ReadStates(bytes.NewReader(bad)); !errors.Is(err, ErrDamaged) {
			t.Fatalf("byte %d: got %v", i, err)
		}
	}
	newer := append(preamble(format{statesMagic, statesVersion + 1}), file[preambleSize:]...)
	if _, err := ReadStates(bytes.NewReader(newer)); !errors.Is(err, ErrNewer) {
		t.Errorf("a newer version got %v", err)
	}
}

func TestStatesWithSoundChecksumsAndNoSenseNeverPanic(t *testing.T) {
	chunks, _ := recordSwarm(t, 24)
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	const tries = 400
	for range tries {
		bad, at := slices.Clone(chunks), random.IntN(len(chunks))
		bad[at].plain = slices.Clone(bad[at].plain)
		for range 1 + random.IntN(3) {
			bad[at].plain[random.IntN(len(bad[at].plain))] = byte(random.Uint32() >> (24 + random.IntN(8)))
		}
		if showSwarm(t, fileOf(t, bad), func(*engine.Loop) {}) != nil {
			refused++
		}
	}
	if refused < tries/10 || refused > tries*9/10 {
		t.Errorf("%d of %d were refused; want some of each", refused, tries)
	}
}

func FuzzStates(f *testing.F) {
	chunks, _ := recordSwarm(f, 8)
	f.Add(chunks[0].plain, chunks[1].plain, chunks[2].plain)
	f.Fuzz(func(t *testing.T, header, key, rest []byte) {
		_ = showSwarm(t, fileOf(t, []Chunk{{headerChunk, header}, {keyChunk, key}, {samplesChunk, rest}}), func(*engine.Loop) {})
	})
}

func TestASmallFileCannotAskForAHugeWorld(t *testing.T) {
	chunks, _ := recordSwarm(t, 1)
	for want, write := range map[error]func(*byteio.Writer){
		tape.ErrGarbled: func(w *byteio.Writer) { *w = append(*w, 2, 0xff, 0xff, 0xff, 0xff, 0x11, 0) }, // a slot near 2³⁰
		tape.ErrTooLarge: func(w *byteio.Writer) {
			*w = append(*w, 2, 0)
			*w = append(*w, bytes.Repeat([]byte{6, 0}, 1<<20)...)
		},
	} {
		var changes byteio.Writer
		write(&changes)
		key := byteio.Writer{1, tape.Phases}
		key.Bytes(changes)
		err := showSwarm(t, fileOf(t, []Chunk{chunks[0], {keyChunk, append(key, 0, 0, 0)}}), func(*engine.Loop) {})
		if !errors.Is(err, want) || !strings.Contains(err.Error(), "on tick 1") {
			t.Errorf("got %v; want %v", err, want)
		}
	}
}
