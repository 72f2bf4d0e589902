package schema

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/callpact/callpact/internal/base/value"
	"github.com/callpact/callpact/internal/dev/testkit"
)

// needRemote lists the groups, beside all of refRemote.json, that refer to another document.
var needRemote = []string{
	// the official metaschemas
	"definitions.json: validate definition against metaschema",
	"defs.json: validate definition against metaschema",
	"ref.json: remote ref, containing refs itself",
	// the suite's own remote documents
	"dynamicRef.json: strict-tree schema, guards against misspelled properties",
	"dynamicRef.json: tests for implementation dynamic anchor and reference link",
	"dynamicRef.json: $ref and $dynamicAnchor are independent of order - $defs first",
	"dynamicRef.json: $ref and $dynamicAnchor are independent of order - $ref first",
	"dynamicRef.json: $ref to $dynamicRef finds detached $dynamicAnchor",
	"vocabulary.json: schema that uses custom metaschema with with no validation vocabulary",
	"vocabulary.json: ignore unrecognized optional vocabulary",
}

func TestOfficialSuite(t *testing.T) {
	for _, draft := range []struct {
		folder, schema string
		passed, remote int
		abstentions    map[Abstention]int
	}{
		{"draft2020-12", "https://json-schema.org/draft/2020-12/schema", 1246, 53, map[Abstention]int{DynamicScope: 21, EmptyEnum: 6}},
		{"draft7", "http://json-schema.org/draft-07/schema#", 900, 27, nil},
	} {
		t.Run(draft.folder, func(t *testing.T) {
			files, err := filepath.Glob(filepath.Join(testkit.SharedData(t, "json-schema-test-suite", "tests", draft.folder), "*.json"))
			if err != nil {
				t.Fatal(err)
			}
			passed := 0
			remote := 0
			abstentions := map[Abstention]int{}
			for _, file := range files {
				for _, group := range value.MustParse(readFile(t, file)).Items() {
					name := filepath.Base(file) + ": " + group.Get("description").Str()
					doc := group.Get("schema")
					tests := group.Get("tests").Items()
					if doc.Is(value.Object) && doc.Get("$schema") == nil {
						doc = doc.With("$schema", value.NewString(draft.schema))
					}
					s, err := Compile(doc, Options{})
					if strings.HasPrefix(name, "refRemote.json") || slices.Contains(needRemote, name) {
						remote += len(tests)
						if err == nil {
							t.Errorf("%s: compiles without its remote document", name)
						}
						continue
					}
					if err != nil {
						t.Errorf("%s: %v", name, err)
						continue
					}
					for _, test := range tests {
						result, reason := s.CheckExplained(test.Get("data"))
						if result.Disagreement || result.Limit != "" || (len(result.Findings) == 0) != test.Get("valid").True() {
							t.Errorf("%s: %s: got %+v", name, test.Get("description").Str(), result)
							continue
						}
						passed++
						if result.Abstained {
							abstentions[reason]++
						}
					}
				}
			}
			if passed != draft.passed || remote != draft.remote || !maps.Equal(abstentions, draft.abstentions) {
				t.Errorf("passed %d, remote %d, abstentions %v; want %d, %d, %v", passed, remote, abstentions, draft.passed, draft.remote, draft.abstentions)
			}
		})
	}
}

func TestEveryToolSchemaInRealTrafficCompilesForBothCheckers(t *testing.T) {
	count := 0
	for line := range strings.Lines(readFile(t, testkit.SharedData(t, "traffic", "exchanges.jsonl"))) {
		exchange, err := value.ParseLenient(line)
		if err != nil {
			t.Fatal(err)
		}
		for _, doc := range toolSchemas(exchange.Get("request").Get("tools")) {
			count++
			s, err := Compile(doc, Options{Formats: true})
			if err != nil {
				t.Errorf("%s: %v", exchange.Get("id").Str(), err)
			} else if result, reason := s.CheckExplained(value.NewObject()); result.Abstained || result.Disagreement {
				t.Errorf("%s: got %+v %s", exchange.Get("id").Str(), result, reason)
			}
		}
	}
	if want := 689; count != want {
		t.Errorf("found %d tool schemas, want %d", count, want)
	}
}

// toolSchemas finds the schemas in a tool list of any protocol.
func toolSchemas(tools *value.Value) []*value.Value {
	var found []*value.Value
	for i := 0; tools != nil && i < len(tools.Kids); i++ {
		part := &tools.Kids[i]
		holdsSchema := slices.Contains([]string{"parameters", "input_schema", "parametersJsonSchema", "parameters_json_schema"}, part.Key)
		if holdsSchema && tools.Get("name") != nil {
			found = append(found, part)
		} else {
			found = append(found, toolSchemas(part)...)
		}
	}
	return found
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
