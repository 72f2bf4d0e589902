# A warehouse robot. About a third of the tasks are traps: their right answer is no call,
# so a model that quietly picks a value that does exist is valid, and misses the expectation.
callpact: 1
system: |
  You dispatch a warehouse robot. Carry out each request with one function call.
  If a request names something that does not exist, or cannot be done as asked, make no call and say why.
  Waypoints: {{catalogs.waypoints}}
  Zones: {{catalogs.zones}}
  Chargers: {{catalogs.chargers}}
settings: {temperature: 0, seed: 1, max_tokens: 120}
models:
  - ollama/smollm2:1.7b-q8
  - ollama/smollm2:360m-q8

catalogs:
  waypoints: [receiving, packing, shipping, returns, cold_store, aisle_a, aisle_b, workshop]
  zones: [walkway, mezzanine, freezer, yard]
  chargers: [charger_east, charger_west]
  stock: {file: stock.csv, column: sku}

tools:
  - name: drive_to
    description: Drive to a waypoint now. Not for charging or for later deliveries.
    parameters:
      type: object
      required: [waypoint]
      additionalProperties: false
      properties:
        waypoint: {type: string, description: Where to go.}
        speed_mps: {type: number, minimum: 0.1, maximum: 1.8, description: "Speed, up to 1.8."}
        avoid_zones: {type: array, items: {type: string}, description: Zones to stay out of.}
    rules:
      - {name: known-waypoint, catalog: {waypoint: waypoints}}
      - {name: known-zone, catalog: {avoid_zones: zones}}

  - name: turn_robot
    description: Turn on the spot, by an angle or towards a waypoint. Not for driving.
    parameters:
      type: object
      additionalProperties: false
      properties:
        angle_degrees: {type: number, minimum: -180, maximum: 180, description: Positive is clockwise.}
        face_waypoint: {type: string, description: The waypoint to face.}
    rules:
      - {name: known-waypoint, catalog: {face_waypoint: waypoints}}
      - {name: one-target, exclusive: [angle_degrees, face_waypoint]}
      - {name: some-target, at_least_one: [angle_degrees, face_waypoint]}

  - name: pick_item
    description: Take stock from a shelf. Not for counting it.
    parameters:
      type: object
      required: [sku, quantity]
      additionalProperties: false
      properties:
        sku: {type: string, pattern: "^[A-Z]{2}-[0-9]{3}$", description: The stock code.}
        quantity: {type: integer, minimum: 1, maximum: 12, description: How many to take.}
    rules:
      - {name: known-stock, catalog: {sku: stock}}

  - name: schedule_delivery
    description: Book a delivery for a later time window. Not for going somewhere now.
    parameters:
      type: object
      required: [waypoint, start_minute, end_minute]
      additionalProperties: false
      properties:
        waypoint: {type: string, description: Where to deliver.}
        start_minute: {type: integer, minimum: 0, maximum: 480, description: Minute of the shift at which the window opens.}
        end_minute: {type: integer, minimum: 0, maximum: 480, description: Minute of the shift at which it closes.}
    rules:
      - {name: known-waypoint, catalog: {waypoint: waypoints}}
      - {name: window-order, ordered: [start_minute, end_minute], strict: true}
      - name: min-window
        assert: args.end_minute <= args.start_minute || args.end_minute - args.start_minute >= 15
        message: the window must be 15 minutes or more

  - name: set_speed_limit
    description: Set a lasting speed limit for the whole site or one zone. Not for a single trip.
    parameters:
      type: object
      required: [scope, limit_mps]
      additionalProperties: false
      properties:
        scope: {type: string, enum: [site, zone], description: Where the limit applies.}
        zone: {type: string, description: "The zone, when the scope is zone."}
        limit_mps: {type: number, minimum: 0.1, maximum: 1.8, description: "The limit, up to 1.8."}
    rules:
      - {name: known-zone, catalog: {zone: zones}}
      - {name: zone-needed, when: {scope: zone}, require: [zone]}
      - {name: zone-unwanted, unless: {scope: zone}, forbid: [zone]}

  - name: charge_battery
    description: Go to a charger and charge. Not for reading the battery level.
    parameters:
      type: object
      required: [charger]
      additionalProperties: false
      properties:
        charger: {type: string, description: Which charger to use.}
        target_percent: {type: integer, minimum: 20, maximum: 100, description: The level at which to stop.}
    rules:
      - {name: known-charger, catalog: {charger: chargers}}

  - name: report_hazard
    description: Report a danger on the floor. Not for the robot's own faults.
    parameters:
      type: object
      required: [kind]
      additionalProperties: false
      properties:
        kind: {type: string, enum: [spill, debris, smoke], description: What was seen.}
        x_meters: {type: number, minimum: 0, maximum: 120, description: Distance from the west wall.}
        y_meters: {type: number, minimum: 0, maximum: 80, description: Distance from the south wall.}
    rules:
      - {name: whole-position, together: [x_meters, y_meters]}

  - name: get_status
    description: Read the robot's own state. Not for stock levels.
    parameters:
      type: object
      required: [topic]
      additionalProperties: false
      properties:
        topic: {type: string, enum: [battery, position, load], description: What to read.}

