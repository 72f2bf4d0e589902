callpact: 1
agent: [test-agent]
cases: [{id: oslo, prompt: Oslo?}]
