package docs_test

import (
	"fmt"
	"log"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/grid"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/motion"
	"github.com/foretick/foretick/systems/sequence"
)

// The manual quotes these examples. They are compiled and not run, and the
// variables stand for what the reader's game would supply.
var (
	g      *foretick.Game
	c      *foretick.Context
	w      *ecs.World
	player foretick.PlayerID
	car    ecs.Entity
)

type Coin struct{}
type Purse struct {
	Coins uint16 `net:"owner"`
}

func NewGame() *foretick.Game {
	g := foretick.NewGame("coins")
	foretick.Replicate[Coin](g)
	foretick.Replicate[Purse](g)
	players.Install(g, players.Config{OnSpawn: givePurse}) // join, possess, input, predicted movement
	g.AddSystem(foretick.Rules, "collect", collectCoins)
	return g
}

func givePurse(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
	ecs.Set(c.World(), pawn, Purse{})
}

// collectCoins gives each coin to the first pawn within a metre of it.
func collectCoins(c *foretick.Context) {
	for q := ecs.NewFilter2[Coin, foretick.Transform](c.World()).Query(); q.Next(); {
		_, at := q.Get()
		for _, e := range c.Near(at.Pos, 1, nil) {
			if purse := ecs.Get[Purse](c.World(), e); purse != nil {
				purse.Coins++
				c.World().Despawn(q.Entity())
				break
			}
		}
	}
}

func TestOneCoinPaysOnce(t *testing.T) {
	nettest.EveryModel(t, NewGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		far := nettest.Link{RTT: 150 * time.Millisecond, Loss: 0.05}
		a, b := m.Join(far), m.Join(far)
		m.Ready()
		m.InRules(func(c *foretick.Context) { // one coin, as far from one as from the other
			coin := c.Spawn(0)
			ecs.Set(c.World(), coin, Coin{})
			ecs.Set(c.World(), coin, foretick.Transform{Pos: geom.Vec3{X: 5, Y: 1}})
		})
		nettest.Hold(a, players.MoveInput{Move: geom.Vec2{X: 1, Y: 0.2}})
		nettest.Hold(b, players.MoveInput{Move: geom.Vec2{X: 1, Y: -0.2}})
		m.Run(3 * time.Second)
		m.RequireConverged()
		coins := func(c *nettest.Client) uint16 {
			return ecs.Get[Purse](c.World(), players.PawnOf(c.World(), c.Player())).Coins
		}
		if coins(a)+coins(b) != 1 {
			t.Errorf("they hold %d and %d; want one between them", coins(a), coins(b))
		}
	})
}

func Example_players() {
	giveWeapons := func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
		combat.Arm(c, pawn, combat.Slot{Weapon: 1})
	}
	g := foretick.NewGame("walk")
	level.Install(g, level.Builtin(assets.FS, assets.CityMap)) // optional; without it the world is a floor
	spawner := players.Install(g, players.Config{OnSpawn: giveWeapons})
	spawner.Respawn(c, player)
}

func Example_bundle() {
	type loot struct {
		Coin
		foretick.Transform
	}
	foretick.SpawnWith(c, 0, loot{Transform: foretick.Transform{Pos: geom.Vec3{X: 4}}})
}

func Example_read() {
	total := 0
	for q := ecs.NewFilter1[Purse](w).Read(); q.Next(); {
		total += int(q.Get().Coins)
	}
	mine, ok := ecs.Read[Purse](w, players.PawnOf(w, player))
	fmt.Println(total, mine, ok)
}

func Example_latch() {
	var (
		stick geom.Vec2
		aim   float64
		down  components.Buttons
	)
	var latch players.Latch // give latch.Controls() to the session

	latch.Set(players.MoveIntent{Move: stick, Yaw: aim, Buttons: down}) // before each session.Update
}

func Example_car() {
	type Car struct{ Speed float64 }
	var drive func(*foretick.Transform, *Car, *components.Intent, geom.Collider, float64)
	spawner := players.SpawnerOf(g)
	g.AddSystem(foretick.Simulate, "drive", func(c *foretick.Context) {
		solids := motion.Solids(c) // the level and its doors
		for q := ecs.NewFilter3[foretick.Transform, Car, components.Intent](c.World()).Query(); q.Next(); {
			at, car, intent := q.Get()
			drive(at, car, intent, solids, c.Dt())
		}
	}, foretick.After(players.IntentSystem))

	spawner.Possess(c, player, car) // in Rules; Controller.Home is the body to go back to
}

func Example_hitstop() {
	var fly func(*foretick.Context)
	const flight clocks.Clock = "flight"
	clocks.Declare(g, flight)
	g.AddSystem(foretick.Simulate, "fly", fly, foretick.If(flight.Running))

	clocks.Hitstop(c, 80*time.Millisecond, flight, clocks.Weapons) // in Rules
}

