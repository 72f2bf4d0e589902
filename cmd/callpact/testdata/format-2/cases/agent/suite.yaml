callpact: 1
agent: [test-requests]
services: {shop: SHOP_URL}
stdout: pinned
tools: [{name: refund, result: {schema: {type: object}}}]
cases: [{id: one, prompt: Refund it}]
