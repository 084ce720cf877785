package lobby

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/foretick/foretick/internal/text"
	"github.com/foretick/foretick/net/play"
)

const (
	// maxDefaultIdentities is how many copies of one game can each hold an identity at once.
	maxDefaultIdentities = 64
	// maxFolderName is in bytes, well within the 255 that file systems allow.
	maxFolderName = 64
)

// DefaultIdentity returns the identity that a game keeps on this computer, in
// foretick/GAME/N.identity under os.UserConfigDir. N is the lowest number that no running
// copy of the game holds, so a second window gets another identity, and one that is
// started after a crash gets that of the one that crashed.
//
// In a browser they are in the page's localStorage, and a tab keeps its own through a reload.
//
// Keep release, and call it once the last session has closed. The end of the process,
// however it comes, does the same. After an error, a game can play with no identity.
func DefaultIdentity(game string) (identity *play.Identity, release func(), err error) {
	return defaultIdentity(game)
}

func identityInConfigDir(game string) (identity *play.Identity, release func(), err error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return nil, nil, fmt.Errorf("there is nowhere to keep an identity: %w", err)
	}
	stem, held, err := claimNumber(filepath.Join(config, "foretick", folderName(game)))
	if err != nil {
		return nil, nil, fmt.Errorf("cannot keep an identity: %w", err)
	}
	identity, err = IdentityFile(stem + ".identity")
	if err != nil {
		unlockAndClose(held)
		return nil, nil, err
	}
	return identity, func() { unlockAndClose(held) }, nil
}

// claimNumber locks the first DIR/N.lock that is free, and returns DIR/N. The lock has a
// file of its own because each rewrite replaces the identity's.
func claimNumber(dir string) (stem string, held *os.File, err error) {
	err = os.MkdirAll(dir, 0o700)
	if err != nil {
		return "", nil, err
	}
	for n := 1; n <= maxDefaultIdentities; n++ {
		stem = filepath.Join(dir, fmt.Sprint(n))
		held, err = os.OpenFile(stem+".lock", os.O_RDWR|os.O_CREATE, 0o600)
		if err != nil {
			return "", nil, err
		}
		err = tryLock(held)
		if err == nil {
			return stem, held, nil
		}
		_ = held.Close() // nothing was written
		if !errors.Is(err, errLocked) {
			return "", nil, fmt.Errorf("cannot lock %s: %w", held.Name(), err)
		}
	}
	return "", nil, fmt.Errorf("all %d in %s are in use; close a copy of the game", maxDefaultIdentities, dir)
}

// folderName makes one path element of a game's name. A name that had to change gets a
// hash too, so that two games do not come to share a folder.
func folderName(game string) string {
	safe := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' {
			return r
		}
		return '_'
	}, text.Cut(game, maxFolderName))
	if safe == game && filepath.IsLocal(safe) { // Windows reserves names such as NUL
		return safe
	}
	sum := sha256.Sum256([]byte(game))
	return fmt.Sprintf("%s-%x", safe, sum[:4])
}
