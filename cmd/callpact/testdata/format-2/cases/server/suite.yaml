callpact: 1
server: [test-server]
tools:
  - {name: get_file, result: {rules: [{name: own, assert: "result._attachments[0].uri == 'note://1'"}]}}
cases: [{id: file, script: [{tool: get_file}]}]
