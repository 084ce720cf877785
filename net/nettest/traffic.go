package nettest

import (
	"reflect"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/seam"
)

// Messages are one kind of message between a client and a server. A client's Drop,
// Withhold, Repeat and Twice act on it at the receiving end, after the link has
// delivered it, so a reliable message that is dropped stays lost. Under the other
// models there are no such messages.
type Messages struct {
	class seam.Class
	typ   reflect.Type
}

// States is the replicated state, apart from the events and results that ride with it.
func States() Messages { return Messages{class: seam.States} }

// Inputs is the packets of input, with the acks and predicted commands in them.
func Inputs() Messages { return Messages{class: seam.Inputs} }

// CommandsOf is the commands of type C.
func CommandsOf[C any]() Messages { return Messages{seam.Commands, reflect.TypeFor[C]()} }

// ResultsOf is the results of commands of type C.
func ResultsOf[C any]() Messages { return Messages{seam.Results, reflect.TypeFor[C]()} }

// EventsOf is the events of type E.
func EventsOf[E any]() Messages { return Messages{seam.Events, reflect.TypeFor[E]()} }

type action uint8

const (
	pass action = iota
	drop
	hold
	repeat
	twice
)

type rule struct {
	action action
	held   []func(bool)
	seen   int
}

func (r *rule) take(deliver func(twice bool)) {
	switch r.action {
	case drop:
		return
	case hold:
		r.held = append(r.held, deliver)
		return
	case repeat:
		deliver(false)
	}
	r.seen++
	deliver(r.action == twice)
}

func (mc *machine) rule(t Messages) *rule {
	if mc.rules[t] == nil {
		mc.rules[t] = &rule{}
	}
	return mc.rules[t]
}

func (mc *machine) gate(class seam.Class, kind int) seam.Gate {
	t := Messages{class: class}
	switch def := mc.loop().Def; {
	case class == seam.Events:
		t.typ = def.Events[kind].Go
	case (class == seam.Commands || class == seam.Results) && kind < len(def.Commands):
		t.typ = def.Commands[kind].Go
	}
	r := mc.rule(t)
	if r.action == pass {
		r.seen++
		return nil
	}
	return r.take
}

// Intercept implements seam.Test. The rules for what a server receives are its clients'.
func (mc *machine) Intercept(conn engine.ConnID, class seam.Class, kind int) seam.Gate {
	if conn == 0 {
		return mc.gate(class, kind)
	}
	for _, from := range mc.match.machines {
		if c := from.client(); c != nil && c.Conn() == conn && !from.dead {
			return from.gate(class, kind)
		}
	}
	return nil
}

// Drop loses every such message from now on.
func (c *Client) Drop(t Messages) { c.machine.rule(t).action = drop }

// Withhold keeps every such message back until Release.
func (c *Client) Withhold(t Messages) { c.machine.rule(t).action = hold }

// Repeat has every such message arrive twice.
func (c *Client) Repeat(t Messages) { c.machine.rule(t).action = repeat }

// Twice calls the handler of every such message twice, past the network's check
// for duplicates. An event's handler is the check that it has not played yet.
func (c *Client) Twice(t Messages) { c.machine.rule(t).action = twice }

// Release lets such messages pass again, and delivers those that were held, in order.
func (c *Client) Release(t Messages) {
	r := c.machine.rule(t)
	held := r.held
	r.action, r.held = pass, nil
	for _, deliver := range held {
		r.take(deliver)
	}
}

// Seen counts such messages that have been delivered, copies included.
func (c *Client) Seen(t Messages) int { return c.machine.rule(t).seen }
