package replay

import (
	"bufio"
	"errors"
	"io"
	"math"
	"os"
	"sort"

	"github.com/klauspost/compress/zstd"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/tape"
)

// A recording of states has a replay's framing, under its own magic and with its own chunks.
// docs/replay-format.md lists their fields.
const (
	statesMagic   = "FTSTATES"
	statesVersion = 1

	// keyChunk is a run of samples whose first is a key, and samplesChunk one that follows on.
	keyChunk     = 'K'
	samplesChunk = 'S'
	imageChunk   = 'I'
	playerChunk  = 'P'

	// maxUnkeyed is the most samples from one key to the next, and so bounds a seek.
	maxUnkeyed = 4096
)

// A StateHeader is all that a recording of states has ahead of its samples.
type StateHeader struct {
	Game, Model, Mode string
	// Drawn is set if it holds what a server's client drew. Otherwise it has the whole world after
	// each tick, and that tick's frame.
	Drawn        bool
	Revision     revision.Revision
	Seed, Secret uint64
	TickRate     int
	MaxLag       engine.Lag
	Map, Save    []byte

	Components, Events, Commands []*Type
	// Resources says which of Components are.
	Resources []bool

	// Of these, one that the game lacks has no fields.
	input, payload, document, settingsType, tuningType *Type
	// These are what the match started with.
	settings, tuning []byte
}

// States is a whole recording of states, still compressed. It is not safe for concurrent use.
type States struct {
	StateHeader
	First, Last engine.Tick // of its samples; with none, First is 1 and Last is 0
	Cut         bool        // it has no end marker, and plays up to the cut
	Reason      string      // why the match ended, unless Cut
	// Start is the world before the first sample, if it is whole and does not start with its match.
	Start *Keyframe
	// Player is the first of the client that drew it, if it had any.
	Player engine.PlayerID
	// Len counts the samples, Keys those that are keys, and EventCount their events.
	Len, Keys, EventCount int

	zip  *zstd.Decoder
	runs []sampleRun
	// open is the run that was last used, and samples are its.
	open    *sampleRun
	samples []Stored
}

type sampleRun struct {
	chunk
	first engine.Tick
	// index is that of its first sample, and key that of the last key up to there.
	index, key int
}

// A Stored is a sample whose events and frame are still bytes.
type Stored struct {
	tape.Sample
	eventCount    int
	events, frame []byte
}

// HoldsStates reports whether a file begins as a recording of states does.
func HoldsStates(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = f.Close() }()
	// ReadAt fails on a pipe, and so takes nothing out of one.
	var head [len(statesMagic)]byte
	_, err = f.ReadAt(head[:], 0)
	return err == nil && string(head[:]) == statesMagic
}

// OpenStates reads the recording of states in a file.
func OpenStates(path string) (s *States, err error) {
	err = readFile(path, func(r *bufio.Reader) (err error) {
		s, err = ReadStates(r)
		return err
	})
	return s, err
}

// ReadStates is Read for a recording of states. What a sample holds is checked when it is played.
func ReadStates(r io.Reader) (*States, error) {
	zip, err := newInflater()
	if err != nil {
		return nil, err
	}
	s := &States{First: 1, zip: zip}
	chunks := chunkReader{in: r}
	if err := chunks.open(format{statesMagic, statesVersion}); err != nil {
		return nil, err
	}
	if s.Cut, err = chunks.each(s.add); err != nil {
		return nil, err
	}
	if s.TickRate == 0 {
		return nil, ErrEmpty
	}
	return s, nil
}

func (s *States) add(c chunk) error {
	switch c.kind {
	case headerChunk, keyChunk, samplesChunk, imageChunk, playerChunk, endChunk:
	default:
		return nil
	}
	if (c.kind == headerChunk) != (s.TickRate == 0) {
		return damaged(c.offset, "its header is missing or repeated")
	}
	plain, err := c.inflate(s.zip)
	if err != nil {
		return err
	}
	d := new(newDecoder(plain))
	switch c.kind {
	case headerChunk:
		s.StateHeader = d.stateHeader()
	case keyChunk, samplesChunk:
		s.addRun(c, d)
	case imageChunk:
		s.Start = &Keyframe{Tick: d.tick(), State: d.bytes(), History: d.bytes()}
	case playerChunk:
		s.Player = engine.PlayerID(d.Number(math.MaxUint16))
	case endChunk:
		s.Reason = d.text()
	}
	if d.Bad {
		return damaged(c.offset, "a chunk's content is garbled")
	}
	return nil
}

func (s *States) addRun(c chunk, d *decoder) {
	s.samples = d.samples(s.samples[:0], c.kind == keyChunk)
	if !d.Need(len(s.samples) > 0 && s.samples[0].Tick > s.Last && (s.Len > 0 || c.kind == keyChunk)) {
		return
	}
	run := sampleRun{chunk: c, first: s.samples[0].Tick, index: s.Len, key: s.Len}
	if c.kind == keyChunk {
		s.Keys++
	} else {
		run.key = s.runs[len(s.runs)-1].key
	}
	s.runs = append(s.runs, run)
	s.First, s.Last = s.runs[0].first, s.samples[len(s.samples)-1].Tick
	s.Len += len(s.samples)
	for i := range s.samples {
		s.EventCount += s.samples[i].eventCount
	}
	d.Need(s.Len-run.key <= maxUnkeyed)
	d.Need(s.Drawn || s.Len == int(s.Last-s.First)+1)
}

