use itertools::Itertools;
use maud::{Markup, html};

use super::drawing::{BOTTOM, clean, round};
use super::{Axis, Legend};

/// Rows get thinner so that all fit about this height.
const HEIGHT: f64 = 420.0;
/// With more workers, their names are only in the jobs' titles.
const MOST_NAMED: usize = 24;
const NAME: f64 = 18.0;

pub struct Span<'a> {
    pub worker: &'a str,
    /// A place among the legend's entries.
    pub stage: usize,
    /// Seconds.
    pub times: [f64; 2],
    pub about: String,
}

/// A band for each worker, with as many rows as it had jobs at once. It is as wide as the page.
pub fn timeline(title: &str, stages: &Legend, spans: &[Span]) -> Markup {
    let (mut placed, mut bands, mut rows) = (Vec::new(), Vec::new(), 0);
    let sorted = spans.iter().sorted_by(|a, b| a.worker.cmp(b.worker).then(a.times[0].total_cmp(&b.times[0])));
    for (worker, spans) in &sorted.chunk_by(|span| span.worker) {
        let mut ends: Vec<f64> = Vec::new();
        for span in spans {
            let row = ends.iter().position(|&end| end <= span.times[0]).unwrap_or(ends.len());
            ends.resize(ends.len().max(row + 1), 0.0);
            ends[row] = span.times[1];
            placed.push((bands.len(), rows + row, span));
        }
        bands.push((worker, rows));
        rows += ends.len();
    }
    let longest = spans.iter().map(|span| span.times[1]).fold(0.0, f64::max);
    let (unit, name) = [(3600.0, "hours"), (60.0, "minutes")]
        .into_iter()
        .find(|(unit, _)| longest > 3.0 * unit)
        .unwrap_or((1.0, "seconds"));
    let axis = Axis::linear(&format!("{name} since the first of these jobs"), [0.0, longest / unit]);
    let (row, heading) = ((HEIGHT / rows as f64).min(14.0), if bands.len() > MOST_NAMED { 1.0 } else { NAME });
    let y = |band: usize, rows: usize| round(heading * (band + 1) as f64 + row * rows as f64);
    let (base, percent) = (y(bands.len().saturating_sub(1), rows) + 4.0, |share: f64| format!("{:.2}%", 100.0 * share));
    let anchor = |place: usize| match place {
        0 => "start",
        _ if place + 1 == axis.ticks.len() => "end",
        _ => "middle",
    };
    html! {
        (stages)
        svg role="img" aria-label=(clean(title)) width="100%" height=(base + BOTTOM) {
            line x2="100%" y1=(base) y2=(base) stroke="currentColor" stroke-opacity="0.6" {}
            @for (place, (value, words)) in axis.ticks.iter().enumerate() {
                text x=(percent(axis.share(*value))) y=(base + 17.0) text-anchor=(anchor(place)) { (words) }
            }
            text x="50%" y=(base + 34.0) text-anchor="middle" { (axis.title) }
            @for (band, (worker, first)) in bands.iter().enumerate().filter(|_| heading == NAME) {
                text y=(y(band, *first) - 4.0) { (clean(worker)) }
            }
            @for (band, place, span) in placed {
                @let [start, end] = span.times.map(|time| axis.share(time / unit));
                rect x=(percent(start)) y=(y(band, place)) width=(percent((end - start - 0.001).max(0.002))) height=(round((0.85 * row).max(0.5)))
                    fill=[stages.entries.get(span.stage).map(|(_, pen)| &pen.colour)] { title { (clean(&span.about)) } }
            }
        }
    }
}