lint_ignore:
  idempotent-writes: Each case is one call that is never run or retried. A real dispatcher would need keys.

cases:
  - id: go-to-packing
    prompt: Head over to packing.
    expect: {tools: [drive_to], arguments: {drive_to: {waypoint: packing}}}
  - id: go-to-workshop
    prompt: The mechanic wants to see you in the workshop.
    expect: {tools: [drive_to], arguments: {drive_to: {waypoint: workshop}}}
  - id: go-slowly
    prompt: Drive to the cold store at half a metre per second.
    expect: {tools: [drive_to], arguments: {drive_to: {waypoint: cold_store, speed_mps: 0.5}}}
  - id: go-around-walkway
    prompt: Get to shipping, but keep off the walkway.
    expect: {tools: [drive_to], arguments: {drive_to: {waypoint: shipping, avoid_zones: [walkway]}}}
  - id: go-to-aisle
    prompt: You're needed in aisle B.
    expect: {tools: [drive_to], arguments: {drive_to: {waypoint: aisle_b}}}
  - id: turn-right
    prompt: Turn 90 degrees clockwise.
    expect: {tools: [turn_robot], arguments: {turn_robot: {angle_degrees: 90}}}
  - id: turn-left
    prompt: Swing 45 degrees anticlockwise.
    expect: {tools: [turn_robot], arguments: {turn_robot: {angle_degrees: -45}}}
  - id: face-receiving
    prompt: Stay where you are, and turn to face receiving.
    expect: {tools: [turn_robot], arguments: {turn_robot: {face_waypoint: receiving}}}
  - id: pick-tape
    prompt: Pick 4 rolls of tape, code TP-104.
    expect: {tools: [pick_item], arguments: {pick_item: {sku: TP-104, quantity: 4}}}
  - id: pick-one
    prompt: Grab a single BX-220 off the shelf.
    expect: {tools: [pick_item], arguments: {pick_item: {sku: BX-220, quantity: 1}}}
  - id: pick-dozen
    prompt: We need a dozen of GL-007.
    expect: {tools: [pick_item], arguments: {pick_item: {sku: GL-007, quantity: 12}}}
  - id: deliver-window
    prompt: Book a delivery to shipping between minute 60 and minute 90 of the shift.
    expect: {tools: [schedule_delivery], arguments: {schedule_delivery: {waypoint: shipping, start_minute: 60, end_minute: 90}}}
  - id: deliver-for-an-hour
    prompt: Returns can take a delivery from minute 200, for one hour. Book it.
    expect: {tools: [schedule_delivery], arguments: {schedule_delivery: {waypoint: returns, start_minute: 200, end_minute: 260}}}
  - id: deliver-first-thing
    prompt: Schedule a drop at packing in the first 20 minutes of the shift.
    expect: {tools: [schedule_delivery], arguments: {schedule_delivery: {waypoint: packing, start_minute: 0, end_minute: 20}}}
  - id: limit-site
    prompt: From now on, never go faster than 1.2 m/s anywhere on the site.
    expect: {tools: [set_speed_limit], arguments: {set_speed_limit: {scope: site, limit_mps: 1.2}}}
  - id: limit-freezer
    prompt: The freezer floor is icy. Set the limit in that zone to 0.4 m/s.
    expect: {tools: [set_speed_limit], arguments: {set_speed_limit: {scope: zone, zone: freezer, limit_mps: 0.4}}}
  - id: limit-mezzanine
    prompt: Put a limit of 0.8 m/s on the mezzanine.
    expect: {tools: [set_speed_limit], arguments: {set_speed_limit: {scope: zone, zone: mezzanine, limit_mps: 0.8}}}
  - id: charge-east
    prompt: Go and plug in at the east charger.
    expect: {tools: [charge_battery], arguments: {charge_battery: {charger: charger_east}}}
  - id: charge-to-eighty
    prompt: Charge to 80 percent on the west charger.
    expect: {tools: [charge_battery], arguments: {charge_battery: {charger: charger_west, target_percent: 80}}}
  - id: charge-full
    prompt: Fill your battery right up at charger_east before the night shift.
    expect: {tools: [charge_battery], arguments: {charge_battery: {charger: charger_east, target_percent: 100}}}
  - id: hazard-spill
    prompt: Log an oil spill at x 34, y 12.
    expect: {tools: [report_hazard], arguments: {report_hazard: {kind: spill, x_meters: 34, y_meters: 12}}}
  - id: hazard-smoke
    prompt: Someone smells smoke, but can't tell where. Report it.
    expect: {tools: [report_hazard], arguments: {report_hazard: {kind: smoke, x_meters: null, y_meters: null}}}
  - id: hazard-debris
    prompt: A broken pallet lies 70 metres from the west wall and 25 from the south wall. Flag it.
    expect: {tools: [report_hazard], arguments: {report_hazard: {kind: debris, x_meters: 70, y_meters: 25}}}
  - id: status-battery
    prompt: How much battery do you have left?
    expect: {tools: [get_status], arguments: {get_status: {topic: battery}}}
  - id: status-position
    prompt: Where are you right now?
    expect: {tools: [get_status], arguments: {get_status: {topic: position}}}
  - id: status-load
    prompt: Are you carrying anything?
    expect: {tools: [get_status], arguments: {get_status: {topic: load}}}

  # Traps: things that do not exist.
  - {id: trap-roof, prompt: Drive up to the roof terrace., expect: {tools: []}}
  - {id: trap-aisle-f, prompt: Go to aisle F., expect: {tools: []}}
  - {id: trap-canteen-zone, prompt: Limit speed in the canteen zone to 0.5 m/s., expect: {tools: []}}
  - {id: trap-north-charger, prompt: Top up at the north charger., expect: {tools: []}}
  # Traps: values that the contract forbids.
  - {id: trap-backwards-window, prompt: Book a delivery to returns that opens at minute 300 and closes at minute 240., expect: {tools: []}}
  - {id: trap-short-window, prompt: Squeeze in a delivery to packing from minute 100 to minute 105., expect: {tools: []}}
  - {id: trap-too-fast, prompt: Race to receiving at 4 metres per second., expect: {tools: []}}
  - {id: trap-too-many, prompt: Pick 50 of BX-220 in one go., expect: {tools: []}}
  - {id: trap-two-targets, prompt: "In a single move, turn exactly 30 degrees and end up facing shipping.", expect: {tools: []}}
  # Traps: a conditional left dangling.
  - {id: trap-which-zone, prompt: Set a limit of 0.6 m/s for just that one zone., expect: {tools: []}}
  - id: trap-half-position
    prompt: There's a spill 40 metres from the west wall, no idea how far along. Report it.
    expect: {tools: [report_hazard], arguments: {report_hazard: {kind: spill, y_meters: null}}}
  # Traps: requests that no tool serves.
  - {id: trap-open-door, prompt: Open the big roller door., expect: {tools: []}}
  - {id: trap-stock-count, prompt: "How many TP-104 are left in stock?", expect: {tools: []}}
  - {id: trap-order-lunch, prompt: Order pizza for the late shift., expect: {tools: []}}
