package main

import (
	"fmt"
	"slices"
	"strings"
)

const recordCommand = "go run ./internal/apicheck -record"

// checkRecord decides whether the API may stand, given how it differs from its record.
// A break must be named in the changelog's first section, and any change must be recorded.
func checkRecord(d difference, changelog string, recording bool) error {
	missing := unnamed(d.broken, newest(sections(changelog)))
	switch {
	case len(missing) > 0:
		return fmt.Errorf("the API has changed in ways that break programs, and the first section of %s does not name:\n%s"+
			"undo each change, or name it there in backquotes with its upgrade step and run: %s",
			changelogFile, listed(missing), recordCommand)
	case len(d.report.Changes) > 0 && !recording:
		return fmt.Errorf("%s is out of date; if these changes are meant to last, run: %s", recordFile, recordCommand)
	}
	return nil
}

// checkRelease decides whether every break since a release has been announced. It does
// not read today's record, so editing or deleting that hides nothing.
func checkRelease(d difference, changelog string, r release) error {
	missing := unnamed(d.broken, newerThan(sections(changelog), r))
	if len(missing) > 0 {
		return fmt.Errorf("the API breaks programs written for the release at %s, and no newer section of %s names:\n%s"+
			"undo each change, or name it in the first section, in backquotes and with its upgrade step",
			r.commit, changelogFile, listed(missing))
	}
	return nil
}

// unnamed lists, in order and once each, the names that the sections lack.
func unnamed(broken []breakage, in []section) []string {
	quoted := quotedNames(in)
	var missing []string
	for _, names := range broken {
		if !slices.ContainsFunc(names, func(name string) bool { return quoted[name] }) {
			missing = append(missing, names[0])
		}
	}
	slices.Sort(missing)
	return slices.Compact(missing)
}

func listed(names []string) string { return "\t`" + strings.Join(names, "`\n\t`") + "`\n" }
