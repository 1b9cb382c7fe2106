package cli

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/output"
	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/record"
	"github.com/websift/websift/internal/source"
	"github.com/websift/websift/internal/store"
)

type getFlags struct {
	config, database, mode string
	maxAge                 fetch.Duration
	maxSize                byteSize
	all                    bool
	keysFile, keyRange     string
	fetch                  fetchFlags
	out                    outputFlags
	drift                  driftFlags
}

func getCommand(a *app) *cobra.Command {
	f := getFlags{maxSize: page.DefaultMaxSize}
	cmd := &cobra.Command{
		Use:   "get SOURCE KEY [FIELD]",
		Short: "Ask a named source for a fact",
		Long: `Get answers from a source in websift.toml, which names a URL pattern and a
template:

  [sources.factbook]
  url = "https://example.com/countries/{key}"
  template = "country.sift"

With a FIELD it prints that value, and without one the key's record. Answers
are stored, and by default reused for a day or while the site is down. With no
arguments it lists the sources. The exit status is 1 if there is no value.`,
		Example: `  websift get factbook france capital
  websift get factbook france --mode live --format json
  websift get films --range 1..250 -o films.csv    # extract and store them all
  websift get films 7 cast.actor --mode offline`,
		Args: func(cmd *cobra.Command, args []string) error {
			switch {
			case f.many() && len(args) != 1:
				return errors.New("--all, --keys and --range take a SOURCE, and no KEY or FIELD")
			case !f.many() && len(args) == 1:
				return errors.New("give a KEY, or --all, --keys or --range")
			case len(args) > 3:
				return errors.New("too many words: put quotes around a KEY or FIELD that has spaces")
			}
			return nil
		},
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if config, err := source.LoadConfig(f.config); err == nil && len(args) == 0 {
				return config.Names(), cobra.ShellCompDirectiveNoFileComp
			}
			return nil, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(a, cmd, args) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.config, "config", "", "the `FILE` of sources (default $WEBSIFT_CONFIG, or websift.toml)")
	flags.StringVar(&f.database, "db", "", "keep answers in `DB`, not in the file's database")
	flags.StringVar(&f.mode, "mode", "", "`MODE` live, cached or offline (default the source's, or cached)")
	flags.Var(&f.maxAge, "max-age", "in cached mode, reuse an answer this young (default the source's, or 1d)")
	flags.Var(&f.maxSize, "max-page-size", "refuse a page larger than this after decompression")
	flags.BoolVar(&f.all, "all", false, "get every key that the source lists or, if it lists none, has stored")
	flags.StringVar(&f.keysFile, "keys", "", "get every key in `FILE`, or with - each line of standard input")
	flags.StringVar(&f.keyRange, "range", "", "get every number in `RANGE`, such as 1..250")
	cmd.MarkFlagsMutuallyExclusive("all", "keys", "range")
	completeWith(cmd, "mode", string(source.Live), string(source.Cached), string(source.Offline))
	f.drift.add(cmd)
	f.out.add(cmd)
	f.fetch.register(cmd)
	return cmd
}

func (f *getFlags) many() bool { return f.all || f.keysFile != "" || f.keyRange != "" }

func (f *getFlags) run(a *app, cmd *cobra.Command, args []string) error {
	config, err := source.LoadConfig(f.config)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		return f.list(a, config)
	}
	// Mistakes are refused before a database is created.
	name, err := config.Find(args[0])
	if err != nil {
		return err
	}
	policy := config.Sources[name].Policy()
	if policy.Mode, err = source.ParseMode(cmp.Or(f.mode, string(policy.Mode))); err != nil {
		return err
	}
	if cmd.Flags().Changed("max-age") {
		policy.MaxAge = time.Duration(f.maxAge)
	}
	if _, err := f.out.chosen(a); err != nil {
		return err
	}

	database := cmp.Or(f.database, config.DB)
	if err := spareDatabase(database, f.out.path); err != nil {
		return err
	}
	open := store.Open
	if policy.Mode == source.Offline && f.database != "" {
		open = store.OpenExisting // or a misspelt name would pass for an empty database
	}
	db, err := open(a.ctx, database)
	if err != nil {
		return err
	}
	defer db.Close()
	catalog := source.NewCatalog(config, db, source.Options{
		Hooks: fetchHooks(a), AutoRepair: f.drift.autoRepair, Unwatched: f.drift.unwatched,
		Settings: func(s fetch.Settings) (fetch.Settings, error) {
			s.MaxSize = int64(f.maxSize)
			return f.fetch.over(s)
		},
	})
	defer catalog.Close()
	s, err := catalog.Source(name)
	if err != nil {
		return err
	}
	if f.many() {
		return f.getMany(a, s, policy)
	}
	answer, err := s.Get(a.ctx, args[1], policy)
	if a.ctx.Err() != nil {
		return a.ctx.Err()
	}
	if !reportAnswer(a, s, args[1], answer, err) {
		return nil
	}
	if len(args) == 3 {
		return f.writeField(a, s, answer, args[2])
	}
	return f.writeRecord(a, s.Shape(), record.Record{Source: answer.URL, Fields: answer.Fields})
}

