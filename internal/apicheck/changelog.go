package main

import (
	"regexp"
	"slices"
	"strings"
)

// unreleased heads the section that gathers changes between releases.
const unreleased = "Unreleased"

// A section is a "## " heading of the changelog and the prose under it.
type section struct {
	heading string
	prose   string
}

// sections lists a changelog's sections, newest first. It leaves out fenced code,
// where a name is merely used and "## " starts no section.
func sections(changelog string) []section {
	var all []section
	fenced := false
	for line := range strings.Lines(changelog) {
		heading, isHeading := strings.CutPrefix(line, "## ")
		switch {
		case strings.HasPrefix(strings.TrimSpace(line), "```"):
			fenced = !fenced
		case fenced:
		case isHeading:
			all = append(all, section{heading: strings.TrimSpace(heading)})
		case len(all) > 0:
			all[len(all)-1].prose += line
		}
	}
	return all
}

// newest is the first section, if there is one.
func newest(all []section) []section { return all[:min(1, len(all))] }

// newerThan gives the sections above the release's own. That is the first whose heading
// cites the release's commit, or was already in the changelog at that commit.
func newerThan(all []section, r release) []section {
	shipped := sections(r.changelog)
	for i, s := range all {
		known := slices.ContainsFunc(shipped, func(old section) bool { return old.heading == s.heading })
		if known && s.heading != unreleased || strings.Contains(s.heading, r.commit) {
			return all[:i]
		}
	}
	return all
}

var (
	codeSpan = regexp.MustCompile("`([^`]+)`")
	// arguments matches what may follow a name where it is used, as in save.Resource[T](file).
	arguments = regexp.MustCompile(`(?s)\[[^]]*\]|\(.*\)$`)
)

// quotedNames is the set of what the sections put in backquotes.
func quotedNames(in []section) map[string]bool {
	names := map[string]bool{}
	for _, s := range in {
		for _, span := range codeSpan.FindAllStringSubmatch(s.prose, -1) {
			names[arguments.ReplaceAllString(span[1], "")] = true
		}
	}
	return names
}
