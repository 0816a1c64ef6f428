// The API's documentation. A request tried here goes without the session, as a program's would.

const page = document.getElementById("api");

SwaggerUIBundle({
  domNode: page,
  url: page.dataset.schema,
  validatorUrl: null,
  defaultModelsExpandDepth: 0,
  requestInterceptor(request) {
    if (request.loadSpec) return request;
    request.credentials = "omit";
    const token = request.headers.Authorization?.trim();
    if (token && !token.includes(" ")) request.headers.Authorization = `Token ${token}`;
    return request;
  },
});
