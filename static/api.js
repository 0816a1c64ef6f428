// The API's documentation. Requests tried here use the person's own session.

const page = document.getElementById("api");

SwaggerUIBundle({
  domNode: page,
  url: page.dataset.schema,
  validatorUrl: null,
  defaultModelsExpandDepth: 0,
  requestInterceptor(request) {
    if (request.method && request.method !== "GET") request.headers["X-CSRFToken"] = page.dataset.csrf;
    return request;
  },
});
