//! The generated parts of the build.
//!
//! - `warpmex-methods write HOST SOURCE FOLDER` writes the M files of `octave` or `matlab` that
//!   follow from the table of functions. `SOURCE` has the handwritten ones.
//! - `warpmex-methods list` prints `docs/functions.md`.

use std::path::Path;
use std::{env, fs, io};

fn write(for_matlab: bool, source: &Path, root: &Path) -> io::Result<()> {
    let handwritten = |path: &str| fs::read_to_string(source.join(path)).ok();
    for (path, text) in warpmex::generated_files(for_matlab, handwritten) {
        let path = root.join(path);
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, text)?;
    }
    Ok(())
}

fn main() -> io::Result<()> {
    match &env::args_os().skip(1).collect::<Vec<_>>()[..] {
        [command, host, source, folder] if command == "write" => {
            write(host == "matlab", source.as_ref(), folder.as_ref())
        }
        [command] if command == "list" => {
            print!("{}", warpmex::function_page());
            Ok(())
        }
        _ => Err(io::Error::other("usage: warpmex-methods write HOST SOURCE FOLDER | list")),
    }
}
