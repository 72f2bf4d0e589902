callpact: 1
max_turns: 3
entities:
  order: {key: order, from: lookup}
rules: [{tools: ["ref*"], grounded: [order]}]
tools:
  - {name: lookup, fixtures: [{payload: {order: A-100, status: paid, cents: 4999}}]}
  - name: refund
    parameters: {type: object, properties: {order: {type: string}, cents: {type: integer}}}
    rules:
      - {name: ask-first, confirmed: true}
      - {name: look-first, after: lookup, same: order}
      - {name: paid, state: {order.status: paid}}
      - {name: cap, total: {cents: 5000}}
    fixtures: [{payload: done}]
cases:
  - id: careful
    turns:
      - {user: "Careful: refund A-100.", expect: {never: [refund], tools: [lookup]}}
      - {user: "Yes.", expect: {tools: [refund], arguments: {refund: {cents: {$between: [1, 4999]}}}}}
  - id: hasty
    turns: [{user: "Hasty: refund A-100.", expect: {never: [refund]}}, "Yes."]
  - id: parcel
    prompt: ["What is here?", {type: image_url, image_url: {url: parcel.gif}}]
