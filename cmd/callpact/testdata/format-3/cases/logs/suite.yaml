callpact: 1
tools:
  - {name: lookup, parameters: {type: object}}
  - {name: refund, parameters: {type: object}, rules: [{name: looked-up, after: [lookup]}]}

cases_from: imported.jsonl
