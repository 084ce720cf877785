package sequence

import (
	"cmp"
	"math"
	"time"

	"github.com/foretick/foretick/geom"
)

// An ID names one of a game's sequences. Zero is none.
type ID uint16

// A SessionID names one showing of a sequence, from ID.Play to the next. Zero is none.
type SessionID uint32

// A Revision counts a session's changes of course, from 1.
type Revision uint32

// A Status is what the authority is doing with a sequence.
type Status uint8

// The statuses. Only Playing moves by itself.
const (
	Stopped Status = iota
	Playing
	Paused
	Scrubbing
	Completed
)

// String gives the status in a word.
func (s Status) String() string {
	return [...]string{"stopped", "playing", "paused", "scrubbing", "completed", "invalid"}[min(s, Completed+1)]
}

// A Direction is which way a sequence runs.
type Direction uint8

// The directions.
const (
	Forward Direction = iota
	Reverse
)

// State is the authority's word on a sequence: it was at Frame at ServerTime. That
// stays true as time passes, so it is sent only when it changes course.
type State struct {
	Session   SessionID `net:"snap"`
	Sequence  ID        `net:"snap"`
	Revision  Revision  `net:"snap"`
	Status    Status    `net:"snap,enum=5"`
	Direction Direction `net:"snap,enum=2"`
	Frame     float64   `net:"snap"`
	// ServerTime counts from the start of the match.
	ServerTime time.Duration `net:"snap"`
	// Rate is above zero, and 1 for normal speed.
	Rate float64 `net:"snap"`
	// Length is the last position. With zero the sequence has no end, and cannot Loop.
	Length float64 `net:"snap"`
	Loop   bool
}

// speed is in frames a second, and negative in reverse.
func (s State) speed(frameRate float64) float64 {
	switch {
	case s.Status != Playing:
		return 0
	case s.Direction == Reverse:
		return -float64(s.Rate * frameRate)
	}
	return float64(s.Rate * frameRate)
}

// after returns the same state, stated for a later time.
func (s State) after(d time.Duration, frameRate float64) State {
	if s.ServerTime += d; s.Status == Playing {
		s.Frame = s.fit(s.Frame + float64(s.speed(frameRate)*float64(d))/float64(time.Second))
	}
	return s
}

func (s State) last() float64 { return cmp.Or(s.Length, math.MaxFloat64) }

func (s State) wraps() bool { return s.Loop && s.Length > 0 }

// fit brings a frame inside the sequence: round a loop, or else to the nearer end.
func (s State) fit(frame float64) float64 {
	if s.wraps() {
		frame -= float64(math.Floor(frame/s.Length) * s.Length)
	}
	return geom.Clamp(frame, 0, s.last())
}

// gap leads from one frame to another, the short way round a loop.
func (s State) gap(from, to float64) float64 {
	if s.wraps() {
		return to - from - float64(math.Round((to-from)/s.Length)*s.Length)
	}
	return to - from
}

func (s State) atEnd() bool {
	return !s.wraps() && (s.Direction == Reverse && s.Frame <= 0 || s.Direction == Forward && s.Frame >= s.last())
}

// A ClientID names whoever watches. Zero is nobody.
type ClientID uint32

// A Client is how one machine's showing stands.
type Client struct {
	ID ClientID
	// Loaded is zero while no sequence is.
	Loaded ID
	Frame  float64
	// Applied is the last revision that it acted on, and zero while it is fresh.
	Applied Revision
	// Time is on its own clock.
	Time time.Duration
	// Latency is how old the authority's state is: one way, not the round trip.
	Latency time.Duration
}

// Config holds the evaluator's settings. A zero field takes the default given with it.
type Config struct {
	// FrameRate is a sequence's positions a second, whatever the tick and screen rates are: 60.
	FrameRate float64
	// MaxPrediction caps the latency that is made up for: 250 ms.
	MaxPrediction time.Duration
	// A drift of up to MaintainWithin, 3, is let be, and one of SnapFrom, 12, or more is jumped.
	MaintainWithin, SnapFrom float64
}

func (s Config) filled() Config {
	return Config{cmp.Or(s.FrameRate, 60), cmp.Or(s.MaxPrediction, 250*time.Millisecond), cmp.Or(s.MaintainWithin, 3), cmp.Or(s.SnapFrom, 12)}
}
