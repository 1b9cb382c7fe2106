package cli

import (
	"errors"
	"fmt"
	"math"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/websift/websift/internal/fetch"
	"github.com/websift/websift/internal/userfile"
)

// fetchFlags belong to every command that can download.
type fetchFlags struct {
	values fetch.Settings
	data   formData
	set    *pflag.FlagSet
}

func (f *fetchFlags) register(cmd *cobra.Command) {
	f.values = fetch.DefaultSettings()
	f.set = pflag.NewFlagSet("fetch", pflag.ContinueOnError)
	f.set.SortFlags = false
	bindFetchFlags(f.set, &f.values)
	f.data.register(f.set, cmd.Name() != "read") // which has a --data of its own
	cmd.Flags().AddFlagSet(f.set)

	// They outnumber a command's own flags, so help lists them apart.
	usage := cmd.UsageFunc()
	cmd.SetUsageFunc(func(cmd *cobra.Command) error {
		f.set.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
		err := usage(cmd)
		f.set.VisitAll(func(flag *pflag.Flag) { flag.Hidden = false })
		cmd.Print("\nFlags for URLs:\n", f.set.FlagUsages())
		return err
	})
}

// bindFetchFlags takes the defaults from s.
func bindFetchFlags(flags *pflag.FlagSet, s *fetch.Settings) {
	flags.Var((*fetch.Duration)(&s.Delay), "delay", "least time between requests to one host")
	flags.Var((*fetch.Duration)(&s.Timeout), "timeout", "give up on an attempt after this long")
	flags.IntVar(&s.Retries, "retries", s.Retries, "try a temporary failure again `N` times")
	flags.Var((*fetch.Duration)(&s.MaxWait), "max-wait", "longest Retry-After to wait for")
	flags.IntVar(&s.MaxRedirects, "max-redirects", s.MaxRedirects, "follow at most `N` redirects")
	flags.StringArrayVarP(&s.Headers, "header", "H", s.Headers, "send a `HEADER`, \"Name: value\", or those in @FILE (repeatable)")
	flags.StringArrayVar(&s.Cookies, "cookie", s.Cookies, "send a `COOKIE`, \"name=value\", or those in @FILE, such as a cookies.txt (repeatable)")
	flags.StringVar(&s.UserAgent, "user-agent", s.UserAgent, "call yourself `NAME` instead of websift")
	flags.StringVar(&s.Proxy, "proxy", s.Proxy, "connect through the http, https or socks5 proxy at `URL`")
	flags.StringVar(&s.CacheDir, "cache", s.CacheDir, "keep pages in `DIR`, and download only those that changed")
	flags.Var((*fetch.Duration)(&s.CacheMaxAge), "cache-max-age", "use a cached page this young without asking the server")
	flags.Var((*cacheSize)(&s.CacheMaxSize), "cache-max-size", "drop the oldest cached pages beyond this size (default 1 GiB)")
	flags.BoolVar(&s.Render, "render", s.Render, "run pages' scripts in headless Chromium")
	flags.StringVar(&s.WaitFor, "wait-for", s.WaitFor, "with --render, wait until the CSS `SELECTOR` matches")
	flags.StringVar(&s.Chromium, "chromium", s.Chromium, "the browser's `PATH` (default $WEBSIFT_CHROMIUM, or the one installed)")
	flags.BoolVar(&s.IgnoreRobots, "ignore-robots", s.IgnoreRobots, "do not obey robots.txt, where the site's owner permits that")
	flags.BoolVar(&s.TrustPages, "no-outage-check", s.TrustPages, "accept pages that look like a maintenance notice or a sign-in form")
	flags.BoolVar(&s.AllowPrivate, "allow-private", s.AllowPrivate, "follow links and redirects from public pages to private addresses")
}

// settings returns the defaults as the flags change them.
func (f *fetchFlags) settings() (fetch.Settings, error) { return f.over(fetch.DefaultSettings()) }

