package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
)

// An Item is something that the shop sells.
type Item uint8

// The items. All but the potion are kept through death.
const (
	Blade Item = iota
	Boots
	Plate
	Heart
	Tome
	Potion

	// Items counts them.
	Items
)

// A Ware describes an item.
type Ware struct {
	Name, Gives string
	Price       uint16
	effect      effects.ID
}

// Ware returns an item's description.
func (i Item) Ware() Ware {
	return [...]Ware{
		Blade:  {"Blade", "+25% power", 450, blade},
		Boots:  {"Boots", "+8% speed", 250, boots},
		Plate:  {"Plate", "+22 armour", 350, plate},
		Heart:  {"Heart", "+140 health", 350, heart},
		Tome:   {"Tome", "+80 mana, +10% power", 350, tome},
		Potion: {"Potion", "regenerate for 40 s", 50, potion},
	}[i]
}

const (
	// MostOfAnItem is how many of one a hero can carry.
	MostOfAnItem = 3
	// HomeRadius is how near their shop, in metres, a hero heals and can buy.
	HomeRadius = 6

	startingGold = 450
	wage         = 4 // a second
	mostGold     = 9999
)

// A Purse is on each player's controller, so it outlives their hero.
type Purse struct {
	Gold  uint16       `net:"snap"`
	Owned [Items]uint8 `net:"snap"`
}

// Buy is the command that buys an item.
type Buy struct {
	Item Item `net:"enum=6"`
}

// Earned is the event of a player being paid for killing its source.
type Earned struct {
	Player foretick.PlayerID
	Gold   uint16
}

func installShop(g *foretick.Game) {
	foretick.Replicate[Purse](g)
	foretick.HandleCommand(g, foretick.CommandOptions{}, buy)
	foretick.DeclareEvent[Earned](g, foretick.EventOptions{Wait: true})
	g.AddSystem(foretick.Simulate, "wages", payWages, foretick.If(playing))
}

// PurseOf returns a player's purse. A client has only its own players'.
func PurseOf(w *ecs.World, p foretick.PlayerID) Purse {
	purse, _ := ecs.Read[Purse](w, players.ControllerOf(w, p))
	return purse
}

// AtHome reports whether a hero is at its team's shop.
func AtHome(c *foretick.Context, hero ecs.Entity) bool {
	w := c.World()
	return w.Alive(hero) && placeOf(w, hero).XY().Dist(BaseOf(w, c.TeamOf(hero)).Shop) <= HomeRadius
}

// CanBuy says why a player cannot buy an item now, or is nil. The dead can shop from anywhere.
func CanBuy(c *foretick.Context, p foretick.PlayerID, item Item) error {
	w := c.World()
	purse, hero := PurseOf(w, p), players.PawnOf(w, p)
	switch dead := ecs.Has[components.Dead](w, hero); {
	case !dead && !AtHome(c, hero):
		return foretick.Rejection("too far from the shop")
	case item == Potion && (dead || !playing(c)):
		return foretick.Rejection("a potion is for a living hero in a round")
	case purse.Owned[item] >= MostOfAnItem:
		return foretick.Rejection("you cannot carry more of those")
	case purse.Gold < item.Ware().Price:
		return foretick.Rejection("not enough gold")
	}
	return nil
}

func buy(c *foretick.Context, from foretick.Caller, b Buy) (foretick.None, error) {
	if err := CanBuy(c, from.Player, b.Item); err != nil {
		return foretick.None{}, err
	}
	w, ware := c.World(), b.Item.Ware()
	purse := ecs.Get[Purse](w, players.ControllerOf(w, from.Player))
	purse.Gold -= ware.Price
	if b.Item != Potion {
		purse.Owned[b.Item]++
	}
	effects.Apply(c, effects.Application{Effect: ware.effect, Target: players.PawnOf(w, from.Player)})
	return foretick.None{}, nil
}

func wearItems(c *foretick.Context, p foretick.PlayerID, hero ecs.Entity) {
	for item, count := range PurseOf(c.World(), p).Owned {
		for range count {
			effects.Apply(c, effects.Application{Effect: Item(item).Ware().effect, Target: hero})
		}
	}
}

func (p *Purse) earn(gold uint16) { p.Gold = min(p.Gold+gold, mostGold) }

func payWages(c *foretick.Context) {
	if c.Tick()%c.Ticks(time.Second) != 0 {
		return
	}
	for q := ecs.NewFilter1[Purse](c.World()).Query(); q.Next(); {
		q.Get().earn(wage)
	}
}

func payBounty(c *foretick.Context, k combat.Killed) {
	w := c.World()
	if purse := ecs.Get[Purse](w, players.ControllerOf(w, k.Killer)); purse != nil {
		bounty := kindOf(w, k.Target).Stats().Bounty
		purse.earn(bounty)
		foretick.Emit(c, k.Target, foretick.ToPlayers(k.Killer), Earned{k.Killer, bounty})
	}
}

func emptyPurses(c *foretick.Context) {
	for q := ecs.NewFilter1[Purse](c.World()).Query(); q.Next(); {
		*q.Get() = Purse{Gold: startingGold}
	}
}
