callpact: 1
tools:
  - name: get_order
    parameters: {type: object}
  - name: refund
    parameters: {type: object}
    rules:
      - {name: cap, total: {cents: 100}}
  - name: close_order
    parameters: {type: object}
    rules:
      - {name: looked-up, after: get_order}
  - name: wipe
    parameters: {type: object}
    rules:
      - {name: asked, confirmed: true}
  - name: run_sql
    rules:
      - {name: reads-only, assert: args.input.startsWith("SELECT")}
    parameters: {type: object}
  - name: transfer_to_vault
    parameters: {type: object}
    rules:
      - {name: looked-up, after: get_order}
