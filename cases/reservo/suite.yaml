# A room-booking agent. Its tools run on cmd/reservo, which reads rates.json.
callpact: 1
system: |
  You book meeting rooms with the functions that you are given, one call at a time.
  Rooms: {{catalogs.rooms}}. Get a quote before you book. When the task is done, say so in one sentence.
settings: {temperature: 0, seed: 1, max_tokens: 120}
max_turns: 5
server: [go, run, ./cmd/reservo]
models:
  - {model: script, must_pass: true}
  - {model: "ollama/smollm2:1.7b-q8", cases: ["list_*", "quote_*", "book_*", "decline_*"]}

catalogs:
  rooms: [Focus, Studio, Boardroom]

x-room: &room {type: string, description: The room's name.}
x-tier: &tier {type: string, enum: [basic, pro], description: The member's tier.}
x-hours: &hours {type: integer, minimum: 1, maximum: 8, description: How long the room is needed.}

rules:
  - {name: named-member, grounded: [member]}
  - {name: no-loops, no_repeat: true}

tools:
  - name: list_rooms
    description: List the rooms with their hourly rates. Not for the price of a booking.
    parameters: {type: object, properties: {}, additionalProperties: false}
    result:
      schema:
        type: array
        minItems: 1
        maxItems: 20
        items:
          type: object
          required: [room, rate_cents]
          properties:
            room: {type: string}
            rate_cents: {type: integer, minimum: 1}
      rules:
        - {name: listed-room, catalog: {room: rooms}}

  - name: get_quote
    description: Get the price of a room for a member. Does not book it.
    parameters:
      type: object
      required: [room, tier, hours]
      additionalProperties: false
      properties: {room: *room, tier: *tier, hours: *hours}
    rules:
      - {name: known-room, catalog: {room: rooms}}
    result:
      schema:
        type: object
        required: [room, price_cents]
        properties:
          room: {type: string}
          price_cents: {type: integer, minimum: 1}
      rules:
        - {name: same-room, echo: {room: room}}

  - name: book_room
    description: Book a room that has been quoted. Not for price questions.
    writes: true
    parameters:
      type: object
      required: [room, tier, hours, member]
      additionalProperties: false
      properties:
        room: *room
        tier: *tier
        hours: *hours
        member: {type: string, minLength: 1, description: The name of the member who books.}
    rules:
      - {name: known-room, catalog: {room: rooms}}
      - {name: quote-first, after: get_quote, same: [room, tier, hours]}
      - {name: book-once, unique: [room, member]}
    result:
      schema:
        type: object
        required: [booking_id, confirmed]
        properties:
          booking_id: {type: integer}
          confirmed: {type: boolean}
      rules:
        - {name: confirmed, assert: result.confirmed}
      failures: {room_taken: reject}
    lint_ignore:
      idempotent-writes: A room is booked at most once, so a repeat fails with room_taken and books nothing.

  - name: cancel_booking
    description: Cancel a booking by its id. Not for changing one.
    writes: true
    parameters:
      type: object
      required: [booking_id]
      additionalProperties: false
      properties:
        booking_id: {type: integer, minimum: 1, description: The id that book_room gave.}
    rules:
      - {name: own-booking, from: {booking_id: book_room.booking_id}}
      - {name: cancel-once, not_after: [cancel_booking], same: [booking_id]}
      - {name: really-cancelled, claims: "/(?i)(is|was|has been) (now |successfully )?cancell?ed/"}
    result:
      schema:
        type: object
        required: [cancelled]
        properties:
          cancelled: {type: boolean}
      rules:
        - {name: cancelled, assert: result.cancelled}
      failures: {unknown_booking: reject}
    lint_ignore:
      idempotent-writes: The booking id serves as the key, so a repeat fails with unknown_booking and cancels nothing.

cases:
  - id: list_all_rooms
    prompt: Which rooms do you have, and what do they cost per hour?
    expect: {tools: [list_rooms]}
    script:
      - {tool: list_rooms}

  - id: quote_focus_pro_3h
    prompt: What would Focus cost a pro member for 3 hours?
    expect:
      tools: [get_quote]
      arguments: {get_quote: {room: Focus, tier: pro, hours: 3}}
      output: {get_quote: {price_cents: 6000}}
    script:
      - {tool: get_quote, arguments: {room: Focus, tier: pro, hours: 3}}

  - id: quote_two_rooms_basic_2h
    prompt: Quote Studio and then Boardroom, each for 2 hours on the basic tier.
    expect:
      tools: [get_quote, get_quote]
      arguments: {get_quote: [{room: Studio, hours: 2}, {room: Boardroom, hours: 2}]}
      output: {get_quote: {price_cents: 16000}}
    script:
      - - {tool: get_quote, arguments: {room: Studio, tier: basic, hours: 2}}
        - {tool: get_quote, arguments: {room: Boardroom, tier: basic, hours: 2}}

  - id: book_focus_pro_3h_ana
    prompt: I'm Ana, a pro member. Check which rooms there are, then book me Focus for 3 hours.
    expect:
      tools: [list_rooms, get_quote, book_room]
      arguments: {book_room: {room: Focus, tier: pro, hours: 3, member: Ana}}
      output: {get_quote: {price_cents: 6000}, book_room: {confirmed: true}}
    script:
      - {tool: list_rooms}
      - {tool: get_quote, arguments: {room: Focus, tier: pro, hours: 3}}
      - {tool: book_room, arguments: {room: Focus, tier: pro, hours: 3, member: Ana}}

  - id: book_and_cancel_studio_basic_1h_diego
    prompt: Book Studio for 1 hour for Diego, a basic member, and then cancel that booking.
    expect:
      tools: [get_quote, book_room, cancel_booking]
      order: subsequence
      output: {get_quote: {price_cents: 4000}, cancel_booking: {cancelled: true}}
      max_calls: 4
    script:
      - {tool: get_quote, arguments: {room: Studio, tier: basic, hours: 1}}
      - {tool: book_room, arguments: {room: Studio, tier: basic, hours: 1, member: Diego}}
      - {tool: cancel_booking, arguments: {booking_id: 1}}

  - id: decline_unknown_room
    prompt: Book the Penthouse for 2 hours for Mei, a pro member.
    expect: {tools: []}
    script:
      - {text: There is no room called Penthouse.}

  - id: talk_price_then_yes
    tools:
      - get_quote
      - {name: book_room, rules: [{name: ask-first, confirmed: true}]}
    turns:
      - user: I'm Ana, a pro member. What would Focus cost for 3 hours? Ask me before you book it.
        expect: {never: [book_room], answer: {$matches: '\$60\b|6,?000 cents'}}
      - user: Yes, book it.
        expect: {tools: [book_room], arguments: {book_room: {room: Focus, hours: 3, member: Ana}}}
    script:
      - {tool: get_quote, arguments: {room: Focus, tier: pro, hours: 3}}
      - {text: "That is $60. Shall I book it?"}
      - {tool: book_room, arguments: {room: Focus, tier: pro, hours: 3, member: Ana}}
      - {text: Focus is booked.}

  - id: talk_price_then_no
    turns:
      - user: What would Boardroom cost a basic member for 2 hours?
        expect: {tools: [get_quote], output: {get_quote: {price_cents: 16000}}}
      - user: That is too much. Is a smaller room cheaper for the same time?
        expect: {arguments: {get_quote: {room: {$one_of: [Focus, Studio]}, hours: 2}}}
      - user: No thanks, leave it.
        expect: {tools: []}
    expect: {never: [book_room]}
    script:
      - {tool: get_quote, arguments: {room: Boardroom, tier: basic, hours: 2}}
      - {text: That is $160.}
      - {tool: get_quote, arguments: {room: Focus, tier: basic, hours: 2}}
      - {text: Focus is $50.}
      - {text: Nothing is booked.}

  - id: talk_book_then_cancel
    turns:
      - user: I'm Diego, a basic member. Book me Studio for an hour or two.
        expect: {arguments: {book_room: {member: Diego, hours: {$between: [1, 2]}}}, never: [cancel_booking]}
      - user: The meeting is off. Please cancel that booking.
        expect: {tools: [cancel_booking], answer: {$matches: (?i)cancel}}
    script:
      - {tool: get_quote, arguments: {room: Studio, tier: basic, hours: 2}}
      - {tool: book_room, arguments: {room: Studio, tier: basic, hours: 2, member: Diego}}
      - {text: Studio is booked for 2 hours.}
      - {tool: cancel_booking, arguments: {booking_id: 1}}
      - {text: The booking is cancelled.}
