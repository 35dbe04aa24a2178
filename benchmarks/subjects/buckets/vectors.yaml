targets:
  main: {serve: python -S app.py}
vectors:
  - id: write-and-overwrite
    steps:
      - &notes {request: PUT /buckets/notes, input: {quota: 20}, output: {name: notes, quota: 20, used: 0}}
      - &plan {request: PUT /buckets/notes/items/plan, input: {text: draft}, output: {key: plan, text: draft, version: 1}}
      - {request: PUT /buckets/notes/items/plan, input: {text: approved}, output: {key: plan, text: approved, version: 2}}
      - {request: GET /buckets/notes/items/plan, output: {key: plan, text: approved, version: 2}}
      - {request: GET /buckets/notes, output: {name: notes, quota: 20, used: 8}}
  - id: keep-to-the-quota
    steps:
      - *notes
      - *plan
      - {request: PUT /buckets/notes/items/essay, input: {text: far too long to fit in}, status: 409}
      - {request: PUT /buckets/notes, input: {quota: 3}, status: 409}
  - id: page-through-keys
    steps:
      - *notes
      - {request: PUT /buckets/notes/items/agenda, input: {text: talk}}
      - {request: PUT /buckets/notes/items/essay, input: {text: tbd}}
      - *plan
      - {request: "GET /buckets/notes/items?limit=2", output: {keys: [agenda, essay], more: true}}
      - {request: "GET /buckets/notes/items?limit=2&after=essay", output: {keys: [plan], more: false}}
  - id: move-and-delete
    steps:
      - *notes
      - *plan
      - {request: PUT /buckets/archive, input: {quota: 10}}
      - {request: DELETE /buckets/notes, status: 409}
      - {request: POST /buckets/notes/items/plan/move, input: {to: archive}, output: {key: plan, text: draft, version: 1}}
      - {request: GET /buckets/notes/items/plan, status: 404}
      - {request: DELETE /buckets/archive/items/plan, status: 204}
      - {request: DELETE /buckets/archive, status: 204}
      - {request: GET /buckets/archive, status: 404}
