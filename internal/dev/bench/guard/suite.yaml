callpact: 1
catalogs:
  reasons: [damaged, late]
entities:
  order: {key: order_id}
tools:
  - name: refund
    parameters:
      type: object
      properties: {order_id: {type: string}, cents: {type: integer}, reason: {type: string}}
      required: [order_id, cents, reason]
    rules:
      - {grounded: ids}
      - {catalog: {reason: reasons}}
      - {unique: order_id}
      - {state: {order.status: delivered}}
      - {name: in-full, assert: args.cents == order.total}
