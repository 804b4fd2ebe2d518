//! Sends each operator the quicker of the two ways to its similarities.

use super::recipe::recipes;
use super::{Request, Rows, Space, built, products};
use crate::Result;
use crate::weighting::CountSpace;

/// Reports the similarity of each pair.
pub(crate) fn similarities(request: &Request) -> Result<()> {
    let mut to_build = recipes(request.comparators, &request.pairs.roles)?;
    let count_spaces: Option<Vec<CountSpace>> = request.spaces.iter().map(Space::as_count).collect();
    if let (Rows::Counts(matrix), Some(spaces)) = (request.rows, count_spaces) {
        let (polynomials, others): (Vec<_>, Vec<_>) =
            to_build.into_iter().partition(|recipe| recipe.formula.polynomials().is_some());
        to_build = others;
        if !polynomials.is_empty() {
            products::score(request, &matrix, &spaces, &polynomials)?;
        }
    }
    if !to_build.is_empty() {
        built::score(request, &to_build)?;
    }
    Ok(())
}
