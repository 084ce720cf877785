package presets

import "github.com/foretick/foretick"

// Urban is a dense city: 30 players who see 300 m, sent at 30 Hz.
func Urban() foretick.Profile { return networked(300, 30, 30) }

// Frontier is open country: 7 players who see 500 m, sent at 30 Hz.
func Frontier() foretick.Profile { return networked(500, 7, 30) }

// SciFi is space: 10 players who see 12 km, sent at 60 Hz.
func SciFi() foretick.Profile { return networked(12000, 10, 60) }

// Hunter is a small party: 4 players who see 400 m, sent at 30 Hz.
func Hunter() foretick.Profile { return networked(400, 4, 30) }

// Period is for one player, offline: no socket and no server.
func Period() foretick.Profile { return foretick.Profile{Offline: true, Players: 1}.Filled() }

// MindPalace is, like Period, for one player, offline.
func MindPalace() foretick.Profile { return Period() }

// CapitalRaid is p sent at 60 Hz. It leaves an offline profile as it is.
func CapitalRaid(p foretick.Profile) foretick.Profile {
	if !p.Offline {
		p.TickRate, p.SendRate = 60, 60
	}
	return p
}

func networked(radius float64, players, sendRate int) foretick.Profile {
	return foretick.Profile{InterestRadius: radius, Players: players, TickRate: 60, SendRate: sendRate}.Filled()
}
