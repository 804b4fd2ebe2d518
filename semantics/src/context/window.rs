//! A term's features are the terms within some positions of it, on either side.

use serde::{Deserialize, Serialize};

use super::{Context, Events, Place, Text};
use crate::artifact::mismatch;
use crate::count::{Boundary, Labels};
use crate::{Error, Result, limits};

/// So many tokens are looked at together, which keeps the list of their rows in the cache.
const BLOCK_TOKENS: usize = 4096;

/// Which tokens stand together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Window {
    pub radius: u32,
    pub boundary: Boundary,
}

/// A window without its boundary, which has no part in the masses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct WindowContext {
    pub radius: u32,
}

impl WindowContext {
    pub(super) const fn new(radius: u32) -> Self {
        Self { radius }
    }
}

impl From<Window> for WindowContext {
    fn from(window: Window) -> Self {
        Self::new(window.radius)
    }
}

impl Context for WindowContext {
    fn check(&self) -> Result<()> {
        if self.radius > limits::WINDOW {
            return Err(Error::input(format!("a window is at most {}", limits::WINDOW)));
        }
        Ok(())
    }

    fn add_events(&self, text: &Text, events: &mut Events) -> Result<()> {
        let Text { chunk, extent, boundary, places } = *text;
        let (length, lead_in, radius) = (chunk.length(extent), chunk.tokens.lead_in as usize, self.radius as usize);
        let mut entries = chunk.tokens.entries();
        let mut centres = vec![(0, 0); BLOCK_TOKENS + 1];
        // A segment is a sentence or a document. Each ends where the next starts.
        let (mut segment, mut ends) = (0..0, chunk.starts(boundary, extent).into_iter());
        for first in (0..length).step_by(BLOCK_TOKENS) {
            let (offset, features) = events.add_features(BLOCK_TOKENS.min(length - first))?;
            let offset = offset - first;

            // Which tokens are rows is unpredictable, so every token is written to the list and only rows advance it.
            let mut found = 0;
            for (position, (feature, entry)) in (first..).zip(features.iter_mut().zip(&mut entries)) {
                let place = places.get(entry).ok_or_else(|| mismatch("chunk"))?;
                *feature = place.column;
                centres[found] = (position as u32, place.row);
                found += usize::from(place.row != Place::NO_ROW);
            }

            let rows = events.with_weight(1);
            for &(position, row) in &centres[..found] {
                let position = position as usize;
                while position >= segment.end {
                    segment = segment.end..ends.next().unwrap_or(length);
                }
                // The tokens of the lead-in met each other in the chunk before.
                let is_own = position >= lead_in;
                let start = if is_own { position.saturating_sub(radius).max(segment.start) } else { lead_in };
                let end = (position + radius + 1).min(segment.end).max(start);
                let runs = &mut rows[row as usize];
                runs.ranges.push([(offset + start) as u32, (offset + end) as u32]);
                runs.with_own_token += u64::from(is_own);
            }
        }
        Ok(())
    }

    /// Each token has this many positions around it.
    fn mass_unit(&self) -> f64 {
        2.0 * f64::from(self.radius)
    }

    fn term_mass(&self, labels: &Labels, row: usize) -> f64 {
        labels.rows.frequencies[row] as f64
    }

    fn feature_masses(&self, labels: &Labels, width: usize) -> Vec<f64> {
        labels.contexts.frequencies.iter().take(width).map(|&frequency| frequency as f64).collect()
    }

    fn total_mass(&self, labels: &Labels) -> f64 {
        labels.tokens as f64
    }
}
