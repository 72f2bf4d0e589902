callpact: 1
rules: [{tools: [refund], after: lookup, same: order}]
tools: [{name: lookup}, {name: refund}]
