//! Syzygy files, read in place through shakmaty-syzygy. Nothing else refers to this file, so a build can leave it out.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use shakmaty::{Chess, Position};
use shakmaty_syzygy::{
    MaybeRounded, ProbeError, SyzygyError, Tablebase,
    filesystem::{Filesystem, RandomAccessFile, ReadHint},
};

use super::values::{Distance, Values, covered};
use crate::chess::after;
use crate::error::quoted;
use crate::{Error, ErrorCode, Metric, Result, Wdl};

const WDL_MAGIC: [u8; 4] = [0x71, 0xe8, 0x23, 0x5d];
const DTZ_MAGIC: [u8; 4] = [0xd7, 0x66, 0x0c, 0xa5];

/// A file that is read a few bytes at a time, and never as a whole.
pub trait ReadAt: Send + Sync {
    /// Reads from `offset` on, and says how many bytes it got: 0 at the end of the file.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;
}

/// A set of Syzygy files of up to seven men. It knows WDL and DTZ, and no position with castling rights.
pub struct Syzygy {
    files: Arc<Files>,
    tables: Tablebase<Chess>,
}

impl Default for Syzygy {
    fn default() -> Syzygy {
        let files = Arc::new(Files::default());
        Syzygy { tables: Tablebase::with_filesystem(files.clone()), files }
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

    /// `None` if a file that it takes has not been added.
    fn dtz(&self, position: &Chess) -> Result<Option<Distance>> {
        let dtz = covered(self.tables.probe_dtz(position).map_err(explain))?;
        Ok(dtz.map(|dtz| Distance { plies: dtz.ignore_rounding().0, rounded: matches!(dtz, MaybeRounded::Rounded(_)) }))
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
        // With eight men shakmaty-syzygy answers if a capture happens to win, which would make coverage erratic.
        if position.board().occupied().count() > self.tables.max_pieces() {
            return Err(explain(SyzygyError::TooManyPieces));
        }
        Ok(match self.tables.probe_wdl_after_zeroing(position).map_err(explain)? {
            shakmaty_syzygy::Wdl::Loss => Wdl::Loss,
            shakmaty_syzygy::Wdl::BlessedLoss => Wdl::BlessedLoss,
            shakmaty_syzygy::Wdl::Draw => Wdl::Draw,
            shakmaty_syzygy::Wdl::CursedWin => Wdl::CursedWin,
            shakmaty_syzygy::Wdl::Win => Wdl::Win,
        })
    }

    fn distance(&mut self, position: &Chess, metric: Metric) -> Result<Option<Distance>> {
        if position.is_checkmate() {
            return Ok(Some(Distance::exact(0)));
        }
        if metric != Metric::Dtz {
            return Ok(None);
        }
        let Some(mut dtz) = self.dtz(position)? else { return Ok(None) };
        // For a loser whose side is not stored, shakmaty-syzygy keeps the first of the longest defences. If that
        // allows a capture or pawn move it says "precise", though a rounded rival of that length may be longer.
        if !dtz.rounded && matches!(dtz.plies, -2 | -102) {
            for play in position.legal_moves().into_iter().filter(|play| !play.is_zeroing()) {
                let rival = self.dtz(&after(position, play))?;
                dtz.rounded |= rival == Some(Distance { plies: -dtz.plies - 1, rounded: true });
            }
        }
        Ok(Some(dtz))
    }
}

fn explain(error: SyzygyError) -> Error {
    let file = |material, metric| {
        format!("{material}.{}", if metric == shakmaty_syzygy::Metric::Wdl { "rtbw" } else { "rtbz" })
    };
    let uncovered = |message: String| Error::new(ErrorCode::TooManyMen, message);
    match error {
        SyzygyError::Castling => uncovered("Syzygy files hold no position with castling rights.".into()),
        SyzygyError::TooManyPieces => uncovered("The position has more men than any of the Syzygy files.".into()),
        SyzygyError::MissingTable { metric, material } => {
            uncovered(format!("The Syzygy file {} has not been added.", file(material, metric)))
        }
        SyzygyError::ProbeFailed { metric, material, error } => {
            let cause = match *error {
                ProbeError::Read { error } => format!("cannot be read: {error}"),
                _ => "is damaged".into(),
            };
            Error::new(ErrorCode::CorruptTable, format!("The Syzygy file {} {cause}.", file(material, metric)))
        }
    }
}

#[derive(Clone)]
struct File {
    name: String,
    size: u64,
    bytes: Arc<dyn ReadAt>,
}

impl RandomAccessFile for File {
    fn read_at(&self, buffer: &mut [u8], offset: u64, _: ReadHint) -> io::Result<usize> {
        self.bytes.read_at(buffer, offset)
    }
}

/// The added files, posing as a folder.
#[derive(Default)]
struct Files(Mutex<Vec<File>>);

impl Files {
    fn put(&self, file: File) {
        let mut files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        files.retain(|other| other.name != file.name);
        files.push(file);
    }

    fn get(&self, path: &Path) -> io::Result<File> {
        let files = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        files.iter().find(|file| path.as_os_str() == file.name.as_str()).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

impl Filesystem for Files {
    fn regular_file_size(&self, path: &Path) -> io::Result<u64> {
        Ok(self.get(path)?.size)
    }

    fn read_dir(&self, _: &Path) -> io::Result<Vec<PathBuf>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn RandomAccessFile>> {
        Ok(Box::new(self.get(path)?))
    }
}
