//! Writes the generated methods of `warpArray` into the folder that it is given.

use std::io;
use std::path::PathBuf;

fn main() -> io::Result<()> {
    let folder = std::env::args_os()
        .nth(1)
        .map(PathBuf::from)
        .ok_or(io::Error::other("usage: warpmex-methods FOLDER"))?;
    warpmex::generated_methods()
        .into_iter()
        .try_for_each(|(name, text)| std::fs::write(folder.join(format!("{name}.m")), text))
}
