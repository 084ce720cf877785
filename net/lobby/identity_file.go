package lobby

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/foretick/foretick/internal/typed"
	"github.com/foretick/foretick/net/play"
)

// IdentityFile returns the identity in a file, for play.Config.Identity, and rewrites the
// file whenever that identity changes. If the file is missing or empty it gets a new
// identity, which only its owner can read. Any other file is refused, and left as it is.
func IdentityFile(path string) (*play.Identity, error) {
	identity, err := openIdentity(path)
	if err != nil {
		return nil, fmt.Errorf("cannot use the identity file %s: %w", path, err)
	}
	return identity, nil
}

// An identityFile is where one identity is kept.
type identityFile struct {
	path  string // absolute, and through no symbolic link
	owner play.PublicKey
}

func openIdentity(path string) (*play.Identity, error) {
	stored, err := readIdentity(path)
	if err == nil && len(stored) == 0 {
		stored, err = createIdentity(path)
	}
	if err != nil {
		return nil, err
	}
	err = checkKind(stored)
	if err != nil {
		return nil, err
	}
	var file identityFile
	identity, err := play.LoadIdentity(stored, file.rewrite)
	if err != nil {
		return nil, err
	}
	file.owner = identity.Public()
	file.path, err = resolve(path)
	return identity, err
}

// checkKind explains a file that was named by mistake, which a JSON error would not.
func checkKind(stored []byte) error {
	const remedy = "; name another file, which is made if missing"
	var key play.PublicKey // a private key is written alike
	switch {
	case bytes.HasPrefix(stored, []byte("{")):
		return nil
	case key.UnmarshalText(stored) == nil:
		return errors.New("it is not an identity, but the key of a server or an issuer" + remedy)
	}
	return errors.New("it is not an identity" + remedy)
}

func resolve(path string) (string, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return filepath.Abs(target)
}

// readIdentity returns nothing for a file that is missing or blank.
func readIdentity(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is a directory, a device or a pipe; name a file")
	}
	stored, err := typed.Read(path)
	return bytes.TrimSpace(stored), err
}

// createIdentity fills a missing or blank file, and returns what is then in it. It holds a
// lock, so that of two processes that come at once the second finds the key of the first.
func createIdentity(path string) ([]byte, error) {
	f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	defer unlockAndClose(f)
	err = lock(f)
	if err != nil {
		return nil, fmt.Errorf("cannot lock it: %w", err)
	}
	stored, err := readIdentity(path)
	if err != nil || len(stored) > 0 {
		return stored, err
	}
	_, err = play.LoadIdentity(nil, func(fresh []byte) error {
		stored = fresh
		return fill(f, fresh)
	})
	return stored, err
}

// fill writes in place, since the lock is on this file and would not be on a replacement.
// After a failure the file is empty, so the next run tries again.
func fill(f *os.File, stored []byte) error {
	_ = f.Chmod(0o600) // some file systems have no modes
	err := f.Truncate(0)
	if err != nil {
		return err
	}
	_, err = f.Write(stored)
	err = errors.Join(err, f.Sync())
	if err != nil {
		return errors.Join(err, f.Truncate(0))
	}
	return nil
}

// rewrite stores the identity as it now is, unless something else has taken its place.
func (f *identityFile) rewrite(stored []byte) error {
	err := f.checkOwner()
	if err == nil {
		err = replaceFile(f.path, stored)
	}
	if err != nil {
		return fmt.Errorf("cannot update the identity file %s: %w", f.path, err)
	}
	return nil
}

func (f *identityFile) checkOwner() error {
	stored, err := readIdentity(f.path)
	if err != nil || len(stored) == 0 {
		return err
	}
	found, err := play.LoadIdentity(stored, nil)
	if err != nil || found.Public() != f.owner {
		return errors.New("it no longer holds this identity, and is left as it is")
	}
	return nil
}

// replaceFile leaves the old content or the new, whenever the process dies. A file that is
// there keeps its mode, and a new one is for its owner alone.
func replaceFile(path string, content []byte) error {
	temp, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*.tmp")
	if err != nil {
		return err
	}
	_, err = temp.Write(content)
	old, missing := os.Stat(path)
	if err == nil && missing == nil {
		err = temp.Chmod(old.Mode().Perm())
	}
	err = errors.Join(err, temp.Sync(), temp.Close())
	if err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}
