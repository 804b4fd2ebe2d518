use maud::{Markup, html};

use super::Axis;
use super::area::Area;
use super::drawing::{BOTTOM, COLOURS, canvas, label, round, rule, text, width_of};

const ROW: f64 = 24.0;

pub fn bars(title: &str, axis_title: &str, values: &[(&str, f64)]) -> Markup {
    let axis = Axis::linear(axis_title, values.iter().map(|(_, value)| *value).chain([0.0]));
    let left = values.iter().map(|(name, _)| width_of(&label(name))).fold(0.0, f64::max) + 12.0;
    let area = Area { left, top: 6.0, width: 340.0, height: ROW * values.len() as f64 };
    let zero = area.x(&axis, 0.0);
    let content = html! {
        @for (row, (name, value)) in values.iter().enumerate() {
            @let (x, y) = (area.x(&axis, *value), area.top + ROW * row as f64);
            (text(left - 4.0, y + 15.0, "end", &label(name)))
            rect x=(x.min(zero)) y=(y + 3.0) width=(round((x - zero).abs())) height=(ROW - 8.0) fill=(COLOURS[0]) {}
            (text(x.max(zero) + 5.0, y + 15.0, "start", &format!("{value:.4}")))
        }
        (rule([zero, area.top], [zero, area.top + area.height], 0.6))
        (area.bottom_axis(&axis))
    };
    canvas(title, left + area.width + 50.0, area.top + area.height + BOTTOM, content)
}
