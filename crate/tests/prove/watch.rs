//! Runs the prover one step at a time, and checks all that it claims after each.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use endgame_tablebase::notation::write_fen;
use endgame_tablebase::prove::{Bounds, Prover, SolveOptions};
use endgame_tablebase::{TableFiles, Wdl};
use fastrand::Rng;
use shakmaty::{Chess, Position};

use crate::setting;
use crate::truth::Known;

/// About the memory that solving takes for each row of a slice. A slice with one free piece has 64 rows.
const BYTES_A_ROW: usize = 13 * 1024;

/// A game without guesses lists every slice that it can reach before it solves any. With many pawns that is work without
/// end, which no count of solved rows would stop. A case with no limit on its rows is always watched to its end.
const MOST_STEPS_WITHOUT_A_SOLVE: usize = 80;

/// One question, and how much work it gets.
#[derive(Clone, Debug)]
pub struct Case {
    pub options: SolveOptions,
    /// No further step is taken once this many rows have been solved.
    pub most_rows: usize,
    /// The time is up once the prover has asked this often, which may be in the middle of a slice.
    pub most_looks_at_the_clock: usize,
}

impl Case {
    pub fn new(most_rows: usize) -> Case {
        let most_rows = most_rows.saturating_mul(setting("TABLEBASE_PROVE_WORK").unwrap_or(1));
        Case { options: SolveOptions::default(), most_rows, most_looks_at_the_clock: usize::MAX }
    }

    /// The memory is often so small that pieces are held still, and that most slices lie past the horizon.
    pub fn random(rng: &mut Rng, store: &TableFiles, most_rows: usize) -> Case {
        let mut case = Case::new(most_rows);
        let rows = rng.choice([12, 60, 300, 900, 3000, 40_000]).unwrap();
        case.options.memory_bytes = Prover::new(store.clone()).bytes() + rows * BYTES_A_ROW;
        case.options.all_moves = rng.u8(..4) > 0;
        case.options.rule50 = rng.u8(..4) > 0;
        if rng.u8(..8) == 0 {
            case.most_looks_at_the_clock = rng.usize(..40);
        }
        case
    }

    /// Panics if the prover ever claims what is `known` to be false, or contradicts itself.
    pub fn watch(&self, prover: &mut Prover, position: &Chess, known: &Known) {
        // The prover's own panics must name the case too.
        if let Err(panic) = catch_unwind(AssertUnwindSafe(|| self.step_and_check(prover, position, known))) {
            eprintln!("The case was {}, with {self:?}", write_fen(position));
            resume_unwind(panic);
        }
    }

    fn step_and_check(&self, prover: &mut Prover, position: &Chess, known: &Known) {
        let looks = AtomicUsize::new(0);
        let is_time_up = || looks.fetch_add(1, Relaxed) >= self.most_looks_at_the_clock;
        prover.start(position, &self.options).unwrap();
        let (mut before, mut has_more, mut idle_steps) = (Bounds::WIDEST, true, 0);
        loop {
            if let Err(fault) = self.check(prover, position, known, before) {
                panic!("{fault}, after {} rows", prover.rows_solved());
            }
            let is_only_listing = idle_steps > MOST_STEPS_WITHOUT_A_SOLVE && self.most_rows < usize::MAX;
            if !has_more || prover.rows_solved() > self.most_rows || is_only_listing {
                break;
            }
            before = if prover.is_assumed() { Bounds::WIDEST } else { prover.bounds() };
            let rows = prover.rows_solved();
            has_more = prover.step(&is_time_up).unwrap();
            idle_steps = if prover.rows_solved() == rows { idle_steps + 1 } else { 0 };
        }
        let has_reason = has_more || prover.bounds().is_exact() || prover.stopped().is_some();
        assert!(has_reason, "it ended with open bounds and no reason");
    }

    fn check(&self, prover: &Prover, position: &Chess, known: &Known, before: Bounds) -> Result<(), String> {
        let (bounds, moves) = (prover.bounds(), prover.moves());
        let of_moves = moves.iter().map(|shown| {
            let truth = known.moves.iter().find(|(played, _)| *played == shown.played);
            (Some(shown.played), shown.bounds, truth.map_or(Bounds::WIDEST, |truth| truth.1))
        });
        for (played, claimed, truth) in of_moves.chain([(None, bounds, known.position)]) {
            let has_clock =
                [claimed.least, claimed.most].iter().any(|wdl| matches!(wdl, Wdl::CursedWin | Wdl::BlessedLoss));
            let is_false = !prover.is_assumed() && !overlap(claimed, truth);
            if claimed.least > claimed.most || is_false || (has_clock && !self.options.rule50) {
                let subject = played.map_or("the position".into(), |played| played.to_string());
                return Err(format!("{subject} is said to be {claimed:?}, but is {truth:?}"));
            }
        }
        if bounds.least < before.least || bounds.most > before.most {
            return Err(format!("the bounds have widened from {before:?} to {bounds:?}"));
        }
        if moves.len() != position.legal_moves().len() {
            return Err("the moves are not the legal ones".into());
        }
        match moves.first() {
            Some(first) if first.bounds.least != bounds.least => Err(format!("{first:?} does not keep {bounds:?}")),
            _ => Ok(()),
        }
    }
}

pub fn overlap(a: Bounds, b: Bounds) -> bool {
    a.least <= b.most && b.least <= a.most
}

/// How far the prover came, over many cases. A prover that claimed nothing would pass every other check.
#[derive(Debug, Default)]
pub struct Tally {
    pub exact: usize,
    /// Positions with something proved, but not all.
    pub narrowed: usize,
    pub open: usize,
    pub exact_moves: usize,
    /// Moves that are proved to win or lose but for the 50-move rule.
    pub late_moves: usize,
}

impl Tally {
    pub fn add(&mut self, prover: &Prover) {
        match prover.bounds() {
            bounds if bounds.is_exact() => self.exact += 1,
            Bounds::WIDEST => self.open += 1,
            _ => self.narrowed += 1,
        }
        for shown in prover.moves().iter().filter(|shown| shown.bounds.is_exact()) {
            self.exact_moves += 1;
            self.late_moves += usize::from(matches!(shown.bounds.least, Wdl::CursedWin | Wdl::BlessedLoss));
        }
    }

    pub fn assert_exact_percent(&self, least: usize) {
        println!("{}: {self:?}", std::thread::current().name().unwrap_or_default());
        let all = self.exact + self.narrowed + self.open;
        assert!(all > 0 && 100 * self.exact >= least * all, "too little was proved: {self:?}");
    }
}
