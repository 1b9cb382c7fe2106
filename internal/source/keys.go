package source

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/websift/websift/internal/page"
	"github.com/websift/websift/internal/userfile"
)

const (
	placeholder = "{key}"
	maxKeyBytes = 1000
	maxRange    = 10_000_000
)

// ErrBadKey refuses a key that names no page of its source.
var ErrBadKey = errors.New("bad key")

// checkPattern makes sure that no key can choose the host.
func checkPattern(pattern string) error {
	before, _, found := strings.Cut(pattern, placeholder)
	_, afterScheme, _ := strings.Cut(before, "://")
	_, valid := page.Resolve("", before)
	switch {
	case !page.IsURL(pattern):
		return errors.New("url must begin with http:// or https://")
	case !found:
		return errors.New("url must hold {key}, where a key goes")
	case !strings.ContainsAny(strings.TrimLeft(afterScheme, `/\`), "/?#"):
		return errors.New("url must have {key} after the host, in its path or query")
	case !valid:
		return errors.New("url is not a valid address")
	case strings.ContainsAny(strings.ReplaceAll(pattern, placeholder, ""), "{}"):
		return errors.New("url can have no placeholder but {key}; write other braces as %7B and %7D")
	}
	return nil
}

// canonicalKey gives the spelling under which a key is fetched and stored.
func (d *Definition) canonicalKey(key string) string {
	key = strings.TrimSpace(key)
	if target, ok := d.Aliases[key]; ok {
		return fmt.Sprint(target)
	}
	for _, alias := range slices.Sorted(maps.Keys(d.Aliases)) {
		if strings.EqualFold(alias, key) {
			return fmt.Sprint(d.Aliases[alias])
		}
	}
	switch d.KeyCase {
	case "lower":
		key = strings.ToLower(key)
	case "upper":
		key = strings.ToUpper(key)
	}
	if d.KeySpace != "" {
		key = strings.Join(strings.Fields(key), d.KeySpace)
	}
	return key
}

// address puts a key into the pattern as data: it adds no path segment, no
// parameter and no fragment.
func (d *Definition) address(key string) (string, error) {
	switch {
	case key == "":
		return "", fmt.Errorf("%w: it is empty", ErrBadKey)
	case len(key) > maxKeyBytes:
		return "", fmt.Errorf("%w: it is longer than %d bytes", ErrBadKey, maxKeyBytes)
	case !utf8.ValidString(key) || strings.ContainsFunc(key, unicode.IsControl):
		return "", fmt.Errorf("%w: it holds a control character or is not UTF-8", ErrBadKey)
	case climbs(d.URL, key):
		return "", fmt.Errorf("%w: it would lead out of the source's folder", ErrBadKey)
	}
	escaped := strings.ReplaceAll(url.QueryEscape(key), "+", "%20")
	return strings.ReplaceAll(d.URL, placeholder, escaped), nil
}

// climbs reports whether the key makes a path segment of dots. Escaping does
// not prevent that: many servers decode %2F before they resolve "..".
func climbs(pattern, key string) bool {
	if end := strings.IndexAny(pattern, "?#"); end >= 0 {
		pattern = pattern[:end]
	}
	isSeparator := func(r rune) bool { return r == '/' || r == '\\' || r == ';' }
	for segment := range strings.SplitSeq(pattern, "/") {
		if !strings.Contains(segment, placeholder) {
			continue
		}
		parts := strings.FieldsFunc(strings.ReplaceAll(segment, placeholder, key), isSeparator)
		if len(parts) == 0 || slices.Contains(parts, ".") || slices.Contains(parts, "..") {
			return true
		}
	}
	return false
}

// Range returns the keys of "1..250" or "1-250". A leading zero, as in
// "001..250", pads them all.
func Range(text string) (iter.Seq[string], error) {
	from, to, found := strings.Cut(text, "..")
	if !found {
		from, to, _ = strings.Cut(text, "-")
	}
	from, to = strings.TrimSpace(from), strings.TrimSpace(to)
	first, firstErr := strconv.ParseUint(from, 10, 63)
	last, lastErr := strconv.ParseUint(to, 10, 63)
	switch {
	case firstErr != nil || lastErr != nil || first > last:
		return nil, fmt.Errorf("the range %q is not two rising numbers such as 1..250", text)
	case last-first >= maxRange:
		return nil, fmt.Errorf("the range %q is past the limit of 10,000,000 keys", text)
	}
	width := 0
	if from[0] == '0' {
		width = len(from)
	}
	return func(yield func(string) bool) {
		for n := first; n <= last && yield(fmt.Sprintf("%0*d", width, n)); {
			n++
		}
	}, nil
}

// ReadKeys returns the lines of a file or, from a table, its key or id column.
func ReadKeys(path string) ([]string, error) { return userfile.Column(path, "key", "keys", "id") }

// listedKeys returns the keys that the definition lists, or nil if it has no list.
func (d *Definition) listedKeys() (iter.Seq[string], error) {
	var listed []string
	for _, key := range d.Keys {
		listed = append(listed, fmt.Sprint(key))
	}
	if d.KeysFile != "" {
		more, err := ReadKeys(d.KeysFile)
		if err != nil {
			return nil, err
		}
		listed = append(listed, more...)
	}
	if d.Range == "" {
		if len(listed) == 0 {
			return nil, nil
		}
		return slices.Values(listed), nil
	}
	numbers, err := Range(d.Range)
	return func(yield func(string) bool) {
		for _, key := range listed {
			if !yield(key) {
				return
			}
		}
		numbers(yield)
	}, err
}
