package source

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/follow"
	"github.com/websift/websift/internal/match"
	"github.com/websift/websift/internal/store"
	"github.com/websift/websift/internal/userfile"
)

// ErrUnknownSource says that the file defines no source of that name.
var ErrUnknownSource = errors.New("unknown source")

// Options adjust all sources of a Catalog. All are optional.
type Options struct {
	// Settings may change how a source fetches, as command-line flags do.
	Settings func(fetch.Settings) (fetch.Settings, error)
	Hooks    fetch.Hooks
	// AutoRepair and Unwatched set, for every source, what is done about drift.
	AutoRepair, Unwatched bool
}

// A Catalog opens the sources of a Config as they are asked for. It and they
// are safe for concurrent use.
type Catalog struct {
	config  *Config
	db      *store.DB
	options Options

	mu   sync.Mutex
	open map[string]*Source
}

// NewCatalog returns a Catalog that keeps its answers in db. It must be closed.
func NewCatalog(config *Config, db *store.DB, options Options) *Catalog {
	if options.Hooks.Pacer == nil {
		options.Hooks.Pacer = &fetch.MemoryPacer{} // two sources on one host share its delay
	}
	return &Catalog{config: config, db: db, options: options, open: map[string]*Source{}}
}

// Find returns a source's name as the file spells it.
func (c *Config) Find(name string) (string, error) {
	if c.Sources[name] != nil {
		return name, nil
	}
	for _, known := range c.Names() {
		if strings.EqualFold(known, name) {
			return known, nil
		}
	}
	return "", fmt.Errorf("%w %q: the sources are %s", ErrUnknownSource, name, strings.Join(c.Names(), ", "))
}

// Source returns the named source, reading its template the first time.
func (c *Catalog) Source(name string) (*Source, error) {
	name, err := c.config.Find(name)
	if err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open[name] == nil {
		definition := c.config.Sources[name]
		templates, err := follow.Load(definition.Template, match.Limits{}, userfile.Text)
		if err != nil {
			return nil, fmt.Errorf("source %s: %w", name, err)
		}
		c.open[name] = &Source{Definition: definition, Name: name, db: c.db, options: c.options, templates: templates}
	}
	return c.open[name], nil
}

// Close ends the sources' connections and browsers, and leaves the database open.
func (c *Catalog) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.open {
		s.close()
	}
}
