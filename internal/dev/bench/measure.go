package main

import (
	"fmt"
	"log"
	"os/exec"
	"reflect"
	"runtime"
	"slices"
	"time"
)

type job struct {
	name, dir string
	argv      []string
}

type timing struct{ seconds, mebibytes float64 }

func run(dir string, argv ...string) {
	command := exec.Command(argv[0], argv[1:]...)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		log.Fatalf("%q: %v\n%s", argv, err, out)
	}
}

func measure(j job) timing {
	command := exec.Command(j.argv[0], j.argv[1:]...)
	command.Dir = j.dir
	began := time.Now()
	// The workload holds bad calls, so check exits 1.
	if err := command.Run(); err != nil && (j.argv[1] != "check" || command.ProcessState.ExitCode() != 1) {
		log.Fatalf("%q: %v", j.argv, err)
	}
	t := timing{seconds: time.Since(began).Seconds()}
	if runtime.GOOS == "linux" {
		// By name, since the usage's type differs from system to system.
		t.mebibytes = float64(
			reflect.ValueOf(command.ProcessState.SysUsage()).Elem().FieldByName("Maxrss").Int(),
		) / 1024
	}
	return t
}

// compare times the jobs in turns, so that a drift in the machine's speed meets all alike.
func compare(jobs ...job) (medians []timing) {
	runs := make([][]timing, len(jobs))
	for round := range *rounds + 1 {
		for i, j := range jobs {
			if t := measure(j); round > 0 { // the first warms the file cache
				runs[i] = append(runs[i], t)
			}
		}
	}
	for i, j := range jobs {
		medians = append(medians, show(j.name, runs[i]))
	}
	return medians
}

// show prints and returns the median time and the highest peak of memory.
func show(name string, runs []timing) timing {
	var seconds []float64
	var result timing
	for _, t := range runs {
		seconds = append(seconds, t.seconds)
		result.mebibytes = max(result.mebibytes, t.mebibytes)
	}
	slices.Sort(seconds)
	result.seconds = seconds[len(seconds)/2]
	fmt.Printf(
		"%-32s %7.3f s (%.3f to %.3f) %5.0f MiB\n",
		name, result.seconds, seconds[0], seconds[len(seconds)-1], result.mebibytes,
	)
	return result
}
