//! Shows that no bound of the prover excludes the true value.
//!
//! The tests are seeded. `TABLEBASE_PROVE_SCALE` multiplies how many cases each of them takes,
//! `TABLEBASE_PROVE_WORK` multiplies the work that a case gets, and `TABLEBASE_PROVE_SEED` picks other cases.
//! With `--nocapture` each says how much it saw proved.

mod against_tables;
mod assumptions;
mod checker;
mod consistency;
mod mates;
mod parts;
mod play;
mod positions;
mod reference;
mod shortcuts;
mod strategies;
#[path = "../common/tables.rs"]
mod tables;
mod truth;
mod watch;

fn setting<T: std::str::FromStr>(name: &str) -> Option<T> {
    std::env::var(name).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{name} is not a number")))
}

/// How many cases to take, where `npm test` takes `usual`.
fn cases(usual: usize) -> usize {
    usual * setting("TABLEBASE_PROVE_SCALE").unwrap_or(1)
}

fn seeded(test: u64) -> fastrand::Rng {
    fastrand::Rng::with_seed(test + 1000 * setting("TABLEBASE_PROVE_SEED").unwrap_or(0))
}
