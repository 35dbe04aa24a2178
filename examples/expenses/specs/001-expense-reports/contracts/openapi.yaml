openapi: 3.1.0
info: {title: Expense reports, version: 1.0.0}
security: [{token: []}]

paths:
  /users:
    post:
      summary: Sign up
      security: []
      requestBody: {$ref: "#/components/requestBodies/Credentials"}
      responses:
        "201": {$ref: "#/components/responses/Token"}
        4XX: {$ref: "#/components/responses/Refusal"}
  /login:
    post:
      summary: Log in
      security: []
      requestBody: {$ref: "#/components/requestBodies/Credentials"}
      responses:
        "200": {$ref: "#/components/responses/Token"}
        4XX: {$ref: "#/components/responses/Refusal"}
  /reports:
    get:
      summary: List the caller's reports
      responses:
        "200":
          description: The reports, oldest first
          content:
            application/json:
              schema: {type: array, items: {$ref: "#/components/schemas/Report"}}
        4XX: {$ref: "#/components/responses/Refusal"}
    post:
      summary: Start a report
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties:
                title: {type: string, pattern: '^[^\x00-\x1f]{1,80}$'}
      responses:
        "201": {$ref: "#/components/responses/Report"}
        4XX: {$ref: "#/components/responses/Refusal"}
  /reports/{report}:
    parameters: [{$ref: "#/components/parameters/report"}]
    get:
      summary: Read a report
      responses:
        "200": {$ref: "#/components/responses/Report"}
        4XX: {$ref: "#/components/responses/Refusal"}
  /reports/{report}/expenses:
    parameters: [{$ref: "#/components/parameters/report"}]
    post:
      summary: Add an expense
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [cents]
              properties:
                cents: {$ref: "#/components/schemas/Cents"}
      responses:
        "201":
          description: The new expense
          content:
            application/json:
              schema: {$ref: "#/components/schemas/Expense"}
        4XX: {$ref: "#/components/responses/Refusal"}
  /reports/{report}/expenses/{expense}:
    parameters:
      - {$ref: "#/components/parameters/report"}
      - {name: expense, in: path, required: true, schema: {type: integer}}
    delete:
      summary: Remove an expense
      responses:
        "204": {description: The expense is gone}
        4XX: {$ref: "#/components/responses/Refusal"}
  /reports/{report}/submit:
    parameters: [{$ref: "#/components/parameters/report"}]
    post:
      summary: Submit a report
      responses:
        "200": {$ref: "#/components/responses/Report"}
        4XX: {$ref: "#/components/responses/Refusal"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  parameters:
    report: {name: report, in: path, required: true, schema: {type: integer}}
  requestBodies:
    Credentials:
      required: true
      content:
        application/json:
          schema:
            type: object
            required: [name, password]
            properties:
              name: {type: string, pattern: "^[a-z]{1,20}$"}
              password: {type: string, minLength: 8}
  responses:
    Token:
      description: A token for the Authorization header
      content:
        application/json:
          schema:
            type: object
            required: [token]
            additionalProperties: false
            properties:
              token: {type: string}
    Report:
      description: The report as it now is
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Report"}
    Refusal:
      description: Why nothing was done
      content:
        application/json:
          schema: {type: object, required: [detail]}
  schemas:
    Cents: {type: integer, minimum: 1, maximum: 500000}
    Expense:
      type: object
      required: [id, cents]
      properties:
        id: {type: integer}
        cents: {$ref: "#/components/schemas/Cents"}
    Report:
      type: object
      required: [id, title, submitted, expenses, total]
      properties:
        id: {type: integer}
        title: {type: string}
        submitted: {type: boolean}
        expenses: {type: array, items: {$ref: "#/components/schemas/Expense"}}
        total: {type: integer, minimum: 0}
