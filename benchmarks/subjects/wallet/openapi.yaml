openapi: 3.0.3
info: {title: Wallet, version: '1'}
paths:
  /login:
    post:
      operationId: login
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [user]
              properties: {user: {type: string, minLength: 1, example: ines}}
      responses:
        '200':
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [token]
                properties: {token: {type: string, minLength: 1}}
        '422': {$ref: '#/components/responses/Refused'}
  /logout:
    post:
      operationId: logout
      security: [session: []]
      responses: {'204': {description: Done}, '401': {$ref: '#/components/responses/Refused'}}
  /accounts:
    post:
      operationId: open
      security: [session: []]
      responses:
        '201':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}
          links:
            deposit: {operationId: deposit, parameters: {id: $response.body#/id}}
            entries: {operationId: entries, parameters: {id: $response.body#/id}}
            close: {operationId: close, parameters: {id: $response.body#/id}}
            transfer: {operationId: transfer, requestBody: {from: $response.body#/id}}
            transferAgain: {operationId: transfer, requestBody: {to: $response.body#/id}}
        '401': {$ref: '#/components/responses/Refused'}
    get:
      operationId: accounts
      security: [session: []]
      responses:
        '200':
          description: Done
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/Account'}}}
          links:
            transfer:
              operationId: transfer
              requestBody: {from: $response.body#/0/id, to: $response.body#/1/id}
        '401': {$ref: '#/components/responses/Refused'}
  /accounts/{id}:
    delete:
      operationId: close
      security: [session: []]
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        '204':
          description: Done
          links: {entries: {operationId: entries, parameters: {id: $request.path.id}}}
        '401': {$ref: '#/components/responses/Refused'}
        '403': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/Refused'}
        '409': {$ref: '#/components/responses/Refused'}
  /accounts/{id}/deposits:
    post:
      operationId: deposit
      security: [session: []]
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [amount]
              properties: {amount: {$ref: '#/components/schemas/Amount'}}
      responses:
        '201':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Account'}}}
          links:
            entries: {operationId: entries, parameters: {id: $response.body#/id}}
            close: {operationId: close, parameters: {id: $response.body#/id}}
            transfer: {operationId: transfer, requestBody: {from: $response.body#/id}}
        '401': {$ref: '#/components/responses/Refused'}
        '403': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Refused'}
  /accounts/{id}/entries:
    get:
      operationId: entries
      security: [session: []]
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0, maximum: 9999}}
        - {name: offset, in: query, schema: {type: integer, minimum: 0, maximum: 9999}}
      responses:
        '200':
          description: Done
          content:
            application/json: {schema: {type: array, items: {type: string, pattern: '^-?[0-9]+\.[0-9]{2}$'}}}
        '401': {$ref: '#/components/responses/Refused'}
        '403': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Refused'}
  /transfers:
    post:
      operationId: transfer
      security: [session: []]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [from, to, amount]
              properties:
                from: {type: integer}
                to: {type: integer}
                amount: {$ref: '#/components/schemas/Amount'}
      responses:
        '201':
          description: Done
          content:
            application/json: {schema: {type: object, required: [id], properties: {id: {type: integer}}}}
          links: {refund: {operationId: refund, parameters: {id: $response.body#/id}}}
        '401': {$ref: '#/components/responses/Refused'}
        '403': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/Refused'}
        '409': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Refused'}
  /transfers/{id}/refund:
    post:
      operationId: refund
      security: [session: []]
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        '204': {description: Done}
        '401': {$ref: '#/components/responses/Refused'}
        '403': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/Refused'}
        '409': {$ref: '#/components/responses/Refused'}
components:
  schemas:
    Account:
      type: object
      required: [id, balance]
      properties: {id: {type: integer}, balance: {type: string, pattern: '^[0-9]+\.[0-9]{2}$'}}
    Amount:
      type: string
      pattern: ^[0-9]{1,6}\.[0-9]{2}$
      not: {pattern: ^0+\.00$}
      example: '20.00'
  responses:
    Refused:
      description: Refused
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties: {error: {type: string, minLength: 1}}
  securitySchemes: {session: {type: http, scheme: bearer}}
