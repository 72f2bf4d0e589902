callpact: 1
system: You drive a robot.
catalogs:
  places: [lab, lobby]
tools:
  - name: go
    description: Drive somewhere.
    parameters:
      type: object
      required: [waypoint]
      properties:
        waypoint: {type: string}
        speed: {type: number, maximum: 2}
    rules:
      - {name: known-place, catalog: {waypoint: places}}
      - {name: crawl, assert: "!has(args.speed) || args.speed >= 0.1"}
cases:
  - {id: to-lab, prompt: Go to the lab., expect: {arguments: {go: {waypoint: lab}}}}
  - {id: to-roof, prompt: Go to the roof.}
  - {id: hurry, prompt: Hurry to the lobby.}
  - {id: chat, prompt: Tell a joke., expect: {tools: []}}
