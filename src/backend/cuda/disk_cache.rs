//! Compiled kernels on disk. The cache only saves time, so any trouble with it means a miss.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use xxhash_rust::xxh3::xxh3_128;

const SETTING: &str = "WARPMEX_CACHE_DIR";
const EXTENSION: &str = "kernel";
const MAX_BYTES: u64 = 256 << 20;
/// A process prunes the cache before its first write, and again after writing this much.
const PRUNING_BYTES: u64 = 8 << 20;

/// Each file is a 16-byte checksum, then the image: the driver trusts whatever it is given.
pub struct DiskCache {
    folder: PathBuf,
    /// Since the last pruning.
    written_bytes: AtomicU64,
}

/// Makes the folder if need be, and tells whether only we can write to it.
#[cfg(unix)]
fn make_private(folder: &Path) -> io::Result<bool> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt};
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let metadata = fs::metadata(folder)?;
    // SAFETY: `geteuid` has no preconditions.
    Ok(metadata.uid() == unsafe { libc::geteuid() } && metadata.mode() & 0o022 == 0)
}

/// A folder in the user's profile inherits its privacy.
#[cfg(not(unix))]
fn make_private(folder: &Path) -> io::Result<bool> {
    fs::create_dir_all(folder).map(|()| true)
}

impl DiskCache {
    /// Says what is wrong unless only we can write to the folder, since its files are code.
    pub fn open() -> Result<Self, String> {
        let folder = std::env::var_os(SETTING)
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("warpmex")))
            .ok_or("there is no home folder")?;
        match make_private(&folder) {
            Ok(true) => Ok(Self { folder, written_bytes: PRUNING_BYTES.into() }),
            Ok(false) => Err(format!("others can write to {}", folder.display())),
            Err(cause) => Err(format!("{} cannot be made ({cause})", folder.display())),
        }
    }

    pub fn try_writing(&self) -> Result<(), String> {
        let written = self.new_file().and_then(|mut file| file.write_all(b"test"));
        written
            .map_err(|cause| format!("{} cannot be written to ({})", self.folder(), cause.kind()))
    }

    /// It has a kernel's extension, so that one which a killed process left is pruned too.
    fn new_file(&self) -> io::Result<tempfile::NamedTempFile> {
        tempfile::NamedTempFile::with_suffix_in(format!(".{EXTENSION}"), &self.folder)
    }

    pub fn folder(&self) -> String {
        self.folder.display().to_string()
    }

    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}.{EXTENSION}"))
    }

    pub fn read(&self, key: u128) -> Option<Vec<u8>> {
        let contents = fs::read(self.path(key)).ok()?;
        let (checksum, image) = contents.split_first_chunk()?;
        (u128::from_le_bytes(*checksum) == xxh3_128(image) ^ key).then(|| image.to_vec())
    }

    /// Writes by renaming, so that other processes never see half a file.
    pub fn write(&self, key: u128, image: &[u8]) -> io::Result<()> {
        if self.written_bytes.fetch_add(image.len() as u64, Relaxed) >= PRUNING_BYTES {
            self.written_bytes.store(image.len() as u64, Relaxed);
            _ = self.prune(MAX_BYTES - PRUNING_BYTES);
        }
        let mut file = self.new_file()?;
        file.write_all(&(xxh3_128(image) ^ key).to_le_bytes())?;
        file.write_all(image)?;
        file.persist(self.path(key))?;
        Ok(())
    }

    /// Removes the oldest kernels until the rest fit.
    fn prune(&self, most_bytes: u64) -> io::Result<()> {
        let paths = fs::read_dir(&self.folder)?.flatten().map(|entry| entry.path());
        let kernels =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION));
        let mut files: Vec<_> =
            kernels.filter_map(|path| Some((path.metadata().ok()?, path))).collect();
        files.sort_by_key(|(metadata, _)| std::cmp::Reverse(metadata.modified().ok()));
        let mut kept = 0;
        for (metadata, path) in files {
            kept += metadata.len();
            if kept > most_bytes {
                // Another process may have removed it first.
                _ = fs::remove_file(path);
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn damaged_files_miss_and_pruning_spares_other_files() {
        let folder = tempfile::tempdir().unwrap();
        let cache = DiskCache { folder: folder.path().into(), written_bytes: 0.into() };
        (1..=3).for_each(|key| cache.write(key, b"image").unwrap());
        assert_eq!(cache.read(1).unwrap(), b"image");

        let whole = fs::read(cache.path(1)).unwrap();
        fs::write(cache.path(2), &whole).unwrap();
        assert_eq!(cache.read(2), None, "another key's file");
        for length in 0..whole.len() {
            fs::write(cache.path(1), &whole[..length]).unwrap();
            assert_eq!(cache.read(1), None, "cut to {length} bytes");
        }

        fs::write(folder.path().join("notes.txt"), "mine").unwrap();
        cache.prune(0).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }

    #[test]
    fn writing_keeps_the_cache_within_its_limit() {
        let folder = tempfile::tempdir().unwrap();
        let cache = DiskCache { folder: folder.path().into(), written_bytes: 0.into() };
        fs::File::create(cache.path(0)).unwrap().set_len(MAX_BYTES).unwrap();
        (1..=3).for_each(|key| cache.write(key, &vec![0; PRUNING_BYTES as usize / 2]).unwrap());
        assert!(!cache.path(0).exists() && cache.read(3).is_some());
    }
}
