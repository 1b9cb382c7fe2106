package source

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

const backslashAdvice = `a \ in "double quotes" starts an escape, so put a Windows path in 'single quotes'`

// tomlError gives the place but does not quote the line, which may hold a secret.
func tomlError(path, text string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := &unknown.Errors[0]
		line, column := first.Position()
		known := "the file takes db, and then a [sources.NAME] table for each source"
		if len(first.Key()) > 2 && first.Key()[0] == "sources" {
			known = "a source takes " + strings.Join(settingNames(), ", ")
		}
		return fmt.Errorf("%s:%d:%d: unknown setting %s; %s", path, line, column, strings.Join(first.Key(), "."), known)
	}
	message := strings.TrimPrefix(err.Error(), "toml: ")
	if decode, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := decode.Position()
		if lines := strings.Split(text, "\n"); 0 < line && line <= len(lines) {
			message = plainly(message, lines[line-1])
		}
		return fmt.Errorf("%s:%d:%d: %s", path, line, column, message)
	}
	return fmt.Errorf("%s: %s", path, message)
}

func settingNames() (names []string) {
	for field := range reflect.TypeFor[Definition]().Fields() {
		names = append(names, field.Tag.Get("toml"))
	}
	return names
}

// wantedForms is by the Go type that the decoder's message ends in.
var wantedForms = map[string]string{
	"string":   `text in quotes`,
	"int":      `a whole number, without quotes`,
	"bool":     `true or false, without quotes`,
	"[]string": `a list of texts, such as ["Name: value"] or ["name=value"]`,

	"[]interface {}":          `a list, such as ["fr", "de"]`,
	"map[string]interface {}": `a table, such as { france = "fr" }`,
}

// plainly rewords the decoder's message for the mistakes that people make.
func plainly(message, line string) string {
	_, goType, _ := strings.Cut(message, " of type ")
	switch {
	case wantedForms[goType] != "":
		return "this value must be " + wantedForms[goType]
	case strings.Contains(message, "array table"):
		return "write [sources.NAME] with single brackets"
	case strings.Contains(message, "escape"):
		return backslashAdvice
	case strings.Contains(message, "U+00C2") && strings.Contains(line, "\u00a0"):
		return "this is a no-break space; type an ordinary one"
	case strings.Contains(message, "at start of value"), strings.Contains(message, "expected keyword"):
		return `text must be in straight quotes, as in template = "film.sift"`
	}
	return message
}
