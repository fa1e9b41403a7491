//! The Syzygy files that have been added, in the form in which shakmaty-syzygy reads them.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use rustc_hash::FxHashMap;
use shakmaty::{Chess, Color};
use shakmaty_syzygy::filesystem::{Filesystem, RandomAccessFile, ReadHint};

use crate::chess::men_of;

/// A file that is read a few bytes at a time, and never as a whole.
pub trait ReadAt: Send + Sync {
    /// Reads from `offset` on, and says how many bytes it got: 0 at the end of the file.
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;
}

#[derive(Clone)]
pub struct File {
    pub name: String,
    pub size: u64,
    pub bytes: Arc<dyn ReadAt>,
}

impl RandomAccessFile for File {
    fn read_at(&self, buffer: &mut [u8], offset: u64, _: ReadHint) -> io::Result<usize> {
        self.bytes.read_at(buffer, offset)
    }
}

/// The added files, posing as a folder.
#[derive(Default)]
pub struct Files(Mutex<FxHashMap<String, File>>);

impl Files {
    pub fn put(&self, file: File) {
        self.all().insert(file.name.clone(), file);
    }

    /// Says whether it was there.
    pub fn remove(&self, name: &str) -> bool {
        self.all().remove(name).is_some()
    }

    pub fn names(&self) -> Vec<String> {
        self.all().keys().cloned().collect()
    }

    /// Whether there is a file with the results of this position's ending.
    pub fn hold(&self, position: &Chess) -> bool {
        let (files, [white, black]) = (self.all(), Color::ALL.map(|color| men_of(position, color)));
        files.contains_key(&format!("{white}v{black}.rtbw")) || files.contains_key(&format!("{black}v{white}.rtbw"))
    }

    fn get(&self, path: &Path) -> io::Result<File> {
        self.all().get(&*path.to_string_lossy()).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn all(&self) -> MutexGuard<'_, FxHashMap<String, File>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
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
