package live

import (
	"maps"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"sync"
	"time"

	"github.com/squadmate/squadmate/internal/formula"
)

// keepIdleAccounts is how long an account outlasts its bot's last connection.
const keepIdleAccounts = 5 * time.Minute

// account is what a bot keeps from one connection to the next.
type account struct {
	cookies http.CookieJar

	mu       sync.Mutex // bots outside a fleet may share a name, and so an account
	login    *loginResult
	secrets  []string // of the last login, even if that is no longer used
	gameRoom string   // where a seat from a lobby last led
	links    uint64   // made so far

	users     int // guarded by the mutex of accounts, as is the next
	idleSince time.Time
}

// loginResult never changes.
type loginResult struct {
	replies map[string]any // by the name that each step gives
	expires time.Time      // zero for never
}

// validLogin returns nil if the bot has to log in.
func (a *account) validLogin(now time.Time) *loginResult {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.login != nil && !a.login.expires.IsZero() && !now.Before(a.login.expires) {
		a.login = nil
	}
	return a.login
}

func (a *account) setLogin(result *loginResult) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.login = result
}

// maxSecrets bounds the texts of a login that are looked for in all that is printed.
const maxSecrets = 256

// setSecrets takes every text in a login's replies for a secret, the longest first.
func (a *account) setSecrets(replies map[string]any) {
	texts := formula.Texts(replies)
	slices.SortStableFunc(texts, func(x, y string) int { return len(y) - len(x) })
	a.mu.Lock()
	defer a.mu.Unlock()
	a.secrets = slices.Clone(texts[:min(len(texts), maxSecrets)])
}

type accountKey struct {
	number int
	name   string
}

// accounts is safe for concurrent use. The zero value is ready.
type accounts struct {
	mu     sync.Mutex
	byKey  map[accountKey]*account
	pruned time.Time
}

// open returns a bot's account, which is kept at least until close.
func (all *accounts) open(key accountKey) *account {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byKey == nil {
		all.byKey = map[accountKey]*account{}
	}
	if all.byKey[key] == nil {
		jar, _ := cookiejar.New(nil) // it cannot fail
		all.byKey[key] = &account{cookies: jar}
	}
	all.byKey[key].users++
	return all.byKey[key]
}

func (all *accounts) close(a *account) {
	all.mu.Lock()
	defer all.mu.Unlock()
	now := time.Now()
	a.users--
	a.idleSince = now
	if now.Sub(all.pruned) > keepIdleAccounts {
		all.pruned = now
		maps.DeleteFunc(all.byKey, func(_ accountKey, other *account) bool {
			return other.users == 0 && now.Sub(other.idleSince) > keepIdleAccounts
		})
	}
}
