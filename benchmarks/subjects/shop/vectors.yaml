targets:
  main: {serve: node app.js}
vectors:
  - id: buy
    steps:
      - &mug {request: POST /products, input: {price: 1250, stock: 5}, status: 201, output: {id: $mug, price: 1250, stock: 5}}
      - {request: POST /products, input: {price: 3000, stock: 2}, output: {id: $pot, price: 3000, stock: 2}}
      - &lena {request: POST /session, input: {name: lena}, status: 204}
      - request: POST /cart
        input: {lines: [{product: $mug, count: 2}, {product: $pot, count: 1}]}
        output: {lines: [{product: $mug, count: 2}, {product: $pot, count: 1}], total: 5500}
      - {request: POST /orders, status: 201, output: {id: $order, total: 5500}}
      - {request: GET /products/$mug, output: {id: $mug, price: 1250, stock: 3}}
      - &empty {request: GET /cart, output: {lines: [], total: 0}}
  - id: cancel
    steps:
      - *mug
      - *lena
      - &one {request: POST /cart, input: {lines: [{product: $mug, count: 1}]}}
      - {request: POST /orders, output: {id: $order, total: 1740}}
      - {request: DELETE /orders/$order, status: 204}
      - {request: GET /products/$mug, output: {id: $mug, price: 1250, stock: 5}}
  - id: too-few-in-stock
    steps:
      - *mug
      - *lena
      - {request: POST /cart, input: {lines: [{product: $mug, count: 9}]}}
      - {request: POST /orders, status: 409}
      - {request: DELETE /products/$mug, status: 204}
      - *empty
  - id: each-has-a-cart
    steps:
      - {request: GET /cart, status: 401}
      - *mug
      - *lena
      - *one
      - {request: POST /session, input: {name: kofi}}
      - *empty
