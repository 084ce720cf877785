// Package vet finds what breaks determinism in the code that a game's
// simulation reaches, and the rates there that a field's step distorts.
//
// It reads source and runs nothing. From each registration of a simulation
// system it follows calls and function values (reach.go, flow.go), and checks
// the functions that it meets (check.go, globals.go, fuse.go, rate.go).
package vet

import (
	"cmp"
	"context"
	"fmt"
	"go/token"
	"slices"
	"strings"
)

// framework is the path of Foretick's module, and of its root package.
const framework = "github.com/foretick/foretick"

// waiver begins a comment that excuses its own line or, standing alone, the next.
const waiver = "//foretick:allow"

// A Finding is one line that may behave differently from machine to machine, or
// whose rate rounding distorts.
type Finding struct {
	File    string
	Line    int
	Message string // the cause, then the remedy
}

// String is the finding as a compiler would print it.
func (f Finding) String() string { return fmt.Sprintf("%s:%d: %s", f.File, f.Line, f.Message) }

// Check vets the packages that the patterns name, as seen from dir, with all
// that their systems reach. The findings are in order of file and line.
func Check(ctx context.Context, dir string, patterns ...string) ([]Finding, error) {
	p, err := load(ctx, dir, patterns)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	waived := map[Finding]bool{}
	report := func(pos token.Pos, message string) {
		if f := p.finding(pos, message); p.vetted[p.fset.File(pos)] && !waived[p.finding(pos, "")] {
			findings = append(findings, f)
		}
	}
	for _, file := range p.files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				reason, ok := strings.CutPrefix(comment.Text, waiver)
				switch {
				case !ok || reason != "" && reason[0] != ' ':
				case strings.TrimSpace(reason) == "":
					report(comment.Pos(), "a waiver needs a reason; write "+waiver+" and why the line is safe")
				case p.followsCode(file, comment.Pos()):
					waived[p.finding(comment.Pos(), "")] = true
				default:
					next := p.finding(group.End(), "")
					next.Line++
					waived[next] = true
				}
			}
		}
	}
	rates := newRateCheck(p)
	for _, f := range p.simulation() {
		p.checkCalls(f, report)
		p.checkGlobals(f, report)
		p.checkFusing(f, report)
		rates.check(f, report)
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(findings), nil
}

type reporter func(pos token.Pos, message string)

func (p *program) finding(pos token.Pos, message string) Finding {
	at := p.fset.Position(pos)
	return Finding{at.Filename, at.Line, message}
}
