package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/revision"
)

type stick struct {
	Turn int8
	Fire bool
}

type rules struct{ Laps uint8 }

type horn struct{ Pitch uint8 }

func define(name string, more ...func(*foretick.Game)) *engine.Definition {
	g := foretick.NewGame(name)
	foretick.UseInput[stick](g)
	foretick.UseSettings(g, rules{Laps: 3})
	foretick.HandleCommand(g, foretick.CommandOptions{}, func(*foretick.Context, foretick.Caller, horn) (foretick.None, error) {
		return foretick.None{}, nil
	})
	for _, f := range more {
		f(g)
	}
	return (*engine.Game)(g).Def()
}

const lastTick = 35

func frameAt(tick engine.Tick) *engine.Frame {
	f := &engine.Frame{Tick: tick}
	f.Inputs = []engine.PlayerInput{{Player: 1, Lag: engine.Lag(tick), Value: unsafe.Pointer(&stick{int8(tick) - 20, tick%2 == 0})}}
	switch tick {
	case 1:
		f.Joins = []engine.Join{{Player: 1, Name: "Ada"}, {Player: 2, Name: "Bot", Bot: true}}
	case 12:
		f.Commands = []engine.Command{{Player: 1, Conn: 4, Seq: 9, Reply: true, Tick: 11, Lag: 5, Data: []byte{7}}}
	case 30:
		f.Leaves = []engine.PlayerID{2}
	}
	return f
}

func hashAt(tick engine.Tick) uint64 { return uint64(tick) * 0x9e3779b97f4a7c15 }

func spell(f *engine.Frame) string {
	s := fmt.Sprint(f.Tick, f.Joins, f.Leaves, f.Commands)
	for _, in := range f.Inputs {
		s += fmt.Sprint(in.Player, in.Lag, *(*stick)(in.Value))
	}
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// race records ten ticks to a chunk, with a keyframe and a witness on tick 20.
func race(t testing.TB) []byte {
	var file bytes.Buffer
	w, err := NewWriter(&file, Header{Model: "server", Mode: "cup", Seed: 77, TickRate: 10, Settings: []byte{5}, Map: make([]byte, 2000)}, define("race"))
	must(t, err)
	for tick := engine.Tick(1); tick <= lastTick; tick++ {
		must(t, w.Tick(frameAt(tick), hashAt(tick)))
		if tick == 20 {
			must(t, w.Keyframe(Keyframe{Tick: tick, State: []byte("world"), History: []byte("past")}))
			must(t, w.Witness(Witness{tick, "peer 2", []byte("other")}))
		}
	}
	must(t, w.Close("finished"))
	return file.Bytes()
}

// requireFrames reads backwards, so that it seeks across chunks.
func requireFrames(t *testing.T, r *Replay, d *engine.Definition) {
	t.Helper()
	must(t, r.Fit(d))
	var f engine.Frame
	for tick := r.Last; tick >= r.First; tick-- {
		hash, err := r.Frame(tick, d, &f)
		must(t, err)
		if want := spell(frameAt(tick)); spell(&f) != want || hash != hashAt(tick) {
			t.Fatalf("got %s with hash %x; want %s with %x", spell(&f), hash, want, hashAt(tick))
		}
	}
}

func TestARecordingReadsBack(t *testing.T) {
	r, err := Read(bytes.NewReader(race(t)))
	must(t, err)
	got := fmt.Sprintf("%s %s %s %d %d %d-%d %v %s %v %s %s %s", r.Game, r.Model, r.Mode, r.Seed, len(r.Map), r.First, r.Last,
		r.Cut, r.Reason, r.Players, r.Keyframes[0].History, r.Witnesses[0].Who, r.FormatSettings())
	if want := "race server cup 77 2000 1-35 false finished [{{1 Ada false   0 } 1 0 1} {{2 Bot true   0 } 1 30 0}] past peer 2 {Laps=5}"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	requireFrames(t, r, define("race"))
	if _, err := r.Frame(lastTick+1, define("race"), new(engine.Frame)); err == nil {
		t.Error("got a frame from past the end")
	}
}

func TestAFileCutAtAnyBytePlaysUpToTheCut(t *testing.T) {
	file, d := race(t), define("race")
	var reached []engine.Tick
	for n := range file {
		r, err := Read(bytes.NewReader(file[:n]))
		if errors.Is(err, ErrEmpty) && reached == nil {
			continue
		}
		if err != nil || !r.Cut {
			t.Fatalf("cut at byte %d: got %v; want a replay that says it is cut", n, err)
		}
		if reached == nil || r.Last != reached[len(reached)-1] {
			reached = append(reached, r.Last)
			requireFrames(t, r, d)
		}
	}
	if got := fmt.Sprint(reached); got != "[0 10 20 30 35]" {
		t.Errorf("the cuts reached ticks %s; want each chunk in turn", got)
	}
}

func TestDamageToAnyByteIsFound(t *testing.T) {
	file := race(t)
	for i := range file {
		file[i] ^= 1 << (i % 8)
		if _, err := Read(bytes.NewReader(file)); !errors.Is(err, ErrDamaged) {
			t.Fatalf("a bit of byte %d flipped: got %v", i, err)
		}
		file[i] ^= 1 << (i % 8)
	}
}

func TestOtherFilesAreNamed(t *testing.T) {
	for want, file := range map[error][]byte{
		ErrNotReplay: []byte("<?xml version=\"1.0\"?>"),
		ErrNewer:     append(preamble(format{magic, version + 1}), race(t)[preambleSize:]...),
		ErrDamaged:   append(race(t), 0),
		ErrEmpty:     nil,
	} {
		if _, err := Read(bytes.NewReader(file)); !errors.Is(err, want) {
			t.Errorf("got %v; want %v", err, want)
		}
	}
}

func TestAnotherGameOrBuildIsRefused(t *testing.T) {
	r, err := Read(bytes.NewReader(race(t)))
	must(t, err)
	bare := (*engine.Game)(foretick.NewGame("race")).Def()
	for want, d := range map[string]*engine.Definition{`this is "chess"`: define("chess"), "the replay has it and this build does not": bare} {
		if err := r.Fit(d); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want it to say %s", err, want)
		}
	}
	r.Revision = revision.Newest + 1
	if err := r.Fit(define("race")); !errors.Is(err, ErrNewer) {
		t.Errorf("a later revision gave %v; want %v", err, ErrNewer)
	}
}

