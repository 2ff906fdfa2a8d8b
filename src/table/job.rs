//! Thinking, which the hub hands to its host so that it never waits itself.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use anyhow::Result;

use super::{ClientId, Event, TableId, answer::Answer};
use crate::{
    engine::Engine,
    game::opening::Action,
    platform::is_interrupted,
    record::Record,
    search::{Observer, Report},
};

/// In the order that a host with one thread should take them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Move,
    Question,
    Review,
    /// It goes on until it is cancelled.
    Endless,
}

pub enum Finding {
    Answer(ClientId, Answer),
    /// With the proof to keep.
    Proof(ClientId, Answer, Box<Record>),
    Decision(TableId, Result<Vec<Action>>),
}

/// Shared by a job and the hub's ticket for it.
#[derive(Default)]
pub struct Status {
    is_cancelled: AtomicBool,
    is_done: AtomicBool,
}

impl Status {
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    fn should_stop(&self) -> bool {
        self.is_cancelled() || is_interrupted()
    }

    pub fn is_done(&self) -> bool {
        self.is_done.load(Relaxed)
    }
}

/// Cancels its job when it is dropped.
pub struct Ticket(pub Arc<Status>);

impl Drop for Ticket {
    fn drop(&mut self) {
        self.0.is_cancelled.store(true, Relaxed);
    }
}

type Work = Box<dyn FnMut(&mut Engine, &Watch) -> Finding + Send>;

pub struct Job {
    pub urgency: Urgency,
    /// The job that this one replaces. Once that is done, its engine is free, with what it has learned.
    pub after: Option<Arc<Status>>,
    status: Arc<Status>,
    work: Work,
}

/// A job's line to its host.
pub struct Watch<'a> {
    status: &'a Arc<Status>,
    post: &'a (dyn Fn(Event) + Sync),
}

impl Job {
    pub(super) fn new(
        urgency: Urgency,
        work: impl FnMut(&mut Engine, &Watch) -> Finding + Send + 'static,
    ) -> (Self, Ticket) {
        let status = Arc::<Status>::default();
        (
            Self { urgency, after: None, status: status.clone(), work: Box::new(work) },
            Ticket(status),
        )
    }

    /// Posts what it finds for the hub. Returns false if it was interrupted, and is to be run again.
    pub fn run(&mut self, engine: &mut Engine, post: &(dyn Fn(Event) + Sync)) -> bool {
        let watch = Watch { status: &self.status, post };
        let finding = (!watch.should_stop())
            .then(|| (self.work)(engine, &watch))
            .filter(|_| !watch.should_stop());
        finding.map(|finding| watch.tell(finding)).is_some() || self.status.is_cancelled()
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.status.is_done.store(true, Relaxed);
    }
}

impl Watch<'_> {
    pub fn tell(&self, finding: Finding) {
        (self.post)(Event::Found(self.status.clone(), finding));
    }

    pub fn stopper(&self) -> impl Fn() -> bool + use<> {
        let status = self.status.clone();
        move || status.should_stop()
    }

    /// An observer that also passes on each iteration.
    pub fn reporting<'a>(&'a self, each: impl Fn(&Report) + Sync + 'a) -> impl Observer + 'a {
        struct Reporting<'a, F>(&'a dyn Observer, F);
        impl<F: Fn(&Report) + Sync> Observer for Reporting<'_, F> {
            fn should_stop(&self) -> bool {
                self.0.should_stop()
            }

            fn progress(&self, report: &Report) {
                self.1(report);
            }
        }
        Reporting(self, each)
    }
}

impl Observer for Watch<'_> {
    fn should_stop(&self) -> bool {
        self.status.should_stop()
    }
}
