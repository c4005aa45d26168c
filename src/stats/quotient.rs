//! One mean over another, of two metrics that are measured in the same trials.

use super::normal::Z;
use super::paired::exact_difference;
use super::rate::tested;
use crate::model::{Difference, Estimate, Measure};

/// The numerator, the denominator and their sum in each of some cases, with weights that add up to 1.
pub struct Quotient<'a>(pub Vec<(f64, [&'a Measure; 3])>);

impl Quotient<'_> {
    /// `None` if the denominator is 0.
    pub fn estimate(&self) -> Option<Estimate> {
        let (over, under) = self.means()?;
        let (mean, std_error) = (over / under, self.error(over / under, of_mean));
        let interval =
            if self.is_exact() { Some((mean, mean)) } else { self.interval(over, under) };
        Some(Estimate {
            mean,
            std_dev: None,
            std_error: std_error.map(|own| own / under.abs()),
            interval,
        })
    }

    /// This one minus the baseline's. How all four parts vary together is not tallied, so the error is
    /// a bound: the terms of the delta method's are added.
    pub fn minus(&self, baseline: &Quotient) -> Option<Difference> {
        let (before, after) = (baseline.estimate()?, self.estimate()?);
        if self.is_exact() {
            return Some(exact_difference(before.mean, after.mean));
        }
        let (value, was, under) = (after.mean - before.mean, baseline.means()?.1, self.means()?.1);
        let paired = self.error(before.mean, |own| own.difference?.std_error)?
            + value.abs() * self.average(|[_, under, _]| of_mean(under))?
            + (under - was).abs() * before.std_error?;
        let mut difference =
            tested(value, (paired / under.abs()).min(before.std_error? + after.std_error?));
        // It is never surer than its surest part, whose test knows about small counts.
        let parts = self.0.iter().flat_map(|(_, parts)| &parts[..2]);
        let surest = parts.filter_map(|own| own.difference?.p_value).fold(1.0, f64::min);
        difference.p_value = difference.p_value.map(|p| p.max(surest));
        let unseen =
            self.unseen(after.mean)? / under.abs() + baseline.unseen(before.mean)? / was.abs();
        let is_bounded = before.interval.and(after.interval).is_some();
        difference.interval = difference
            .interval
            .filter(|_| is_bounded)
            .map(|(low, high)| (low - unseen, high + unseen));
        Some(difference)
    }

    fn is_exact(&self) -> bool {
        self.0.iter().all(|(_, [over, ..])| over.trials.is_none())
    }

    fn average(&self, figure: impl Fn([&Measure; 3]) -> Option<f64>) -> Option<f64> {
        self.0.iter().map(|&(weight, parts)| Some(weight * figure(parts)?)).sum()
    }

    fn means(&self) -> Option<(f64, f64)> {
        let mean = |at: usize| self.average(|parts| Some(parts[at].estimate?.mean));
        mean(0).zip(mean(1).filter(|&under| under != 0.0))
    }

    /// The standard error of the numerator minus `times` the denominator. Cases share dice, so theirs
    /// are averaged.
    fn error(&self, times: f64, of: impl Fn(&Measure) -> Option<f64>) -> Option<f64> {
        self.average(|[over, under, sum]| {
            let [over, under, sum] = [of(over)?, of(under)?, of(sum)?].map(|own| own * own);
            Some((over - times * (sum - over - under) + times * times * under).max(0.0).sqrt())
        })
    }

    /// What the parts' own intervals allow, beyond the normal ones, for values that were seldom seen.
    fn unseen(&self, times: f64) -> Option<f64> {
        let extra = |own: &Measure| {
            let Estimate { mean, std_error, interval, .. } = own.estimate?;
            let (low, high) = interval?;
            Some(((mean - low).max(high - mean) - Z * std_error?).max(0.0))
        };
        self.average(|[over, under, _]| Some(extra(over)? + times.abs() * extra(under)?))
    }

    /// Every ratio that the trials do not rule out: Fieller (1954), JRSS B 16, 175-185. `None` if
    /// that has no end, as when the denominator could be 0.
    fn interval(&self, over: f64, under: f64) -> Option<(f64, f64)> {
        let mean = over / under;
        let is_out = |ratio: f64| {
            Some(
                (over - ratio * under).abs()
                    > Z * self.error(ratio, of_mean)? + self.unseen(ratio)?,
            )
        };
        let end = |way: f64| {
            let (mut near, mut far) = (0.0, 1e9 * mean.abs().max(1.0));
            is_out(mean + way * far)?.then_some(())?;
            for _ in 0..90 {
                let middle = (near + far) / 2.0;
                *(if is_out(mean + way * middle)? { &mut far } else { &mut near }) = middle;
            }
            Some(mean + way * near)
        };
        let mut seen = self.0.iter().flat_map(|(_, parts)| &parts[..2]).flat_map(|own| &own.shares);
        let least = if seen.all(|share| share.value >= 0) { 0.0 } else { f64::NEG_INFINITY };
        Some((end(-1.0)?.max(least), end(1.0)?))
    }
}

fn of_mean(measure: &Measure) -> Option<f64> {
    measure.estimate?.std_error
}