func (d *decoder) samples(to []Stored, keyed bool) []Stored {
	for tick := engine.Tick(0); len(d.Rest) > 0 && d.Need(len(to) < maxChunkTicks); {
		gap := engine.Tick(d.Number(uint64(engine.LastTick - tick)))
		tick += gap
		s := Stored{Sample: tape.Sample{Tick: tick, Phase: d.Count(tape.Phases), Key: keyed && len(to) == 0, Changes: d.bytes()}}
		s.eventCount, s.events, s.frame = d.Count(maxEvents), d.bytes(), d.bytes()
		d.Need(gap > 0 && s.Phase > 0 && s.eventCount <= len(s.events))
		to = append(to, s)
	}
	return to
}

func (s *States) openRun(run *sampleRun) error {
	if s.open == run {
		return nil
	}
	plain, err := run.inflate(s.zip)
	if err != nil {
		return err
	}
	// ReadStates has walked these bytes already, so they are sound.
	d := newDecoder(plain)
	s.open, s.samples = run, d.samples(s.samples[:0], run.kind == keyChunk)
	return nil
}

// Sample returns one by its index, which is less than Len. It is valid until the next call.
func (s *States) Sample(index int) (*Stored, error) {
	run := &s.runs[sort.Search(len(s.runs), func(i int) bool { return s.runs[i].index > index })-1]
	if err := s.openRun(run); err != nil {
		return nil, err
	}
	return &s.samples[index-run.index], nil
}

// Find returns the index of the last sample that is not after a tick, or else of the first, and that of its key.
func (s *States) Find(tick engine.Tick) (key, index int, err error) {
	if s.Len == 0 {
		return 0, 0, errors.New("the recording has no ticks")
	}
	tick = max(tick, s.First)
	run := &s.runs[sort.Search(len(s.runs), func(i int) bool { return s.runs[i].first > tick })-1]
	if err := s.openRun(run); err != nil {
		return 0, 0, err
	}
	return run.key, run.index + sort.Search(len(s.samples), func(i int) bool { return s.samples[i].Tick > tick }) - 1, nil
}

// Layouts are those of its components, for a tape.Scene.
func (s *States) Layouts() (layouts []tape.Layout) {
	for _, t := range s.Components {
		layouts = append(layouts, t.layout())
	}
	return layouts
}

// Read has a scene read the samples from one index to another, and returns the last.
func (s *States) Read(scene *tape.Scene, from, to int) (last *Stored, err error) {
	for i := from; i <= to; i++ {
		if last, err = s.Sample(i); err != nil {
			return nil, err
		}
		if err := scene.Read(&last.Sample); err != nil {
			return nil, last.damaged(err)
		}
	}
	return last, nil
}

func (e *encoder) stateHeader(h *StateHeader) {
	for _, s := range []string{h.Game, h.Model, h.Mode} {
		e.Text(s)
	}
	e.flag(h.Drawn)
	e.Count(int(h.Revision))
	e.Word(h.Seed)
	e.Word(h.Secret)
	e.Count(h.TickRate)
	e.Number(uint64(h.MaxLag))
	e.Bytes(h.Map)
	e.Bytes(h.Save)
	for _, types := range [][]*Type{h.Components, h.Events, h.Commands} {
		e.Count(len(types))
		for _, t := range types {
			e.storedType(t)
		}
	}
	for _, is := range h.Resources {
		e.flag(is)
	}
	for _, t := range []*Type{h.input, h.payload, h.document, h.settingsType, h.tuningType} {
		e.storedType(t)
	}
	e.Bytes(h.settings)
	e.Bytes(h.tuning)
}

func (d *decoder) stateHeader() StateHeader {
	h := StateHeader{
		Game: d.text(), Model: d.text(), Mode: d.text(), Drawn: d.flag(), Revision: revision.Revision(d.Count(math.MaxInt32)),
		Seed: d.Word(), Secret: d.Word(), TickRate: d.Count(maxTickRate), MaxLag: d.lag(), Map: d.bytes(), Save: d.bytes(),
	}
	r := typeReader{d, maxNames}
	h.Components, h.Events, h.Commands = r.types(), r.types(), r.types()
	for range h.Components {
		h.Resources = append(h.Resources, d.flag())
	}
	for _, t := range []**Type{&h.input, &h.payload, &h.document, &h.settingsType, &h.tuningType} {
		*t = r.storedType(0)
	}
	h.settings, h.tuning = d.Bytes(maxMessage), d.Bytes(maxMessage)
	d.Need(h.TickRate != 0 && h.Revision >= revision.First)
	return h
}
