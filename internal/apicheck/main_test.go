package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTamperingWithTheRecordHidesNoBreak(t *testing.T) {
	if testing.Short() {
		t.Skip("runs go and git")
	}
	t.Chdir(t.TempDir())
	write := func(name, text string) {
		t.Helper()
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(when string, err error, want string) {
		t.Helper()
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Fatalf("%s: got %v; want %q", when, err, want)
		}
	}
	write("go.mod", "module m\ngo 1.26\n")
	// Wait alone names package time, so the record outlives the API's use of it.
	write("m.go", "package m\nimport \"time\"\nfunc Stay() {}\nfunc Wait(time.Duration) {}\n")
	expect("with no record", run(true, ""), "restore it")
	write(recordFile, "")
	write(changelogFile, "## 1.0\n`m.Wait` is new.\n")
	expect("recording", run(true, ""), "")
	for _, command := range []string{"init", "add .", "-c user.name=t -c user.email=t@example.com -c commit.gpgsign=false commit -m 1.0"} {
		_, err := git(strings.Fields(command)...)
		expect(command, err, "")
	}
	expect("at the release", run(false, "HEAD"), "")
	expect("with a missing commit", run(false, "abc1234"), "--unshallow")

	write("m.go", "package m\nfunc Stay() {}\n")
	write(changelogFile, "## Unreleased\n## 1.0\n`m.Wait` is new.\n")
	expect("recording an unnamed break", run(true, ""), "`m.Wait`")
	write(recordFile, "-- m --\npackage m\nfunc Stay() {}\n")
	expect("against the edited record", run(false, ""), "")
	expect("against the release", run(false, "HEAD"), "`m.Wait`")
	write(changelogFile, "## Unreleased\n`m.Wait` is gone.\n## 1.0\n")
	expect("once it is named", run(false, "HEAD"), "")
}