func TestFramesPrintWithoutTheGame(t *testing.T) {
	r, err := Read(bytes.NewReader(race(t)))
	must(t, err)
	var b strings.Builder
	must(t, r.PrintFrames(&b, 1, lastTick))
	for _, want := range []string{`tick 1: player 1 joins as "Ada"`, "tick 2: player 1 holds {Turn=-18 Fire=true}", "horn {Pitch=7}", "tick 30: player 2 leaves"} {
		if !strings.Contains(b.String(), want) {
			t.Errorf("no %q in\n%s", want, &b)
		}
	}
}

func exercise(t *testing.T, file []byte, d *engine.Definition) {
	r, err := Read(bytes.NewReader(file))
	if err != nil {
		return
	}
	r.FormatSettings()
	must(t, r.PrintFrames(io.Discard, r.First, r.Last))
	var f engine.Frame
	for tick := r.First; tick <= r.Last; tick++ {
		if _, err := r.Frame(tick, d, &f); err != nil && !errors.Is(err, ErrDamaged) {
			t.Fatal(err)
		}
	}
}

func FuzzRead(f *testing.F) {
	d := define("race")
	d.Freeze()
	f.Add(race(f))
	f.Fuzz(func(t *testing.T, file []byte) { exercise(t, file, d) })
}

// FuzzChunks seals what it is given, to reach the decoders behind the checksums.
func FuzzChunks(f *testing.F) {
	d := define("race")
	d.Freeze()
	var header, ticks encoder
	header.header(Header{Game: d.Name, Description: d.Description, TickRate: 10, Settings: []byte{5}})
	ticks.Number(12)
	ticks.frame(frameAt(12), 1, func(engine.PlayerInput) []byte { return []byte{3, 1} })
	f.Add([]byte(header.Writer), byte(ticksChunk), []byte(ticks.Writer))
	f.Fuzz(func(t *testing.T, header []byte, kind byte, body []byte) {
		var file bytes.Buffer
		w := newChunkWriter(&file, format{magic, version})
		must(t, errors.Join(w.write(headerChunk, header), w.write(kind, body)))
		exercise(t, file.Bytes(), d)
	})
}
