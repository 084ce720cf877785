package game

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// An Upgrade is something that the shop sells, to the whole crew and for good.
type Upgrade uint8

// The upgrades.
const (
	Powder Upgrade = iota
	Trigger
	Boots
	Helmet
	Upgrades // how many there are
)

// MaxLevel is how often each can be bought.
const MaxLevel = 8

// Progress is the resource that outlives a run: the host saves it, and starts from it.
type Progress struct {
	Gems, BestWave, Runs int           `net:"snap,min=0,max=1000000000"`
	Levels               [Upgrades]int `net:"snap,min=0,max=8"`
}

// Price is what an upgrade's next level costs.
func (p *Progress) Price(u Upgrade) int { return 20 + 10*p.Levels[u]*(p.Levels[u]+2) }

// CanBuy reports whether the shop would sell an upgrade.
func (p *Progress) CanBuy(u Upgrade) bool { return p.Levels[u] < MaxLevel && p.Gems >= p.Price(u) }

// MaxHearts is how many bites a miner can take.
func (p *Progress) MaxHearts() int { return 6 + p.Levels[Helmet] }

func (p *Progress) damage() int { return 2 + p.Levels[Powder] }

// speed is in pixels a second.
func (p *Progress) speed() float64 { return float64(100 + 8*p.Levels[Boots]) }

func (p *Progress) reload(k Class) foretick.Tick {
	return foretick.Tick(k.Kit().Reload * 6 / (6 + p.Levels[Trigger]))
}

// Buy is the command that buys a level of an upgrade.
type Buy struct {
	Upgrade Upgrade `net:"enum=4"`
	// Have is the level that the player saw, so that two who buy at once pay once.
	Have int `net:"min=0,max=8"`
}

// The shop's refusals.
const (
	ErrTooDear foretick.Rejection = "there are not enough gems"
	ErrSoldOut foretick.Rejection = "that is sold already"
)

func buy(c *foretick.Context, _ foretick.Caller, b Buy) (foretick.None, error) {
	p := ecs.Resource[Progress](c.World())
	switch {
	case ecs.Resource[Run](c.World()).Stage != Shop:
		return foretick.None{}, ErrNotNow
	case b.Have != p.Levels[b.Upgrade] || b.Have == MaxLevel:
		return foretick.None{}, ErrSoldOut
	case !p.CanBuy(b.Upgrade):
		return foretick.None{}, ErrTooDear
	}
	p.Gems -= p.Price(b.Upgrade)
	p.Levels[b.Upgrade]++
	checkpoint(c, Bought)
	return foretick.None{}, nil
}

// An Occasion is why progress is worth saving.
type Occasion uint8

// The occasions.
const (
	Bought Occasion = iota
	Survived
	Fell
	Left
)

// A Checkpoint is the event that asks the host to save. The host hears it once its
// tick is confirmed, so a purchase that a rollback undoes is never saved.
type Checkpoint struct {
	Progress Progress
	Occasion Occasion
}

func checkpoint(c *foretick.Context, why Occasion) {
	foretick.Emit(c, 0, foretick.ToHost(), Checkpoint{*ecs.Resource[Progress](c.World()), why})
}
