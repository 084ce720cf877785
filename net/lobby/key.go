package lobby

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/foretick/foretick/internal/typed"
	"github.com/foretick/foretick/net/play"
)

// KeyFile returns the private key in a file, for a server or a token issuer. If
// there is no such file it makes one with a new key, which only its owner can read.
func KeyFile(path string) (key play.Key, err error) {
	text, err := typed.Read(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		key = play.NewKey()
		err = writeKey(path, key)
	case err == nil:
		err = (*play.PublicKey)(&key).UnmarshalText(bytes.TrimSpace(text)) // it is written alike
		if err == nil && key == (play.Key{}) {
			err = errors.New("it is all zeros, which anyone can guess; delete the file to have a key made")
		}
	}
	if err != nil {
		return play.Key{}, fmt.Errorf("cannot use the key file %s: %w", path, err)
	}
	return key, nil
}

func writeKey(path string, key play.Key) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(f, "%x\n", key)
	if err = errors.Join(err, f.Sync(), f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
