package main

import (
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/view"
)

func (k *kit) abilityIcon(id abilities.ID) view.Sprite {
	s := &k.sprites
	return [...]view.Sprite{
		game.Cleave: s.IconCleave, game.Charge: s.IconCharge, game.Bulwark: s.IconBulwark, game.Quake: s.IconQuake,
		game.PiercingArrow: s.IconPiercingArrow, game.Tumble: s.IconTumble, game.Venom: s.IconVenom, game.Barrage: s.IconBarrage,
		game.FrostBolt: s.IconFrostBolt, game.Blink: s.IconBlink, game.Mend: s.IconMend, game.Meteor: s.IconMeteor,
	}[id]
}

func (k *kit) itemIcon(item game.Item) view.Sprite {
	s := &k.sprites
	return [game.Items]view.Sprite{
		game.Blade: s.IconBlade, game.Boots: s.IconBoots, game.Plate: s.IconPlate,
		game.Heart: s.IconHeart, game.Tome: s.IconTome, game.Potion: s.IconPotion,
	}[item]
}
