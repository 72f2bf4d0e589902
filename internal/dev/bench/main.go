// Bench measures whole callpact processes beside their peers. `make bench` runs it.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/pflag"
)

var (
	workload  = pflag.String("workload", "", "the folder that holds gen.py and the peers")
	scratch   = pflag.String("scratch", "", "where generated workspaces are kept between runs")
	rounds    = pflag.Int("rounds", 9, "how often each command is timed")
	only      = pflag.StringSlice("only", nil, "measure only these parts: replay, check, logs, record, pytest, gateway")
	release   = pflag.String("release", "", "an earlier release's binary, to set beside check")
	invariant = pflag.String("invariant", "", "a Python that has invariant-ai")
	portkey   = pflag.String("portkey", "", "the script that starts Portkey's gateway")
	serving   = pflag.Duration("serve", -1, "be the model instead, with this delay for each answer")
)

func main() {
	log.SetFlags(0)
	if pflag.Parse(); *serving >= 0 {
		log.Fatal(serve(*serving))
	}
	for _, part := range []struct {
		name    string
		measure func()
	}{
		{"replay", measureReplay},
		{"logs", measureLogs},
		{"check", measureCheck},
		{"record", measureRecording},
		{"pytest", measurePytest},
		{"gateway", measureGateway},
	} {
		if *only == nil || slices.Contains(*only, part.name) {
			part.measure()
		}
	}
}

func measureReplay() {
	replay := []string{"callpact", "replay"}
	python := []string{"python", "c_check.py"}
	node := []string{"node", "c_check.cjs"}

	small := workspace(40)
	timings := compare(
		job{"replay, 40 cases", small, replay},
		job{"pytest + vcrpy, 40 cases", small, []string{"pytest", "-q"}},
	)
	fmt.Printf("  callpact is %.0f times as fast\n", timings[1].seconds/timings[0].seconds)

	medium, large := workspace(10_000), workspace(100_000)
	timings = compare(
		job{
			"replay, 10,000 cases",
			medium,
			replay,
		},
		job{"Python + jsonschema, 10,000", medium, python},
		job{"Node + ajv, 10,000", medium, node},
		job{"replay, 100,000 cases", large, replay},
	)
	fmt.Printf(
		"  10,000 cases take %.2f of Python's time and %.2f of Node's\n",
		timings[0].seconds/timings[1].seconds, timings[0].seconds/timings[2].seconds,
	)
	fmt.Printf(
		"  100,000 take %.1f times the time and %.1f times the memory\n",
		timings[3].seconds/timings[0].seconds, timings[3].mebibytes/timings[0].mebibytes,
	)
}

func measureCheck() {
	medium := generated(10_000)
	*rounds = min(*rounds, 3)
	checking := func(lines int) []string {
		return []string{"callpact", "check", "--suite", "bench", "--format", "json", checkLines(medium, lines)}
	}
	million := checking(1_000_000)
	timings := compare(
		job{"check, 100,000 lines", medium, checking(100_000)}, job{"check, 1,000,000 lines", medium, million},
		job{"fea1ced, 1,000,000", medium, append([]string{*release}, million[1:]...)},
	)
	fmt.Printf("  that is %.1f times as fast\n", timings[2].seconds/timings[1].seconds)
}

// generated returns a folder with the workload of that many cases, half of them for each of two models.
func generated(cases int) string {
	dir := filepath.Join(*scratch, strconv.Itoa(cases))
	run(".", "python", filepath.Join(*workload, "gen.py"), strconv.Itoa(cases), dir)
	return dir
}

// workspace returns the workload as recorded and accepted by callpact and by the peers.
func workspace(cases int) string {
	dir := generated(cases)
	url, stop := startModel(dir, 0)
	defer stop()
	for _, model := range []string{"openai/robo-small", "openai/robo-large"} {
		run(dir, "callpact", "record", "--model", model, "--base-url", url, "--jobs", "16")
	}
	run(dir, "callpact", "accept")
	run(dir, "python", "c_check.py", "--update")
	run(dir, "node", "c_check.cjs", "--update")
	if cases == 40 {
		run(dir, "sh", "run.sh", "record-b")
	}
	return dir
}

func measureRecording() {
	const cases, jobs, delay = 1000, 16, 100 * time.Millisecond
	dir := generated(2 * cases)
	url, stop := startModel(dir, delay)
	defer stop()
	var runs []timing
	for range min(*rounds, 3) {
		check(os.RemoveAll(filepath.Join(dir, "transcripts")))
		runs = append(runs, measure(job{
			"",
			dir,
			[]string{
				"callpact",
				"record",
				"--model",
				"openai/robo-small",
				"--base-url",
				url,
				"--jobs",
				strconv.Itoa(jobs),
			},
		}))
	}
	ideal := (cases * delay / jobs).Seconds()
	fmt.Printf(
		"  that is %.1f%% above the ideal %.2f s\n",
		100*(show("record, 1,000 cases, 16 jobs", runs).seconds/ideal-1), ideal,
	)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
