//! Runs the compilers and the linker, with no shell between, and reads what they say.

use std::path::Path;
use std::process::Command;

use parking_lot::Mutex;

use crate::backend::cuda::diagnostics::shown;
use crate::error::{Error, Result, error};
use crate::runtime::threads;

pub const COMPILER_REMEDY: &str = "Install a C++ compiler, such as the package g++.";

/// Runs commands side by side in a folder, and adds each with its output to the log.
pub fn run_all(commands: Vec<Command>, folder: &Path, log: &mut String) -> Result<()> {
    let jobs: Vec<_> = commands.into_iter().map(|command| Mutex::new((command, None))).collect();
    threads::share(jobs.len(), usize::MAX, |tasks| {
        while let Some(task) = tasks.take() {
            let (command, outcome) = &mut *jobs[task].lock();
            command.current_dir(folder).env("TMPDIR", ".").env("LC_ALL", "C");
            *outcome = Some(command.output());
        }
        Ok(())
    })?;
    let mut first_failure = None;
    for (command, outcome) in jobs.into_iter().map(Mutex::into_inner) {
        let program = command.get_program().to_string_lossy();
        let output = outcome.expect("each task has run").map_err(|cause| {
            error!(Compile, "{program} did not start: {cause}. {COMPILER_REMEDY}")
        })?;
        let said = String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).into_owned();
        let words: Vec<_> = command.get_args().map(|word| word.to_string_lossy()).collect();
        *log += &format!("{program} {}\n{said}", words.join(" "));
        if !output.status.success() {
            first_failure.get_or_insert_with(|| first_error(&said));
        }
    }
    first_failure.map_or(Ok(()), Err)
}

/// The file, the line and the rest of `file(3): error: ...` or `file:3:7: error: ...`.
fn placed(line: &str) -> Option<(&str, &str, &str)> {
    let marks = [": error", ": fatal error", ": catastrophic error"];
    let (place, text) = marks.into_iter().find_map(|mark| line.split_once(mark))?;
    let (file, number) = match place.strip_suffix(')') {
        Some(place) => place.rsplit_once('(')?,
        None => place.rsplit_once(':')?.0.rsplit_once(':')?,
    };
    Some((file.rsplit('/').next()?, number, text.split_once(": ")?.1))
}

fn advice(problem: &str) -> &'static str {
    let libraries = ["cublas", "cufft", "cusolver", "cusparse", "curand"];
    let is_missing = problem.contains("No such file") || problem.contains("undefined reference");
    if is_missing && libraries.iter().any(|name| problem.contains(name)) {
        "warpmex.fetch('all') gets NVIDIA's libraries and their headers.\n"
    } else if problem.contains("texture is not a template") {
        "CUDA 12 dropped texture references. Use texture objects, or name CUDA 11's nvcc in MW_NVCC_PATH.\n"
    } else if problem.contains("multiple definition of `mexFunction'") {
        "Give the source that has mexFunction, or an object file that warpmex.mexcuda('-c', ...) made of it.\n"
    } else {
        ""
    }
}

fn first_error(said: &str) -> Error {
    const MARKS: [&str; 6] = [
        "undefined reference",
        "multiple definition",
        "cannot find",
        ": error",
        " error  ",
        "fatal",
    ];
    const REST: &str = "warpmex.lastlog() has the whole log.";
    let start = |line: &str| MARKS.iter().find_map(|mark| line.find(mark));
    let mut lines = said.lines().skip_while(|line| line.starts_with(' ') || start(line).is_none());
    let Some(first) = lines.next() else {
        return error!(
            Compile,
            "{}\n{REST}",
            shown(said.lines().next().unwrap_or("a tool failed."))
        );
    };
    let problem = match placed(first) {
        Some((file, number, text)) => {
            let code = lines.next().filter(|line| line.starts_with(' ')).unwrap_or_default();
            let numbered = code.trim_start().strip_prefix(&format!("{number} |"));
            let place = shown(&format!("in {file}, line {number}: {text}"));
            format!("{place}\n    {}", shown(numbered.unwrap_or(code))).trim_end().into()
        }
        None if first.contains("undefined") && first.contains(super::USERS_FUNCTION) => {
            "no file defines void mexFunction(int, mxArray *[], int, const mxArray *[]).".into()
        }
        // The linker's lines start with places in object files.
        None if first.contains("nvcc") || first.contains("ptxas") || first.contains("nvlink") => {
            shown(first)
        }
        None => {
            shown(&first[start(first).unwrap_or(0)..].replace(super::USERS_FUNCTION, "mexFunction"))
        }
    };
    error!(Compile, "{problem}\n{}{REST}", advice(first))
}
