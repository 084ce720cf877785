package launch

import (
	"fmt"
	"os"
	"path/filepath"
)

// writtenFiles are those of a feature's flag.
type writtenFiles struct {
	role  string
	paths func() []string
}

func (o *options) fileChecks(r *Registry) { r.Check(func() error { return o.checkFiles(r.written) }) }

// checkFiles refuses a run that would write over a file which it also reads or writes.
func (o *options) checkFiles(ofFeatures []writtenFiles) error {
	type file struct{ role, path string }
	var written []file
	for _, f := range ofFeatures {
		for _, path := range f.paths() {
			written = append(written, file{f.role, path})
		}
	}
	written = append(written, file{"-identity", o.identityFile}, file{"-screenshot", o.screenshot})
	read := []file{{"-map", o.mapFile}, {"-tuning", o.tuningFile}, {"-key", o.keyFile}, {"-crossplay", o.policyFile}, {"-tls-cert", o.certFile}, {"-tls-key", o.certKey}}
	if o.reportFile != "-" {
		written = append(written, file{"-report", o.reportFile})
	}
	if o.command.Name == "replay" {
		read = append(read, file{"the replay", o.argument})
	} else {
		written = append(written, file{"-record", o.record}, file{"-record-state", o.recordState})
	}
	for i, w := range written {
		for _, other := range append(read, written[:i]...) {
			if sameFile(w.path, other.path) {
				return fmt.Errorf("%s would write over %s, which is %s too; name another file", w.role, other.role, other.path)
			}
		}
	}
	return nil
}

// sameFile also answers for files that are yet to be made. A device, such as
// /dev/null, may be shared.
func sameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	if first, err := os.Stat(a); err == nil {
		second, err := os.Stat(b)
		return err == nil && first.Mode().IsRegular() && os.SameFile(first, second)
	}
	a, badA := filepath.Abs(a)
	b, badB := filepath.Abs(b)
	return badA == nil && badB == nil && a == b
}
