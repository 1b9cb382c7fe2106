// Package robots reads robots.txt as RFC 9309 defines it, along with the
// customary Crawl-delay and Sitemap lines.
package robots

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// MaxSize is how much of a file is read: the 500 KiB that the RFC asks for.
const MaxSize = 500 << 10

// longestDelay keeps an absurd Crawl-delay from overflowing a Duration.
const longestDelay = 24 * time.Hour

// Rules are what one robots.txt says to one crawler. The zero value allows
// everything.
type Rules struct {
	// CrawlDelay is the time that the site wants between requests, or 0.
	CrawlDelay time.Duration
	// Sitemaps holds the addresses of the Sitemap lines, as written.
	Sitemaps []string

	rules []rule
}

type rule struct {
	allow    bool
	literals []string // the pattern, split at its wildcards
	anchored bool     // the pattern ended in $
	length   int      // of the pattern: the longest match wins
}

// Parse returns the rules of all groups that name the product token or, if
// none does, of all groups for "*". Lines that make no sense are skipped.
func Parse(file []byte, token string) *Rules {
	var (
		own, fallback Rules
		sitemaps      []string
		named         bool // some group names the token
		forUs, forAll bool // whom the current group addresses
		inRules       bool // the group's user-agent lines are over
	)
	for line := range strings.FieldsFuncSeq(wholeLines(file), isLineEnd) {
		switch key, value := splitLine(line); key {
		case "sitemap":
			if value != "" {
				sitemaps = append(sitemaps, value)
			}
		case "user-agent":
			if inRules {
				forUs, forAll, inRules = false, false, false
			}
			if name := Token(value); name != "" && strings.EqualFold(name, token) {
				forUs, named = true, true
			}
			forAll = forAll || value == "*"
		case "allow", "disallow", "crawl-delay":
			// Sites write a group that holds nothing but a Crawl-delay, and
			// do not mean it to share the next group's rules.
			inRules = true
			if forUs {
				own.add(key, value)
			}
			if forAll {
				fallback.add(key, value)
			}
		}
	}
	if !named {
		own = fallback
	}
	own.Sitemaps = sitemaps
	return &own
}

// Token returns the product token of a user agent: "websift" for "websift/1.0".
func Token(userAgent string) string {
	end := strings.IndexFunc(userAgent, func(r rune) bool {
		return r != '-' && r != '_' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
	if end < 0 {
		return userAgent
	}
	return userAgent[:end]
}

// wholeLines drops the byte-order mark and what lies past MaxSize. Half a rule
// would cover more than its author meant, so a line that is cut goes too.
func wholeLines(file []byte) string {
	text := string(file[:min(len(file), MaxSize)])
	if len(file) > MaxSize {
		text = text[:strings.LastIndexFunc(text, isLineEnd)+1]
	}
	return strings.TrimPrefix(text, "\ufeff")
}

func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

func splitLine(line string) (key, value string) {
	line, _, _ = strings.Cut(line, "#")
	key, value, found := strings.Cut(line, ":")
	if !found {
		return "", ""
	}
	return strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
}

func (r *Rules) add(key, value string) {
	if key == "crawl-delay" {
		if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
			delay := time.Duration(math.Min(seconds, longestDelay.Seconds()) * float64(time.Second))
			r.CrawlDelay = max(r.CrawlDelay, delay)
		}
		return
	}
	if value == "" {
		return
	}
	pattern, anchored := strings.CutSuffix(value, "$")
	added := rule{allow: key == "allow", literals: strings.Split(pattern, "*"), anchored: anchored}
	added.length = len(added.literals) - 1 + len(value) - len(pattern)
	for i, literal := range added.literals {
		added.literals[i] = canonical(literal)
		added.length += len(added.literals[i])
	}
	r.rules = append(r.rules, added)
}

// Allows reports whether a path, with its query, may be fetched.
func (r *Rules) Allows(path string) bool {
	if len(r.rules) == 0 || path == "/robots.txt" {
		return true
	}
	path = canonical(path)
	allowed, longest := true, -1
	for _, rule := range r.rules {
		wins := rule.length > longest || rule.length == longest && rule.allow
		if wins && rule.matches(path) {
			allowed, longest = rule.allow, rule.length
		}
	}
	return allowed
}

// matches never backtracks: a literal's earliest place leaves the most room
// for those after it.
func (r rule) matches(path string) bool {
	rest, ok := strings.CutPrefix(path, r.literals[0])
	for i := 1; ok && i < len(r.literals); i++ {
		if r.anchored && i == len(r.literals)-1 {
			return strings.HasSuffix(rest, r.literals[i])
		}
		_, rest, ok = strings.Cut(rest, r.literals[i])
	}
	return ok && (!r.anchored || rest == "")
}

// canonical gives each octet one spelling. Delimiters keep the one they have,
// since %2F and / are different paths. A plain * or $ is escaped, which is how
// a rule names those two.
func canonical(text string) string {
	const (
		hex        = "0123456789ABCDEF"
		delimiters = ":/?#[]@!&'()+,;="
	)
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		octet, escaped := text[i], false
		if octet == '%' && i+2 < len(text) {
			if value, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				octet, escaped = byte(value), true
				i += 2
			}
		}
		if unreserved(octet) || !escaped && strings.IndexByte(delimiters, octet) >= 0 {
			out = append(out, octet)
		} else {
			out = append(out, '%', hex[octet>>4], hex[octet&15])
		}
	}
	return string(out)
}

func unreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' ||
		c == '-' || c == '.' || c == '_' || c == '~'
}
