//! Pieces of markup that the dashboard and the report both use.

use std::time::{Duration, SystemTime};

use maud::{Markup, html};
use semsweep_client::output::Cell;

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
    let time = SystemTime::UNIX_EPOCH + Duration::from_millis(since.clamp(0, 1 << 47) as u64);
    format!("{:.16} UTC", humantime::format_rfc3339_seconds(time).to_string().replace('T', " "))
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..10.0 => format!("{seconds:.1} s"),
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} h", seconds / 3600.0),
    }
}
