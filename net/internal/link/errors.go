package link

import (
	"errors"
	"fmt"

	"github.com/foretick/foretick/internal/text"
)

// Errors from sending.
var (
	ErrBackPressure = errors.New("the reliable queue is full; send again once Queued has fallen")
	ErrTooLarge     = errors.New("the message is too large; split it")
	ErrClosed       = errors.New("the connection is closed")
	ErrConnecting   = errors.New("the connection is not open yet; wait for its Connected event")
)

// A Cause is why a connection ended. The values go on the wire, so new ones go last.
type Cause uint8

// The ways in which a connection ends.
const (
	Finished      Cause = iota // the match is over
	Left                       // the player chose to go
	TimedOut                   // an open connection fell silent
	NoAnswer                   // the handshake never completed
	Full                       // no seat or connection is free
	WrongProtocol              // the two sides speak different versions
	WrongSchema                // the two games register different data
	WrongKey                   // the server's key is not the pinned one
	Refused                    // admission said no
	Kicked                     // the host removed the player
	Overloaded                 // one side could not keep up with the other
	Desync                     // the simulations disagree
	Failed                     // an internal error, or a breach of the protocol
	Migrated                   // another machine hosts the match
	Superseded                 // another machine with the same identity has taken the seats
)

// String returns the cause in a player's words.
func (c Cause) String() string {
	words := [...]string{
		Finished:      "finished",
		Left:          "left the match",
		TimedOut:      "timed out",
		NoAnswer:      "no answer from the server",
		Full:          "the server is full",
		WrongProtocol: "different network version",
		WrongSchema:   "different version of the game",
		WrongKey:      "the server could not prove who it is",
		Refused:       "refused",
		Kicked:        "kicked",
		Overloaded:    "could not keep up",
		Desync:        "desync",
		Failed:        "failed",
		Migrated:      "the match has another host",
		Superseded:    "another machine has taken this player's place",
	}
	if int(c) < len(words) {
		return words[c]
	}
	return fmt.Sprintf("closed for an unknown reason (%d)", uint8(c))
}

// An Error says why a connection ended.
type Error struct {
	Cause Cause
	// Detail is one line of printable text, of at most 600 bytes.
	Detail string
	// Remote is set when the other side gave the reason.
	Remote bool
}

// Error returns the cause and the detail.
func (e *Error) Error() string {
	if e.Detail == "" {
		return e.Cause.String()
	}
	return e.Cause.String() + ": " + e.Detail
}

// maxDetail is the longest Detail in bytes.
const maxDetail = 600

// cleanDetail makes a stranger's text safe for a log or a terminal.
func cleanDetail(s string) string { return text.Clean(s, maxDetail) }
