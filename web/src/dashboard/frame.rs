//! What every page has around its content.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use maud::{DOCTYPE, Markup, html};
use semsweep_proto::{Identity, Progress};

pub fn document(title: &str, identity: Option<&Identity>, content: Markup) -> Html<String> {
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

/// `next` is where the form leads once its token is accepted.
pub fn sign_in(status: StatusCode, next: &str, fault: Option<&str>) -> Response {
    let content = html! {
        h1 { "Sign in" }
        @if let Some(fault) = fault { p.fault role="alert" { (fault) } }
        form.controls method="post" action="/sign-in" {
            input type="hidden" name="next" value=(next);
            label { "Token" input #token type="password" name="token" size="40" autocomplete="current-password" required autofocus; }
            button.primary { "Sign in" }
        }
        p.note { "An admin makes one with " code { "semsweep token create NAME --role viewer" } "." }
    };
    bare(status, "Sign in", content)
}
