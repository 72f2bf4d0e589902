callpact: 1
system: "Shops: {{catalogs.shops}}"
settings: {temperature: 0, max_tokens: 99}
max_turns: 3
redact: ['SECRET-\d+']
models: [{model: script, must_pass: true}]
catalogs: {shops: [north, 007]}
tools:
  - name: find
    description: Find an order.
    parameters: {type: object, required: [shop], properties: {shop: {type: string}, page: {type: integer}}}
    rules: [{catalog: {shop: shops}}]
    fixtures: [{payload: [{id: A1}]}]
  - name: refund
    parameters: {type: object, properties: {order: {type: string}, cents: {type: integer, minimum: 1}}}
    rules: [{from: {order: find.id}}, {name: modest, assert: args.cents <= 900}]
    result:
      rules: [{echo: {order: order}}, {intent: [order]}]
      failures: {busy: {max_attempts: 2}}
    fixtures: [{attempt: 1, error: busy}, {payload: {order: A1}}]
cases:
  - id: Refund / café
    prompt: Refund my order, SECRET-1.
    intent: {order: A1}
    expect: {tools: [find, refund], output: {refund: {order: A1}}}
    script: [{tool: find, arguments: {shop: north}}, {tool: refund, arguments: {order: A1, cents: 5}}]
