package source

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func decoded(t *testing.T, name, raw string) *File {
	t.Helper()
	file, err := Decode(name, raw)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestYAMLScalarsStayAsTyped(t *testing.T) {
	v, err := decoded(t, "f", "base: &b {x: 1.90}\nv: [007, 2024-01-02, no, '1', .5, 0x1F, +44, ~, True, !!str 3, Why ? Why?, {<<: *b, y: 2}]").YAML()
	const want = `["007","2024-01-02","no","1",0.5,"0x1F","+44",null,true,"3","Why ? Why?",{"y":2,"x":1.90}]`
	if err != nil || v.Get("v").JSON() != want {
		t.Errorf("got %s, %v", v.Get("v").JSON(), err)
	}
}

func TestYAMLFaultsNameTheirPlace(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	for text, want := range map[string]string{
		"a: 1\nb:\n\tc: 2\n": "f:3:1: found a tab",
		"a: 1\nb: 2\na: 3\n": `f:3:1: the key "a" is already set on line 1`,
		"a: 1\n---\nb: 2\n":  "f:3:1: found a second YAML document",
		"x: 1\na:\n  b: 1\n  c:\n    - 1\n   d: 2\ne: 3\n": "f:6:1: not valid YAML",
		"a:\u00a0 1\n# c\nb:\n  c: 1\nd: 2\n":              "f:1:3: found a no-break space",
		"a: Refund order #1042\n":                          "f:1:4: YAML reads \"#1042\" as a comment",
		"a: 1\nb:\u00a02\nc: 3\n":                          "f:2:3: found a no-break space",
		"```yaml\na: 1\n```":                               "Markdown fence",
		"a: &a [*a]\n":                                     "refers to itself",
		"a: 1\n<<<<<<< HEAD\nb: 2\n=======\n":              "f:2:1: found a merge conflict",
		"a: 1e999999999\n":                                 "f:1:4: the exponent",
		"a: {{catalogs.x}}\n":                              "put the whole value in quotes",
		"a: " + strings.Repeat("[", 200_000):               "nesting is deeper",
		bomb:                                               "aliases expand",
	} {
		if _, err := decoded(t, "f", text).YAML(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q gave %v, want %s", text, err, want)
		}
	}
}

func TestColumnOfASpreadsheet(t *testing.T) {
	for _, text := range []string{
		"name,member_id\nAna,007\nBo,2024-01-02\n",
		"name;member_id\nAna, PhD;007\nBo;2024-01-02",
		"name\tmember_id\n\t007\nBo\t2024-01-02\n",
		"sep=;\nMembers, 2026\n\nName; Member ID ;\nAna;  007 ;\n;;\n\n\"B\no\"; \"2024-01-02\";\n",
		"Member ID\nmember_id,name\n007,Ana\n2024-01-02,Bo\n",
		"member_id\n007\n2024-01-02\n",
	} {
		cells, err := decoded(t, "f", text).Column("member_id")
		if err != nil || !slices.Equal(cells, []string{"007", "2024-01-02"}) {
			t.Errorf("%q gave %q, %v", text, cells, err)
		}
	}
	for text, want := range map[string]string{
		"name,ids\nAna,1\n":        `did you mean "ids"`,
		"id,ID\n1,2\n":             "two columns",
		"name,id\nAna, PhD,1\n":    "f:2:1: the row has more cells",
		"name,id\n\"Ana,1\nBo,2\n": "f:2:1: a quote opens",
	} {
		if _, err := decoded(t, "f", text).Column("id"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestJSONSlipsAreNamed(t *testing.T) {
	for text, want := range map[string]string{"[1,\n]": "trailing comma", "// note\n[]": "remove the comment", "```json\n[]": "Markdown fence"} {
		if _, err := decoded(t, "f.json", text).Data(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
	if v, err := decoded(t, "f.jsonl", "[\n{},\n{}\n]").Data(); err != nil || v.JSON() != "[{},{}]" {
		t.Errorf("an array in a .jsonl file gave %s, %v", v.JSON(), err)
	}
}
