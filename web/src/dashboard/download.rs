//! Files that a page offers.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use maud::Markup;

/// Something as a page shows it, and as a file of each format.
pub struct Download {
    pub markup: Markup,
    pub files: Vec<(&'static str, Vec<u8>)>,
}

/// A browser saves it, and never shows it as a page of this site.
pub fn attachment(stem: &'static str, extension: &'static str, bytes: Vec<u8>) -> Response {
    let kind = match extension {
        "csv" => "text/csv; charset=utf-8",
        "pdf" => "application/pdf",
        "png" => "image/png",
        "svg" => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    let name = format!("attachment; filename={stem}.{extension}");
    ([(header::CONTENT_TYPE, kind), (header::CONTENT_DISPOSITION, &name)], bytes).into_response()
}
