//! Finds out who is visiting.

use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{Method, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum_extra::extract::CookieJar;
use maud::{Markup, html};
use semsweep_proto::{Client, Identity, Progress, Role};

use super::address::Address;
use super::fault::Fault;
use super::frame::{self, document};
use super::guard::{host, text};
use super::shared::Shared;

pub const COOKIE: &str = "semsweep_token";

/// A request from someone who may read.
pub struct Visit {
    pub(super) shared: Arc<Shared>,
    pub client: Client,
    pub identity: Identity,
    pub address: Address,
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
                frame::sign_in(fault.status, &next, token.map(|_| fault.message.as_str()))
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
        Ok(semsweep_client::status(&self.client, Some(self.address.require("sweep")?))
            .await?
            .sweeps
            .pop()
            .unwrap_or_default())
    }

    pub fn may_manage(&self, owner: &str) -> bool {
        self.identity.role() == Role::Admin || self.identity.role() == Role::Member && self.identity.name == owner
    }

    pub fn page(&self, title: &str, content: Markup) -> Response {
        document(title, Some(&self.identity), content).into_response()
    }

    /// `tab` is the path of the one that is open.
    pub fn sweep_page(&self, progress: &Progress, tab: &str, content: Markup) -> Response {
        let revision = progress.revision.clone().unwrap_or_default();
        let content = html! {
            h1 { (revision.name) " " small { "by " (revision.owner) ", revision " (revision.number) } }
            nav.tabs aria-label="Sweep" {
                @for (path, name) in [("/sweep", "Progress"), ("/results", "Results"), ("/analysis", "Analysis"), ("/table", "Table"), ("/figure", "Figure")] {
                    a href=(self.address.beside(path, &revision)) aria-current=[(path == tab).then_some("page")] { (name) }
                }
            }
            (content)
        };
        self.page(&revision.to_string(), content)
    }
}
