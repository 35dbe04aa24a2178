targets:
  main: {serve: python -S app.py, database: sqlite}
vectors:
  - id: deposit-and-page
    steps:
      - &ines {request: POST /login, input: {user: ines}, output: {token: $ines}}
      - &open {request: POST /accounts, headers: &as-ines {Authorization: Bearer $ines}, status: 201, output: {id: $main, balance: "0.00"}}
      - &fill {request: POST /accounts/$main/deposits, headers: *as-ines, input: {amount: "50.00"}, output: {id: $main, balance: "50.00"}}
      - {request: POST /accounts/$main/deposits, headers: *as-ines, input: {amount: "12.50"}, output: {id: $main, balance: "62.50"}}
      - {request: GET /accounts/$main/entries, headers: *as-ines, output: ["12.50", "50.00"]}
      - {request: "GET /accounts/$main/entries?limit=1&offset=1", headers: *as-ines, output: ["50.00"]}
  - id: transfer-and-refund
    steps:
      - *ines
      - *open
      - *fill
      - &omar {request: POST /login, input: {user: omar}, output: {token: $omar}}
      - {request: POST /accounts, headers: &as-omar {Authorization: Bearer $omar}, output: {id: $his, balance: "0.00"}}
      - {request: POST /transfers, headers: *as-ines, input: {from: $main, to: $his, amount: "80.00"}, status: 409}
      - {request: POST /transfers, headers: *as-ines, input: {from: $main, to: $his, amount: "20.00"}, status: 201, output: {id: $rent}}
      - {request: GET /accounts, headers: *as-omar, output: [{id: $his, balance: "20.00"}]}
      - {request: POST /transfers/$rent/refund, headers: *as-omar, status: 204}
      - {request: GET /accounts, headers: *as-ines, output: [{id: $main, balance: "50.00"}]}
  - id: close-only-an-empty-account
    steps:
      - *ines
      - *open
      - *fill
      - {request: DELETE /accounts/$main, headers: *as-ines, status: 409}
      - {request: POST /accounts, headers: *as-ines, output: {id: $spare, balance: "0.00"}}
      - {request: DELETE /accounts/$spare, headers: *as-ines, status: 204}
      - {request: GET /accounts, headers: *as-ines, output: [{id: $main, balance: "50.00"}]}
  - id: strangers-stay-out
    steps:
      - *ines
      - *open
      - *omar
      - {request: GET /accounts/$main/entries, headers: *as-omar, status: 403}
      - {request: POST /logout, headers: *as-ines, status: 204}
      - {request: GET /accounts, headers: *as-ines, status: 401}
