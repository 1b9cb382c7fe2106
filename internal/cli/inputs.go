package cli

import (
	"errors"
	"fmt"
	"math"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/jobs"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/page"
)

// inputFlags belong to every command that reads pages.
type inputFlags struct {
	baseURL    string
	encoding   string
	maxSize    byteSize
	skipFailed bool
	web        webInputs
}

func (f *inputFlags) add(cmd *cobra.Command) {
	f.maxSize = page.DefaultMaxSize
	flags := cmd.Flags()
	flags.StringVar(&f.baseURL, "base-url", "", "the `URL` of pages read from files, against which links are resolved")
	flags.StringVar(&f.encoding, "encoding", "", "read pages in the encoding `NAME`, whatever they declare")
	flags.Var(&f.maxSize, "max-page-size", "refuse a page larger than this after decompression")
	flags.BoolVar(&f.skipFailed, "skip-failed", false, "only warn of an input that cannot be read, so that -o is still written")
	f.web.flags.register(cmd)
}

// open checks the flags and returns the named inputs, or standard input.
func (f *inputFlags) open(a *app, names []string) (*jobs.Input, error) {
	if len(names) == 0 {
		if output.IsTerminal(a.stdin) {
			return nil, errors.New("no input: name a file, a folder or a URL, or pipe a page in")
		}
		names = []string{"-"}
	}
	names, listed, err := expandLists(a, names)
	if err != nil {
		return nil, err
	}
	inputs := &page.Inputs{Names: names, Stdin: a.stdin, Encoding: f.encoding, MaxSize: int64(f.maxSize), Warn: fetchHooks(a).Warn}
	if f.skipFailed || len(listed) > 0 {
		// A long list nearly always has dead links. An outage is another matter.
		inputs.Forgive = func(source string, err error) bool { return f.skipFailed || listed[source] && fetch.IsDeadLink(err) }
	}
	if f.encoding != "" {
		if err := page.CheckEncoding(f.encoding); err != nil {
			return nil, fmt.Errorf("--encoding: %w", err)
		}
	}
	if f.baseURL != "" {
		// A base must be able to take a path, which "localhost:8080" cannot.
		if _, ok := page.Resolve(f.baseURL, "."); !ok {
			return nil, fmt.Errorf("--base-url: %q is not a whole address such as https://example.com/films/", f.baseURL)
		}
		inputs.BaseURL, _ = page.Resolve("", f.baseURL)
	}
	if err := f.web.attach(a, inputs); err != nil {
		return nil, err
	}
	a.atExit(inputs.Close)
	return &jobs.Input{Inputs: inputs, Tell: a.tell, Progress: func() (step, done func()) {
		bar := newProgress(a, inputs)
		return bar.step, bar.close
	}}, nil
}

// onePage reads an input that must be a single page.
func onePage(a *app, f *inputFlags, name string) (page.Page, error) {
	inputs, err := f.open(a, []string{name})
	if err != nil {
		return page.Page{}, err
	}
	var pages []page.Page
	keep := func(page.Page) (struct{}, error) { return struct{}{}, nil }
	err = page.Each(a.ctx, inputs.Inputs, keep, func(p page.Page, _ struct{}, err error) error {
		if err != nil {
			return fmt.Errorf("%s: %w", p.Source, err)
		}
		if pages = append(pages, p); len(pages) > 1 {
			return fmt.Errorf("%s holds several pages: name one", name)
		}
		return nil
	})
	if err != nil {
		return page.Page{}, err
	}
	if len(pages) == 0 {
		return page.Page{}, fmt.Errorf("%s holds no page", name)
	}
	inputs.TellOf(pages[0], nil)
	return pages[0], nil
}

// A byteSize is a flag such as "64MiB".
type byteSize int64

func (s *byteSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt32 {
		return errors.New("give a size under 2GiB, such as 500KB or 128MiB")
	}
	*s = byteSize(size)
	return nil
}

func (s *byteSize) String() string { return page.FormatSize(int64(*s)) }
func (*byteSize) Type() string     { return "SIZE" }
