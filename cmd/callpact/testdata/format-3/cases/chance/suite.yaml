callpact: 1
system: new
samples: 2
tools:
  - {name: act, unpinned: [note], rules: [{name: small, assert: args.n < 5}]}
cases:
  - {id: broken, prompt: broken}
