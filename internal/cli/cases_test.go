package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func runCase(t *testing.T, args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = Run(t.Context(), args, strings.NewReader(""), &out, &errs)
	return out.String(), errs.String(), status
}

func readCase(t *testing.T, path string, into any) {
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func caseOutput(t *testing.T, stdout string) []any {
	objects := []any{}
	for line := range strings.Lines(stdout) {
		var object any
		if err := json.Unmarshal([]byte(line), &object); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		objects = append(objects, object)
	}
	return objects
}

func TestLanguageCases(t *testing.T) {
	var cases []struct {
		Name, Template, Page, Bindings string
		Fields                         map[string]any
		Exit                           int
		StderrHas                      string `json:"stderr_has"`
	}
	readCase(t, "testdata/cases/language.json", &cases)
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			for name, text := range map[string]string{"t.sift": c.Template, "p.html": c.Page} {
				if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			format := "bindings"
			if c.Fields != nil {
				format = "jsonl"
			}
			stdout, stderr, status := runCase(t, "match", "--format", format, "t.sift", "p.html")
			if status != c.Exit || !strings.Contains(stderr, c.StderrHas) {
				t.Errorf("exit status %d, with %q", status, stderr)
			}
			want := []any{map[string]any{"source": "p.html", "fields": c.Fields}}
			if c.Fields == nil && stdout != c.Bindings || c.Fields != nil && !reflect.DeepEqual(caseOutput(t, stdout), want) {
				t.Errorf("got %q", stdout)
			}
		})
	}
}

// TestPageCases runs the commands in each testdata/cases/*/case.json. The last
// one must print the case's output, and may add keys to its objects.
func TestPageCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/cases/*/case.json")
	for _, file := range files {
		t.Run(filepath.Base(filepath.Dir(file)), func(t *testing.T) {
			var c struct {
				Commands [][]string
				Output   any
			}
			readCase(t, file, &c)
			template := filepath.Join(t.TempDir(), "t.sift")
			t.Chdir(filepath.Dir(file))
			var stdout, stderr string
			for _, args := range c.Commands {
				for i := range args {
					args[i] = strings.ReplaceAll(args[i], "TEMPLATE", template)
				}
				stdout, stderr, _ = runCase(t, args...)
			}
			if !holdsCaseOutput(caseOutput(t, stdout), c.Output) {
				t.Errorf("got %s%s\nwant %v", stdout, stderr, c.Output)
			}
		})
	}
}

func holdsCaseOutput(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, _ := got.(map[string]any)
		for key := range want {
			if value, ok := object[key]; !ok || !holdsCaseOutput(value, want[key]) {
				return false
			}
		}
		return true
	case []any:
		list, ok := got.([]any)
		return ok && slices.EqualFunc(list, want, holdsCaseOutput)
	}
	return got == want
}
