//! What a table is: which positions it covers, where it keeps each of them, what it is called, which endings it leads
//! to, and its statistics.

mod coverage;
mod location;
mod name;
mod stats;
mod successors;
mod word_list;

pub(crate) use location::Location;
pub(crate) use stats::{Bucket, Census, Example};
pub use stats::{Histogram, Stats};
