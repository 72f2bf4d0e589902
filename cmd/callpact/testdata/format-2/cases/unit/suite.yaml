callpact: 1
tests: [test-runner]
