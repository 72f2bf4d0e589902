callpact: 1
agent: [test-agent]
cases:
  - {id: busy, prompt: Once, faults: [{model: 429, turn: 2, times: 2}]}
  - {id: odd, prompt: Hi, script: [{tool: get_weather, arguments: '{"city": '}]}
