//! One request at work, on threads of its own so that a long one holds up no other.

use std::convert::Infallible;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use futures_util::{Stream, stream};
use tokio::sync::{OwnedSemaphorePermit, oneshot};

use crate::model::Fault;
use crate::workbench::{Progress, Watch, Workbench, refusal};

/// Between two lines of progress. Writing one is also how a page is found to have gone.
const TICK: Duration = Duration::from_millis(100);

#[derive(Default)]
struct Shared {
    stop: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

/// Dropping it stops the work.
pub struct Job {
    shared: Arc<Shared>,
    answer: oneshot::Receiver<String>,
    deadline: Instant,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.shared.stop.store(true, Ordering::Relaxed);
    }
}

impl Job {
    /// The longest that one may take.
    pub const TIME: Duration = Duration::from_mins(10);

    /// `turn` is held until the work has in fact ended.
    pub fn start(
        workbench: Arc<Workbench>,
        request: String,
        turn: OwnedSemaphorePermit,
        time: Duration,
    ) -> Job {
        // As deep as the command line's own thread.
        const STACK: usize = 8 << 20;
        let (shared, (sender, answer), began) =
            (Arc::<Shared>::default(), oneshot::channel(), Instant::now());
        let job = Job { shared: shared.clone(), answer, deadline: began + time };
        let work = move || {
            let progress = |progress| {
                if let Ok(mut last) = shared.progress.try_lock() {
                    *last = Some(progress);
                }
            };
            let watch = Watch {
                stop: &shared.stop,
                clock: &|| began.elapsed(),
                progress: &progress,
                ..Watch::NONE
            };
            if let Ok(answer) = catch_unwind(AssertUnwindSafe(|| workbench.answer(&request, watch)))
            {
                let _ = sender.send(answer);
            }
            drop(turn);
        };
        // With no threads, the sender goes unused, which is answered as a failure.
        if let Ok(pool) = rayon::ThreadPoolBuilder::new().stack_size(STACK).build() {
            pool.spawn(work);
        }
        job
    }

    /// Lines of JSON: any progress, and last the answer.
    pub fn lines(self) -> impl Stream<Item = Result<String, Infallible>> {
        stream::unfold(Some(self), |job| async {
            let mut job = job?;
            let (line, goes_on) = job.next().await;
            Some((Ok(line + "\n"), goes_on.then_some(job)))
        })
    }

    /// A line, and whether more follow.
    async fn next(&mut self) -> (String, bool) {
        let refused = |cause, cure| (refusal(&Fault::general(cause, cure).into()), false);
        match tokio::time::timeout(TICK, &mut self.answer).await {
            Ok(Ok(answer)) => (answer, false),
            Ok(Err(_)) => {
                refused("crtlab failed at this; its terminal may say why", "undo the last change")
            }
            Err(_) if Instant::now() > self.deadline => refused(
                "this takes longer than the workbench allows",
                "use fewer trials or cases; or save it, and use the command line",
            ),
            Err(_) => {
                let progress = *self.shared.progress.lock().unwrap_or_else(PoisonError::into_inner);
                (progress.map(Progress::json).unwrap_or_default(), true)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::games::GAMES;
    use crate::model::Source;

    #[test]
    fn work_past_its_time_is_refused_and_ends() {
        let text = "game = 'risk'\ntrials = '1T'\nforces = { a.strength = 9, b.strength = 9 }\n\
                    steps = [{ do = 'battle', attacker = 'a', defender = 'b' }]";
        let workbench = Workbench::new(
            &GAMES,
            Source::memory([("long.toml", text)]),
            String::new(),
            Box::new(|_| Ok(())),
        );
        let request = r#"{ "ask": "study", "study": { "kind": "compare" }, "draft": { "path": "long.toml", "files": {} } }"#;
        let turns = Arc::new(tokio::sync::Semaphore::new(1));
        let turn = turns.clone().try_acquire_owned().unwrap();
        let mut job = Job::start(Arc::new(workbench), request.into(), turn, Duration::ZERO);
        tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap().block_on(
            async {
                let (line, goes_on) = job.next().await;
                assert!(
                    line.contains("takes longer than the workbench allows") && !goes_on,
                    "{line}"
                );
                assert_eq!(turns.available_permits(), 0);
                drop(job);
                assert!(
                    tokio::time::timeout(Duration::from_mins(3), turns.acquire()).await.is_ok()
                );
            },
        );
    }
}