func Example_combat() {
	const rifle combat.WeaponID = 1

	players.Install(g, players.Config{OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
		combat.Arm(c, pawn, combat.Slot{Weapon: rifle, Loaded: 30, Reserve: 90})
		ecs.Set(c.World(), pawn, combat.HumanHitbox())
		ecs.Set(c.World(), pawn, components.Health{Current: 100, Max: 100})
	}})
	combat.Install(g, combat.Config{Weapons: []combat.Weapon{
		{Name: "rifle", Automatic: true, Interval: 100 * time.Millisecond, Magazine: 30, Reload: 2 * time.Second, Damage: 20},
	}})
	match.Install(g, match.Config{Rules: match.Rules{Round: 5 * time.Minute, RespawnDelay: 3 * time.Second}})
}

func Example_attributes() {
	showGauge := func(_ *foretick.Context, change attributes.Change) { fmt.Println(change) }
	type Tank struct {
		Fuel    float64 `net:"step=1/1024,view=1" attr:"min=0,max=MaxFuel"`
		MaxFuel float64 `net:"step=1/1024,view=1" attr:"min=0,max=200"`
	}

	attributes.Install[Tank](g)
	attributes.OnChange[Tank](g, showGauge)                 // in Present, for each field that changed
	attributes.Edit(c, car, func(t *Tank) { t.Fuel += 50 }) // clamps at once
}

func Example_grid() {
	var terrain func(seed uint64, at grid.Point) grid.Cell
	var at grid.Point
	const air, rock grid.Cell = 0, 1

	grid.Install(g, grid.Config{
		Columns: 256, Rows: 256,
		Outside: rock,
		Fill:    func(c *foretick.Context, at grid.Point) grid.Cell { return terrain(c.Seed(), at) },
	})

	grid.Of(w).At(at)             // anywhere
	grid.Set(c, at, air)          // in Rules
	grid.Edit(c, player, at, air) // in Simulate: that player sees it at once
}

func Example_travel() {
	var s struct{ Difficulty uint8 }
	type Kit struct{ Coins, Colour uint16 }
	var purse Purse
	if err := foretick.SetPayload(c, player, Kit{Coins: purse.Coins}); err != nil { // for each player
		log.Print(err)
	}
	c.Travel(foretick.Destination{Mode: "raid", Map: "docks", Settings: foretick.WithSettings(s)})
}

func Example_version() {
	g.SetVersion("1.4")
}

func Example_away() {
	steerHome := func(*foretick.Context, foretick.PlayerID) {}
	for player, since := range c.Absent() {
		if c.Tick()-since > c.Ticks(10*time.Second) {
			steerHome(c, player)
		}
	}
}

func TestGauntlet(t *testing.T) {
	nettest.Gauntlet(t, NewGame, nettest.GauntletConfig{Sample: 10})
}

func Example_maps() {
	l, err := level.Read("yard.tmx") // or level.Load(assets.FS, assets.CityMap)
	if err == nil {
		err = l.Playable() // fails if there is no spawn point
	}
	if err != nil {
		log.Fatal(err)
	}
	var (
		here   geom.Vec2
		random uint64
		path   []geom.Vec2
	)
	nav := level.NewNav(l, level.NavConfig{}) // once; never changes, so share it
	var search level.Search                   // working memory, one for each goroutine

	goal, ok := nav.RandomPoint(here, random)
	if ok {
		path, ok = nav.Path(&search, here, goal, path)
	}
	fmt.Println(path, ok)
}

func Example_sequence() {
	var camera struct{ Center geom.Vec2 }
	var path interface{ At(frame float64) geom.Vec2 }
	const Opening sequence.ID = 1

	sequence.Install(g, sequence.Config{})

	// In Rules:
	err := Opening.Play(c, sequence.Options{Length: 180})

	// When drawing:
	if head := Opening.Playhead(c); head.Active() {
		camera.Center = path.At(head.Frame)
	}
	fmt.Println(camera, err)
}

func Example_lobby() {
	const Wave = 1
	type Run struct{ Stage uint8 }
	var (
		walk     func(*foretick.Context)
		ready    func(*foretick.Context, foretick.Caller, struct{ Ready bool }) (foretick.None, error)
		allReady func(*ecs.World) bool
	)
	const fight clocks.Clock = "fight"
	clocks.Declare(g, fight)
	g.AddSystem(foretick.Start, "open-lobby", func(c *foretick.Context) { clocks.Suspend(c, fight) })
	g.AddSystem(foretick.Simulate, "walk", walk, foretick.If(fight.Running))
	foretick.HandleCommand(g, foretick.CommandOptions{}, ready)
	g.AddSystem(foretick.Rules, "advance", func(c *foretick.Context) {
		if run := ecs.Resource[Run](c.World()); run.Stage != Wave && allReady(c.World()) {
			run.Stage = Wave
			clocks.Resume(c, fight)
		}
	})
}
