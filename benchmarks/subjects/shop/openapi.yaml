openapi: 3.0.3
info: {title: Shop, version: '1'}
paths:
  /session:
    post:
      operationId: login
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [name]
              properties: {name: {type: string, minLength: 1, example: lena}}
      responses: {'204': {description: Done}, '422': {$ref: '#/components/responses/Refused'}}
  /products:
    post:
      operationId: addProduct
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [price, stock]
              properties:
                price: {type: integer, minimum: 1, maximum: 1000000, example: 1250}
                stock: {type: integer, minimum: 0, maximum: 1000000, example: 5}
      responses:
        '201':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Product'}}}
          links:
            getProduct: {operationId: getProduct, parameters: {id: $response.body#/id}}
            deleteProduct: {operationId: deleteProduct, parameters: {id: $response.body#/id}}
            fill: {operationId: fill, requestBody: {lines: [{product: $response.body#/id, count: 1}]}}
        '422': {$ref: '#/components/responses/Refused'}
  /products/{id}:
    get:
      operationId: getProduct
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        '200':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Product'}}}
        '404': {$ref: '#/components/responses/Refused'}
    delete:
      operationId: deleteProduct
      parameters: [{name: id, in: path, required: true, schema: {type: integer}}]
      responses:
        '204':
          description: Done
          links:
            getProduct: {operationId: getProduct, parameters: {id: $request.path.id}}
            getCart: {operationId: getCart}
        '404': {$ref: '#/components/responses/Refused'}
  /cart:
    get:
      operationId: getCart
      security: [session: []]
      responses:
        '200':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Cart'}}}
        '401': {$ref: '#/components/responses/Refused'}
    post:
      operationId: fill
      security: [session: []]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [lines]
              properties:
                lines:
                  type: array
                  items:
                    type: object
                    required: [product, count]
                    properties:
                      product: {type: integer, minimum: 0, maximum: 1000000}
                      count: {type: integer, minimum: 1, maximum: 1000000}
      responses:
        '200':
          description: Done
          content: {application/json: {schema: {$ref: '#/components/schemas/Cart'}}}
          links:
            order: {operationId: order}
            deleteProduct: {operationId: deleteProduct, parameters: {id: $response.body#/lines/0/product}}
        '401': {$ref: '#/components/responses/Refused'}
        '404': {$ref: '#/components/responses/Refused'}
        '422': {$ref: '#/components/responses/Refused'}
  /orders:
    post:
      operationId: order
      security: [session: []]
      responses:
        '201':
          description: Done
          content:
            application/json:
              schema:
                type: object
                required: [id, total]
                properties: {id: {type: integer}, total: {type: integer, minimum: 1}}
          links: {cancel: {operationId: cancel, parameters: {id: $response.body#/id}}}
        '401': {$ref: '#/components/responses/Refused'}
        '409': {$ref: '#/components/responses/Refused'}
  /orders/{id}:
    delete:
      operationId: cancel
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
    Product:
      type: object
      required: [id, price, stock]
      properties:
        id: {type: integer}
        price: {type: integer, minimum: 1}
        stock: {type: integer, minimum: 0}
    Cart:
      type: object
      required: [lines, total]
      properties:
        lines:
          type: array
          items:
            type: object
            required: [product, count]
            properties: {product: {type: integer}, count: {type: integer, minimum: 1}}
        total: {type: integer, minimum: 0}
  responses:
    Refused:
      description: Refused
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties: {error: {type: string, minLength: 1}}
  securitySchemes: {session: {type: apiKey, in: cookie, name: sid}}
