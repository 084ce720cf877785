package launch

import (
	"os"

	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
)

// openIdentity settles who this machine is, for all the matches of the run.
func (r *run) openIdentity() (err error) {
	switch {
	case !r.does(Plays):
		return nil
	case r.identityFile != "" && !inBrowser:
		r.identity, err = lobby.IdentityFile(r.identityFile)
		return err
	case r.headless:
		return nil
	}
	if inBrowser || r.sharesConfigDir() {
		r.identity, r.release, err = lobby.DefaultIdentity(r.title)
	}
	if err != nil {
		r.log.Warn("playing with no stored identity, so a crash would lose your seat; -identity FILE keeps one elsewhere", "cause", err)
	}
	if r.identity == nil {
		// The menu may come back to a server with a connect token that is bound to this identity.
		r.identity = play.NewIdentity(play.NewKey())
	}
	return nil
}

// releaseIdentity comes after the last session has closed.
func (r *run) releaseIdentity() {
	if r.release != nil {
		r.release()
	}
}

// sharesConfigDir reports whether the program's environment has the variables that
// os.UserConfigDir reads. One that was made up for a test must not reach the user's files.
func (p Program) sharesConfigDir() bool {
	if p.Getenv == nil {
		return false
	}
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		if p.Getenv(name) != os.Getenv(name) {
			return false
		}
	}
	return true
}
