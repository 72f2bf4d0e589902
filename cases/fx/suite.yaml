# A currency contract with no cases: it serves `callpact check`. records.jsonl reaches all four dispositions.
callpact: 1
catalogs:
  currencies: [CHF, EUR, GBP, JPY, USD]

tools:
  - name: get_rate
    description: Get today's exchange rate between two currencies. Not for past rates.
    parameters:
      type: object
      required: [sell, buy]
      additionalProperties: false
      properties:
        sell: {type: string, description: The currency that is given.}
        buy: {type: string, description: The currency that is received.}
    rules:
      - {name: known-currency, catalog: {sell: currencies, buy: currencies}}
    result:
      version: 1
      schema:
        type: object
        required: [sell, buy, rate, age_seconds]
        properties:
          sell: {type: string}
          buy: {type: string}
          rate: {type: number, exclusiveMinimum: 0, maximum: 1000}
          age_seconds: {type: integer, minimum: 0}
      rules:
        - {name: same-pair, echo: {sell: sell, buy: buy}}
        - {name: meant-pair, intent: [sell, buy]}
        - {name: fresh, assert: result.age_seconds <= 60}
      failures:
        fresh: {max_attempts: 2, backoff: 1s}
        market_closed: reject
