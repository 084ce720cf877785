package engine

import (
	"fmt"

	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/rng"
)

// maxSequences is how many sequential streams a game may draw from.
const maxSequences = 8

// Sequences is the resource that holds the sequential streams.
type Sequences struct {
	Streams [maxSequences]struct {
		Key    uint64
		Source rng.Source
	}
}

// A Draw counts what one system drew from one stream in a tick.
type Draw struct {
	Stream, System string
	Count          int
}

type random struct {
	inUse []*openStream // the first `used` were asked for in this tick
	used  int
}

type openStream struct {
	stream  rng.Stream
	owner   PlayerID
	keyed   rng.Source
	source  *rng.Source
	counted int
}

func (r *random) resetDraws() { r.used = 0 }

func (r *random) open(stream rng.Stream) *openStream {
	if r.used == len(r.inUse) {
		r.inUse = append(r.inUse, &openStream{})
	}
	s := r.inUse[r.used]
	*s = openStream{stream: stream}
	r.used++
	return s
}

// Random returns this tick's generator for a stream and an owner.
func (l *Loop) Random(stream rng.Stream, owner PlayerID) *rng.Source {
	l.Need(l.Stepping(), "Random", "in the simulation; elsewhere use a generator of your own")
	for _, s := range l.inUse[:l.used] {
		if s.source == &s.keyed && s.owner == owner && s.stream == stream {
			return s.source
		}
	}
	s := l.open(stream)
	s.owner, s.keyed, s.source = owner, rng.Keyed(l.Setup.Seed, stream, uint64(owner), uint64(l.Now)), &s.keyed
	return s.source
}

// Sequence returns a generator that carries on from tick to tick.
func (l *Loop) Sequence(stream rng.Stream) *rng.Source {
	l.NeedRules("RandomSequence")
	for _, s := range l.inUse[:l.used] {
		if s.source != &s.keyed && s.stream == stream {
			return s.source
		}
	}
	all, key := (*Sequences)(l.World.Resource(store.ComponentOf[Sequences](l.World))), stream.Key()
	for i := range all.Streams {
		slot := &all.Streams[i]
		if slot.Key == 0 {
			slot.Key, slot.Source = key, l.startSequence(stream)
		}
		if slot.Key == key {
			s := l.open(stream)
			s.source, s.counted = &slot.Source, slot.Source.Draws()
			return s.source
		}
	}
	panic(fmt.Sprintf("foretick: cannot open stream %q: a game has at most %d sequential streams; keep an rng.Source in a resource for more", stream, maxSequences))
}

// startSequence gives each stream a seed of its own, so that what players learn of one
// tells them nothing of the secret or of another.
func (l *Loop) startSequence(stream rng.Stream) rng.Source {
	if l.Def.Revision < revision.SecretSeed {
		return rng.Keyed(l.Setup.Secret, stream, 1<<32, 0)
	}
	return rng.New(Derive(l.Setup.Secret, "sequence "+string(stream)))
}

func (l *Loop) countDraws(system *System) {
	for _, s := range l.inUse[:l.used] {
		n := s.source.Draws() - s.counted
		if n == 0 {
			continue
		}
		s.counted += n
		if last := len(l.out.Draws) - 1; last >= 0 && l.out.Draws[last].System == system.Name && l.out.Draws[last].Stream == string(s.stream) {
			l.out.Draws[last].Count += n
		} else {
			l.out.Draws = append(l.out.Draws, Draw{string(s.stream), system.Name, n})
		}
	}
}
