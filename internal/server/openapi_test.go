package server

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// checkAgainstDescription fails for an answer that openapi.json does not
// allow, or that has a key which it does not mention.
func checkAgainstDescription(t *testing.T, pattern string, answer reply) {
	t.Helper()
	method, path, _ := strings.Cut(pattern, " ")
	place := "/paths/" + url.PathEscape(strings.ReplaceAll(path, "/", "~1")) + "/" + strings.ToLower(method) + "/responses/200"
	if answer.status != http.StatusOK {
		place = "/components/responses/Error"
	} else if !strings.HasPrefix(path, "/api/") && path != "/healthz" || path == feedPath {
		return
	}
	expect(t, answer.header.Get("Content-Type"), jsonType)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("%s answered %s: %v", pattern, answer.body, err)
		}
	}
	text, err := files.ReadFile("openapi.json")
	must(err)
	description, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	must(err)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	must(compiler.AddResource("openapi.json", description))
	must(compiler.AddResource("answer.json", object{
		"$ref": "openapi.json#" + place + "/content/application~1json/schema", "unevaluatedProperties": false,
	}))
	schema, err := compiler.Compile("answer.json")
	must(err)
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(answer.body))
	must(err)
	must(schema.Validate(value))
}

func TestDescriptionListsTheRoutesAndTheirParameters(t *testing.T) {
	f := start(t, Config{})
	var description struct {
		Paths map[string]map[string]struct {
			Parameters []struct{ Name, In string }
		}
	}
	if err := json.Unmarshal(f.get(http.StatusOK, "/openapi.json").body, &description); err != nil {
		t.Fatal(err)
	}
	var described []string
	for path, operations := range description.Paths {
		for method := range operations {
			described = append(described, strings.ToUpper(method)+" "+path)
		}
	}
	served := []string{"GET /healthz", "GET /metrics"}
	for _, r := range f.server.routes() {
		served = append(served, r.pattern)
	}
	slices.Sort(described)
	slices.Sort(served)
	if diff := cmp.Diff(served, described); diff != "" {
		t.Error(diff)
	}

	var names []string
	for _, parameter := range description.Paths["/api/v1/search"]["get"].Parameters {
		names = append(names, parameter.Name)
	}
	_, taken, _ := strings.Cut(f.get(http.StatusBadRequest, "/api/v1/search?colour=red").at("error"), "takes ")
	expect(t, taken, strings.Join(names, ", "))
}
