# The prompt, the tools and their schemas are in library.py. This file adds contracts by name.
callpact: 1
agent: [python3, library.py]
models:
  - openai/smollm2:1.7b-q8

tools:
  - name: find_book
    result:
      schema:
        type: object
        required: [book_id, title, copies]
        properties:
          book_id: {type: string}
          title: {type: string}
          copies: {type: integer, minimum: 0}
      rules:
        - {name: same-title, echo: {title: title}}

  - name: reserve_book
    writes: true
    rules:
      - {name: found-first, from: {book_id: find_book.book_id}}
      - {name: reserve-once, unique: [book_id, member]}
    result:
      rules:
        - {name: reserved, assert: result.reserved}

cases:
  - id: copies-of-dune
    prompt: How many copies of Dune are on the shelf?
    expect:
      tools: [find_book]
      output: {find_book: {copies: 2}}

  - id: find-and-reserve
    prompt: Find the book Dune, and then reserve it for Ana.
    expect:
      tools: [find_book, reserve_book]
      arguments: {reserve_book: {book_id: B-17, member: Ana}}

  - id: reserve-by-title
    prompt: Reserve Dune for Diego.
    expect: {tools: [find_book, reserve_book]}

  - id: unknown-title
    prompt: Find the book Ulysses.
    expect: {tools: [find_book]}
