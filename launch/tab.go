package launch

import (
	"encoding/json"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
)

const bookmarkVersion = 1

// A bookmark is what a page leaves in its tab as it unloads, so that a reload comes back to the same
// match, even if the menu or a directory chose that.
type bookmark struct {
	Version int `json:"foretick_bookmark"`
	// Page is the address that it holds for.
	Page string `json:"page"`
	// Password is the room's. A guest needs it too, should it come to host.
	Password string `json:"password,omitempty"`
	// The match to join is at Address, which with a Relay is a code.
	Relay   string        `json:"relay,omitempty"`
	Address string        `json:"address,omitempty"`
	Web     lobby.Gateway `json:"web,omitzero"`
	Match   string        `json:"match,omitempty"`
	// OtherServer says that the token and the pin in the address were for another one.
	OtherServer bool `json:"other_server,omitempty"`
	// Hosted is set, in place of Address, for a host that nobody took over from.
	Hosted *hostedRoom `json:"hosted,omitempty"`
}

// A hostedRoom is what it takes to open a room like one that has ended.
type hostedRoom struct {
	// Key is private, and keeps the link that was sent working. A machine that had taken over has none.
	Key   []byte         `json:"key,omitempty"`
	Mode  string         `json:"mode"`
	Model foretick.Model `json:"model,omitempty"`
	Seats int            `json:"seats,omitempty"`
	Bots  int            `json:"bots,omitempty"`
}

// bookmark is empty if the page's own address leads where it should.
func (m *Menu) bookmark(page string) string {
	s, r := m.Session(), m.last
	if len(r.sessions) == 0 {
		return r.resumed // it has yet to get there
	} else if s == nil {
		return ""
	}
	b := bookmark{Version: bookmarkVersion, Page: page, Password: r.password, Relay: r.relay}
	switch status := s.Status(); {
	case status.Cause != play.Replaced && r.code != "" && r.does(Hosts):
		b.Hosted = &hostedRoom{Key: r.roomKey[:], Mode: r.mode.Name, Model: r.model, Seats: r.seats, Bots: r.bots}
	case status.Cause != play.Replaced && r.code != "" && status.TookOver:
		b.Hosted = &hostedRoom{Mode: status.Mode, Model: status.Model, Seats: s.Vitals().Seats}
	case status.Cause == play.Replaced || r.does(Joins) && status.State != play.Ended:
		room := r.wayBack()
		b.Address, b.Web, b.Match = room.Address, room.Web, room.Match
		b.OtherServer = r.token != m.first.token || r.pin != m.first.pin || r.otherServer
	default:
		return ""
	}
	stored, _ := json.Marshal(b) // it has no value that cannot be
	return string(stored)
}

// resume changes the command line as a bookmark says, if that is this page's.
func (r *run) resume(stored, page string) {
	var b bookmark
	if json.Unmarshal([]byte(stored), &b) != nil || b.Version != bookmarkVersion || b.Page != page {
		return
	}
	r.resumed, r.password = stored, b.Password
	switch {
	case b.Address != "":
		r.command, r.relay = r.registry.find("join"), b.Relay
		r.target = lobby.Room{Address: b.Address, Web: b.Web, Match: b.Match}
		r.match, r.otherServer = b.Match, b.OtherServer
		if b.OtherServer {
			r.token, r.pin = "", play.PublicKey{}
		}
	case b.Hosted != nil:
		r.command, r.relay, r.target = r.registry.find("host"), b.Relay, lobby.Room{}
		r.reopen(b.Hosted)
	}
}

func (r *run) reopen(h *hostedRoom) {
	r.model, r.seats, r.bots = h.Model, h.Seats, h.Bots
	if i := slices.IndexFunc(r.modes, func(m foretick.Mode) bool { return m.Name == h.Mode }); i >= 0 {
		r.mode = r.modes[i]
	}
	if len(h.Key) == len(play.Key{}) {
		r.roomKey = play.Key(h.Key)
	}
}
