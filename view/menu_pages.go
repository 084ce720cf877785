package view

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/lobby"
)

// The longest that the fields may be, in bytes.
const longestName, longestPassword, longestAddress, longestRegion = 32, 128, 260, 32

func (m *menu) heading() string {
	if m.page == endPage {
		headline, _ := endWords(m.ended.Status())
		return headline
	}
	return map[string]string{
		mainPage: "Menu", hostPage: "Host a match", browsePage: "Rooms", filterPage: "Filter the rooms",
		joinPage: m.joinLabel(), promptPage: "This room is private", passwordPage: m.picked.Name,
		controlsPage: "Controls",
	}[m.page]
}

// lead stands under the heading.
func (m *menu) lead() string {
	switch {
	case m.page == endPage:
		_, detail := endWords(m.ended.Status())
		return detail
	case m.page == promptPage:
		return "Ask its host for the password."
	case m.page == mainPage && m.playing():
		s := m.session().Status()
		return strings.Join(strings.Fields(fmt.Sprint(s.Mode, " ", s.Model, " ", cmp.Or(m.launcher.Code(), s.Address))), " · ")
	}
	return ""
}

func (m *menu) joinLabel() string {
	if m.means.Relay {
		return "Join by code"
	}
	return "Join by address"
}

func (m *menu) addressRow() row {
	switch {
	case m.means.Relay:
		return field("Code", "7K2QM-X94TB", "The host's menu shows it. A link will do too.", &m.address, longestAddress)
	case m.means.Browser:
		return field("Address", "HOST:PORT", "That of a server's page, such as play.example:8080.", &m.address, longestAddress)
	}
	return field("Address", "HOST:PORT", "Such as 192.168.1.20:7778. A host's menu shows the port.", &m.address, longestAddress)
}

func (m *menu) pageRows() []row {
	back := button("Back", "", m.back)
	switch m.page {
	case hostPage:
		return append(m.hostRows(), back)
	case browsePage:
		return append(m.browseRows(), back)
	case filterPage:
		return append(m.filterRows(), button("Search", "", m.back))
	case joinPage:
		return m.joinRows(func() lobby.Room { return lobby.Room{Address: strings.TrimSpace(m.address)} }, back, m.addressRow())
	case controlsPage:
		return m.controls.rows(back)
	case endPage:
		return []row{m.againRow(), button("Menu", "", m.back)}
	case promptPage:
		return m.promptRows()
	case passwordPage:
		return m.joinRows(func() lobby.Room { return m.picked }, back)
	}
	return m.mainRows()
}

func (m *menu) mainRows() (rows []row) {
	to := func(page string) func() { return func() { m.show(page) } }
	if m.playing() {
		rows = append(rows, button("Resume", "The match goes on behind this menu.", m.back))
	} else if m.launcher.Rejoins() {
		rows = append(rows, m.againRow())
	}
	inputs := []foretick.InputKind{foretick.KeyboardMouse, foretick.Gamepad, foretick.Touch}
	rows = append(rows, button("Play", "A match among bots, on this machine alone.", func() { m.start("Starting the match", m.launcher.Play) }))
	if m.means.Host {
		rows = append(rows, button("Host", "Start a match for others to join.", to(hostPage)))
	}
	if m.means.Browse {
		rows = append(rows, button("Browse", "Find a match.", to(browsePage)))
	}
	rows = append(rows,
		button(m.joinLabel(), "For a match that is in no list.", to(joinPage)),
		m.modeRow(m.launcher.Modes(), "What a new match is."),
		field("Your name", "Player", "It counts from your next match.", &m.choices.Name, longestName),
		pick("You play with", "Some modes match only players with the same kind of controls.", &m.choices.Device.Input, inputs, named[foretick.InputKind]("")),
		button("Controls", "What each key and button does.", m.showControls),
	)
	if m.playing() {
		rows = append(rows, button("Leave the match", "If you are the host, another player takes over where one can.", m.leave))
	}
	return append(rows, button("Quit", "", m.exit))
}

func (m *menu) leave() {
	m.start("Leaving the match", func(context.Context, launch.Choices) error {
		m.launcher.Leave()
		return nil
	})
	m.leaving, m.focus = true, 0
}

func (m *menu) exit() {
	if m.quit = true; m.playing() {
		m.leave()
	}
}

func modeNames(modes []foretick.Mode) (names []string) {
	for _, mode := range modes {
		names = append(names, mode.Name)
	}
	return names
}

func (m *menu) modeRow(modes []foretick.Mode, hint string) row {
	return pick("Mode", hint, &m.choices.Mode, modeNames(modes), named[string](""))
}

func upTo(most int) (list []int) {
	for n := range most + 1 {
		list = append(list, n)
	}
	return list
}

func (m *menu) hostRows() []row {
	c, modes := &m.choices, m.launcher.Modes()
	mode := modes[slices.Index(modeNames(modes), c.Mode)]
	most := mode.Profile.Players
	if cmp.Or(c.Model, mode.Model).Peers() {
		most = min(most, foretick.MaxPeers)
	}
	c.Seats = min(c.Seats, most)
	c.Bots = min(c.Bots, cmp.Or(c.Seats, most)-1)
	models := append([]foretick.Model{""}, slices.DeleteFunc(foretick.Models(), func(m foretick.Model) bool { return m == foretick.Offline })...)
	reach := "Only this machine can join. Change this to let friends in."
	if c.Public {
		reach = "The room is listed, and anyone who can reach this machine may try to join."
	}
	rows := []row{
		field("Room name", "the game and mode", "What others see in the list of rooms.", &c.Room, lobby.MaxName),
		pick("Open to", reach, &c.Public, []bool{false, true}, func(public bool) string {
			return map[bool]string{false: "this machine", true: "the network"}[public]
		}),
	}
	if m.means.Relay { // its rooms are in no list
		rows, reach = nil, "Anyone whom you give the room's code or link may try to join."
	}
	return append(rows,
		secret(field("Password", "none", "A password makes the room private.", &c.Password, longestPassword)),
		m.modeRow(modes, mode.Crossplay.Reason),
		pick("Network model", "", &c.Model, models, named[foretick.Model](fmt.Sprintf("usual (%s)", mode.Model))),
		pick("Seats", "Under rollback, delay and lockstep the match starts when they are filled.", &c.Seats, upTo(most), func(n int) string {
			if n == 0 {
				return "the usual"
			}
			return strconv.Itoa(n)
		}),
		pick("Bots", "Each takes a seat.", &c.Bots, upTo(cmp.Or(c.Seats, most)-1), strconv.Itoa),
		button("Start", reach, func() { m.start("Starting the match", m.launcher.Host) }),
	)
}

func secret(r row) row {
	r.secret = true
	return r
}

func (m *menu) joinRows(room func() lobby.Room, back row, fields ...row) []row {
	join := func() { m.join(room(), m.password) }
	password := secret(field("Password", "none", "Only a private room asks for one.", &m.password, longestPassword))
	if room().Private {
		password.value, password.hint = "", "This room is private. Its host has the password."
	}
	fields = append(fields, password)
	for i := range fields {
		fields[i].press = join
	}
	return append(fields, button("Join", "", join), back)
}

func (m *menu) join(room lobby.Room, password string) {
	if room.Address == "" {
		m.problem = "type the " + strings.ToLower(m.addressRow().label) + " first"
		return
	}
	m.password = password
	m.start("Joining "+cmp.Or(room.Name, room.Address), func(ctx context.Context, c launch.Choices) error {
		c.Password = password
		return m.launcher.Join(ctx, room, c)
	})
}
