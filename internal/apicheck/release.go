package main

import (
	"bytes"
	"fmt"
	"os/exec"
)

// A release is what a commit held of the API's record and of the changelog.
type release struct {
	commit    string
	record    []byte
	changelog string // empty if it had none
}

func readRelease(commit string) (release, error) {
	record, err := git("show", commit+":"+recordFile)
	if err != nil {
		return release{}, fmt.Errorf("cannot read the release's record; a shallow clone needs git fetch --unshallow: %w", err)
	}
	r := release{commit: commit, record: record}
	listing, err := git("ls-tree", commit, changelogFile)
	if err != nil || len(listing) == 0 {
		return r, err
	}
	changelog, err := git("show", commit+":"+changelogFile)
	r.changelog = string(changelog)
	return r, err
}

func git(args ...string) ([]byte, error) {
	var complaint bytes.Buffer
	command := exec.Command("git", args...)
	command.Stderr = &complaint
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return output, nil
}
