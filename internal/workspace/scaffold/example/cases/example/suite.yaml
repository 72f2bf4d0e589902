# yaml-language-server: $schema=../suite.schema.json
#
# Try this: add Trondheim to `cities`, or take Oslo out, and run `callpact replay`.
# Rules and catalogs can change freely. What the model saw (prompts, tools, settings) needs a new recording.
callpact: 1
system: You book hotel rooms. Carry out each request with one function call.
models: [{model: "ollama/smollm2:1.7b-q8", params: {temperature: 0, max_tokens: 120}}] # other models need no entry

catalogs:
  cities: [Bergen, Oslo, Stavanger]

tools:
  - name: book_hotel
    description: Book a hotel room. Not for flights.
    parameters:
      type: object
      required: [city, check_in, check_out]
      additionalProperties: false
      properties:
        city: {type: string, description: Where to stay.}
        check_in: {type: string, format: date, description: "The first day, as YYYY-MM-DD."}
        check_out: {type: string, format: date, description: "The last day, as YYYY-MM-DD."}
        guests: {type: integer, minimum: 1, maximum: 4, description: How many people share the room.}
    rules:
      - {name: known-city, catalog: {city: cities}}
      - {name: dates-in-order, ordered: [check_in, check_out], strict: true}
    lint_ignore:
      idempotent-writes: nothing is really booked in this example

cases:
  - id: oslo-weekend
    prompt: Book a room in Oslo from 2027-03-05 to 2027-03-07 for 2 guests.
    expect: {arguments: {book_hotel: {city: Oslo, guests: 2}}}
  - id: bergen-one-night
    prompt: I need one night in Bergen, arriving on 2027-04-12.
    expect: {arguments: {book_hotel: {check_in: 2027-04-12, check_out: 2027-04-13}}}
  - id: unknown-city
    prompt: Book a room in Trondheim from 2027-05-01 to 2027-05-03 for 1 guest.
  - id: dates-backwards
    prompt: Book Stavanger for 1 guest, checking in on 2027-06-10 and out on 2027-06-08.
  - id: too-many-guests
    prompt: Book one room in Oslo for 9 guests, from 2027-07-01 to 2027-07-02.
