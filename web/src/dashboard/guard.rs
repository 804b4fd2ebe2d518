//! Keeps other sites out.

use axum::extract::Request;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::fault::Fault;

const HEADERS: [(&str, &str); 6] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'self'; script-src 'self'; connect-src 'self'; img-src data:; \
         form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    ),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-frame-options", "DENY"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

pub fn host<'a>(uri: &'a Uri, headers: &'a HeaderMap) -> &'a str {
    uri.authority().map(Authority::as_str).or(text(headers, "host")).unwrap_or_default()
}

/// Another site may link to a page. It may not fetch one, frame one or send a form.
fn is_from_elsewhere(request: &Request) -> bool {
    let headers = request.headers();
    let is_link = request.method() == Method::GET && text(headers, "sec-fetch-dest") == Some("document");
    match (text(headers, "sec-fetch-site"), text(headers, "origin")) {
        (Some(site), _) => !matches!(site, "same-origin" | "none") && !is_link,
        (None, Some(origin)) => origin.split_once("://").map(|(_, rest)| rest) != Some(host(request.uri(), headers)),
        (None, None) => false,
    }
}

pub async fn screen(request: Request, next: Next) -> Response {
    let mut response = match is_from_elsewhere(&request) {
        true => Fault::new(StatusCode::FORBIDDEN, "Another site may not use this dashboard.").into_response(),
        false => next.run(request).await,
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}
