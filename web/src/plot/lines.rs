use itertools::Itertools;
use maud::{Markup, html};

use super::area::Area;
use super::drawing::{LEFT, Pen, label, round, text};
use super::panels::Panel;
use super::{Axis, Legend, Plot, Tip};

const HEADING: f64 = 22.0;
const RIGHT: f64 = 14.0;

/// One of several small plots side by side.
pub struct Facet {
    pub title: String,
    pub series: Vec<Series>,
}

pub struct Series {
    pub pen: Pen,
    pub points: Vec<Point>,
}

pub struct Point {
    /// Without one, it is a level line.
    pub x: Option<f64>,
    pub mean: f64,
    pub interval: (f64, f64),
    pub tip: Tip,
}

/// Means with their bands, in facets that have the same axes.
pub fn lines(title: &str, x: &Axis, y_title: &str, legend: Legend, facets: &[Facet]) -> Plot {
    let points = facets.iter().flat_map(|facet| &facet.series).flat_map(|series| &series.points);
    let y = Axis::linear(y_title, points.flat_map(|point| [point.interval.0, point.interval.1]));
    let (width, height, top) = if facets.len() > 1 { (214.0, 190.0, HEADING) } else { (380.0, 230.0, 8.0) };
    let (area, whole_width) = (Area { left: LEFT, top, width, height }, LEFT + width + RIGHT);
    let place = |point: &Point| [point.x.map_or(LEFT + width + 5.0, |value| area.x(x, value)), area.y(&y, point.mean)];
    let panel = |facet: &Facet| {
        let points = || facet.series.iter().flat_map(|series| series.points.iter().map(|point| (&series.pen, point)));
        let drawing = html! {
            @if facets.len() > 1 { g font-weight="600" { (text(LEFT + width / 2.0, top - 8.0, "middle", &label(&facet.title))) } }
            (area.left_axis(&y))
            (area.bottom_axis(x))
            @for series in &facet.series { (draw(series, area, x, &y)) }
            @for (pen, point) in points() { @let [x, y] = place(point); circle cx=(x) cy=(y) r="2.4" fill=(pen.colour) {} }
        };
        let tips = html! { @for (_, point) in points() { (point.tip.at(place(point), whole_width)) } };
        Panel { width: whole_width, height: area.bottom(x), drawing, tips }
    };
    Plot { title: title.into(), legend, panels: facets.iter().map(panel).collect() }
}

fn draw(Series { pen, points }: &Series, area: Area, x: &Axis, y: &Axis) -> Markup {
    let placed = points.iter().filter_map(|point| Some((area.x(x, point.x?), point))).collect_vec();
    let corners =
        |value: fn(&Point) -> f64| placed.iter().map(move |(x, point)| format!("{x},{}", area.y(y, value(point))));
    let band = corners(|point| point.interval.1).chain(corners(|point| point.interval.0).rev()).join(" ");
    html! {
        g fill=(pen.colour) fill-opacity="0.16" {
            @for level in points.iter().filter(|point| point.x.is_none()) {
                @let [low, high] = [level.interval.0, level.interval.1].map(|value| area.y(y, value));
                rect x=(area.left) y=(high) width=(area.width) height=(round(low - high)) {}
                path.level d={ "M" (area.left) " " (area.y(y, level.mean)) "h" (area.width) } stroke=(pen.colour) stroke-width="1.8" stroke-dasharray="5 3" {}
            }
            @if !placed.is_empty() {
                // The stroke shows the interval of a series that has one point.
                polygon points=(band) stroke=[(placed.len() == 1).then_some(&pen.colour)] {}
                polyline points=(corners(|point| point.mean).join(" ")) fill="none" stroke=(pen.colour) stroke-width="1.8" stroke-dasharray=(pen.dash) {}
            }
        }
    }
}
