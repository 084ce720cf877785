package presets

import "github.com/foretick/foretick"

// Urban is a dense city: 30 players who see 300 m, sent at 30 Hz.
func Urban() foretick.Profile { return networked("urban", 300, 30, 30) }

// Frontier is open country: 7 players who see 500 m, sent at 30 Hz.
func Frontier() foretick.Profile { return networked("frontier", 500, 7, 30) }

// SciFi is space: 10 players who see 12 km, sent at 60 Hz.
func SciFi() foretick.Profile { return networked("scifi", 12000, 10, 60) }

// Hunter is a small party: 4 players who see 400 m, sent at 30 Hz.
func Hunter() foretick.Profile { return networked("hunter", 400, 4, 30) }

// Period is for one player, offline: no socket and no server.
func Period() foretick.Profile { return offline("period") }

// MindPalace is, like Period, for one player, offline.
func MindPalace() foretick.Profile { return offline("mind-palace") }

// CapitalRaid is p sent at 60 Hz. It leaves an offline profile as it is.
func CapitalRaid(p foretick.Profile) foretick.Profile {
	if !p.Offline {
		p.TickRate, p.SendRate = 60, 60
	}
	return p
}

func networked(name string, radius float64, players, sendRate int) foretick.Profile {
	return foretick.Profile{Name: name, InterestRadius: radius, Players: players, TickRate: 60, SendRate: sendRate}.Filled()
}

func offline(name string) foretick.Profile {
	return foretick.Profile{Name: name, Offline: true, Players: 1}.Filled()
}
