//! Evaluates formulas whose value is a vector.

use std::sync::{Arc, OnceLock};

use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use super::space::{Space, Sparse};
use super::verb::{OBJECTS, SUBJECTS, Verbs};
use crate::operator::Formula;
use crate::score::SimdLevel;
use crate::score::trial::Row;
use crate::{Error, Result, Stop};

/// A transform's rounding noise is below this share of the product of its inputs' norms.
const FFT_NOISE: f64 = 1e-14;

type Transforms = (Arc<dyn RealToComplex<f64>>, Arc<dyn ComplexToReal<f64>>);

pub(super) struct Evaluator<'a> {
    pub space: &'a Space,
    pub verbs: &'a Verbs,
    pub simd: SimdLevel,
    pub stop: &'a Stop,
    transforms: OnceLock<Transforms>,
}

/// Products with a verb's matrix, which several operators share.
type Known<'f> = Vec<(&'f Formula, Vec<f64>)>;

impl<'a> Evaluator<'a> {
    pub fn new(space: &'a Space, verbs: &'a Verbs, simd: SimdLevel, stop: &'a Stop) -> Self {
        Self { space, verbs, simd, stop, transforms: OnceLock::new() }
    }

    pub fn vectors(&self, formulas: &[Formula], phrase: &[Row]) -> Result<Vec<Sparse>> {
        let mut known = Known::new();
        let vector = |formula| match formula {
            &Formula::Word(word) => Ok(self.space.vector(phrase[word]).clone()),
            _ => Ok(Sparse::from_dense(self.vector(formula, phrase, &mut known)?.into_iter())),
        };
        formulas.iter().map(vector).collect()
    }

    fn vector<'f>(&self, formula: &'f Formula, phrase: &[Row], known: &mut Known<'f>) -> Result<Vec<f64>> {
        self.stop.check()?;
        if let Some((_, value)) = known.iter().find(|(other, _)| *other == formula) {
            return Ok(value.clone());
        }
        let mut value = |formula| self.vector(formula, phrase, known);
        let unfactored = || Error::input("an operator's formula has a matrix where none can be factored");
        Ok(match formula {
            Formula::Word(word) => self.space.vector(phrase[*word]).to_dense(self.space.width),
            Formula::Scaled(scale, inner) => value(inner)?.into_iter().map(|x| scale * x).collect(),
            Formula::Sum(a, b) => value(a)?.into_iter().zip(value(b)?).map(|(x, y)| x + y).collect(),
            Formula::Product(a, b) => value(a)?.into_iter().zip(value(b)?).map(|(x, y)| x * y).collect(),
            Formula::Convolution(a, b) => self.convolve(value(a)?, value(b)?)?,
            Formula::Dot(a, b) => {
                let (verb, side, x) = match (a.as_ref(), b.as_ref()) {
                    (Formula::Matrix(verb), x) => (*verb, OBJECTS, value(x)?),
                    (x, Formula::Matrix(verb)) => (*verb, SUBJECTS, value(x)?),
                    _ => return Err(unfactored()),
                };
                let product = self.verbs.get(phrase[verb]).apply(self.space, side, &x);
                known.push((formula, product.clone()));
                product
            }
            Formula::Matrix(_) | Formula::Outer(..) => return Err(unfactored()),
        })
    }

    fn convolve(&self, mut x: Vec<f64>, mut y: Vec<f64>) -> Result<Vec<f64>> {
        let norm = |values: &[f64]| values.iter().map(|value| value * value).sum::<f64>().sqrt();
        let (noise, width) = (FFT_NOISE * norm(&x) * norm(&y), self.space.width);
        if noise == 0.0 {
            return Ok(vec![0.0; width]);
        }
        let (forward, inverse) = self.transforms.get_or_init(|| {
            let mut planner = RealFftPlanner::new();
            (planner.plan_fft_forward(width), planner.plan_fft_inverse(width))
        });
        let failed = |error| Error::input(format!("a convolution failed: {error}"));
        let (mut spectrum, mut other) = (forward.make_output_vec(), forward.make_output_vec());
        forward.process(&mut x, &mut spectrum).and_then(|()| forward.process(&mut y, &mut other)).map_err(failed)?;
        spectrum.iter_mut().zip(other).for_each(|(a, b)| *a *= b / width as f64);
        inverse.process(&mut spectrum, &mut x).map_err(failed)?;
        // Cells that are zero on paper must be zero, or phrases with nothing in common would not tie.
        Ok(x.into_iter().map(|value| if value.abs() > noise { value } else { 0.0 }).collect())
    }
}
