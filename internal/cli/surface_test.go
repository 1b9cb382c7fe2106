package cli

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/websift/websift/internal/server"
	"github.com/websift/websift/internal/store"
)

var promise = flag.Bool("promise", false, "append new commands, flags, routes and Go names to "+surfaceFile)

const surfaceFile = "testdata/surface.list"

var publicPackages = []string{"github.com/websift/websift", "github.com/websift/websift/web"}

// TestSurface fails when something that users' programs may rely on is gone or has changed its type.
func TestSurface(t *testing.T) {
	text, err := os.ReadFile(surfaceFile)
	must(t, err)
	promised := slices.DeleteFunc(strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' }),
		func(line string) bool { return strings.HasPrefix(line, "#") })
	root := newRoot(&app{})
	root.InitDefaultCompletionCmd()
	present := slices.Concat(commandSurface(root), routeSurface(t, promised), goSurface(t))
	for _, entry := range promised {
		if !slices.Contains(present, entry) {
			t.Errorf("gone: %s", entry)
		}
	}
	added := slices.DeleteFunc(present, func(entry string) bool { return slices.Contains(promised, entry) })
	if slices.Sort(added); len(added) == 0 {
		return
	}
	lines := strings.Join(slices.Compact(added), "\n") + "\n"
	if *promise {
		must(t, os.WriteFile(surfaceFile, append(text, lines...), 0o644))
	} else {
		t.Logf("not promised yet; -promise appends them:\n%s", lines)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func commandSurface(command *cobra.Command) []string {
	path := command.CommandPath()
	entries := []string{"command " + path}
	for _, alias := range command.Aliases {
		entries = append(entries, "command "+command.Parent().CommandPath()+" "+alias)
	}
	command.LocalFlags().VisitAll(func(f *pflag.Flag) {
		entries = append(entries, fmt.Sprintf("flag %s --%s %s", path, f.Name, f.Value.Type()))
		if f.Shorthand != "" {
			entries = append(entries, fmt.Sprintf("flag %s -%s is --%s", path, f.Shorthand, f.Name))
		}
	})
	for _, child := range command.Commands() {
		entries = append(entries, commandSurface(child)...)
	}
	return entries
}

// routeSurface asks a server for the promised routes and for those that it describes, and
// lists the patterns that took the requests. The studio's routes serve only its own page.
func routeSurface(t *testing.T, promised []string) (entries []string) {
	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "empty.db"))
	must(t, err)
	defer db.Close()
	site, err := server.New(server.Config{DB: db})
	must(t, err)
	ask := func(method, path string) *httptest.ResponseRecorder {
		path = strings.NewReplacer("{$}", "", "{", "", "}", "").Replace(path)
		request, response := httptest.NewRequest(method, "http://localhost"+path, nil), httptest.NewRecorder()
		if site.ServeHTTP(response, request); request.Pattern != "" {
			entries = append(entries, "route "+request.Pattern)
		}
		return response
	}
	var described struct{ Paths map[string]map[string]any }
	must(t, json.Unmarshal(ask(http.MethodGet, "/openapi.json").Body.Bytes(), &described))
	for path, methods := range described.Paths {
		for method := range methods {
			ask(strings.ToUpper(method), path)
		}
	}
	for _, entry := range promised {
		if words := strings.Fields(entry); words[0] == "route" {
			ask(words[1], words[2])
		}
	}
	return entries
}

func goSurface(t *testing.T) (entries []string) {
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		file, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		return os.Open(strings.TrimSpace(string(file)))
	})
	for _, path := range publicPackages {
		pkg, err := compiled.Import(path)
		must(t, err)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				entries = append(entries, objectSurface(pkg.Name()+"."+name, object)...)
			}
		}
	}
	return entries
}

func objectSurface(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Func:
		return []string{"func " + name + " " + spell(object.Type())}
	case *types.Const:
		return []string{"const " + name + " " + spell(object.Type()) + " = " + object.Val().ExactString()}
	case *types.Var:
		return []string{"var " + name + " " + spell(object.Type())}
	}
	typ := object.Type()
	entries := []string{"type " + name + " " + spell(typ.Underlying())}
	if fields, ok := typ.Underlying().(*types.Struct); ok {
		entries[0] = "type " + name + " struct"
		for i := range fields.NumFields() {
			if field := fields.Field(i); field.Exported() {
				entries = append(entries, strings.TrimSpace("field "+name+"."+field.Name()+" "+spell(field.Type())+" "+fields.Tag(i)))
			}
		}
	}
	if types.Comparable(typ) {
		entries = append(entries, "type "+name+" is comparable")
	}
	for _, receiver := range []types.Type{typ, types.NewPointer(typ)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				entries = append(entries, "method ("+spell(receiver)+")."+method.Obj().Name()+" "+spell(method.Type()))
			}
		}
	}
	return entries
}

// spell writes a type without the names of a function's parameters, which may change.
func spell(typ types.Type) string {
	if signature, ok := typ.(*types.Signature); ok {
		unnamed := func(tuple *types.Tuple) *types.Tuple {
			var variables []*types.Var
			for variable := range tuple.Variables() {
				variables = append(variables, types.NewParam(token.NoPos, nil, "", variable.Type()))
			}
			return types.NewTuple(variables...)
		}
		typ = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(typ, (*types.Package).Name)
}
