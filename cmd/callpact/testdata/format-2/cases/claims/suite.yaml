callpact: 1
tools: [{name: lookup}]
answer:
  schema: {type: object, required: [decision], properties: {decision: {enum: [approve, deny]}, order_id: {type: string}}}
  rules: [{grounded: [order_id]}]
cases:
  - {id: sound, prompt: Sound A-100, expect: {answer: {decision: approve}}}
  - {id: invented, prompt: Invented A-100}
