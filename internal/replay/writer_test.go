package replay

import (
	"bytes"
	"errors"
	"io"
	"testing"
)

func TestARecordingBeginsAtTickOneOrAKeyframeAndSkipsNone(t *testing.T) {
	var file bytes.Buffer
	w, err := NewWriter(&file, Header{TickRate: 10}, define("race"))
	must(t, err)
	if w.Tick(frameAt(21), hashAt(21)) == nil {
		t.Error("it began at tick 21 with no world to begin from")
	}
	must(t, w.Keyframe(Keyframe{Tick: 20}))
	must(t, w.Tick(frameAt(21), hashAt(21)))
	if w.Tick(frameAt(23), hashAt(23)) == nil {
		t.Error("it skipped tick 22")
	}
	must(t, w.Close("finished"))
	r, err := Read(&file)
	must(t, err)
	if r.First != 21 || r.Last != 21 {
		t.Errorf("it runs from %d to %d; want tick 21 alone", r.First, r.Last)
	}
	requireFrames(t, r, define("race"))
}

// A disk takes writes until it is full.
type disk struct{ full bool }

func (d *disk) Write(b []byte) (int, error) {
	if d.full {
		return 0, io.ErrShortWrite
	}
	return len(b), nil
}

func TestAFailedWriteIsNeverForgotten(t *testing.T) {
	var out disk
	w, err := NewWriter(&out, Header{TickRate: 1}, define("race"))
	must(t, err)
	out.full = true
	first := w.Tick(frameAt(1), 0)
	out.full = false
	if last := w.Close("finished"); !errors.Is(first, io.ErrShortWrite) || !errors.Is(last, io.ErrShortWrite) {
		t.Errorf("got %v, then %v; want the write's error from both", first, last)
	}
}
