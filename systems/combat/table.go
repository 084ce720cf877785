package combat

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick"
)

// tunedRequestRate is one ShotRequest on each tick at the highest tick rate, since a tuned weapon may come to be that fast.
const tunedRequestRate = 120

// stock checks the weapons, and has tuned ones follow the game's values.
func (a *armoury) stock(g *foretick.Game) error {
	use := func(weapons []Weapon) error { return a.use(weapons, g.Scale()) }
	if a.Tuned.IsZero() {
		err := use(a.Weapons)
		foretick.AddStatic(g, weaponTable{}, describe(a.Weapons))
		return err
	}
	if a.Weapons != nil {
		return errors.New("the Config has both Weapons and Tuned; set one of them")
	}
	foretick.AddStatic(g, weaponTable{}, describe(a.Tuned.Shape(g)))
	return a.Tuned.Follow(g, use)
}

func (a *armoury) use(weapons []Weapon, scale float64) error {
	if len(weapons) > 255 {
		return fmt.Errorf("the game has %d weapons; it may have 255", len(weapons))
	}
	weapons = slices.Clone(weapons)
	for i := range weapons {
		if err := weapons[i].fill(scale); err != nil {
			return fmt.Errorf("weapon %d (%s): %w", i+1, weapons[i].Name, err)
		}
	}
	a.Weapons = weapons
	return nil
}

// requestRate is how many ShotRequests a player may send in a second. The weapon's own rate is the real limit.
func (a *armoury) requestRate() float64 {
	if !a.Tuned.IsZero() {
		return tunedRequestRate
	}
	fastest := time.Second
	for _, w := range a.Weapons {
		fastest = min(fastest, w.Interval)
	}
	return 2 * max(10, 1/fastest.Seconds())
}

// weaponTable names, in the error that a client with other weapons gets, what differs.
type weaponTable struct{}

// describe gives the text whose hash is in every replay, so it must not change for a weapon
// that uses nothing new.
func describe(weapons []Weapon) (text []byte) {
	for _, w := range weapons {
		text = fmt.Appendf(text, "{Name:%s Protocol:%d Automatic:%t Interval:%v MaxBurst:%v Draw:%v Magazine:%d Reload:%v ",
			w.Name, w.Protocol, w.Automatic, w.Interval, w.MaxBurst, w.Draw, w.Magazine, w.Reload)
		text = fmt.Appendf(text, "Damage:%v HeadFactor:%v Range:%v Pellets:%d Spread:%v PitchSpread:%v Launch:<nil>} %t\n",
			w.Damage, w.HeadFactor, w.Range, w.Pellets, w.Spread, w.PitchSpread, w.Launch != nil)
	}
	return text
}
