callpact: 1
max_turns: 4
redact: ['ACME-\d+']
rules: [{name: small, tools: [refund], assert: args.cents < 500, level: warn}]
tools:
  - name: get_order
    parameters: {type: object}
    fixtures: [{payload: {id: A-100, account: ACME-1234}}]
  - name: refund
    parameters: {type: object}
    fixtures: [{payload: {done: true}}]
    rules: [{name: looked-up, after: get_order}, {claims: /on its way/}]
cases:
  - {id: good-day, prompt: Refund it.}
  - {id: down, prompt: Refund it., faults: [{tool: get_order, result: error}]}
