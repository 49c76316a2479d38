openapi: 3.1.0
info: { title: Library API, version: "1", description: Books and their reviews }
servers:
  - url: https://{host}/library/{version}
    variables: { host: { default: api.library.example }, version: { default: v2 } }

paths:
  /books:
    get:
      operationId: listBooks
      parameters:
        - { name: genre, in: query, schema: { $ref: "#/components/schemas/Genre" } }
        - { name: sort, in: query, schema: { type: string } }
        - { name: page, in: query, schema: { type: integer, default: 1 } }
        - { name: per_page, in: query, schema: { type: integer, default: 2, maximum: 50 } }
      responses:
        200:
          description: A page of books
          content:
            application/json:
              schema:
                type: object
                required: [results, count, next]
                properties:
                  results: { type: array, items: { $ref: "#/components/schemas/Book" } }
                  count: { type: integer }
                  next: { type: [string, "null"], format: uri }
    post:
      operationId: addBook
      requestBody: { $ref: "#/components/requestBodies/Book" }
      responses:
        201: { $ref: "#/components/responses/Book" }
        400: { $ref: "#/components/responses/Problem" }
  /books/{bookId}:
    parameters: [{ name: bookId, in: path, required: true, schema: { type: integer } }]
    get:
      operationId: getBook
      responses:
        200: { $ref: "#/components/responses/Book" }
        404: { $ref: "#/components/responses/Problem" }
    put:
      operationId: replaceBook
      requestBody: { $ref: "#/components/requestBodies/Book" }
      responses:
        200: { $ref: "#/components/responses/Book" }
    delete:
      operationId: removeBook
      responses:
        204: { description: Removed }
  /books/recommended:
    get:
      operationId: recommendBook
      responses:
        200: { $ref: "#/components/responses/Book" }
  /books/{bookId}/lend:
    post:
      operationId: lendBook
      responses:
        200: { $ref: "#/components/responses/Book" }
  /books/{bookId}/reviews:
    get:
      responses:
        200:
          description: All its reviews
          content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/Review" } } } }
    post:
      requestBody:
        content:
          application/json:
            schema: { type: object, properties: { review: { $ref: "#/components/schemas/Review" } } }
      responses:
        201:
          description: The review
          content:
            application/json:
              schema: { type: object, properties: { data: { $ref: "#/components/schemas/Review" } } }

components:
  securitySchemes:
    key: { type: apiKey, in: header, name: X-Library-Key }
  requestBodies:
    Book: { content: { application/json: { schema: { $ref: "#/components/schemas/NewBook" } } } }
  responses:
    Book: { description: The book, content: { application/json: { schema: { $ref: "#/components/schemas/Book" } } } }
    Problem:
      description: What went wrong
      content:
        application/problem+json:
          schema:
            type: object
            required: [status, detail]
            properties: { status: { type: integer }, detail: { type: string } }
  schemas:
    Genre: { type: string, enum: [fiction, history, science] }
    NewBook:
      type: object
      required: [title]
      properties:
        title: { type: string, minLength: 1 }
        genre: { $ref: "#/components/schemas/Genre" }
        copies: { type: integer, minimum: 0, default: 1 }
        subtitle: { type: [string, "null"] }
        shelf: { $ref: "#/components/schemas/Shelf" }
        edition:
          oneOf:
            - { type: object, required: [pages], properties: { pages: { type: integer } } }
            - { type: object, required: [minutes], properties: { minutes: { type: integer } } }
    Book:
      allOf:
        - $ref: "#/components/schemas/NewBook"
        - type: object
          required: [id, added_by, created_at]
          properties:
            id: { type: integer }
            added_by: { type: string }
            created_at: { type: string, format: date-time }
    Shelf:
      type: object
      properties:
        label: { type: string }
        parent: { $ref: "#/components/schemas/Shelf" }
    Review:
      type: object
      required: [id, stars]
      properties:
        id: { type: string, format: uuid, readOnly: true }
        stars: { type: integer, minimum: 1, maximum: 5 }
        email: { type: string, format: email, writeOnly: true }
