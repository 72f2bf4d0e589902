package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const oneRule = "callpact: 1\nrules: [{tools: [cancel_pending_order], after: get_order_details, same: order_id}]\n"

// measureLogs times `check` and `learn` on retail conversations. It runs from the repository's root.
func measureLogs() {
	few, many := retailLog(20), retailLog(200)
	rule := filepath.Join(*scratch, "one-rule.yaml")
	check(os.WriteFile(rule, []byte(oneRule), 0o644))
	checking := func(suite, log string) []string { return []string{"callpact", "check", "--suite", suite, log} }
	const example, peers = "docs/examples/retail", "internal/dev/bench/peers/"

	timings := compare(
		job{"check, 2,000 conversations", ".", checking(example, few)},
		job{"json.loads, 2,000", ".", []string{"python", peers + "loads.py", few}},
	)
	fmt.Printf("  callpact takes %.2f of Python's time\n", timings[0].seconds/timings[1].seconds)

	defer func(all int) { *rounds = all }(*rounds)
	*rounds = min(*rounds, 3)
	timings = compare(
		job{"check, 2,000 conversations", ".", checking(example, few)},
		job{"check, 20,000 conversations", ".", checking(example, many)},
	)
	fmt.Printf(
		"  20,000 take %.1f times the time and %.1f times the memory\n",
		timings[1].seconds/timings[0].seconds, timings[1].mebibytes/timings[0].mebibytes,
	)
	compare(job{"learn, 10,000 conversations", ".", []string{"callpact", "learn", retailLog(100)}})

	*rounds = 1
	timings = compare(
		job{"check, one rule, 2,000", ".", checking(rule, few)},
		job{"invariant-ai, one rule, 2,000", ".", []string{*invariant, peers + "invariant_policy.py", few}},
	)
	fmt.Printf("  callpact is %.0f times as fast\n", timings[1].seconds/timings[0].seconds)
}

// retailLog writes that many copies of the 100 retail conversations, each with other digits in its ids.
func retailLog(copies int) string {
	source, err := os.ReadFile(filepath.Join(*workload, "..", "data", "tau", "retail", "gpt-4o.jsonl"))
	check(err)
	check(os.MkdirAll(*scratch, 0o755))
	file, err := os.Create(filepath.Join(*scratch, fmt.Sprintf("retail-%d.jsonl", copies)))
	check(err)
	out := bufio.NewWriter(file)
	for n := range copies {
		for line := range strings.Lines(string(source)) {
			start := strings.Index(line, `"messages"`)
			fmt.Fprint(
				out,
				strings.Replace(line[:start], "gpt-4o-", fmt.Sprint("copy", n, "-"), 1),
				withOtherDigits(line[start:], n),
			)
		}
	}
	check(out.Flush())
	check(file.Close())
	return file.Name()
}

// withOtherDigits shifts the last three digits of each run of seven or more. Ids have those, and prices and escapes do
// not.
func withOtherDigits(text string, by int) string {
	changed, run := []byte(text), 0
	for i, c := range changed {
		if c >= '0' && c <= '9' {
			run++
			continue
		}
		for back, shift := 1, by; run >= 7 && back <= 3; back, shift = back+1, shift/10 {
			changed[i-back] = '0' + (changed[i-back]-'0'+byte(shift%10))%10
		}
		run = 0
	}
	return string(changed)
}
