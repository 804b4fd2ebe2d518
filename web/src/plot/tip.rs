//! A point's exact value, which the style sheet shows on hover and on focus.

use maud::{Markup, html};

use super::drawing::{clean, round, width_of};

const LINE: f64 = 14.0;

#[derive(Clone, Default)]
pub struct Tip {
    pub lines: Vec<String>,
    /// Where a click on the point leads.
    pub link: Option<String>,
}

impl Tip {
    /// Draw it after everything that is visible, so that its words lie on top. `width` is the panel's.
    pub(super) fn at(&self, [x, y]: [f64; 2], width: f64) -> Markup {
        let widest = self.lines.iter().map(|line| width_of(line)).fold(0.0, f64::max);
        let left = round((x - widest / 2.0).min(width - widest - 4.0).max(4.0));
        let height = LINE * self.lines.len() as f64;
        let top = round(if y > height + 16.0 { y - height - 12.0 } else { y + 8.0 });
        let content = html! {
            circle cx=(x) cy=(y) r="5" {}
            text y=(top) { @for line in &self.lines { tspan x=(left) dy=(LINE) { (clean(line)) " " } } }
        };
        html! {
            @match &self.link {
                Some(link) => a.point href=(link) { (content) },
                None => g.point tabindex="0" { (content) },
            }
        }
    }
}
