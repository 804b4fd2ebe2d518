//! Arranges spaces so that as many as possible share each pass over the counts.

use std::collections::BTreeMap;
use std::ops::Range;

use itertools::Itertools;

use super::kernel::{Level, TILE};
use crate::score::cells::Cells;
use crate::weighting::{Cds, CountSpace, Discr, Freq, NEGLIGIBLE};

/// What a `discr` value is a shift of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Base {
    Log,
    LogOfOnePlus,
    One,
}

/// Spaces with the same `cds`, which have the same `discr` and `neg` values at each of their widths.
pub(super) struct Family {
    /// In rising order.
    pub widths: Vec<usize>,
    /// 1 / P(y), but for a pass's scale.
    pub inverse_contexts: Vec<f64>,
    pub passes: Vec<Pass>,
    /// In the order of their bases.
    pub tiles: Vec<Tile>,
    pub members: Vec<Member>,
}

/// Widths at which a cell has the same weight: all of them for global, and one at a time when smoothed.
pub(super) struct Pass {
    pub scale: f64,
    pub widths: Range<usize>,
}

/// Levels of one base whose sums are made together.
pub(super) struct Tile {
    pub base: Base,
    pub levels: [Level; TILE],
    /// For each width, level and `freq`: the member that wants this sum, if any does.
    pub members: Vec<[[Option<u32>; 3]; TILE]>,
}

/// Spaces that have the same cells.
pub(super) struct Member {
    pub width: usize,
    pub spaces: Vec<usize>,
}

/// A base, and the bits of the shift if negative values are cut off.
type Variant = (Base, Option<u64>);

fn variant(space: &CountSpace) -> Variant {
    let neg = space.weighting.neg;
    match space.weighting.discr {
        Discr::Pmi => (Base::Log, None),
        Discr::Spmi => (Base::Log, Some(neg.ln().to_bits())),
        Discr::Cpmi => (Base::LogOfOnePlus, None),
        Discr::Scpmi => (Base::LogOfOnePlus, Some((2.0 * neg).ln().to_bits())),
        Discr::None => (Base::One, None),
    }
}

impl Family {
    pub fn split<'a>(cells: &'a Cells, spaces: &'a [CountSpace]) -> impl Iterator<Item = Self> + 'a {
        let power = |space: &CountSpace| match space.weighting.cds {
            Cds::Global => None,
            Cds::Smoothed(power) => Some(power.to_bits()),
        };
        let mut families: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for ((power, _), places) in
            (0..spaces.len()).into_group_map_by(|&place| (power(&spaces[place]), cells.width(&spaces[place])))
        {
            let variants: Vec<Variant> = places.iter().map(|&place| variant(&spaces[place])).sorted().dedup().collect();
            families.entry((power, variants)).or_default().extend(places);
        }
        families
            .into_iter()
            .map(|((power, variants), places)| Self::new(cells, power.map(f64::from_bits), &variants, spaces, places))
    }

    fn new(
        cells: &Cells,
        power: Option<f64>,
        variants: &[Variant],
        spaces: &[CountSpace],
        mut places: Vec<usize>,
    ) -> Self {
        places.sort_unstable();
        let widths: Vec<usize> = places.iter().map(|&place| cells.width(&spaces[place])).sorted().dedup().collect();
        let frequencies = &cells.axes.contexts.frequencies[..widths.last().copied().unwrap_or(0)];
        let smoothed: Vec<f64> =
            frequencies.iter().map(|&n| power.map_or(n as f64, |power| (n as f64).powf(power))).collect();
        let passes = match power {
            None => vec![Pass { scale: cells.axes.tokens as f64, widths: 0..widths.len() }],
            Some(_) => (widths.iter().enumerate())
                .map(|(index, &width)| Pass { scale: smoothed[..width].iter().sum(), widths: index..index + 1 })
                .collect(),
        };
        let groups: Vec<&[Variant]> = variants.chunk_by(|a, b| a.0 == b.0).flat_map(|same| same.chunks(TILE)).collect();
        let tile = |group: &&[Variant]| Tile {
            base: group[0].0,
            levels: std::array::from_fn(|index| {
                match group.get(index).and_then(|variant| variant.1).map(f64::from_bits) {
                    Some(shift) => Level { shift, above: shift + NEGLIGIBLE },
                    None => Level { shift: 0.0, above: f64::NEG_INFINITY },
                }
            }),
            members: vec![Default::default(); widths.len()],
        };
        let (mut tiles, mut members): (Vec<Tile>, Vec<Member>) = (groups.iter().map(tile).collect(), Vec::new());
        for place in places {
            let (space, width) = (&spaces[place], cells.width(&spaces[place]));
            let freq = match space.weighting.freq {
                Freq::One => 0,
                Freq::N => 1,
                Freq::LogN => 2,
            };
            for (tile, group) in tiles.iter_mut().zip(&groups) {
                let Some(level) = group.iter().position(|&other| other == variant(space)) else { continue };
                let member = *tile.members[widths.partition_point(|&other| other < width)][level][freq]
                    .get_or_insert_with(|| {
                        members.push(Member { width, spaces: Vec::new() });
                        members.len() as u32 - 1
                    });
                members[member as usize].spaces.push(place);
            }
        }
        Self { widths, inverse_contexts: smoothed.into_iter().map(f64::recip).collect(), passes, tiles, members }
    }
}
