# Every keyword that can be broken, once.
callpact: 1
tools:
  - name: everything
    parameters:
      type: object
      required: [id]
      additionalProperties: false
      dependentRequired: {card: [id, expiry]}
      if: {required: [kind], properties: {kind: {const: b}}}
      then: {required: [expiry]}
      $defs:
        tree: {type: object, required: [children], properties: {children: {type: array, items: {$ref: '#/$defs/tree'}}}}
      properties:
        id: {type: string, format: uuid}
        card: {type: string, pattern: '^\d{4}( \d{4}){3}$'}
        expiry: {type: string, format: date}
        kind: {enum: [a, b]}
        fixed: {const: 3}
        name: {type: string, minLength: 2, maxLength: 9, pattern: '^[a-z]+$'}
        password: {type: string, pattern: '^(?=.*[A-Z])(?=.*\d).{8,}$'}
        price: {type: number, exclusiveMinimum: 0, exclusiveMaximum: 10, multipleOf: 0.25}
        big: {allOf: [{type: integer, minimum: 9007199254740993}, {maximum: 9007199254740999}]}
        maybe: {anyOf: [{type: integer, maximum: 5}, {type: "null"}]}
        either: {oneOf: [{type: integer}, {type: number, minimum: 10}]}
        pet:
          oneOf:
            - {type: object, required: [is, lives], properties: {is: {const: cat}, lives: {type: integer, maximum: 9}}}
            - {type: object, required: [is], properties: {is: {const: dog}}}
        user: {type: string, not: {const: root}}
        list: {type: array, minItems: 2, maxItems: 12, uniqueItems: true, items: {type: string}}
        pair: {type: array, prefixItems: [{type: string}, {type: integer}], items: false}
        some: {type: array, items: {type: integer}, contains: {minimum: 50}}
        few: {type: array, items: {type: integer}, contains: {const: 0}, minContains: 2, maxContains: 3}
        labels: {type: object, minProperties: 1, maxProperties: 2, propertyNames: {maxLength: 8}, additionalProperties: {type: string}}
        headers: {type: object, patternProperties: {'^x-': {type: integer}}, properties: {gone: false}}
        tree: {$ref: '#/$defs/tree'}
  - name: closed
    parameters: {allOf: [{type: object, properties: {a: {type: string}}}], unevaluatedProperties: false}
