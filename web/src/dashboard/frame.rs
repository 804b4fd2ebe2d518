//! What every page has around its content.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};
use semsweep_proto::{Identity, Progress};

use super::address::Address;
use super::guard::Visit;

fn document(title: &str, identity: Option<&Identity>, content: Markup) -> Html<String> {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · semsweep" }
                link rel="icon" href="data:,";
                link rel="stylesheet" href="/style.css";
                script src="/live.js" defer {}
            }
            body {
                a.skip href="#content" { "Skip to the content" }
                header {
                    a.brand href="/" { "semsweep" }
                    @if let Some(identity) = identity {
                        nav aria-label="Store" { a href="/" { "Sweeps" } a href="/workers" { "Workers" } }
                        @if !identity.name.is_empty() {
                            form method="post" action="/sign-out" { span { (identity.name) " (" (identity.role()) ")" } button { "Sign out" } }
                        }
                    }
                }
                main #content { (content) }
            }
        }
    };
    Html(page.into_string())
}

/// For someone who may not be signed in.
pub fn bare(status: StatusCode, title: &str, content: Markup) -> Response {
    (status, document(title, None, content)).into_response()
}

pub fn badge(progress: &Progress) -> Markup {
    html! { span class={ "badge " (progress.condition()) } { (progress.condition()) } }
}

/// The browser fetches this part again and again, for as long as it may change.
pub fn live(is_changing: bool, content: Markup) -> Markup {
    html! { div #live data-changing[is_changing] { (content) } }
}

impl Visit {
    pub fn page(&self, title: &str, content: Markup) -> Response {
        document(title, Some(&self.identity), content).into_response()
    }

    /// `tab` is the path of the one that is open.
    pub fn sweep_page(&self, progress: &Progress, tab: &str, content: Markup) -> Response {
        let revision = progress.revision.clone().unwrap_or_default();
        let content = html! {
            h1 { (revision.name) " " small { "by " (revision.owner) ", revision " (revision.number) } }
            nav.tabs aria-label="Sweep" {
                @for (path, name) in [("/sweep", "Progress"), ("/results", "Results"), ("/analysis", "Analysis")] {
                    a href=(Address::of(path, &revision)) aria-current=[(path == tab).then_some("page")] { (name) }
                }
            }
            (content)
        };
        self.page(&revision.to_string(), content)
    }
}
