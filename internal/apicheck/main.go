// Command apicheck compares the public API with its record, and fails if they differ.
// With -record it brings the record up to date, provided that the first section of the
// changelog names each change that would break a program. With -release it also compares
// the API with the record that a release had. Run it in the module's root.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
)

const (
	recordFile    = ".ci/api.txt"
	changelogFile = "CHANGELOG.md"
)

func main() {
	log.SetFlags(0)
	recording := flag.Bool("record", false, "write the record, after adding to the API or naming a break in "+changelogFile)
	commit := flag.String("release", "", "require "+changelogFile+" to name every break since the release at this `commit`")
	flag.Parse()
	if err := run(*recording, *commit); err != nil {
		log.Fatal(err)
	}
}

func run(recording bool, commit string) error {
	changelog, err := os.ReadFile(changelogFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	recorded, err := os.ReadFile(recordFile)
	if err != nil {
		// To start a new record here would forgive every break since the old one.
		return fmt.Errorf("cannot read the API's record; restore it from Git: %w", err)
	}
	var last release
	if commit != "" {
		last, err = readRelease(commit)
		if err != nil {
			return err
		}
	}
	present, err := load(recorded, last.record)
	if err != nil {
		return err
	}

	sinceRecord, err := present.changesFrom(recorded)
	if err != nil {
		return err
	}
	fmt.Print(sinceRecord.report)
	err = checkRecord(sinceRecord, string(changelog), recording)
	if err != nil {
		return err
	}
	if commit != "" {
		sinceRelease, err := present.changesFrom(last.record)
		if err != nil {
			return fmt.Errorf("at %s: %w", commit, err)
		}
		err = checkRelease(sinceRelease, string(changelog), last)
		if err != nil {
			return err
		}
	}
	if !recording {
		return nil
	}
	return os.WriteFile(recordFile, present.text(), 0o666)
}
