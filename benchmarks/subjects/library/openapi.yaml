openapi: 3.0.3
info: {title: Library, version: '1'}
paths:
  /books:
    post:
      operationId: addBook
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [title]
              properties: {title: {type: string, minLength: 1, example: Emma}}
      responses:
        '201':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Book'}}}
          links:
            getBook: {operationId: getBook, parameters: {id: $response.body#/id}}
            hold: {operationId: hold, parameters: {id: $response.body#/id}}
            lend: {operationId: lend, requestBody: {book: $response.body#/id}}
        '422': {$ref: '#/components/responses/Refused'}
  /books/{id}:
    get:
      operationId: getBook
      parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
      responses:
        '200':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Book'}}}
          links: {getMember: {operationId: getMember, parameters: {id: $response.body#/holds/0}}}
        '404': {$ref: '#/components/responses/Refused'}
  /members:
    post:
      operationId: join
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties: {name: {type: string, minLength: 1, example: Noor}}
      responses:
        '201':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Member'}}}
          links:
            getMember: {operationId: getMember, parameters: {id: $response.body#/id}}
            leave: {operationId: leave, parameters: {id: $response.body#/id}}
            hold: {operationId: hold, requestBody: {member: $response.body#/id}}
            lend: {operationId: lend, requestBody: {member: $response.body#/id}}
        '422': {$ref: '#/components/responses/Refused'}
  /members/{id}:
    get:
      operationId: getMember
      parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
      responses:
        '200':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Member'}}}
        '404': {$ref: '#/components/responses/Refused'}
    delete:
      operationId: leave
      parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
      responses:
        '204':
          description: Done
          links: {getMember: {operationId: getMember, parameters: {id: $request.path.id}}}
        '404': {$ref: '#/components/responses/Refused'}
        '409': {$ref: '#/components/responses/Refused'}
  /books/{id}/holds:
    post:
      operationId: hold
      parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [member]
              properties: {member: {type: string, format: uuid}}
      responses:
        '201':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Book'}}}
          links:
            lend:
              operationId: lend
              requestBody: {book: $response.body#/id, member: $request.body#/member}
        '404': {$ref: '#/components/responses/Refused'}
        '409': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Refused'}
  /loans:
    post:
      operationId: lend
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [book, member, on]
              properties:
                book: {type: string, format: uuid}
                member: {type: string, format: uuid}
                on: {$ref: '#/components/schemas/Day'}
      responses:
        '201':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Loan'}}}
          links:
            renew: {operationId: renew, parameters: {id: $response.body#/id}}
            takeBack: {operationId: takeBack, parameters: {id: $response.body#/id}}
        '404': {$ref: '#/components/responses/Refused'}
        '409': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Refused'}
  /loans/{id}/renewal:
    post:
      operationId: renew
      parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
      responses:
        '200':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Loan'}}}
          links: {takeBack: {operationId: takeBack, parameters: {id: $response.body#/id}}}
        '404': {$ref: '#/components/responses/Refused'}
        '409': {$ref: '#/components/responses/Refused'}
  /loans/{id}/return:
    post:
      operationId: takeBack
      parameters: [{name: id, in: path, required: true, schema: {type: string, format: uuid}}]
      requestBody:
        required: true
        content:
          application/json:
            schema: {type: object, required: [on], properties: {on: {$ref: '#/components/schemas/Day'}}}
      responses:
        '200':
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [fine]
                properties: {fine: {type: integer, minimum: 0, maximum: 500}}
        '404': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Refused'}
components:
  schemas:
    Book:
      type: object
      required: [id, title, holds]
      properties:
        id: {type: string, format: uuid}
        title: {type: string, minLength: 1}
        holds: {type: array, items: {type: string, format: uuid}, uniqueItems: true}
    Member:
      type: object
      required: [id, name, owes]
      properties:
        id: {type: string, format: uuid}
        name: {type: string, minLength: 1}
        owes: {type: integer, minimum: 0}
    Loan:
      type: object
      required: [id, book, member, due]
      properties:
        id: {type: string, format: uuid}
        book: {type: string, format: uuid}
        member: {type: string, format: uuid}
        due: {type: string, format: date}
    Day: {type: string, format: date, pattern: ^20, example: '2026-03-02'}
  responses:
    Refused:
      description: Refused
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties: {error: {type: string, minLength: 1}}
