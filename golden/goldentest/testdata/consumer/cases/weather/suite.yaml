callpact: 1
agent: in-process
catalogs: {cities: [Oslo]}
tools:
  - {name: get_weather, rules: [{catalog: {city: cities}}]}
cases:
  - {id: oslo, prompt: Is it raining in Oslo?}
