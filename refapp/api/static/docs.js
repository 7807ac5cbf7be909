// A file of its own, since the Content-Security-Policy allows no inline script.
SwaggerUIBundle({ url: "swagger.json", dom_id: "#swagger-ui", validatorUrl: null, tryItOutEnabled: true });
