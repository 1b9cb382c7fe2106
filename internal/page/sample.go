package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/websift/websift/internal/spool"
)

// sampleBytes ends a sample early, though never before its second page.
const sampleBytes = 128 << 20

// Sample returns at most n pages in input order: the first, and others drawn
// evenly from the rest, the same ones on every run. It tells bad of each input
// that it finds unreadable. The inputs can be read again afterwards.
func (in *Inputs) Sample(ctx context.Context, n int, bad func(source string, err error)) ([]Page, error) {
	if err := in.keepStreams(ctx); err != nil {
		return nil, err
	}
	var pages []Page
	size := 0
	for _, e := range in.draw(ctx, n, bad) {
		if ctx.Err() != nil || size > sampleBytes && len(pages) >= 2 {
			break
		}
		p, err := in.loadForGood(ctx, e)
		if err == nil {
			pages, size = append(pages, p), size+len(p.HTML)
		} else if !errors.Is(err, errNoPage) && ctx.Err() == nil {
			bad(e.source, err)
		}
	}
	return pages, ctx.Err()
}

// draw is reservoir sampling with a fixed seed, and the first place reserved.
func (in *Inputs) draw(ctx context.Context, n int, bad func(string, error)) []entry {
	type drawn struct {
		entry
		position int
	}
	var reservoir []drawn
	random := rand.New(rand.NewPCG(1998, 2010))
	seen := 0
	for e := range in.entries() {
		if ctx.Err() != nil {
			break
		}
		if e.err != nil {
			bad(e.source, e.err)
			continue
		}
		if seen < n {
			reservoir = append(reservoir, drawn{e, seen})
		} else if place := 1 + random.IntN(max(seen, 1)); place < n {
			reservoir[place] = drawn{e, seen}
		}
		seen++
	}
	slices.SortFunc(reservoir, func(a, b drawn) int { return cmp.Compare(a.position, b.position) })
	entries := make([]entry, len(reservoir))
	for i, d := range reservoir {
		entries[i] = d.entry
	}
	return entries
}

// Find returns, in input order, the pages that have these sources, and passes
// over sources that are not among the inputs. A path matches however it is
// spelled, and the page takes the spelling asked for. The inputs can be read
// again afterwards.
func (in *Inputs) Find(ctx context.Context, sources []string) ([]Page, error) {
	if err := in.keepStreams(ctx); err != nil {
		return nil, err
	}
	wanted := make(map[string]string, len(sources))
	for _, source := range sources {
		wanted[Canonical(source)] = source
	}
	var pages []Page
	for e := range in.entries() {
		if len(wanted) == 0 || ctx.Err() != nil {
			break
		}
		key := Canonical(e.source)
		source, ok := wanted[key]
		if !ok {
			continue
		}
		delete(wanted, key)
		p, err := in.loadForGood(ctx, e)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", e.source, err)
		}
		p.Source = source
		pages = append(pages, p)
	}
	return pages, ctx.Err()
}

// Canonical spells a source so that two names of one file are equal.
func Canonical(source string) string {
	if source == "-" || IsURL(source) {
		return source
	}
	if absolute, err := filepath.Abs(source); err == nil {
		return absolute
	}
	return source
}

func (in *Inputs) loadForGood(ctx context.Context, e entry) (Page, error) {
	if e.err != nil {
		return Page{}, e.err
	}
	p, err := e.load(ctx, new([]byte))
	if err == nil && e.fetched {
		in.fetched.Store(e.source, p)
	}
	return p, err
}

// keepStreams copies the inputs that can be read only once.
func (in *Inputs) keepStreams(ctx context.Context) error {
	for _, name := range in.Names {
		if in.kept[name] != nil || !isStream(name) {
			continue
		}
		kept := new(spool.Spool)
		copied := make(chan error, 1)
		go func() { copied <- in.copyStream(kept, name) }()
		err, finished := receive(ctx, copied)
		if !finished {
			return ctx.Err()
		}
		if err != nil {
			kept.Close()
			return fmt.Errorf("%s: %w", name, plain(err))
		}
		if in.kept == nil {
			in.kept = map[string]*spool.Spool{}
		}
		in.kept[name] = kept
	}
	return nil
}

// copyStream copies all of an archive, but of a page only enough to refuse it.
func (in *Inputs) copyStream(to io.Writer, name string) error {
	stream, err := in.openStream(name)
	if err != nil {
		return err
	}
	defer stream.Close()
	copying := io.TeeReader(stream, to)
	// Damage is left for the pass that reads the copy, which can go on after it.
	if content, err := decompress(copying); err != nil || !isArchive(content) {
		copying = io.LimitReader(copying, in.limit()+1)
	}
	_, err = io.Copy(io.Discard, copying)
	return err
}
