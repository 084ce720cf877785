package combat

// Fired is most of what a fight's events cost, so it has its own form on the wire:
//
//	usual    1 bit: Key.Source is the player's own, and Number is Key.Seq
//	Player, Key.Epoch and Key.Seq
//	Key.Source and Number, unless usual
//	Weapon   less one, modulo 256
//	Yaw      12 bits
//	Pitch    signed, in the same steps
//
// All but Yaw are of variable length, so any value fits.

import (
	"math"

	"github.com/foretick/foretick"
)

const (
	// aimBits is the `angle` in the tags of Fired.
	aimBits = 12
	aimStep = 2 * math.Pi / (1 << aimBits) // radians

	// A number of order k takes k+1 bits below 1<<k, and two more each time that it doubles.
	playerOrder = 5
	sourceOrder = 4
	epochOrder  = 7
	seqOrder    = 4
	weaponOrder = 0
	pitchOrder  = 3 // most shots are nearly level
)

func packFired(w foretick.BitWriter, f *Fired) {
	usual := f.Key.Source == ownSource(f.Player) && f.Number == f.Key.Seq
	w.Bool(usual)
	w.Uint(uint64(f.Player), playerOrder)
	w.Uint(uint64(f.Key.Epoch), epochOrder)
	w.Uint(uint64(f.Key.Seq), seqOrder)
	if !usual {
		w.Uint(uint64(f.Key.Source), sourceOrder)
		w.Uint(uint64(f.Number), seqOrder)
	}
	w.Uint(uint64(f.Weapon-1), weaponOrder)
	w.Bits(uint64(aimSteps(f.Yaw))&(1<<aimBits-1), aimBits)
	w.Int(aimSteps(f.Pitch), pitchOrder)
}

func aimSteps(angle float64) int64 { return int64(math.Round(angle / aimStep)) }

func unpackFired(r foretick.BitReader) (f Fired) {
	usual := r.Bool()
	f.Player = foretick.PlayerID(r.Count(playerOrder, math.MaxUint16))
	f.Key.Epoch = uint32(r.Uint(epochOrder))
	f.Key.Seq = uint16(r.Count(seqOrder, math.MaxUint16))
	if usual {
		f.Key.Source = ownSource(f.Player)
		f.Number = f.Key.Seq
	} else {
		f.Key.Source = uint32(r.Uint(sourceOrder))
		f.Number = uint16(r.Count(seqOrder, math.MaxUint16))
	}
	f.Weapon = WeaponID(r.Count(weaponOrder, math.MaxUint8)) + 1
	f.Yaw = float64(r.Bits(aimBits)) * aimStep
	f.Pitch = float64(r.Int(pitchOrder)) * aimStep
	return f
}
