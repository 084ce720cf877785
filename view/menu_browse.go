package view

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
)

// A browser is the menu's list of rooms.
type browser struct {
	filter lobby.Filter
	list   lobby.List

	found    chan finding // nil unless a search is running
	abandon  context.CancelFunc
	searches sync.WaitGroup
}

type finding struct {
	list lobby.List
	err  error
}

func (m *menu) search() {
	if m.abandon != nil {
		m.abandon()
	}
	ctx, cancel := context.WithCancel(m.ctx)
	found, filter, device := make(chan finding, 1), m.filter, m.choices.Device
	filter.Region = strings.TrimSpace(filter.Region)
	m.found, m.abandon, m.list, m.problem = found, cancel, lobby.List{}, ""
	m.searches.Go(func() {
		list, err := m.launcher.Rooms(ctx, filter, device)
		found <- finding{list, err}
	})
}

func (m *menu) collect() {
	select {
	case f := <-m.found:
		if m.found, m.list = nil, f.list; f.err != nil && m.page == browsePage {
			m.problem = playerWords(f.err)
		}
	default:
	}
}

func (m *menu) browseRows() []row {
	again := button("Search again", "", m.search)
	switch n := len(m.list.Rooms); {
	case m.found != nil:
		again.value = "searching…"
	case n == 0:
		again.value, again.hint = "no rooms found", "A match is listed once its host opens it to the network."
	case n == 1:
		again.value = "1 room"
	case m.means.Browser:
		again.value = fmt.Sprint(n, " rooms")
	default:
		again.value = fmt.Sprint(n, " rooms, nearest first")
	}
	filter := button("Filter", "", func() { m.show(filterPage) })
	filter.value = describeFilter(m.filter)
	rows := []row{again, filter}
	for _, room := range slices.Concat(m.list.Rooms, m.list.Fenced) {
		r := row{label: room.Address, room: &room, hint: fmt.Sprintf("%s, under the %s model", room.Address, room.Model)}
		switch fenced := room.Welcomes(m.choices.Device); {
		case fenced != nil && room.Crossplay.Fence == foretick.ByPlatform:
			r.barred, r.hint = string(room.Device.Platform)+" only", sentence(fenced.Error())
		case fenced != nil:
			r.barred, r.hint = string(room.Device.Input)+" only", sentence(fenced.Error())
		case m.means.Browser && room.Web.Port == 0:
			r.barred, r.hint = "no browsers", "This room takes only players who have installed the game."
		default:
			r.press = func() { m.choose(room) }
		}
		rows = append(rows, r)
	}
	return rows
}

func (m *menu) choose(room lobby.Room) {
	if m.picked = room; room.Private {
		m.show(passwordPage)
	} else {
		m.join(room, "")
	}
}

func describePing(most time.Duration) string {
	if most == 0 {
		return "any"
	}
	return fmt.Sprint(most.Milliseconds(), " ms")
}

func describeFilter(f lobby.Filter) string {
	words := slices.DeleteFunc([]string{f.Mode, f.Profile, f.Region, string(f.Access)}, func(s string) bool { return s == "" })
	if f.MaxPing > 0 {
		words = append(words, "within "+describePing(f.MaxPing))
	}
	return named[string]("none")(strings.Join(words, ", "))
}

func (m *menu) filterRows() []row {
	const ms = time.Millisecond
	f, modes, profiles := &m.filter, m.launcher.Modes(), []string{""}
	for _, mode := range modes {
		if !slices.Contains(profiles, mode.Profile.Name) {
			profiles = append(profiles, mode.Profile.Name)
		}
	}
	rows := []row{
		pick("Mode", "", &f.Mode, append([]string{""}, modeNames(modes)...), named[string]("any")),
		pick("Profile", "The network profile: how far players see, and how often they are told.", &f.Profile, profiles, named[string]("any")),
		field("Region", "any", "As hosts spell it, such as eu.", &f.Region, longestRegion),
		pick("Access", "A private room asks for a password.", &f.Access, []lobby.Access{"", lobby.Open, lobby.Private}, named[lobby.Access]("any")),
	}
	if m.means.Browser {
		return rows
	}
	return append(rows, pick("Greatest ping", "", &f.MaxPing, []time.Duration{0, 30 * ms, 60 * ms, 100 * ms, 150 * ms, 250 * ms}, describePing))
}
