package cli

import (
	"os"
	"strings"
	"testing"
)

func TestALargePageKeepsItsPlaceInTheOutput(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("GOGC", "100")
	for name, text := range map[string]string{
		"t.sift": "<h1><variable name=v>",
		"a.html": "<h1>1", "b.html": "<h1>2<p>" + strings.Repeat("x", largePage) + "<h1>3", "c.html": "<h1>4",
	} {
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for format, want := range map[string]string{
		"bindings": "_source=a.html v=1 _source=b.html v=2 v=3 _source=c.html v=4",
		"csv":      "source,v a.html,1 b.html,2 b.html,3 c.html,4",
	} {
		stdout, stderr, status := runCase(t, "match", "--all", "--format", format, "t.sift", "a.html", "b.html", "c.html")
		if got := strings.Join(strings.Fields(stdout), " "); got != want || status != 0 {
			t.Errorf("got %s, exit status %d and %q", got, status, stderr)
		}
	}
}
