//! Pieces of markup that the dashboard and the report both use.

use maud::{Markup, html};
use semsweep_client::output::Cell;
use semsweep_client::time::timestamp;

/// The address of a model's page, by its id. A report has none.
pub type Linker<'a> = &'a (dyn Fn(&str) -> Option<String> + Sync);

pub fn model(id: &str, link: Linker) -> Markup {
    html! { @match link(id) { Some(address) => a.model href=(address) { (id) }, None => code { (id) } } }
}

/// `KEY = VALUE`.
pub fn chip(key: &str, value: &str) -> Markup {
    html! { span.chip { (key) " = " (value) } " " }
}

pub fn cell(cell: &Cell) -> Markup {
    html! { td.number[cell.is_numeric()] { (cell.rounded()) } }
}

/// In a box that scrolls sideways in a narrow window, also by keyboard.
pub fn table<S: maud::Render>(id: &str, columns: impl IntoIterator<Item = S>, rows: Markup) -> Markup {
    html! {
        div.scroll tabindex="0" id={ (id) "-box" } {
            table id=(id) {
                thead { tr { @for column in columns { th scope="col" { (column) } } } }
                tbody { (rows) }
            }
        }
    }
}

/// What stands between backticks is shown as code.
pub fn advice(text: &str) -> Markup {
    html! { p.advice { @for (place, part) in text.split('`').enumerate() { @if place % 2 == 1 { code { (part) } } @else { (part) } } } }
}

/// From milliseconds since 1970.
pub fn date(since: i64) -> String {
    format!("{:.16} UTC", timestamp(since).replace('T', " "))
}
