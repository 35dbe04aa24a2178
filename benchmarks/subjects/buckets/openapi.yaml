openapi: 3.0.3
info: {title: Buckets, version: '1'}
paths:
  /buckets/{name}:
    put:
      operationId: putBucket
      parameters:
        - name: name
          in: path
          required: true
          schema: {type: string, minLength: 1, example: notes}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [quota]
              properties: {quota: {type: integer, minimum: 1, example: 20}}
      responses:
        '200':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Bucket'}}}
          links:
            getBucket: {operationId: getBucket, parameters: {name: $request.path.name}}
            deleteBucket: {operationId: deleteBucket, parameters: {name: $request.path.name}}
            listItems: {operationId: listItems, parameters: {name: $request.path.name}}
            putItem: {operationId: putItem, parameters: {name: $request.path.name}}
            moveItem: {operationId: moveItem, requestBody: {to: $request.path.name}}
        '404': {$ref: '#/components/responses/Refused'}
        '409': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Refused'}
    get:
      operationId: getBucket
      parameters:
        - name: name
          in: path
          required: true
          schema: {type: string, minLength: 1, example: notes}
      responses:
        '200':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Bucket'}}}
        '404': {$ref: '#/components/responses/Refused'}
    delete:
      operationId: deleteBucket
      parameters:
        - name: name
          in: path
          required: true
          schema: {type: string, minLength: 1, example: notes}
      responses:
        '204':
          description: Done
          links: {getBucket: {operationId: getBucket, parameters: {name: $request.path.name}}}
        '404': {$ref: '#/components/responses/Refused'}
        '409': {$ref: '#/components/responses/Refused'}
  /buckets/{name}/items:
    get:
      operationId: listItems
      parameters:
        - name: name
          in: path
          required: true
          schema: {type: string, minLength: 1, example: notes}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 9999}}
        - {name: after, in: query, schema: {type: string}}
      responses:
        '200':
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [keys, more]
                properties:
                  keys: {type: array, items: {type: string, minLength: 1}}
                  more: {type: boolean}
          links:
            getItem:
              operationId: getItem
              parameters: {name: $request.path.name, key: $response.body#/keys/0}
        '404': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Refused'}
  /buckets/{name}/items/{key}:
    put:
      operationId: putItem
      parameters:
        - name: name
          in: path
          required: true
          schema: {type: string, minLength: 1, example: notes}
        - name: key
          in: path
          required: true
          schema: {type: string, minLength: 1, example: plan}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [text]
              properties: {text: {type: string, minLength: 1, example: draft}}
      responses:
        '200':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Item'}}}
          links:
            getItem:
              operationId: getItem
              parameters: {name: $request.path.name, key: $request.path.key}
            putItem:
              operationId: putItem
              parameters: {name: $request.path.name, key: $request.path.key}
            deleteItem:
              operationId: deleteItem
              parameters: {name: $request.path.name, key: $request.path.key}
            moveItem:
              operationId: moveItem
              parameters: {name: $request.path.name, key: $request.path.key}
            listItems: {operationId: listItems, parameters: {name: $request.path.name}}
            putBucket: {operationId: putBucket, parameters: {name: $request.path.name}}
        '404': {$ref: '#/components/responses/Refused'}
        '409': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Refused'}
    get:
      operationId: getItem
      parameters:
        - name: name
          in: path
          required: true
          schema: {type: string, minLength: 1, example: notes}
        - name: key
          in: path
          required: true
          schema: {type: string, minLength: 1, example: plan}
      responses:
        '200':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Item'}}}
        '404': {$ref: '#/components/responses/Refused'}
    delete:
      operationId: deleteItem
      parameters:
        - name: name
          in: path
          required: true
          schema: {type: string, minLength: 1, example: notes}
        - name: key
          in: path
          required: true
          schema: {type: string, minLength: 1, example: plan}
      responses:
        '204':
          description: Done
          links:
            getItem:
              operationId: getItem
              parameters: {name: $request.path.name, key: $request.path.key}
            listItems: {operationId: listItems, parameters: {name: $request.path.name}}
        '404': {$ref: '#/components/responses/Refused'}
  /buckets/{name}/items/{key}/move:
    post:
      operationId: moveItem
      parameters:
        - name: name
          in: path
          required: true
          schema: {type: string, minLength: 1, example: notes}
        - name: key
          in: path
          required: true
          schema: {type: string, minLength: 1, example: plan}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [to]
              properties: {to: {type: string, minLength: 1, example: archive}}
      responses:
        '200':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Item'}}}
          links:
            getItem: {operationId: getItem, parameters: {name: $request.body#/to, key: $request.path.key}}
        '404': {$ref: '#/components/responses/Refused'}
        '409': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Refused'}
components:
  schemas:
    Bucket:
      type: object
      required: [name, quota, used]
      properties:
        name: {type: string, minLength: 1}
        quota: {type: integer, minimum: 1}
        used: {type: integer, minimum: 0}
    Item:
      type: object
      required: [key, text, version]
      properties:
        key: {type: string, minLength: 1}
        text: {type: string, minLength: 1}
        version: {type: integer, minimum: 1}
  responses:
    Refused:
      description: Refused
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties: {error: {type: string, minLength: 1}}
