# Expected values are worked out from spec.md, never copied from the service's replies.
# A name such as $ada or $trip stands for a token or an id that the service chooses.

targets:
  api:
    serve: python -m uvicorn expenses.app:app --port {port}
    ready: /health
    database: postgres
    setup_cmd: alembic upgrade head
    fuzz: 20 # a tenth of the default, to keep the example quick

vectors:
  - id: sign-up-and-log-in
    covers: [US1/AC1, US1/AC2, EDGE-1, FR-001]
    target: api
    steps:
      - {request: POST /users, input: {name: ada, password: analytical}, status: 201, output: {token: $ada}}
      - {request: POST /users, input: {name: ada, password: different}, status: 409}
      - {request: POST /login, input: {name: ada, password: different}, status: 401}
      - {request: POST /login, input: {name: ada, password: analytical}, output: {token: $phone}}
      - {request: GET /reports, headers: {Authorization: Bearer $phone}, output: []}
      - {request: GET /reports, status: 401}

  - id: add-and-remove-expenses
    covers: [US2/AC1, US2/AC2, EDGE-2, FR-002, FR-003, SC-001]
    target: api
    steps:
      - &ada-signs-up {request: POST /users, input: {name: ada, password: analytical}, output: {token: $ada}}
      - &ada-starts-a-report
        request: POST /reports
        headers: &ada {Authorization: Bearer $ada}
        input: {title: Lisbon}
        status: 201
        output: {id: $trip, title: Lisbon, submitted: false, expenses: [], total: 0}
      - &ada-adds-a-taxi
        request: POST /reports/$trip/expenses
        headers: *ada
        input: {cents: 1840}
        status: 201
        output: {id: $taxi, cents: 1840}
      - {request: POST /reports/$trip/expenses, headers: *ada, input: {cents: 500000}, output: {id: $hall, cents: 500000}}
      - {request: POST /reports/$trip/expenses, headers: *ada, input: {cents: 500001}, status: 422}
      - {request: POST /reports/$trip/expenses, headers: *ada, input: {cents: 0}, status: 422}
      - request: GET /reports/$trip
        headers: *ada
        output:
          id: $trip
          title: Lisbon
          submitted: false
          expenses: [{id: $taxi, cents: 1840}, {id: $hall, cents: 500000}]
          total: 501840
      - {request: DELETE /reports/$trip/expenses/$hall, headers: *ada, status: 204}
      - {request: DELETE /reports/$trip/expenses/$hall, headers: *ada, status: 404}
      - &only-the-taxi-is-there
        request: GET /reports/$trip
        headers: *ada
        output: {id: $trip, title: Lisbon, submitted: false, expenses: [{id: $taxi, cents: 1840}], total: 1840}

  - id: submitted-is-final
    covers: [US2/AC3, FR-004]
    target: api
    steps:
      - *ada-signs-up
      - *ada-starts-a-report
      - *ada-adds-a-taxi
      - request: POST /reports/$trip/submit
        headers: *ada
        output: {id: $trip, title: Lisbon, submitted: true, expenses: [{id: $taxi, cents: 1840}], total: 1840}
      - {request: POST /reports/$trip/expenses, headers: *ada, input: {cents: 300}, status: 409}
      - {request: DELETE /reports/$trip/expenses/$taxi, headers: *ada, status: 409}
      - {request: POST /reports/$trip/submit, headers: *ada, status: 409}

  - id: a-colleague-sees-nothing
    covers: [US3/AC1, FR-003, FR-005]
    target: api
    steps:
      - *ada-signs-up
      - *ada-starts-a-report
      - &ben-signs-up {request: POST /users, input: {name: ben, password: lightning}, output: {token: $ben}}
      - request: POST /reports
        headers: &ben {Authorization: Bearer $ben}
        input: {title: Paris}
        output: &paris {id: $paris, title: Paris, submitted: false, expenses: [], total: 0}
      - request: POST /reports
        headers: *ben
        input: {title: London}
        output: &london {id: $london, title: London, submitted: false, expenses: [], total: 0}
      - {request: GET /reports, headers: *ben, output: [*paris, *london]}
      - {request: GET /reports/$trip, headers: *ben, status: 404}

  - id: a-colleague-changes-nothing
    covers: [US3/AC2, FR-005]
    target: api
    steps:
      - *ada-signs-up
      - *ada-starts-a-report
      - *ada-adds-a-taxi
      - *ben-signs-up
      - {request: POST /reports/$trip/expenses, headers: *ben, input: {cents: 300}, status: 404}
      - {request: DELETE /reports/$trip/expenses/$taxi, headers: *ben, status: 404}
      - {request: POST /reports/$trip/submit, headers: *ben, status: 404}
      - *only-the-taxi-is-there
