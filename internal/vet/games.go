package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

const (
	newGame  = framework + ".NewGame"
	setScale = "(*" + framework + ".Game).SetScale"
	profile  = framework + ".Profile"

	defaultTickRate = 60
)

// A game is the code around a call of NewGame, and what that code sets. One run may vet
// several games, and none must be judged by another's tick rate or scale.
type game struct {
	packages  map[*types.Package]bool
	tickRates []float64
	scales    []float64 // in units per metre; zero for one that is not constant
}

func (p *program) findGames() []game {
	makers := map[*types.Package]bool{}
	for fn, calls := range p.calls {
		if fn.FullName() != newGame {
			continue
		}
		for _, call := range calls {
			makers[p.home(call.Pos())] = true
		}
	}
	var games []game
	for maker := range makers {
		g := game{packages: p.packagesOf(maker, makers)}
		for _, file := range p.files {
			home := p.home(file.Pos())
			// The presets' profiles are there whether or not the game picks one.
			if g.packages[home] && home.Path() != framework+"/presets" {
				p.readSettings(file, &g)
			}
		}
		games = append(games, g)
	}
	return games
}

func (p *program) home(pos token.Pos) *types.Package { return p.homes[p.fset.File(pos)] }

// packagesOf gives the package that makes a game, those that import it, and all that they
// import. It stops at the makers of other games.
func (p *program) packagesOf(maker *types.Package, makers map[*types.Package]bool) map[*types.Package]bool {
	members := map[*types.Package]bool{}
	queue := []*types.Package{maker}
	for _, pkg := range p.homes {
		if slices.Contains(pkg.Imports(), maker) {
			queue = append(queue, pkg)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		pkg := queue[0]
		if members[pkg] || makers[pkg] && pkg != maker {
			continue
		}
		members[pkg] = true
		queue = append(queue, pkg.Imports()...)
	}
	return members
}

func (p *program) readSettings(file *ast.File, g *game) {
	for n := range ast.Preorder(file) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if p.calleeName(n) == setScale {
				scale, _ := p.number(n.Args[len(n.Args)-1])
				g.scales = append(g.scales, scale)
			}
		case *ast.CompositeLit:
			if rate := p.tickRate(n); rate > 0 {
				g.tickRates = append(g.tickRates, rate)
			}
		}
	}
}

// tickRate is the constant TickRate of a Profile literal, and zero for any other literal.
func (p *program) tickRate(lit *ast.CompositeLit) float64 {
	for field, e := range p.fields(lit) {
		if field.Name() == "TickRate" && types.Unalias(p.info.TypeOf(lit)).String() == profile {
			rate, _ := p.number(e)
			return rate
		}
	}
	return 0
}

// settingsAt gives the tick rates, in order, and the scale of the games that the code at
// pos is part of. The scale is zero if it is not known.
func (r *rateCheck) settingsAt(pos token.Pos) (tickRates []float64, scale float64) {
	var scales []float64
	for _, g := range r.games {
		if !g.packages[r.home(pos)] {
			continue
		}
		tickRates = append(tickRates, orDefault(g.tickRates, defaultTickRate)...)
		scales = append(scales, orDefault(g.scales, 1)...)
	}
	slices.Sort(tickRates)
	if len(slices.Compact(scales)) == 1 {
		scale = scales[0]
	}
	return orDefault(tickRates, defaultTickRate), scale
}

func orDefault(set []float64, standard float64) []float64 {
	if len(set) == 0 {
		return []float64{standard}
	}
	return set
}
