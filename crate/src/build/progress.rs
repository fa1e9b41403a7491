//! How far a build has come.

use std::sync::atomic::{AtomicU64, Ordering};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Solving,
    Compressing,
}

/// One phase of one slice, in the units that the meter counts.
const PHASE: f32 = (1 << 24) as f32;

/// Adds up the work of all threads. Solving a slice and compressing it count the same.
pub struct Meter<'a> {
    done: AtomicU64,
    total: f32,
    report: &'a (dyn Fn(Phase, f32) + Sync),
}

impl<'a> Meter<'a> {
    pub fn new(slices: usize, report: &'a (dyn Fn(Phase, f32) + Sync)) -> Meter<'a> {
        Meter { done: AtomicU64::new(0), total: 2.0 * PHASE * slices as f32, report }
    }

    /// Notes that this phase is done for `slices` more slices.
    pub fn advance(&self, phase: Phase, slices: f32) {
        let more = (slices * PHASE) as u64;
        let before = self.done.fetch_add(more, Ordering::Relaxed);
        let thousandths = |done: u64| (1000.0 * done as f32 / self.total) as u32;
        if before == 0 || thousandths(before + more) > thousandths(before) {
            (self.report)(phase, ((before + more) as f32 / self.total).min(1.0));
        }
    }

    /// Reports again without having advanced. The caller can only cancel at a report, so long steps make these.
    pub fn remind(&self, phase: Phase) {
        (self.report)(phase, (self.done.load(Ordering::Relaxed) as f32 / self.total).min(1.0));
    }

    pub fn open_ended(&self, phase: Phase) -> OpenEnded<'_> {
        OpenEnded { meter: self, phase, left: 1.0 }
    }
}

/// A phase of one slice whose number of steps is not known: each step takes a share of what is left.
pub struct OpenEnded<'a> {
    meter: &'a Meter<'a>,
    phase: Phase,
    left: f32,
}

impl OpenEnded<'_> {
    pub fn step(&mut self) {
        let share = self.left / 30.0;
        self.left -= share;
        self.meter.advance(self.phase, share);
    }

    pub fn finish(self) {
        self.meter.advance(self.phase, self.left);
    }
}
