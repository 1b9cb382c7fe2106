package source

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/watch"
)

// A Mode says where answers come from.
type Mode string

// The modes. Whatever is fetched is stored, in Live too.
const (
	Live    Mode = "live"    // always the site
	Cached  Mode = "cached"  // the database while its value is young, or the site fails
	Offline Mode = "offline" // never the site
)

// ParseMode reads a mode's name.
func ParseMode(name string) (Mode, error) {
	switch mode := Mode(strings.ToLower(strings.TrimSpace(name))); mode {
	case Live, Cached, Offline:
		return mode, nil
	}
	return "", fmt.Errorf("unknown mode %q: use live, cached or offline", name)
}

// A Policy says how current an answer must be.
type Policy struct {
	Mode Mode
	// MaxAge is how long Cached trusts a stored value.
	MaxAge time.Duration
}

// ErrNotFound says that the source has nothing for a key. It is ErrNoMatch too
// if the key's page exists.
var (
	ErrNotFound = errors.New("not found")
	ErrNoMatch  = errors.New("the template does not match")
)

// An Answer is a key's record.
type Answer struct {
	store.Object
	// Stored says that it comes from the database.
	Stored bool
	// Stale is the failure because of which a value past its age stands in, or nil.
	Stale error
	// Warnings tell of values that did not convert and links that failed.
	Warnings []string
}

// A Source answers for keys.
type Source struct {
	*Definition
	Name string

	db        *store.DB
	options   Options
	templates *follow.Templates
	turns     keyLocks

	mu     sync.Mutex
	client *fetch.Client // nil until a page is needed
	watch  *watch.Watch  // nil until the database is first used
}

// Shape describes the source's records.
func (s *Source) Shape() record.Shape { return s.templates.Root().Shape() }

// Get answers for one key.
func (s *Source) Get(ctx context.Context, key string, policy Policy) (Answer, error) {
	key = s.canonicalKey(key)
	address, err := s.address(key)
	if err != nil {
		return Answer{}, err
	}
	if policy.Mode == Cached {
		// Of several who ask at once, one fetches and the rest find it stored.
		release, err := s.turns.lock(ctx, key)
		if err != nil {
			return Answer{}, err
		}
		defer release()
	}
	object, err := s.db.Object(ctx, s.Name, key)
	stored, isStored := Answer{Object: object, Stored: true}, err == nil
	switch {
	case err != nil && !errors.Is(err, store.ErrNotFound):
		return Answer{}, err
	case policy.Mode == Offline && !isStored:
		return Answer{}, fmt.Errorf("%w: nothing is stored for it, and the mode is offline", ErrNotFound)
	case policy.Mode == Offline:
		return stored, nil
	}
	watched, err := s.currentWatch(ctx)
	if err != nil {
		return Answer{}, err
	}
	mayUseStored := isStored && policy.Mode == Cached
	if mayUseStored && watched.Edition().Made(object.VersionID, object.FetchedAt) && object.URL == fetch.Redact(address) && time.Since(object.FetchedAt) < policy.MaxAge {
		return stored, nil
	}

	fresh, err := s.ask(ctx, watched, address, object)
	fresh.Source, fresh.Key = s.Name, key
	drifted, isDrift := errors.AsType[*driftError](err)
	_, isIncomplete := errors.AsType[*incompleteError](err)
	switch {
	case ctx.Err() != nil:
		return Answer{}, ctx.Err()
	case err == nil:
		return fresh, s.db.Write(ctx, func(tx *store.Tx) error { return tx.SaveObject(ctx, fresh.Object) })
	case mayUseStored && (isDrift || isSiteFailure(err)):
		stored.Stale = err
		return stored, nil
	case isDrift:
		fresh.Warnings = append(fresh.Warnings, drifted.Error()+"; that is left out, and the record was not stored")
		return fresh, nil
	case isIncomplete:
		fresh.Warnings = append(fresh.Warnings, "the record is incomplete and was not stored")
		return fresh, nil
	}
	return Answer{}, err
}

// isSiteFailure tells a site that is down or has changed from one that says
// the key is gone, and from a mistake in the settings.
func isSiteFailure(err error) bool {
	_, failedFetch := errors.AsType[*fetch.Error](err)
	return errors.Is(err, ErrNoMatch) || failedFetch && !errors.Is(err, ErrNotFound)
}

// StaleNotice says that, and why, an old value stands in, or is "".
func (a Answer) StaleNotice() string {
	if a.Stale == nil {
		return ""
	}
	return fmt.Sprintf("using the value stored on %s: %v", a.FetchedAt.UTC().Format("2006-01-02 at 15:04 UTC"), a.Stale)
}

// keyLocks has one lock for each key that is being asked for.
type keyLocks struct{ held sync.Map }

func (l *keyLocks) lock(ctx context.Context, key string) (release func(), err error) {
	done := make(chan struct{})
	for {
		other, taken := l.held.LoadOrStore(key, done)
		if !taken {
			return func() {
				l.held.Delete(key)
				close(done)
			}, nil
		}
		select {
		case <-other.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
