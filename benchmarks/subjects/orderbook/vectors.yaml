targets:
  main: {call: "app.js:OrderBook"}
vectors:
  - id: best-price-first
    steps:
      - {method: place, input: [ivo, sell, 102, 5], output: {id: $dear, fills: []}}
      - {method: place, input: [ivo, sell, 101, 5], output: {id: $cheap, fills: []}}
      - method: place
        input: [mei, buy, 103, 8]
        output: {id: $buy, fills: [{order: $cheap, price: 101, size: 5}, {order: $dear, price: 102, size: 3}]}
      - {method: quote, output: {bid: null, ask: 102}}
  - id: resize-and-cancel
    steps:
      - {method: place, input: [mei, buy, 99, 10], output: {id: $bid, fills: []}}
      - {method: resize, input: [mei, $bid, 4]}
      - {method: cancel, input: [ivo, $bid], raises: Error}
      - {method: cancel, input: [mei, $bid], output: 4}
      - {method: quote, output: {bid: null, ask: null}}
  - id: refusals
    steps:
      - {method: place, input: [mei, buy, 99, 0], raises: RangeError}
      - {method: place, input: [mei, buy, 99, 10], output: {id: $bid, fills: []}}
      - {method: place, input: [mei, sell, 98, 2], raises: Error}
      - {method: place, input: [ivo, sell, 98, 2], output: {id: $sale, fills: [{order: $bid, price: 99, size: 2}]}}
