//! A law of floats: the variance of a sample.

/// Two passes, as in the textbook.
pub fn obvious(sample: &[f64]) -> f64 {
    let mean = sample.iter().sum::<f64>() / sample.len() as f64;
    sample.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / sample.len() as f64
}

/// One pass. The bug: far from zero, the difference of two large sums loses the small answer.
pub fn fast(sample: &[f64]) -> f64 {
    let shift = if cfg!(feature = "mended") { sample[0] } else { 0.0 };
    let add = |(sum, squares): (f64, f64), x: f64| (sum + x, squares + x * x);
    let (sum, squares) = sample.iter().map(|x| x - shift).fold((0.0, 0.0), add);
    let count = sample.len() as f64;
    squares / count - (sum / count).powi(2)
}
