package page

import "strings"

// ParseRefresh reads a Refresh header, or the content of its <meta>, by HTML's
// "shared declarative refresh steps". An empty ref is the page itself.
func ParseRefresh(content string) (ref string, immediate bool) {
	const space = " \t\r\n\f"
	content = strings.TrimLeft(content, space)
	rest := strings.TrimLeft(content, "0123456789.")
	if rest == content || rest != "" && !strings.ContainsAny(rest[:1], ";,"+space) {
		return "", false
	}
	seconds, _, _ := strings.Cut(content[:len(content)-len(rest)], ".")
	ref = strings.TrimLeft(rest, ";,"+space)
	if name, value, found := strings.Cut(ref, "="); found && strings.EqualFold(strings.TrimRight(name, space), "url") {
		ref = strings.TrimLeft(value, space)
	}
	if ref != "" && (ref[0] == '"' || ref[0] == '\'') {
		ref, _, _ = strings.Cut(ref[1:], ref[:1])
	}
	return strings.TrimRight(ref, space), strings.Trim(seconds, "0") == ""
}
