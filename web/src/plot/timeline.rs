use itertools::Itertools;
use maud::{Markup, html};

use super::Axis;
use super::area::Area;
use super::drawing::{BOTTOM, Pen, canvas, clean, label, legend, round, text, width_of};

/// Rows get thinner so that all fit about this height.
const HEIGHT: f64 = 420.0;

pub struct Span<'a> {
    pub worker: &'a str,
    /// A place among the legend's entries.
    pub stage: usize,
    /// Seconds.
    pub times: [f64; 2],
    pub about: String,
}

/// A band for each worker, with as many rows as it had jobs at once.
pub fn timeline(title: &str, stages: &[(String, Pen)], spans: &[Span]) -> Markup {
    let (mut placed, mut bands, mut rows) = (Vec::new(), Vec::new(), 0);
    let sorted = spans.iter().sorted_by(|a, b| a.worker.cmp(b.worker).then(a.times[0].total_cmp(&b.times[0])));
    for (worker, spans) in &sorted.chunk_by(|span| span.worker) {
        let mut ends: Vec<f64> = Vec::new();
        for span in spans {
            let row = ends.iter().position(|&end| end <= span.times[0]).unwrap_or(ends.len());
            ends.resize(ends.len().max(row + 1), 0.0);
            ends[row] = span.times[1];
            placed.push((rows + row, span));
        }
        bands.push((worker, rows, ends.len()));
        rows += ends.len() + 1;
    }
    let longest = spans.iter().map(|span| span.times[1]).fold(0.0, f64::max);
    let (unit, name) = [(3600.0, "hours"), (60.0, "minutes")]
        .into_iter()
        .find(|(unit, _)| longest > 3.0 * unit)
        .unwrap_or((1.0, "seconds"));
    let axis = Axis::linear(&format!("{name} since the first of these jobs"), [0.0, longest / unit]);
    let (left, row) = (
        bands.iter().map(|band| width_of(&label(band.0))).fold(0.0, f64::max) + 16.0,
        (HEIGHT / rows as f64).min(14.0),
    );
    let (legend, top) = legend("stage", stages, left + 820.0);
    let area = Area { left, top, width: 820.0, height: row * rows as f64 };
    let content = html! {
        (legend) (area.bottom_axis(&axis))
        @for &(worker, first, count) in bands.iter().filter(|band| (band.2 + 1) as f64 * row >= 11.0) {
            (text(left - 4.0, top + row * (first as f64 + count as f64 / 2.0) + 4.0, "end", &label(worker)))
        }
        @for (place, span) in placed {
            @let [start, end] = span.times.map(|time| area.x(&axis, time / unit));
            rect x=(start) y=(round(top + row * place as f64)) width=(round((end - start - 0.5).max(1.0))) height=(round((0.85 * row).max(0.5)))
                fill=[stages.get(span.stage).map(|(_, pen)| &pen.colour)] { title { (clean(&span.about)) } }
        }
    };
    canvas(title, left + area.width + 16.0, top + area.height + BOTTOM, content)
}
