# Each kind that reads the conversation, for tools without schemas. Each rule can be broken alone.
callpact: 1
entities:
  order: {key: order_id}
  product: {key: product_id, from: get_product}
  payee: {key: user_id, by: payee_id}
let:
  paid: sum(args.payments.map(p, p.amount))
rules:
  - {name: no-invented-ids, grounded: ids}
  - {name: ask-first, tools: ["cancel_*"], confirmed: true}
  - {name: one-at-a-time, tools: [search], turn: {max_calls: 2}}
  - {name: quiet, tools: ["wipe_*"], turn: {text: false}}
tools:
  - name: cancel_order
    rules:
      - {name: signed-in, after: [find_by_email, find_by_zip]}
      - {name: pending, state: {order.status: [pending, held]}}
      - {name: own-card, from: {card: [get_user.cards.*.number, $user]}}
      - {name: not-shipped, not_after: [ship], same: [order_id]}
      - {name: own-order, assert: order.user_id == last.whoami}
  - name: pay
    rules:
      - {name: in-full, assert: paid == order.total}
      - {name: active-payee, state: {payee.active: true}}
      - {name: in-stock, assert: "order.items.all(i, seen.product[i.product_id].variants[i.item_id].available)"}
      - {name: receipt, then: send_receipt, same: [order_id]}
  - name: refund
    rules:
      - {name: capped, total: {cents: 5000}, same: [account]}
      - {name: few, at_most: 3}
      - {name: word, confirmed: "/(?i)^(confirm|approve)\\b/"}
      - {name: known-region, from: {region: $system}}
      - {name: asked-for, assert: "messages.exists(m, m.role == 'user' && m.text.contains('money back'))"}
  - name: search
    rules:
      - {name: no-loops, no_repeat: true}
      - {name: their-words, grounded: [query]}
      - {name: really-found, claims: /I found it/}