func (f *getFlags) list(a *app, config *source.Config) error {
	sink, err := f.out.objects(a, record.Shape{{Name: "name"}, {Name: "mode"}, {Name: "url"}, {Name: "description"}})
	if err != nil {
		return err
	}
	for _, name := range config.Names() {
		d := config.Sources[name]
		err = cmp.Or(err, sink.object(record.Object{
			{Name: "name", Value: name}, {Name: "mode", Value: string(d.Mode)},
			{Name: "url", Value: fetch.Redact(d.URL)}, {Name: "description", Value: d.Description},
		}))
	}
	return sink.close(err)
}

// reportAnswer tells of failures and doubts, and reports whether there is an answer.
func reportAnswer(a *app, s *source.Source, key string, answer source.Answer, err error) bool {
	switch {
	case errors.Is(err, source.ErrNotFound):
		a.warnf("%s %s: %v", s.Name, key, err)
		a.noMatch()
	case err != nil:
		a.errorf("%s %s: %v", s.Name, key, err)
	case answer.Stale != nil:
		a.warnf("%s %s: %s", s.Name, key, answer.StaleNotice())
	}
	for _, warning := range answer.Warnings {
		a.warnf("%s %s: %s", s.Name, key, warning)
	}
	return err == nil
}

func (f *getFlags) writeRecord(a *app, shape record.Shape, r record.Record) error {
	sink, err := f.out.records(a, shape)
	if err != nil {
		return err
	}
	return sink.close(sink.record(r))
}

func (f *getFlags) writeField(a *app, s *source.Source, answer source.Answer, field string) error {
	value, err := s.Field(answer, field)
	if err == nil && record.Absent(value) {
		err = fmt.Errorf("%w: the page has no value for %s", source.ErrNotFound, field)
	}
	if !reportAnswer(a, s, answer.Key, source.Answer{}, err) {
		return nil
	}
	if f.out.format != "" || f.out.path != "" {
		return f.writeRecord(a, nil, record.Record{Source: answer.URL, Fields: record.Object{{Name: field, Value: value}}})
	}
	for _, line := range source.Lines(value) {
		if output.IsTerminal(a.stdout) {
			line = output.Printable(line)
		}
		if _, err := fmt.Fprintln(a.stdout, line); err != nil {
			return err
		}
	}
	return nil
}

func (f *getFlags) keys(a *app, s *source.Source) (iter.Seq[string], error) {
	switch {
	case f.keyRange != "":
		return source.Range(f.keyRange)
	case f.keysFile == "-":
		piped, err := page.ReadAll(a.stdin, page.DefaultMaxSize)
		if err == nil {
			piped, err = page.Decode(piped, "")
		}
		keys := strings.FieldsFunc(string(piped), func(r rune) bool { return r == '\n' || r == '\r' })
		return slices.Values(slices.DeleteFunc(keys, func(key string) bool { return strings.TrimSpace(key) == "" })), err
	case f.keysFile != "":
		keys, err := source.ReadKeys(f.keysFile)
		return slices.Values(keys), err
	}
	return s.AllKeys(a.ctx)
}

func (f *getFlags) getMany(a *app, s *source.Source, policy source.Policy) error {
	keys, err := f.keys(a, s)
	if err != nil {
		return err
	}
	sink, err := f.out.records(a, s.Shape())
	if err != nil {
		return err
	}
	var fetched, stored, missing, failed int
	bar := newProgress(a, &page.Inputs{})
	err = s.GetAll(a.ctx, keys, policy, func(key string, answer source.Answer, err error) error {
		bar.step()
		answered := reportAnswer(a, s, key, answer, err)
		switch {
		case errors.Is(err, source.ErrNotFound):
			missing++
		case !answered:
			failed++
		case answer.Stored:
			stored++
		default:
			fetched++
		}
		if !answered {
			return nil
		}
		return sink.record(record.Record{Source: answer.URL, Fields: answer.Fields})
	})
	bar.close()
	err = sink.close(err)
	if fetched+stored+missing+failed > 0 {
		a.notef("%s: %d fetched, %d from the database, %d not found, %d failed", s.Name, fetched, stored, missing, failed)
	} else if err == nil {
		a.warnf("%s: no keys: give --keys or --range, or list them in the source", s.Name)
		a.noMatch()
	}
	return err
}
