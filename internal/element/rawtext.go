package element

import "bytes"

// RawTextEnd returns where the content of a raw text element ends: at its end
// tag, or with src. The content starts at src[at].
func RawTextEnd(src []byte, at int, code Code) int {
	if code == tagPlaintext {
		return len(src)
	}
	endTag := (code | 1).Name()
	for {
		gap := bytes.IndexByte(src[at:], '<')
		if gap < 0 {
			return len(src)
		}
		at += gap + 1
		switch {
		case at == len(src):
		case src[at] == '/' && isTagNamed(src[at:], endTag):
			return at - 1
		case src[at] == '!' && code == tagScript && bytes.HasPrefix(src[at:], []byte("!--")):
			at = escapedScriptEnd(src, at+3)
		}
	}
}

// escapedScriptEnd skips the script data escaped states. After "<!--", a
// "<script>" hides the next "</script>", as old pages that write scripts need.
func escapedScriptEnd(src []byte, at int) int {
	doubleEscaped := false
	for ; at < len(src); at++ {
		switch src[at] {
		case '>':
			if src[at-1] == '-' && src[at-2] == '-' {
				return at
			}
		case '<':
			if isTagNamed(src[at+1:], "script") {
				doubleEscaped = true
			} else if isTagNamed(src[at+1:], "/script") {
				if !doubleEscaped {
					return at
				}
				doubleEscaped = false
			}
		}
	}
	return at
}

func isTagNamed(src []byte, name string) bool {
	return len(src) > len(name) && nameByte[src[len(name)]] == 0 && equalLower(src[:len(name)], name)
}
