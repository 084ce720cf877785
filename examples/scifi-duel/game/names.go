package game

import (
	"fmt"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
)

var callSigns = [MeleeSeats]string{
	"Vega", "Rigel", "Lyra", "Draco", "Mira", "Orion", "Sirius", "Talos",
	"Cygnus", "Hydra", "Altair", "Bellatrix", "Castor", "Deneb", "Electra", "Fornax",
	"Gemma", "Hadar", "Izar", "Juno", "Kepler", "Lynx", "Merak", "Nova",
	"Pollux", "Quasar", "Regulus", "Spica", "Titan", "Ursa", "Wezen", "Zenith",
}

// NameOf returns a player's name. A bot that was given only a number, and anyone
// who has left, goes by a call sign.
func NameOf(w *ecs.World, p foretick.PlayerID) string {
	s := components.StateOf(w, p)
	if s == nil || s.Bot && strings.HasPrefix(s.Name.String(), "Bot ") {
		return callSign(p)
	}
	return s.Name.String()
}

// callSign differs for every player. Ids outgrow the seats as players come and go, so later ones add a number.
func callSign(p foretick.PlayerID) string {
	n := max(int(p)-1, 0)
	sign, lap := callSigns[n%len(callSigns)], n/len(callSigns)
	if lap == 0 {
		return sign
	}
	return fmt.Sprint(sign, " ", lap+1)
}
