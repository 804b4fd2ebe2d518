//! Pens, text and lines, which every plot is drawn with.

use maud::{Markup, html};

/// Okabe and Ito's colours, without the black and the yellow that one of the two themes would swallow.
pub(super) const COLOURS: [&str; 7] = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#888888"];
const DASHES: [&str; 4] = ["none", "6 3", "2 2", "8 2 2 2"];
/// About the width of a character.
const CHARACTER: f64 = 6.6;
pub(super) const LEFT: f64 = 54.0;
pub(super) const BOTTOM: f64 = 42.0;

/// How one value of a parameter is drawn, in every plot.
#[derive(Clone)]
pub struct Pen {
    pub(super) colour: String,
    pub(super) dash: &'static str,
}

impl Pen {
    /// `domain` is all of the parameter's values in reading order, the empty one first.
    pub fn of(value: &str, domain: &[&str]) -> Self {
        let given = domain.get(1..).unwrap_or_default();
        let Some(place) = given.iter().position(|other| *other == value) else {
            return Self { colour: COLOURS[6].into(), dash: DASHES[2] };
        };
        if given.len() < COLOURS.len() || given.iter().any(|value| value.parse::<f64>().is_err()) {
            return Self::nth(place);
        }
        // Many numbers get a ramp, without the ends that are lost on white or black.
        let colour = colorous::VIRIDIS.eval_continuous(0.15 + 0.75 * place as f64 / (given.len() - 1) as f64);
        Self { colour: format!("#{colour:x}"), dash: DASHES[0] }
    }

    pub fn nth(place: usize) -> Self {
        Self { colour: COLOURS[place % COLOURS.len()].into(), dash: DASHES[place / COLOURS.len() % DASHES.len()] }
    }
}

/// XML has no way to write a control character.
pub(super) fn clean(text: &str) -> String {
    semsweep_client::output::printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// A user's value, short enough for a plot.
pub(super) fn label(value: &str) -> String {
    match value.char_indices().nth(28) {
        Some((end, _)) => format!("{}…", clean(&value[..end])),
        None if value.is_empty() => "n/a".into(),
        None => clean(value),
    }
}

pub(super) fn width_of(text: &str) -> f64 {
    CHARACTER * text.chars().count() as f64
}

pub(super) fn round(value: f64) -> f64 {
    (10.0 * value).round() / 10.0
}

pub(super) fn canvas(title: &str, width: f64, height: f64, content: Markup) -> Markup {
    let (width, height) = (width.ceil(), height.ceil());
    html! {
        svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label=(clean(title)) width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } font-family="system-ui, Helvetica, Arial, sans-serif" font-size="12"
            fill="currentColor" { (content) }
    }
}

pub(super) fn text(x: f64, y: f64, anchor: &str, words: &str) -> Markup {
    html! { text x=(round(x)) y=(round(y)) text-anchor=(anchor) { (clean(words)) } }
}

pub(super) fn upright(x: f64, y: f64, words: &str) -> Markup {
    html! { g transform={ "translate(" (round(x)) " " (round(y)) ") rotate(-90)" } { (text(0.0, 0.0, "middle", words)) } }
}

pub(super) fn rule([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], opacity: f64) -> Markup {
    html! { path d={ "M" (round(x1)) " " (round(y1)) "L" (round(x2)) " " (round(y2)) } stroke="currentColor" stroke-opacity=(opacity) {} }
}

/// A key to the pens, in rows that fit a width. Also gives its height.
pub(super) fn legend(title: &str, entries: &[(String, Pen)], width: f64) -> (Markup, f64) {
    let (start, mut y) = (LEFT + width_of(&label(title)) + 12.0, 14.0);
    let (mut x, mut placed) = (start, Vec::new());
    for (value, pen) in entries {
        let needed = 36.0 + width_of(&label(value));
        if x > start && x + needed > width {
            (x, y) = (start, y + 17.0);
        }
        placed.push((x, y, label(value), pen));
        x += needed;
    }
    let markup = html! {
        @if !entries.is_empty() { g font-weight="600" { (text(LEFT, 14.0, "start", &label(title))) } }
        @for (x, y, value, pen) in placed {
            path d={ "M" (round(x)) " " (y - 4.0) "h18" } stroke=(pen.colour) stroke-width="3" stroke-dasharray=(pen.dash) {}
            (text(x + 22.0, y, "start", &value))
        }
    };
    (markup, if entries.is_empty() { 8.0 } else { y + 10.0 })
}
