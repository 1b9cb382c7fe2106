// Package docs_test runs the manual's commands, and checks its links and flags.
package docs_test

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/websift/websift/internal/cli"
)

// TestMain puts this binary on the PATH as websift.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"websift": func() { os.Exit(cli.Main()) }})
}

// TestExamplesRun follows each section of these pages in a copy of examples/, as a reader would.
// A console block has commands after "$ ", and an mcp block tool calls after "> ". The lines
// below each must be in its output, in order, where … stands for any text.
func TestExamplesRun(t *testing.T) {
	folder := t.TempDir()
	serve := sync.OnceValues(func() (string, error) {
		program := filepath.Join(folder, "serve")
		return program, exec.Command("go", "build", "-o", program, "../examples/serve").Run()
	})
	for _, file := range []string{"../README.md", "howto.md", "data.md", "drift.md"} {
		sections := readPage(t, file).examples
		if len(sections) == 0 {
			t.Errorf("%s has nothing to run", file)
		}
		for _, section := range sections {
			t.Run(section.heading, func(t *testing.T) {
				t.Parallel()
				need(t, "sh", "-c", "true")
				r := &reader{T: t, dir: t.TempDir(), serveProgram: serve}
				r.must(os.CopyFS(filepath.Join(r.dir, "examples"), os.DirFS("../examples")))
				for _, block := range section.blocks {
					r.follow(block)
				}
			})
		}
	}
}

type reader struct {
	*testing.T
	dir          string
	serveProgram func() (string, error)
	// addresses pairs each address in the manual with the one that its server took.
	addresses []string
	agent     *mcp.ClientSession
}

func (r *reader) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *reader) follow(b block) {
	switch b.language {
	case "console":
		r.converse(b.text, "$ ", r.shell)
	case "mcp":
		r.converse(b.text, "> ", r.callTool)
	case "json":
		r.connect(b.text)
	case "python":
		r.python(b.text)
	default:
		r.Fatalf("cannot run a block of %s", b.language)
	}
}

func (r *reader) converse(text, prompt string, answer func(string) string) {
	for _, exchange := range strings.Split("\n"+text, "\n"+prompt)[1:] {
		command, shown, _ := strings.Cut(r.local(exchange), "\n")
		r.expect(command, answer(command), shown)
	}
}

func (r *reader) local(text string) string { return strings.NewReplacer(r.addresses...).Replace(text) }

func (r *reader) expect(command, output, shown string) {
	rest := strings.Split(output, "\n")
	for line := range strings.Lines(shown) {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(strings.Fields(line), " ")), "…", ".*")
		if pattern == "" || pattern == ".*" {
			continue
		}
		at := slices.IndexFunc(rest, regexp.MustCompile(`^\s*`+strings.ReplaceAll(pattern, " ", `\s+`)+`\s*$`).MatchString)
		if at < 0 {
			r.Fatalf("%s\ndoes not print\n%sbut\n%s", command, line, output)
		}
		rest = rest[at+1:]
	}
}

var mayFindSomething = regexp.MustCompile(`^websift (changes|check) `)

func (r *reader) shell(line string) string {
	command, comment, _ := strings.Cut(line, " # ")
	switch words := strings.Fields(command); {
	case strings.HasPrefix(command, "go install ./cmd/websift"), strings.HasPrefix(command, "go test ./..."):
		return "" // these brought us here
	case strings.HasPrefix(command, "pip install ./python"):
		return "" // the package's own test does it
	case strings.HasPrefix(command, "go run ./examples/serve ") && words[len(words)-1] == "&":
		r.serve(words[3 : len(words)-1])
		return ""
	case words[0] == "curl":
		need(r.T, "curl", "--version")
	}
	output, status := r.run(exec.CommandContext(r.Context(), "sh", "-c", command))
	if fails := strings.HasPrefix(comment, "fails"); fails != (status != 0) && (status != 1 || !mayFindSomething.MatchString(command)) {
		r.Fatalf("%s\nexits with %d:\n%s", line, status, output)
	}
	return output
}

func (r *reader) run(command *exec.Cmd) (output string, status int) {
	command.Dir = r.dir
	text, err := command.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		r.must(err)
	}
	return string(text), command.ProcessState.ExitCode()
}

var listening = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// serve starts examples/serve on a free port in place of the one that the manual gives.
func (r *reader) serve(args []string) {
	port := "8000"
	if args[0] == "-port" {
		port, args = args[1], args[2:]
	}
	program, err := r.serveProgram()
	r.must(err)
	server := exec.CommandContext(r.Context(), program, append([]string{"-port", "0"}, args...)...)
	server.Dir = r.dir
	log, err := server.StderrPipe()
	r.must(err)
	r.must(server.Start())
	r.Cleanup(func() { _ = server.Wait() }) // the test's context kills it
	greeting, _ := bufio.NewReader(log).ReadString('\n')
	if !listening.MatchString(greeting) {
		r.Fatalf("serve %s: %s", args, greeting)
	}
	r.addresses = append(r.addresses, "127.0.0.1:"+port, listening.FindString(greeting))
}

// python runs a script, whose comment lines show what it prints.
func (r *reader) python(script string) {
	interpreter := cmp.Or(os.Getenv("WEBSIFT_PYTHON"), "python3")
	need(r.T, interpreter, "-c", "import pandas")
	source, err := filepath.Abs("../python")
	r.must(err)
	command := exec.CommandContext(r.Context(), interpreter, "-B", "-c", r.local(script))
	command.Env = append(os.Environ(), "PYTHONPATH="+source, "WEBSIFT_BINARY=websift")
	output, status := r.run(command)
	if status != 0 {
		r.Fatal(output)
	}
	for line := range strings.Lines(script) {
		if shown, ok := strings.CutPrefix(line, "# "); ok {
			r.expect(script, output, shown)
		}
	}
}

// connect starts the server of an agent's configuration.
func (r *reader) connect(configuration string) {
	var parsed struct {
		MCPServers map[string]struct {
			Command string
			Args    []string
		}
	}
	r.must(json.Unmarshal([]byte(configuration), &parsed))
	server := parsed.MCPServers["websift"]
	command := exec.Command(server.Command, server.Args...)
	command.Dir = r.dir
	var err error
	r.agent, err = mcp.NewClient(&mcp.Implementation{Name: "reader"}, nil).Connect(r.Context(), &mcp.CommandTransport{Command: command}, nil)
	r.must(err)
	r.Cleanup(func() { _ = r.agent.Close() })
}

func (r *reader) callTool(call string) (output string) {
	name, arguments, _ := strings.Cut(call, " ")
	result, err := r.agent.CallTool(r.Context(), &mcp.CallToolParams{Name: name, Arguments: json.RawMessage(arguments)})
	r.must(err)
	for _, content := range result.Content {
		output += content.(*mcp.TextContent).Text + "\n"
	}
	if result.IsError {
		r.Fatalf("%s\n%s", call, output)
	}
	return output
}

// need skips the test unless a command works or, where CI is set, fails it.
func need(t *testing.T, program string, args ...string) {
	t.Helper()
	if err := exec.Command(program, args...).Run(); err != nil {
		if os.Getenv("CI") != "" {
			t.Fatalf("CI is set, and %s %q fails: %v", program, args, err)
		}
		t.Skipf("this example needs %s %q: %v", program, args, err)
	}
}
