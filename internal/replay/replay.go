// Package replay reads and writes replays and recordings of states, in the formats of
// docs/replay-format.md. Every version must stay readable for ever.
package replay

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/sim"
)

// A Header is all that playback needs before the first frame.
type Header struct {
	Game, Description   string // Definition.Name and .Description
	Model, Mode         string
	Revision            revision.Revision
	Seed                uint64 // the secret one
	TickRate            int
	MaxLag              engine.Lag
	Settings, Map, Save []byte
	// Tuning is the values that the match started with, if the game had any.
	Tuning []byte
}

// A Keyframe is the world after a tick.
type Keyframe = sim.Image

// A Witness is a state that some machine really had, saved at a desync.
type Witness struct {
	Tick  engine.Tick
	Who   string
	State []byte
}

// A Player sums up one player's part in a recording. Joined is zero, and the name
// unknown, if they came before it began. Left is zero if they stayed to its end.
type Player struct {
	engine.Join
	Joined, Left engine.Tick
	Commands     int
}

// A Replay is a whole recording, with its frames still compressed. It is not
// safe for concurrent use.
type Replay struct {
	Header
	First, Last engine.Tick // the ticks recorded; if there are none, First is Last+1
	Keyframes   []Keyframe  // by tick
	Witnesses   []Witness   // by tick, then as written
	Cut         bool        // it has no end marker, and plays up to the cut
	Reason      string      // why the match ended, unless Cut

	Players   []Player // by id
	Commands  int      // from players and the host process
	FinalHash uint64   // of the world after Last

	// AnyStatics has Fit let other static resources pass.
	AnyStatics bool
	// StaticMismatch names a static resource that differs from the recorded one, if Fit let that pass.
	StaticMismatch string

	zip  *zstd.Decoder
	runs []run
	// kinds is, by its kind in the recording, each command's kind in the game that plays it.
	kinds []int
	playhead
}

// Open reads the replay in a file.
func Open(path string) (r *Replay, err error) {
	err = readFile(path, func(in *bufio.Reader) (err error) {
		r, err = Read(in)
		return err
	})
	return r, err
}

func readFile(path string, read func(*bufio.Reader) error) error {
	f, err := os.Open(path)
	if err == nil {
		defer func() { _ = f.Close() }()
		err = read(bufio.NewReader(f))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err // which would name the file a second time
	}
	if err != nil {
		return fmt.Errorf("cannot open %s: %w", path, err)
	}
	return nil
}

// Read reads a replay to its end and verifies every checksum. It trusts nothing,
// and takes memory in proportion to the bytes read.
func Read(r io.Reader) (*Replay, error) {
	chunks := chunkReader{in: r}
	if err := chunks.open(format{magic, version}); err != nil {
		return nil, err
	}
	zip, err := newInflater()
	if err != nil {
		return nil, err
	}
	l := loader{Replay: &Replay{zip: zip}, version: chunks.version, players: map[engine.PlayerID]*Player{}}
	if l.Cut, err = chunks.each(l.add); err != nil {
		return nil, err
	}
	if l.TickRate == 0 {
		return nil, ErrEmpty
	}
	l.finish()
	return l.Replay, nil
}

// A loader builds a Replay chunk by chunk.
type loader struct {
	*Replay
	version uint32
	players map[engine.PlayerID]*Player
}

func (l *loader) add(c chunk) error {
	if !slices.Contains([]byte{headerChunk, ticksChunk, keyframeChunk, witnessChunk, endChunk}, c.kind) {
		return nil
	}
	if (c.kind == headerChunk) != (l.TickRate == 0) {
		return damaged(c.offset, "its header is missing or repeated")
	}
	plain, err := c.inflate(l.zip)
	if err != nil {
		return err
	}
	// Bytes left over belong to fields that a later writer added.
	d := new(newDecoder(plain))
	switch c.kind {
	case headerChunk:
		l.Header = d.header(l.version)
	case ticksChunk:
		l.addTicks(c, d)
	case keyframeChunk:
		l.Keyframes = append(l.Keyframes, Keyframe{Tick: d.tick(), State: d.bytes(), History: d.bytes()})
	case witnessChunk:
		l.Witnesses = append(l.Witnesses, Witness{d.tick(), d.text(), d.bytes()})
	case endChunk:
		l.Reason = d.text()
	}
	if d.Bad {
		return damaged(c.offset, "a chunk's content is garbled")
	}
	return nil
}

func (l *loader) addTicks(c chunk, d *decoder) {
	first := d.tick()
	if len(l.runs) == 0 {
		l.First, l.Last = first, first-1
	}
	l.runs = append(l.runs, run{first, c})
	d.Bad = d.Bad || first != l.Last+1 || len(d.Rest) == 0
	for n := 1; len(d.Rest) > 0 && !d.Bad; n++ {
		l.Last++
		d.frame(l.Last, &l.record)
		d.Bad = d.Bad || n > maxChunkTicks || l.Last == 0 || l.Last+1 == 0
		l.tally(&l.record)
	}
}

func (l *loader) player(id engine.PlayerID) *Player {
	p := l.players[id]
	if p == nil {
		p = &Player{Join: engine.Join{Player: id}}
		l.players[id] = p
	}
	return p
}

func (l *loader) tally(r *record) {
	l.FinalHash = r.hash
	l.Commands += len(r.Commands)
	for _, j := range r.Joins {
		p := l.player(j.Player)
		p.Join, p.Joined, p.Left = j, cmp.Or(p.Joined, r.Tick), 0
	}
	for _, id := range r.Leaves {
		l.player(id).Left = r.Tick
	}
	for _, in := range r.Inputs {
		l.player(in.Player)
	}
	for _, c := range r.Commands {
		if c.Player != 0 {
			l.player(c.Player).Commands++
		}
	}
}

func (l *loader) finish() {
	slices.SortStableFunc(l.Keyframes, func(a, b Keyframe) int { return cmp.Compare(a.Tick, b.Tick) })
	slices.SortStableFunc(l.Witnesses, func(a, b Witness) int { return cmp.Compare(a.Tick, b.Tick) })
	if len(l.runs) == 0 {
		if len(l.Keyframes) > 0 {
			l.Last = l.Keyframes[0].Tick
		}
		l.First = l.Last + 1
	}
	for _, p := range l.players {
		l.Players = append(l.Players, *p)
	}
	slices.SortFunc(l.Players, func(a, b Player) int { return cmp.Compare(a.Player, b.Player) })
}
