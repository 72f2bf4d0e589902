# Each rule here can be broken alone, though not by the first thing that comes to mind.
callpact: 1
catalogs:
  floors: [1, 2, 7]
  codes: [101, 102]
  skus: [bad, AB-1, CD-2]
tools:
  - name: find_orders
    parameters: {type: object, properties: {customer: {type: string}}}
    result:
      schema:
        type: array
        items: {type: object, required: [id], properties: {id: {type: integer, minimum: 1}, state: {enum: [open, shut]}, shut_on: {type: string, format: date}}}
      rules:
        - {name: shut-dated, when: {state: shut}, require: [shut_on]}
  - name: ship
    parameters:
      type: object
      required: [lines, mode]
      additionalProperties: false
      dependentRequired: {insured: [value_cents]}
      $defs:
        line:
          type: object
          required: [sku, quantity]
          properties:
            sku: {type: string, pattern: '^[A-Z]{2}-\d$'}
            quantity: {type: integer, minimum: 1}
            fragile: {type: boolean}
            padding_mm: {anyOf: [{type: number, exclusiveMinimum: 0}, {type: "null"}]}
      properties:
        lines: {type: array, minItems: 1, items: {$ref: '#/$defs/line'}}
        mode: {enum: [road, air, sea]}
        orders: {type: array, uniqueItems: true, items: {type: integer}}
        floor: {type: integer}
        code: {type: string}
        insured: {type: boolean}
        value_cents: {type: integer, multipleOf: 50}
        note: {type: string}
        tags: {type: array, items: {enum: [hot, cold]}}
        window: {type: object, properties: {opens: {type: string}, closes: {type: string}}}
        steps: {type: array, items: {type: number}}
    rules:
      - {name: known-sku, catalog: {lines.sku: skus}}
      - {name: known-floor, catalog: {floor: floors}}
      - {name: known-code, catalog: {code: codes}}
      - {name: padded, when: {lines.fragile: true, mode: [air, sea]}, require: [lines.padding_mm]}
      - {name: hot-noted, when: {tags: hot}, require: [note]}
      - {name: seen, from: {orders: find_orders.id}}
      - {name: looked, when: {mode: sea}, after: find_orders}
      - {name: once-a-code, unique: [code]}
      - {name: once-a-note, unique: [note]}
      - {name: window, ordered: [window.opens, window.closes]}
      - {name: rising, ordered: [steps], strict: true}
      - {name: small-lines, assert: "args.lines.all(l, l.quantity <= 40)"}
      - {name: few-lines, assert: size(args.lines) < 6}
      - {name: plain-note, assert: "!has(args.note) || !args.note.startsWith('URGENT')"}
      - {name: cover, assert: "!has(args.value_cents) || args.value_cents <= 12345 || args.mode != 'air'"}
      - {name: not-too-often, assert: "history.filter(c, c.tool == 'ship').size() < 3"}
    result:
      version: v3
      schema: {type: object, required: [mode], properties: {mode: {type: string}, skus: {type: array, items: {type: string}}, days: {type: integer}}}
      rules:
        - {name: same-mode, echo: {mode: mode}}
        - {name: same-skus, echo: {skus: lines.sku}}
        - {name: meant, intent: [mode, floor]}
        - {name: soon, assert: result.days <= 9}
      failures: {soon: {max_attempts: 2}, schema: escalate, busy: {max_attempts: 3}, same-mode: {max_attempts: 1}}
  - name: mix
    parameters:
      type: object
      required: [a, b, c, d]
      properties: {a: {type: integer}, b: {type: integer}, c: {type: integer}, d: {type: integer}}
    rules:
      - {name: all-large, assert: args.a > 5 && args.b > 5 && args.c > 5 && args.d > 5}
      - {name: sum, assert: args.a + args.b <= 100}
