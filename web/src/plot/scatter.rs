use itertools::Itertools;
use maud::{Markup, html};

use super::Axis;
use super::area::Area;
use super::drawing::{BOTTOM, LEFT, Pen, canvas, label, legend, text, width_of};

/// Dots nearer than this are drawn once, which bounds a plot's size however many there are.
const GRAIN: f64 = 2.0;

pub struct Dot {
    pub at: [f64; 2],
    /// A place among the legend's entries.
    pub group: usize,
}

/// `named` dots get their words beside them, where there is room.
pub fn scatter(
    title: &str,
    titles: [&str; 2],
    key: &str,
    entries: &[(String, Pen)],
    dots: &[Dot],
    named: &[([f64; 2], String)],
) -> Markup {
    let [x, y] = [0, 1].map(|side| Axis::linear(&label(titles[side]), dots.iter().map(|dot| dot.at[side])));
    let (width, height) = (430.0, 330.0);
    let (legend, top) = legend(key, entries, LEFT + width);
    let area = Area { left: LEFT, top, width, height };
    let place = |at: [f64; 2]| [area.x(&x, at[0]), area.y(&y, at[1])];
    let cells = dots.iter().map(|dot| (dot.group, place(dot.at).map(|pixel| ((pixel / GRAIN).round() * GRAIN) as i32)));
    let groups = cells.collect::<foldhash::HashSet<_>>().into_iter().sorted().chunk_by(|(group, _)| *group);
    let mut taken: Vec<[f64; 3]> = Vec::new();
    let labels = named.iter().filter_map(|(at, words)| {
        let ([x, y], length) = (place(*at), width_of(&label(words)));
        let start = if x + length + 6.0 > LEFT + width { x - length - 6.0 } else { x + 6.0 };
        let is_free =
            taken.iter().all(|&[from, to, other]| (other - y).abs() > 12.0 || start > to || start + length < from);
        taken.extend(is_free.then_some([start, start + length, y]));
        is_free.then_some((x, y, start > x, label(words)))
    });
    let content = html! {
        (legend) (area.left_axis(&y, true)) (area.bottom_axis(&x))
        @for (group, cells) in &groups {
            path d=(cells.map(|(_, [x, y])| format!("M{x} {y}h0")).join("")) stroke-linecap="round"
                stroke-width=(if dots.len() > 1500 { 2.5 } else { 5.0 }) stroke-opacity="0.6"
                stroke=(entries.get(group).map_or_else(|| Pen::nth(0).colour, |(_, pen)| pen.colour.clone())) {}
        }
        @for (x, y, is_right, words) in labels {
            circle cx=(x) cy=(y) r="3.5" fill=(Pen::nth(3).colour) {}
            (if is_right { text(x + 6.0, y + 4.0, "start", &words) } else { text(x - 6.0, y + 4.0, "end", &words) })
        }
    };
    canvas(title, LEFT + width + 16.0, top + height + BOTTOM, content)
}
