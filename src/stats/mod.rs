//! Intervals and tests over counts.

mod discordant;
mod exact;
mod mean;
mod moments;
mod multiple;
mod noise;
mod normal;
mod paired;
mod pool;
mod quotient;
mod rate;
mod sample;
mod shift;

pub use exact::{YesNo, binomial_test, fisher_test};
pub use mean::{estimate, exact_estimate};
pub use multiple::holm;
pub use noise::Noise;
pub use normal::interval;
pub use paired::{difference, exact_difference};
pub use pool::{pool_differences, pool_estimates};
pub use quotient::Quotient;
pub use rate::{Rate, tested};
pub use shift::{change_interval, mean_test, smallest_seen};

#[cfg(test)]
#[track_caller]
fn assert_close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found:e} is not {expected:e}");
}
