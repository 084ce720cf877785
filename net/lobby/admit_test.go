package lobby_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/token"
	"github.com/foretick/foretick/net/play"
)

func tokenVerifier() token.Verifier {
	return token.Verifier{Issuer: token.NewIssuer(play.Key{1}).Public(), Key: play.PublicKey{2}}
}

// adasToken lasts a minute.
func adasToken(t *testing.T) string {
	signed, err := token.NewIssuer(play.Key{1}).Issue(token.Grant{
		Account: lobby.Account{ID: "1815", Name: "Ada"}, Address: "127.0.0.1:7777", Key: play.PublicKey{2}, Expires: time.Now().Add(time.Minute),
	})
	if err != nil {
		t.Fatal(err)
	}
	return string(signed)
}

func applicant(machine byte, credential, account string) *play.Applicant {
	return &play.Applicant{Identity: play.PublicKey{machine}, Credential: []byte(credential), Account: account, Names: []string{"a", "b"}}
}

func TestATokenBindsToTheFirstIdentityThatUsesIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		admit := lobby.Admit(tokenVerifier())
		signed, twin, unused := adasToken(t), adasToken(t), adasToken(t)
		forged := signed[:strings.LastIndex(signed, ".")] + twin[strings.LastIndex(twin, "."):]
		for _, step := range []struct {
			what    string
			after   time.Duration
			who     *play.Applicant
			refusal string
		}{
			{"a copy with a bad signature, which binds nothing", 0, applicant(2, forged, ""), "altered"},
			{"the first use", 0, applicant(1, signed, ""), ""},
			{"another machine", 0, applicant(2, signed, ""), "used by another machine; get a new one"},
			{"another machine that has the account", 0, applicant(2, signed, "1815"), "used by another machine"},
			{"a token for the same grant", 0, applicant(2, twin, ""), ""},
			{"a rejoin", 59 * time.Second, applicant(1, signed, ""), ""},
			{"a couch player", 0, applicant(1, signed, "1815"), ""},
			{"a couch player as it expires", time.Second, applicant(1, signed, "1815"), ""},
			{"a couch player much later", 24 * time.Hour, applicant(1, signed, "1815"), ""},
			{"a new join that late", 0, applicant(1, signed, ""), "expired"},
			{"a couch player of another machine", 0, applicant(2, signed, "1815"), "expired"},
			{"a couch player of another account", 0, applicant(1, signed, "1816"), "expired"},
			{"a couch player with a token that was never used", 0, applicant(1, unused, "1815"), "expired"},
		} {
			time.Sleep(step.after)
			err := admit(step.who)
			told, _ := errors.AsType[foretick.Rejection](err)
			switch {
			case step.refusal != "" && !strings.Contains(string(told), step.refusal):
				t.Errorf("%s: got %v; want the player told %q", step.what, err, step.refusal)
			case step.refusal == "" && (err != nil || step.who.Account != "1815" || !slices.Equal(step.who.Names, []string{"Ada", "Ada 2"})):
				t.Errorf("%s: got %v, as %q of the account %q", step.what, err, step.who.Names, step.who.Account)
			}
		}
	})
}

func TestOfManyWhoShowOneTokenAtOnceOneGetsIn(t *testing.T) {
	admit, signed := lobby.Admit(tokenVerifier()), adasToken(t)
	var admitted atomic.Int32
	var group sync.WaitGroup
	for machine := range byte(32) {
		group.Go(func() {
			if admit(applicant(machine, signed, "")) == nil {
				admitted.Add(1)
			}
		})
	}
	group.Wait()
	if admitted.Load() != 1 {
		t.Errorf("%d got in", admitted.Load())
	}
}

type verifyFunc func(context.Context, []byte) (lobby.Account, error)

func (f verifyFunc) Verify(ctx context.Context, credential []byte) (lobby.Account, error) {
	return f(ctx, credential)
}

func TestAVerifierCanStillRefuseABoundToken(t *testing.T) {
	var ban error
	admit, signed := lobby.Admit(verifyFunc(func(ctx context.Context, credential []byte) (lobby.Account, error) {
		account, err := tokenVerifier().Verify(ctx, credential)
		return account, errors.Join(err, ban)
	})), adasToken(t)
	if err := admit(applicant(1, signed, "")); err != nil {
		t.Fatal(err)
	}
	ban = foretick.Rejection("banned")
	if err := admit(applicant(1, signed, "1815")); !errors.Is(err, ban) {
		t.Errorf("got %v", err)
	}
}

func TestASignatureSpeltOtherwiseIsTheSameToken(t *testing.T) {
	lenient := verifyFunc(func(ctx context.Context, credential []byte) (lobby.Account, error) {
		return tokenVerifier().Verify(ctx, []byte(strings.Trim(string(credential), "= ")))
	})
	admit, signed := lobby.Admit(lenient), adasToken(t)
	if err := admit(applicant(1, signed, "")); err != nil {
		t.Fatal(err)
	}
	for _, spelling := range []string{signed + "==", " " + signed} {
		if err := admit(applicant(2, spelling, "")); err == nil || !strings.Contains(err.Error(), "used by another machine") {
			t.Errorf("%q: got %v", spelling, err)
		}
	}
}

func TestOtherCredentialsAreNotBound(t *testing.T) {
	admit := lobby.Admit(lobby.Guests{})
	// The last is a JWT that pins no key, as another service's may be.
	for _, credential := range []string{"", "a club's card", "e30.eyJzdWIiOiI3In0.c2ln"} {
		added := applicant(2, credential, "guest:2")
		if err := errors.Join(admit(applicant(1, credential, "")), admit(added)); err != nil || added.Account != "guest:2" {
			t.Errorf("%q: got %v, and the account %q", credential, err, added.Account)
		}
	}
}
