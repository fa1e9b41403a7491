//! Syzygy files, read in place through shakmaty-syzygy. Nothing else refers to this folder, so a build can leave it out.

mod files;
mod gaps;

use std::{cell::RefCell, mem::take, rc::Rc, sync::Arc};

use shakmaty::{Chess, KnownOutcome, Position};
use shakmaty_syzygy::{
    MaybeRounded, ProbeError, SyzygyError, Tablebase,
    filesystem::{RandomAccessFile, ReadHint},
};

pub use self::files::ReadAt;
use self::files::{File, Files};
use self::gaps::{Gaps, Patched};
use super::values::{Distance, NoTables, Values, covered, gather};
use crate::chess::after;
use crate::error::quoted;
use crate::{Ending, Error, ErrorCode, Metric, Result, TableId, Wdl};

const WDL_MAGIC: [u8; 4] = [0x71, 0xe8, 0x23, 0x5d];
const DTZ_MAGIC: [u8; 4] = [0xd7, 0x66, 0x0c, 0xa5];

/// A set of Syzygy files of up to seven men. It knows WDL and DTZ, and no position with castling rights.
pub struct Syzygy {
    files: Arc<Files>,
    tables: Tablebase<Patched>,
    /// A sentence for each file that has turned out to be damaged, and is skipped since.
    pub faults: Vec<String>,
}

impl Default for Syzygy {
    fn default() -> Syzygy {
        let files = Arc::new(Files::default());
        Syzygy { tables: Tablebase::with_filesystem(files.clone()), files, faults: Vec::new() }
    }
}

impl Syzygy {
    /// Adds a file such as `KRPvKR.rtbw`, in place of any earlier one of that name.
    ///
    /// Says `false` if the name is not that of a Syzygy table, as with the checksum lists that come with them.
    /// Fails with `CorruptTable` if the name is, but the size or the first bytes are not.
    pub fn add(&mut self, name: &str, size: u64, file: Box<dyn ReadAt>) -> Result<bool> {
        let Some((name, magic)) = table_name(name) else { return Ok(false) };
        let file = File { name, size, bytes: file.into() };
        let damaged = |cause: &str| Error::new(ErrorCode::CorruptTable, format!("{} {cause}.", quoted(&file.name)));

        let mut start = [0; 4];
        if size % 64 != 16 {
            return Err(damaged("has a size that no Syzygy file has, so its download may be incomplete"));
        }
        file.read_exact_at(&mut start, 0, ReadHint::Header)
            .map_err(|error| damaged(&format!("cannot be read: {error}")))?;
        if start != magic {
            return Err(damaged("does not start as a Syzygy file does"));
        }

        self.files.put(file.clone());
        Ok(self.tables.add_file(&file.name).is_ok())
    }

    /// Asks the files about a position. `others` give the results in the smaller endings that have no file.
    fn ask<T>(
        &mut self,
        position: &Chess,
        others: &mut dyn Values,
        question: fn(&Tablebase<Patched>, &Patched) -> std::result::Result<T, SyzygyError>,
    ) -> Result<T> {
        let uncovered = || Error::new(ErrorCode::TooManyMen, "The Syzygy files do not hold the position.");
        let gaps = Rc::new(RefCell::new(Gaps::default()));
        while self.files.hold(position) {
            let answer = question(&self.tables, &Patched::new(position, self.files.clone(), gaps.clone()));
            let open = take(&mut gaps.borrow_mut().open);
            match answer {
                _ if !open.is_empty() => {}
                Ok(value) => return Ok(value),
                Err(SyzygyError::ProbeFailed { metric, material, error }) => {
                    let extension = if metric == shakmaty_syzygy::Metric::Wdl { "rtbw" } else { "rtbz" };
                    if !self.skip(&material.to_string(), extension, &error) {
                        break;
                    }
                }
                Err(_) => break,
            }
            let filled = gather(open.into_iter().map(|gap| match others.wdl(&gap)? {
                Wdl::Draw => Ok((gap, KnownOutcome::Draw)),
                // The reader takes no result that the 50-move rule changes.
                Wdl::CursedWin | Wdl::BlessedLoss => Err(uncovered()),
                wdl => Ok((gap.clone(), KnownOutcome::Decisive { winner: gap.turn() ^ (wdl == Wdl::Loss) })),
            }))?;
            gaps.borrow_mut().filled.extend(filled);
        }
        Err(uncovered())
    }

    /// Does without a file from now on, and says whether it was found by its usual name.
    fn skip(&mut self, ending: &str, extension: &str, error: &ProbeError) -> bool {
        let cause = match error {
            ProbeError::Read { error } => format!("cannot be read: {error}"),
            _ => "is damaged".into(),
        };
        self.faults.push(format!("The Syzygy file {ending}.{extension} {cause}. It is skipped."));
        let (white, black) = ending.split_once('v').unwrap_or_default();
        let names = [format!("{white}v{black}.{extension}"), format!("{black}v{white}.{extension}")];
        let is_found = names.iter().any(|name| self.files.remove(name));
        self.tables = Tablebase::with_filesystem(self.files.clone());
        self.files.names().iter().for_each(|name| _ = self.tables.add_file(name));
        is_found
    }

