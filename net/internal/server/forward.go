package server

// A client that predicts another player's entity is sent that player's inputs with each snapshot.
// Package interest says who gets whose, and wire/forward.go has the layout.

import (
	"errors"
	"slices"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/interest"
	"github.com/foretick/foretick/net/internal/wire"
)

var errInputsCut = errors.New("a client predicts more players than a snapshot has room for the inputs of, so some seem to press nothing; give PredictedByViewers a smaller Radius, or tag the input's unneeded fields `private`")

// A forwarder has each driver's inputs, coded once in a send. Workers only read it.
type forwarder struct {
	runs    []codedRun // in order of player
	scratch *wire.InputRun
	bits    int // that have been sent
	warned  bool
}

type codedRun struct {
	driver *interest.Driver
	bitio.Writer
}

// codeInputs takes what the coming ticks will run with, unless more comes. A player who is away or
// silent presses nothing, and is left out.
func (s *Server) codeInputs() {
	f, next := &s.forwarder, s.sending+1
	f.runs = f.runs[:0]
	if s.last {
		return
	}
	drivers := s.source.Drivers()
	for i := range drivers {
		if st := s.seat(drivers[i].Player); st != nil && !s.silent(st.client, next) {
			f.add(&drivers[i], st.log, next, s.loop.Def)
		}
	}
}

func (f *forwarder) add(d *interest.Driver, log *engine.Log, from engine.Tick, def *engine.Definition) {
	if f.scratch == nil {
		f.scratch = wire.NewInputRun(def.Input.Type)
	}
	f.scratch.Fill(log, from)
	last := len(f.runs)
	f.runs = slices.Grow(f.runs, 1)[:last+1]
	run := &f.runs[last]
	run.driver = d
	run.Reset()
	f.scratch.Write(&run.Writer)
}

// choose gives a job the inputs that its client gets, and takes their room from the state's. It follows the feed's Look.
func (f *forwarder) choose(j *job) {
	w := &j.inputs
	w.Reset()
	j.inputsCut = false
	var before engine.PlayerID
	for i, count := 0, 0; i < len(f.runs); i++ {
		run := &f.runs[i]
		if !j.client.feed.Viewer.GetsInputs(run.driver) {
			continue
		}
		if count == wire.MaxForwardedPlayers || w.Len()+run.Len() > j.inputsRoom()*8 {
			j.inputsCut = true
			continue
		}
		if count > 0 {
			w.Bool(true)
		}
		wire.WriteForwardedPlayer(w, run.driver.Player, before)
		w.Append(&run.Writer)
		before = run.driver.Player
		count++
	}
	if w.Len() == 0 {
		return
	}
	w.Bool(false)
	size := (w.Len() + 7) / 8
	j.room.First -= size
	j.room.Overhead += size
}

// inputsRoom is the most bytes of inputs. It leaves the first part of the state enough for its head.
func (j *job) inputsRoom() int {
	const leastPart = 48
	return j.room.First - leastPart
}

// kind is that of the job's first datagram.
func (j *job) kind() wire.Kind {
	if j.inputs.Len() > 0 {
		return wire.KindSnapshotWithInputs
	}
	return wire.KindSnapshot
}

func (s *Server) appendInputs(w *bitio.Writer, j *job) {
	f := &s.forwarder
	if j.inputs.Len() > 0 {
		w.Append(&j.inputs)
		f.bits += j.inputs.Len()
	}
	if j.inputsCut && !f.warned {
		f.warned = true
		s.loop.ReportProblems(errInputsCut)
	}
}
