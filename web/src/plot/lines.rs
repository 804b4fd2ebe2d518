use itertools::Itertools;
use maud::{Markup, html};

use super::Axis;
use super::area::Area;
use super::drawing::{BOTTOM, LEFT, Pen, canvas, clean, label, legend, text};

const FACETS_A_ROW: usize = 4;
const GAP: f64 = 18.0;
const HEADING: f64 = 20.0;

/// One of several small plots side by side.
pub struct Facet {
    pub title: String,
    pub series: Vec<Series>,
}

pub struct Series {
    pub value: String,
    pub pen: Pen,
    pub points: Vec<Point>,
}

pub struct Point {
    pub x: f64,
    pub mean: f64,
    pub interval: (f64, f64),
}

/// Means with their bands, in facets that share both axes. `key` names what the series differ in.
pub fn lines(title: &str, x: &Axis, y_title: &str, key: &str, entries: &[(String, Pen)], facets: &[Facet]) -> Markup {
    let points = facets.iter().flat_map(|facet| &facet.series).flat_map(|series| &series.points);
    let y = Axis::linear(y_title, points.flat_map(|point| [point.interval.0, point.interval.1]));
    let columns = facets.len().clamp(1, FACETS_A_ROW);
    let (width, height, heading) = if columns == 1 { (400.0, 230.0, 0.0) } else { (236.0, 190.0, HEADING) };
    let whole_width = LEFT + columns as f64 * (width + GAP);
    let ((legend, top), row_height) = (legend(key, entries, whole_width), heading + height + BOTTOM);
    let content = html! {
        (legend)
        @for (place, facet) in facets.iter().enumerate() {
            @let (row, column) = ((place / columns) as f64, (place % columns) as f64);
            @let area = Area { left: LEFT + column * (width + GAP), top: top + row * row_height + heading, width, height };
            @if columns > 1 { g font-weight="600" { (text(area.left + width / 2.0, area.top - 7.0, "middle", &label(&facet.title))) } }
            (area.left_axis(&y, column == 0.0))
            (area.bottom_axis(x))
            @for series in &facet.series { (draw(series, area, x, &y)) }
        }
    };
    canvas(title, whole_width, top + facets.len().div_ceil(columns) as f64 * row_height, content)
}

fn draw(Series { value, pen, points }: &Series, area: Area, x: &Axis, y: &Axis) -> Markup {
    let at = |point: &Point, value: f64| format!("{},{}", area.x(x, point.x), area.y(y, value));
    let band = points
        .iter()
        .map(|point| at(point, point.interval.1))
        .chain(points.iter().rev().map(|point| at(point, point.interval.0)));
    html! {
        g fill=(pen.colour) {
            title { (clean(value)) }
            // The stroke shows the interval of a series that has one point.
            polygon points=({ band }.join(" ")) fill-opacity="0.16" stroke=[(points.len() == 1).then_some(&pen.colour)] {}
            polyline points=(points.iter().map(|point| at(point, point.mean)).join(" ")) fill="none" stroke=(pen.colour)
                stroke-width="1.8" stroke-dasharray=(pen.dash) {}
            @for point in points { circle cx=(area.x(x, point.x)) cy=(area.y(y, point.mean)) r="2.4" {} }
        }
    }
}
