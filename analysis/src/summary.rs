/// The mean of some scores, and half the width of its 95% interval: 1.96 · s / √n, or 0 for one score.
pub(crate) fn mean_and_margin(scores: impl Iterator<Item = f64> + Clone) -> (f64, f64) {
    let n = scores.clone().count() as f64;
    let mean = scores.clone().sum::<f64>() / n;
    let squares: f64 = scores.map(|score| (score - mean).powi(2)).sum();
    (mean, if n > 1.0 { 1.96 * (squares / (n - 1.0) / n).sqrt() } else { 0.0 })
}

/// The first of the items with the highest value.
pub(crate) fn first_highest<T>(items: impl IntoIterator<Item = (T, f64)>) -> Option<(T, f64)> {
    items.into_iter().reduce(|best, next| if next.1 > best.1 { next } else { best })
}
