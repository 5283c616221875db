//! Compiled kernels on disk. The cache only saves time, so any trouble with it means a miss.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::PathBuf;
use std::sync::Once;

use xxhash_rust::xxh3::xxh3_128;

const SETTING: &str = "WARPMEX_CACHE_DIR";
const EXTENSION: &str = "kernel";
const MAX_BYTES: u64 = 256 << 20;

/// Each file is a 16-byte checksum, then the image: the driver trusts whatever it is given.
pub struct DiskCache {
    folder: PathBuf,
    pruned: Once,
}

impl DiskCache {
    /// `None` unless the folder is ours and only we can write to it, since its files are code.
    pub fn open() -> Option<Self> {
        let folder = std::env::var_os(SETTING)
            .map(PathBuf::from)
            .or_else(|| Some(dirs::cache_dir()?.join("warpmex")))?;
        DirBuilder::new().recursive(true).mode(0o700).create(&folder).ok()?;
        let metadata = fs::metadata(&folder).ok()?;
        // SAFETY: `geteuid` has no preconditions.
        let private = metadata.uid() == unsafe { libc::geteuid() } && metadata.mode() & 0o022 == 0;
        private.then_some(Self { folder, pruned: Once::new() })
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
        self.pruned.call_once(|| _ = self.prune(MAX_BYTES));
        let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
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
                fs::remove_file(path)?;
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
        let cache = DiskCache { folder: folder.path().into(), pruned: Once::new() };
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
}
