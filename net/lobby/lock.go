package lobby

import (
	"errors"
	"os"
)

// Each system has three calls. lock waits for a file's exclusive lock, tryLock returns
// errLocked instead of waiting, and unlock gives it up. The lock is advisory, belongs to
// the open file and not to the process, and ends with the process however that ends.

var errLocked = errors.New("the file is locked")

// unlockAndClose does not leave the unlocking to Close, since a child process that is
// being started shares the open file for a moment.
func unlockAndClose(f *os.File) {
	_ = unlock(f)
	_ = f.Close() // whatever was written has been synced
}
