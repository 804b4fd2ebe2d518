//! Keeps other sites out, and finds out who is visiting.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Request};
use axum::http::request::Parts;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Method, StatusCode, Uri, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use axum_extra::extract::CookieJar;
use semsweep_proto::{Client, IdentifyRequest, Identity, Progress, Role};

use super::Shared;
use super::address::Address;
use super::fault::Fault;
use super::pages::sign_in;

pub const COOKIE: &str = "semsweep_token";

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

fn text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}

fn host<'a>(uri: &'a Uri, headers: &'a HeaderMap) -> &'a str {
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

/// A request from someone who may read.
pub struct Visit {
    pub(super) shared: Arc<Shared>,
    pub client: Client,
    pub identity: Identity,
    pub address: Address,
}

impl Shared {
    pub(super) async fn admit(&self, token: Option<&str>) -> Result<(Client, Identity), Fault> {
        let client = token.map_or_else(|| Ok(self.visitors.clone()), |token| self.visitors.with_token(token))?;
        let identity =
            client.call(|link| async move { link.tokens().identify(IdentifyRequest {}).await }).await?.into_inner();
        if identity.role() == Role::Worker {
            return Err(Fault::new(StatusCode::FORBIDDEN, "This is a worker's token, which may not read sweeps."));
        }
        Ok((client, identity))
    }

    /// A site can point a name of its own at this address. It gets no cookie that way, but an open store needs none.
    fn is_own_name(&self, host: &str) -> bool {
        host.parse::<Authority>().is_ok_and(|authority| {
            let name = authority.host().trim_matches(['[', ']']);
            name.parse::<IpAddr>().is_ok()
                || name == "localhost"
                || self.hosts.iter().any(|own| own.eq_ignore_ascii_case(name))
        })
    }
}

impl FromRequestParts<Arc<Shared>> for Visit {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, shared: &Arc<Shared>) -> Result<Self, Response> {
        let address =
            Address::parse(parts.uri.path(), parts.uri.query().unwrap_or_default()).map_err(Fault::into_response)?;
        let (jar, bearer) =
            (CookieJar::from_headers(&parts.headers), text(&parts.headers, header::AUTHORIZATION.as_str()));
        let token =
            bearer.and_then(|value| value.strip_prefix("Bearer ")).or(jar.get(COOKIE).map(|cookie| cookie.value()));
        let (client, identity) = shared.admit(token).await.map_err(|fault| match fault.status {
            StatusCode::UNAUTHORIZED => {
                let next = if parts.method == Method::GET { address.to_string() } else { "/".into() };
                sign_in::form(fault.status, &next, token.map(|_| fault.message.as_str()))
            }
            _ => fault.into_response(),
        })?;
        if identity.name.is_empty() && !shared.is_own_name(host(&parts.uri, &parts.headers)) {
            let why = "This dashboard has no tokens, so it answers only to its address and to the names in --web-host.";
            return Err(Fault::new(StatusCode::MISDIRECTED_REQUEST, why).into_response());
        }
        Ok(Self { shared: shared.clone(), client, identity, address })
    }
}

impl Visit {
    /// Of the sweep that the URL names.
    pub async fn progress(&self) -> Result<Progress, Fault> {
        Ok(semsweep_study::status(&self.client, Some(self.address.require("sweep")?))
            .await?
            .sweeps
            .pop()
            .unwrap_or_default())
    }

    pub fn may_manage(&self, owner: &str) -> bool {
        self.identity.role() == Role::Admin || self.identity.role() == Role::Member && self.identity.name == owner
    }
}