    fn wdl_with(&mut self, position: &Chess, others: &mut dyn Values) -> Result<Wdl> {
        let wdl = self.ask(position, others, |tables, position| tables.probe_wdl_after_zeroing(position))?;
        Ok(Wdl::ALL[(wdl as i8 + 2) as usize])
    }

    /// `None` if a file that it takes has not been added.
    fn dtz_with(&mut self, position: &Chess, others: &mut dyn Values) -> Result<Option<Distance>> {
        let mut stored = |position: &Chess| -> Result<Option<Distance>> {
            let dtz = covered(self.ask(position, others, |tables, position| tables.probe_dtz(position)))?;
            Ok(dtz.map(|dtz| Distance {
                plies: dtz.ignore_rounding().0,
                rounded: matches!(dtz, MaybeRounded::Rounded(_)),
            }))
        };
        if position.is_checkmate() {
            return Ok(Some(Distance::exact(0)));
        }
        let Some(mut dtz) = stored(position)? else { return Ok(None) };
        // For a loser whose side is not stored, shakmaty-syzygy keeps the first of the longest defences. If that
        // allows a capture or pawn move it says "precise", though a rounded rival of that length may be longer.
        if !dtz.rounded && matches!(dtz.plies, -2 | -102) {
            for play in position.legal_moves().into_iter().filter(|play| !play.is_zeroing()) {
                let rival = stored(&after(position, play))?;
                dtz.rounded |= rival == Some(Distance { plies: -dtz.plies - 1, rounded: true });
            }
        }
        Ok(Some(dtz))
    }
}

/// The name as Syzygy spells it, without any folder, and the bytes that such a file starts with.
fn table_name(path: &str) -> Option<(String, [u8; 4])> {
    let (stem, extension) = path.rsplit(['/', '\\']).next()?.rsplit_once('.')?;
    let (stem, extension) = (stem.to_ascii_uppercase(), extension.to_ascii_lowercase());
    let (white, black) = stem.split_once('V')?;
    let is_side = |side: &str| side.strip_prefix('K').is_some_and(|men| men.chars().all(|man| "QRBNP".contains(man)));
    let magic = match extension.as_str() {
        "rtbw" => WDL_MAGIC,
        "rtbz" => DTZ_MAGIC,
        _ => return None,
    };
    (is_side(white) && is_side(black) && (3..=7).contains(&(white.len() + black.len())))
        .then(|| (format!("{white}v{black}.{extension}"), magic))
}

impl Values for Syzygy {
    fn wdl(&mut self, position: &Chess) -> Result<Wdl> {
        self.wdl_with(position, &mut NoTables)
    }

    fn distance(&mut self, position: &Chess, metric: Metric) -> Result<Option<Distance>> {
        if metric == Metric::Dtz { self.dtz_with(position, &mut NoTables) } else { Ok(None) }
    }
}

/// Our tables where they are stored, else Syzygy files, else our tables after all, which must then be got.
///
/// So nothing is built or fetched for what the files answer. A position that they cover has DTM and DTC only if those
/// tables are stored.
pub struct WithSyzygy<'a> {
    pub own: &'a mut dyn Values,
    pub is_stored: &'a dyn Fn(TableId) -> bool,
    pub syzygy: &'a mut Syzygy,
}

impl WithSyzygy<'_> {
    fn has_own(&self, position: &Chess, metric: Metric) -> bool {
        let table = Ending::of(position).map(|ending| ending.table(metric));
        table.is_ok_and(|table| (self.is_stored)(table) && table.needs().into_iter().all(self.is_stored))
    }
}

impl Values for WithSyzygy<'_> {
    fn wdl(&mut self, position: &Chess) -> Result<Wdl> {
        if !self.has_own(position, Metric::Wdl)
            && let Some(wdl) = covered(self.syzygy.wdl_with(position, self.own))?
        {
            return Ok(wdl);
        }
        self.own.wdl(position)
    }

    fn distance(&mut self, position: &Chess, metric: Metric) -> Result<Option<Distance>> {
        if self.has_own(position, metric) || covered(self.syzygy.wdl_with(position, self.own))?.is_none() {
            return self.own.distance(position, metric);
        } else if metric != Metric::Dtz {
            return Ok(None);
        }
        match self.syzygy.dtz_with(position, self.own)? {
            // The clock and the move order depend on DTZ, so it is worth getting.
            None if Ending::of(position).is_ok() => self.own.distance(position, metric),
            distance => Ok(distance),
        }
    }
}
