//! Table files: bytes on disk. `docs/format.md` describes them.
//!
//! All that is particular to a version of the format is in that version's folder. That includes its rules for what a
//! file may leave out, and so for which other tables a reader needs. The rest of the crate sees only these names.

mod v1;

#[cfg(target_arch = "wasm32")]
pub(crate) use v1::FileCheck;
pub(crate) use v1::{Block, Cells, Index, Model, Target, Writer, is_searched, slices_per_section};
pub use v1::{check_file, tamper};
