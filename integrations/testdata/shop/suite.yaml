callpact: 1
catalogs:
  orders: [A-100, A-101]
tools:
  - name: get_order
    parameters: {type: object, properties: {order_id: {type: string}}, required: [order_id]}
    rules:
      - {name: known-order, catalog: {order_id: orders}}
  - name: refund
    parameters: {type: object, properties: {order_id: {type: string}, card: {type: string}}, required: [order_id]}
    rules:
      - {name: looked-up, after: get_order, same: order_id}
      - {name: once, unique: order_id}
      - {name: own-card, from: {card: $system}}
      - {name: few-at-once, turn: {max_calls: 2}}
      - {name: read-back, then: get_order}
