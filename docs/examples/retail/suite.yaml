# A shop's policy for its support agent, to check logs against:
#
#   callpact check --suite docs/examples/retail conversations.jsonl
#
# Each line of the log carries its tools, so no schema is repeated here.
callpact: 1

entities:                                # what results show, and calls name
  order: {key: order_id}
  product: {key: product_id, from: get_product_details}
  variant: {key: item_id, by: new_item_ids, from: get_product_details}
  account: {key: user_id, from: [get_user_details, modify_user_address]}
  wallet: {key: id, by: payment_method_id, from: [get_user_details, modify_user_address]}

let:
  customer: "has(last.find_user_id_by_email) ? last.find_user_id_by_email : last.find_user_id_by_name_zip"
  first_payment: order.payment_history[0]
  by_gift_card: args.payment_method_id.startsWith('gift_card')
  old_items: args.item_ids.map(id, order.items.filter(item, item.item_id == id)[0])
  extra_cost: sum(variant.map(v, v.price)) - sum(old_items.map(item, item.price))

x-changes: &changes ["cancel_*", "modify_*", "return_*", "exchange_*"]
x-swaps: &swaps [modify_pending_order_items, exchange_delivered_order_items]

rules:
  # Know who the customer is, and serve nobody else.
  - name: identify-the-customer-first
    tools: [get_user_details, get_order_details, "cancel_*", "modify_*", "return_*", "exchange_*"]
    after: [find_user_id_by_email, find_user_id_by_name_zip]
  - name: only-the-customers-account
    assert: args.user_id == customer && seen.account.all(id, id == customer)
  - name: only-the-customers-orders
    tools: *changes
    assert: order.user_id == customer

  # Make nothing up, and change nothing without a yes.
  - {name: no-invented-ids, grounded: ids}
  - {name: ask-before-changing, tools: *changes, confirmed: true}
  - {name: read-the-order-first, tools: *changes, after: get_order_details, same: order_id}

  # Until it ships, an order can be changed or cancelled. Once it has arrived, it can be sent back.
  - {name: still-pending, tools: ["cancel_*", "modify_*"], state: {order.status: pending}}
  - {name: already-delivered, tools: ["return_*", "exchange_*"], state: {order.status: delivered}}

  # Items come from the order, and money from the customer's own means of payment.
  - name: items-are-in-the-order
    assert: >-
      args.item_ids.all(id,
        size(args.item_ids.filter(other, other == id)) <= size(order.items.filter(item, item.item_id == id)))
  - name: payment-method-on-file
    from:
      payment_method_id: [get_user_details.payment_methods, get_order_details.payment_history.payment_method_id]

  # A swap happens once. It trades each item for another variant of its product, which must be in stock.
  - {name: one-swap-for-an-order, tools: *swaps, unique: order_id}
  - name: one-new-item-for-each-old
    tools: *swaps
    assert: size(args.item_ids) > 0 && size(args.item_ids) == size(args.new_item_ids)
  - name: new-item-differs
    tools: *swaps
    assert: args.item_ids.all(i, id, args.new_item_ids[?i] != optional.of(id))
  - name: new-item-is-the-same-product
    tools: *swaps
    assert: old_items.all(i, item, args.new_item_ids[i] in seen.product[item.product_id].variants)
  - {name: new-item-in-stock, tools: *swaps, state: {variant.available: true}}
  - name: gift-card-covers-the-difference
    tools: *swaps
    assert: "!by_gift_card || extra_cost <= 0 || extra_cost <= wallet.balance"
  # Announce nothing that was not done.
  - name: really-cancelled
    tools: [cancel_pending_order]
    claims: /(?i)\b(has|have) been successfully cancell?ed/

tools:
  - name: modify_pending_order_payment
    rules:
      - {name: another-payment-method, assert: args.payment_method_id != first_payment.payment_method_id}
      - {name: gift-card-covers-the-order, assert: "!by_gift_card || first_payment.amount <= wallet.balance"}

  - name: return_delivered_order_items
    rules:
      - name: refund-as-paid-or-to-a-gift-card
        assert: by_gift_card || args.payment_method_id == first_payment.payment_method_id
