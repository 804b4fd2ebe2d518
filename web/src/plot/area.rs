use maud::{Markup, html};

use super::Axis;
use super::drawing::{round, rule, text, upright, width_of};

/// Where data is drawn.
#[derive(Clone, Copy)]
pub(super) struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub(super) const INSET: f64 = 8.0;

    pub(super) fn x(self, axis: &Axis, value: f64) -> f64 {
        round(self.left + Self::INSET + axis.share(value) * (self.width - 2.0 * Self::INSET))
    }

    pub(super) fn y(self, axis: &Axis, value: f64) -> f64 {
        round(self.top + (1.0 - axis.share(value)) * self.height)
    }

    /// A label that would run into the one before is left out.
    pub(super) fn bottom_axis(self, axis: &Axis) -> Markup {
        let (base, mut free_from) = (self.top + self.height, f64::MIN);
        let ticks = axis.ticks.iter().map(|(value, words)| {
            let (x, half) = (self.x(axis, *value), width_of(words) / 2.0);
            let fits = x - half >= free_from;
            free_from = if fits { x + half + 4.0 } else { free_from };
            (x, fits.then_some(words))
        });
        html! {
            (rule([self.left, base], [self.left + self.width, base], 0.6))
            @for (x, words) in ticks {
                (rule([x, base], [x, base + 4.0], 0.6))
                @if let Some(words) = words { (text(x, base + 17.0, "middle", words)) }
            }
            (text(self.left + self.width / 2.0, base + 34.0, "middle", &axis.title))
        }
    }

    pub(super) fn left_axis(self, axis: &Axis, has_labels: bool) -> Markup {
        html! {
            @for (value, words) in &axis.ticks {
                @let y = self.y(axis, *value);
                (rule([self.left, y], [self.left + self.width, y], 0.12))
                @if has_labels { (text(self.left - 6.0, y + 4.0, "end", words)) }
            }
            @if has_labels { (upright(self.left - 42.0, self.top + self.height / 2.0, &axis.title)) }
        }
    }
}
