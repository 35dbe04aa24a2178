targets:
  main: {serve: python -S app.py}
vectors:
  - id: return-late
    steps:
      - &emma {request: POST /books, input: {title: Emma}, status: 201, output: {id: $emma, title: Emma, holds: []}}
      - &noor {request: POST /members, input: {name: Noor}, status: 201, output: {id: $noor, name: Noor, owes: 0}}
      - &lend
        request: POST /loans
        input: {book: $emma, member: $noor, "on": "2026-03-02"}
        output: {id: $loan, book: $emma, member: $noor, due: "2026-03-16"}
      - {request: POST /loans/$loan/return, input: {"on": "2026-03-19"}, output: {fine: 75}}
      - {request: GET /members/$noor, output: {id: $noor, name: Noor, owes: 75}}
  - id: renew
    steps:
      - *emma
      - *noor
      - *lend
      - {request: POST /loans/$loan/renewal, output: {id: $loan, book: $emma, member: $noor, due: "2026-03-30"}}
      - {request: POST /loans/$loan/return, input: {"on": "2026-03-25"}, output: {fine: 0}}
      - {request: POST /loans/$loan/renewal, status: 404}
  - id: wait-for-a-book
    steps:
      - *emma
      - *noor
      - *lend
      - {request: POST /members, input: {name: Piet}, output: {id: $piet, name: Piet, owes: 0}}
      - {request: POST /loans, input: {book: $emma, member: $piet, "on": "2026-03-05"}, status: 409}
      - {request: POST /books/$emma/holds, input: {member: $piet}, output: {id: $emma, title: Emma, holds: [$piet]}}
      - {request: POST /loans/$loan/renewal, status: 409}
      - {request: POST /loans/$loan/return, input: {"on": "2026-03-10"}}
      - {request: POST /loans, input: {book: $emma, member: $noor, "on": "2026-03-11"}, status: 409}
      - {request: POST /loans, input: {book: $emma, member: $piet, "on": "2026-03-11"}, status: 201}
      - {request: GET /books/$emma, output: {id: $emma, title: Emma, holds: []}}
  - id: leave
    steps:
      - *emma
      - *noor
      - *lend
      - {request: DELETE /members/$noor, status: 409}
      - {request: POST /loans/$loan/return, input: {"on": "2026-03-10"}}
      - {request: DELETE /members/$noor, status: 204}
      - {request: GET /members/$noor, status: 404}
