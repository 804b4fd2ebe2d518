//! An inner product of two verb matrices from their stars. Its time grows with one's cells times the other's stars.
//!
//! A panel of one matrix's stars meets all that is left of the other matrix, and is then set aside. The first stars take
//! the densest arguments with them, so what is left soon becomes sparse.

use super::evaluate::Evaluator;
use super::gated::Factors;
use super::panel::{Panel, WIDTH, column_dots};
use super::side::Side;
use super::verb::{OBJECTS, SUBJECTS};
use crate::Result;

/// A matrix's stars from one on.
#[derive(Clone, Copy)]
struct Rest<'a> {
    factors: &'a Factors<'a>,
    first: usize,
}

impl Rest<'_> {
    fn after_panel(self) -> Self {
        Self { first: self.first + WIDTH, ..self }
    }

    fn is_empty(self) -> bool {
        self.first >= self.factors.verb.stars.len()
    }

    fn first_link(self) -> usize {
        let verb = self.factors.verb;
        verb.stars.get(self.first).map_or(verb.links.len(), |star| star.links.start)
    }

    /// Of meeting a panel, in lines that are read or written.
    fn cost(self) -> usize {
        let Factors { sides, verb } = self.factors;
        let Some(star) = verb.stars.get(self.first) else { return 0 };
        let side = |side: usize| {
            let rows = &sides[side].rows;
            rows.values.len() - rows.starts[star.first_needed[side]] + rows.width
        };
        side(SUBJECTS) + side(OBJECTS) + 4 * (verb.links.len() - star.links.start)
    }

    /// Writes the two factors of each of its first stars into a lane.
    fn fill(self, panels: &mut [Panel; 2]) {
        let (Factors { sides, verb }, [subjects, objects]) = (self.factors, panels);
        let lines = [subjects.zeroed(sides[SUBJECTS].rows.width), objects.zeroed(sides[OBJECTS].rows.width)];
        for (lane, star) in verb.stars[self.first..].iter().take(WIDTH).enumerate() {
            let links = &verb.links[star.links.clone()];
            for (side, links) in [(star.side, &links[..1]), (1 - star.side, links)] {
                let lines = &mut *lines[side];
                for link in links {
                    sides[side].rows.row(link[side] as usize).for_each(|(column, value)| lines[column][lane] += value);
                }
            }
        }
    }
}

/// Each step is a matrix that gives its next panel, and the rest of the matrix that this meets.
fn steps<'a>(x: &'a Factors, y: &'a Factors) -> impl Iterator<Item = [Rest<'a>; 2]> {
    let (is_square, mut rests) = (std::ptr::eq(x, y), [x, y].map(|factors| Rest { factors, first: 0 }));
    std::iter::from_fn(move || {
        let saving = |rest: Rest| rest.cost() - rest.after_panel().cost();
        if saving(rests[1]) > saving(rests[0]) {
            rests.reverse();
        }
        let [giver, other] = rests;
        rests = [giver.after_panel(), if is_square { giver.after_panel() } else { other }];
        (!giver.is_empty() && !other.is_empty()).then_some([giver, other])
    })
}

/// In lines of a panel that are read or written.
pub(super) fn cost(x: &Factors, y: &Factors) -> usize {
    steps(x, y).map(|[_, other]| other.cost()).sum()
}

pub(super) fn inner_products(evaluator: &Evaluator, x: &Factors, y: &Factors) -> Result<Vec<f64>> {
    let (is_square, simd) = (std::ptr::eq(x, y), evaluator.simd);
    let [mut panels, mut products]: [[Panel; 2]; 2] = Default::default();
    let mut sums = vec![0.0; evaluator.widths.len()];
    for [giver, other] in steps(x, y) {
        evaluator.stop.check()?;
        giver.fill(&mut panels);
        let Factors { sides, verb } = other.factors;
        // A square is symmetric: its later stars count twice, and never meet this panel's again.
        let doubled = if is_square { other.after_panel().first_link() } else { verb.links.len() };
        for (step, sum) in sums.iter_mut().enumerate() {
            for (side, first) in verb.stars[other.first].first_needed.into_iter().enumerate() {
                let Side { rows, bands, .. } = sides[side];
                rows.multiply(simd, &bands[step], &panels[side], first, &mut products[side], step > 0);
            }
            let [subjects, objects] = products.each_ref().map(Panel::lines);
            for (links, weight) in [(&verb.links[other.first_link()..doubled], 1.0), (&verb.links[doubled..], 2.0)] {
                let lines =
                    links.iter().map(|link| (&subjects[link[SUBJECTS] as usize], &objects[link[OBJECTS] as usize]));
                *sum += weight * column_dots(simd, lines).iter().sum::<f64>();
            }
        }
    }
    Ok(sums)
}
