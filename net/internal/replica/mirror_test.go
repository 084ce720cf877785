package replica

import (
	"errors"
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/internal/testrun"
	"github.com/foretick/foretick/rng"
)

func TestAClientHoldsOnlySoMuchForAServer(t *testing.T) {
	for name, flood := range map[string]func(*foretick.Context, *guest){
		"wide entities that cost nothing to send": func(c *foretick.Context, _ *guest) {
			for range 50 {
				ecs.Set(c.World(), c.Spawn(0), chart{})
			}
		},
		"samples that it never lets go of": func(c *foretick.Context, g *guest) {
			if g.deaf = true; c.Tick() < 10 {
				for range 100 {
					ecs.Set(c.World(), c.Spawn(0), heat{})
				}
			}
			stir(c)
		},
	} {
		r := newRig(t, foretick.Profile{BudgetKbps: -1}, nil)
		g := r.join(channel{}, 1)
		g.mirror.mostHeld = 2 << 20
		r.rules = func(c *foretick.Context) { flood(c, g) }
		for sends := 0; g.err == nil && sends < 100; sends++ {
			r.run(1)
		}
		if !errors.Is(g.err, ErrTooMuch) || g.mirror.held > 3<<20 || g.world().Len() < 100 {
			t.Errorf("%s: it holds %d bytes for %d entities, with the error %v", name, g.mirror.held, g.world().Len(), g.err)
		}
	}
}

// soundParts are those of a short match with all kinds of record.
func soundParts(tb testing.TB) (r *rig, parts []packet) {
	r = newRig(tb, foretick.Profile{InterestRadius: 60, BudgetKbps: 500, Tiers: foretick.Tiers{CriticalRadius: 20, ImportantRadius: 40}}, nil)
	h := &havoc{dice: rng.New(3), size: 30, eager: true}
	r.do(h.begin)
	g := r.join(channel{room: 480}, 1)
	r.rules = h.rules
	r.sent = func() {
		for _, part := range g.feed.parts {
			parts = append(parts, packet{tick: r.loop.Tick, data: slices.Clone(part.Data)})
		}
	}
	r.run(10)
	r.do(func(c *foretick.Context) {
		var wide chart
		for i := range wide.Cells {
			wide.Cells[i] = uint32(i) << 20
		}
		ecs.Set(c.World(), place(c, 1, 0, 0), wide)
	})
	r.run(20)
	return r, parts
}

// survive has a client take parts, of which those from spoilt on may be nonsense.
func survive(tb testing.TB, r *rig, parts []packet, spoilt int) {
	l := r.newLoop(true)
	m := NewMirror(l, r.profile, spoilt%2 == 0) // counting the bits takes another path
	predictions := NewPredictions(m)
	l.Remote = m
	for i, part := range parts {
		if err := m.Read(part.tick, bitio.NewReader(part.data)); err != nil && i < spoilt {
			tb.Fatalf("a sound part is %v", err)
		}
		m.Apply()
		if tick := m.OwnComplete; tick == part.tick {
			wrong, _ := predictions.Check(tick)
			for _, d := range wrong {
				_ = d.Misprediction()
			}
			predictions.Accept(tick)
			l.World.Rewind(nil, predictions.Restore)
		}
		l.Step(&engine.Frame{Tick: part.tick + 2}, &engine.Output{})
		predictions.Note()
		m.View = float64(part.tick) - 1
		for _, e := range r.entities() {
			foretick.Drawn[foretick.Transform]((*foretick.Context)(l.Context()), e)
			m.Awaits(store.Entity(e), part.tick)
			m.Delay(store.Entity(e), part.tick)
		}
	}
	m.ApplyAll()
}

func TestSpoiltPartsCrashNoClient(t *testing.T) {
	r, sound := soundParts(t)
	dice := rng.New(1)
	for range testrun.Length(100, 400) {
		parts, first := slices.Clone(sound), dice.IntN(len(sound))
		for range 1 + dice.IntN(4) {
			p := &parts[first+dice.IntN(len(parts)-first)]
			p.data = slices.Clone(p.data)
			p.data[dice.IntN(min(len(p.data), 8+dice.IntN(100)))] ^= 1 << dice.IntN(8)
		}
		survive(t, r, parts, first)
	}
}

// FuzzSnapshot puts any part in the place of one of a sound run of them.
func FuzzSnapshot(f *testing.F) {
	r, sound := soundParts(f)
	for i, part := range sound {
		f.Add(byte(i), part.data)
	}
	f.Fuzz(func(t *testing.T, at byte, nonsense []byte) {
		parts := slices.Clone(sound)
		parts[int(at)%len(parts)].data = nonsense
		survive(t, r, parts, int(at)%len(parts))
	})
}

func TestAPartThatNamesAForgottenBaselineIsDropped(t *testing.T) {
	r := newRig(t, foretick.Profile{BudgetKbps: -1}, nil)
	g := r.join(channel{}, 1)
	r.do(func(c *foretick.Context) { mover(c, 0, 0, 0.1) })
	r.run(30)
	m, now := g.mirror, r.source.now+1
	var w bitio.Writer
	h := head{acked: m.floor - 1, last: true, ownDone: true}
	h.write(&w, now)
	if err := m.Read(m.rates.tickOf(now), bitio.NewReader(w.Bytes())); !errors.Is(err, ErrNoBaseline) {
		t.Errorf("got %v", err)
	}
}
