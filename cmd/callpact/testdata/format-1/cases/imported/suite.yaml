# yaml-language-server: $schema=../suite.schema.json
callpact: 1
cases_from: cases.jsonl
tools: []
