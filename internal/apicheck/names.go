package main

import (
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
)

// A breakage is an incompatible change, given as the names by which a changelog may
// announce it. The first is the one to suggest.
type breakage []string

// breakages names each incompatible change of a report as a user of the older API would.
func breakages(report apidiff.Report, was *apidiff.Module) []breakage {
	var all []breakage
	for _, change := range report.Changes {
		if change.Compatible {
			continue
		}
		subject, _, _ := strings.Cut(change.Message, ": ")
		path, isPackage := strings.CutPrefix(subject, "package ")
		switch {
		case !isPackage:
			all = append(all, symbolNames(subject, was))
		case isInternal(path):
			// No user imports it, and the public names that led into it have changes of their own.
		default:
			all = append(all, breakage{path, packageAt(was, path).Name()})
		}
	}
	return all
}

// decoration matches the marks of a pointer receiver, type parameters, and a remark after a comma.
var decoration = regexp.MustCompile(`[(*)]|\[[^]]*\]|, .*`)

// symbolNames reads one of apidiff's subjects, such as "./net/play.(*Session).Close".
// It has no structured form of them.
func symbolNames(subject string, was *apidiff.Module) breakage {
	symbol := decoration.ReplaceAllString(subject, "")
	path := was.Path
	if relative, ok := strings.CutPrefix(symbol, "./"); ok {
		var dir string
		dir, symbol, _ = strings.Cut(relative, ".")
		path += "/" + dir
	}
	name, member, isMember := strings.Cut(symbol, ".")
	home := packageAt(was, path)
	if home == nil || home.Scope().Lookup(name) == nil {
		return breakage{subject}
	}
	owners := publicNames(home.Scope().Lookup(name), was)
	if !isMember {
		return owners
	}
	var names breakage
	for _, owner := range owners {
		names = append(names, owner+"."+member)
	}
	return append(names, owners...)
}

// publicNames lists what users call o: its own name, unless that is internal, and its
// aliases. An internal type that has no alias keeps its own name, for want of another.
func publicNames(o types.Object, module *apidiff.Module) []string {
	var aliases []string
	for _, p := range module.Packages {
		if isInternal(p.Path()) {
			continue
		}
		for _, name := range p.Scope().Names() {
			if candidate := p.Scope().Lookup(name); isAliasOf(candidate, o) {
				aliases = append(aliases, qualified(candidate))
			}
		}
	}
	if isInternal(o.Pkg().Path()) && len(aliases) > 0 {
		return aliases
	}
	return append([]string{qualified(o)}, aliases...)
}

func isAliasOf(candidate, o types.Object) bool {
	alias, ok := candidate.(*types.TypeName)
	if !ok || !alias.IsAlias() {
		return false
	}
	target, ok := types.Unalias(alias.Type()).(*types.Named)
	return ok && target.Obj() == o
}

func qualified(o types.Object) string { return o.Pkg().Name() + "." + o.Name() }

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

func packageAt(module *apidiff.Module, path string) *types.Package {
	for _, p := range module.Packages {
		if p.Path() == path {
			return p
		}
	}
	return nil
}