// over returns s as the flags that were given change it. Headers and cookies
// are added to its own.
func (f *fetchFlags) over(s fetch.Settings) (fetch.Settings, error) {
	target := pflag.NewFlagSet("", pflag.ContinueOnError)
	bindFetchFlags(target, &s)
	f.set.VisitAll(func(flag *pflag.Flag) {
		if _, isList := flag.Value.(pflag.SliceValue); flag.Changed && !isList {
			_ = target.Set(flag.Name, flag.Value.String()) // it has been parsed once
		}
	})
	headers, err := withFiles(f.values.Headers, fetch.CheckHeader)
	if err != nil {
		return s, fmt.Errorf("--header: %w", err)
	}
	cookies, err := withFiles(f.values.Cookies, fetch.CheckCookie)
	if err != nil {
		return s, fmt.Errorf("--cookie: %w", err)
	}
	s.Headers, s.Cookies = slices.Concat(s.Headers, headers), slices.Concat(cookies, s.Cookies)
	if len(f.data) > 0 {
		if s.Data = strings.Join(f.data, "&"); s.Data == "" {
			return s, errors.New("the form's data is empty")
		}
	}
	return s, s.Check()
}

// formData holds the parts of a form to post. Its flags work as curl's do.
type formData []string

func (d *formData) register(flags *pflag.FlagSet, withData bool) {
	flags.FuncP("post-data", "d", "POST the form `DATA`, \"a=1&b=2\", JSON or that in @FILE, to the URLs that you name (repeatable)", d.addTextOrFile)
	if withData {
		flags.Func("data", "the same as --post-data `DATA`", d.addTextOrFile)
	}
	flags.Func("data-raw", "POST `DATA` that may begin with @", d.add)
	flags.Func("data-urlencode", "POST the field `NAME=VALUE`, and escape its value", func(field string) error {
		name, value, found := strings.Cut(field, "=")
		if !found || name == "" {
			return errors.New("write it as NAME=VALUE")
		}
		return d.add(name + "=" + url.QueryEscape(value))
	})
}

func (d *formData) add(part string) error {
	*d = append(*d, part)
	return nil
}

func (d *formData) addTextOrFile(part string) error {
	path, isFile := strings.CutPrefix(part, "@")
	if !isFile {
		return d.add(part)
	}
	text, err := userfile.Text(path)
	if err != nil {
		return err
	}
	return d.add(strings.ReplaceAll(text, "\n", ""))
}

// A cacheSize is a flag such as "20GiB".
type cacheSize int64

func (s *cacheSize) Set(text string) error {
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64 {
		return errors.New("give a size such as 500MB or 20GiB")
	}
	*s = cacheSize(size)
	return nil
}

func (s *cacheSize) String() string { return strconv.FormatInt(int64(*s), 10) }
func (*cacheSize) Type() string     { return "SIZE" }

// withFiles replaces each @FILE by its lines. A file keeps a token out of the
// shell's history and the list of processes.
func withFiles(values []string, check func(line string) error) (all []string, err error) {
	for _, value := range values {
		path, isFile := strings.CutPrefix(value, "@")
		if !isFile {
			if _, err := os.Stat(value); err == nil && check(value) != nil {
				return nil, fmt.Errorf("write @%s to read that file", value)
			}
			all = append(all, value)
			continue
		}
		text, err := userfile.Text(path)
		if err != nil {
			return nil, err
		}
		before := len(all)
		for i, line := range strings.Split(text, "\n") {
			if line = strings.TrimSpace(line); fetch.IsComment(line) {
				continue
			}
			if err := check(line); err != nil {
				return nil, fmt.Errorf("%s:%d: this line is %w", path, i+1, err)
			}
			all = append(all, line)
		}
		// A failed export must not pass for a login.
		if len(all) == before {
			return nil, fmt.Errorf("%s holds none", path)
		}
	}
	return all, nil
}

// fetchHooks sends a client's warnings to standard error.
func fetchHooks(a *app) fetch.Hooks {
	return fetch.Hooks{Warn: func(message string) { a.warnf("%s", message) }}
}
