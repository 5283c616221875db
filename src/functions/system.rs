//! The device, its settings, and what it has done.

use std::collections::BTreeSet;
use std::time::Duration;

use parking_lot::Mutex;

use super::{Call, Command, Replies};
use crate::backend::cuda;
use crate::engine::Choice;
use crate::error::{Result, fail, quoted};
use crate::front::mex::reply::Reply;
use crate::runtime::counters::*;
use crate::runtime::settings::{self, Fallback};
use crate::runtime::{console, threads};
use crate::session::{EMPTY, Octave};
use crate::types::{Class, Scalar};

pub(super) const COMMANDS: &[Command] = &[
    Command::internal("device", device),
    Command::internal("stats", stats),
    Command::internal("explain", explain),
    Command::internal("config", config),
    Command::internal("fallback", fallback),
    Command::internal("lastlog", |_| Ok(vec![Reply::Text(console::log())])),
    Command::internal("doctor", doctor),
    Command::internal("fetchedFolder", |_| match cuda::fetched_folder() {
        Some(folder) => Ok(vec![Reply::Text(folder.display().to_string())]),
        None => fail!(Device, "there is no home folder to put the libraries in."),
    }),
    // Takes Octave's major version and whether its ranges are lazy, and gives the empty array's handle.
    Command::internal("octave", |call| {
        let (version, has_lazy_ranges) =
            (call.count(0, "the version", 0)?, call.number(1, "the flag")? != 0.0);
        call.session.octave = Some(Octave { version, has_lazy_ranges });
        Ok(vec![Reply::handle(EMPTY)])
    }),
    Command::internal("plugins", |_| {
        Ok(vec![Scalar::from_bits(Class::Uint64, &raw const crate::front::c::TABLE as u64).into()])
    }),
    Command::internal("release", |call| {
        call.session.release();
        Ok(Vec::new())
    }),
    // Switches the timing of kernels, and gives the seconds so far in kernels and in transfers.
    Command::internal("clocks", |call| {
        let on = call.number(0, "the switch")? != 0.0;
        settings::change(|settings| settings.time_kernels = on);
        Ok([&KERNEL_NANOSECONDS, &TRANSFER_NANOSECONDS]
            .map(|clock| (clock.get() as f64 * 1e-9).into())
            .into())
    }),
];

fn device(call: &mut Call) -> Replies {
    call.expect(0..=1)?;
    if !call.arguments.is_empty() {
        let choice = match call.text(0) {
            Some(name) => Choice::named(&name)?,
            None => Choice::Gpu(call.count(0, "the GPU's index", 1)? - 1),
        };
        call.session.select(choice, "warpmex.device")?;
    }
    Ok(vec![call.engine()?.facts()?.into()])
}

fn doctor(call: &mut Call) -> Replies {
    let host = if call.session.octave.is_some() { "Octave" } else { "MATLAB" };
    let own = ("host", Ok(format!("warpmex {} in {host}", env!("CARGO_PKG_VERSION"))));
    let findings = [own].into_iter().chain(cuda::examine(call.session.gpu().unwrap_or(0)));
    let reply = |(name, found): (&str, std::result::Result<String, String>)| {
        Reply::Struct(vec![
            ("Name", name.into()),
            ("Ok", found.is_ok().into()),
            ("Detail", Reply::Text(found.unwrap_or_else(|problem| problem))),
        ])
    };
    Ok(vec![Reply::Cell(findings.map(reply).collect())])
}

fn stats(call: &mut Call) -> Replies {
    let counts = [
        ("Launches", LAUNCHES.get()),
        ("Compilations", COMPILATIONS.get()),
        ("LiveArrays", call.session.handles.count()),
        ("LiveBytes", LIVE_BYTES.get()),
        ("AllocatedBytes", ALLOCATED_BYTES.get()),
        ("UploadedBytes", UPLOADED_BYTES.get()),
        ("DownloadedBytes", DOWNLOADED_BYTES.get()),
        ("HostFallbacks", HOST_FALLBACKS.get()),
    ];
    Ok(vec![Reply::Struct(counts.map(|(name, count)| (name, count.into())).into())])
}

fn explain(call: &mut Call) -> Replies {
    call.expect(0..=1)?;
    if call.arguments.iter().any(|argument| !argument.is_device()) {
        fail!(Type, "the argument must be a warpArray.");
    }
    let array = call.arrays(0..call.arguments.len())?;
    Ok(vec![call.engine()?.explain(array.first())?.into()])
}

const FALLBACKS: [(&str, Fallback); 3] =
    [("warn", Fallback::Warn), ("error", Fallback::Error), ("quiet", Fallback::Quiet)];

fn all_settings() -> Vec<(&'static str, Reply)> {
    let now = settings::current();
    vec![
        ("MemoryLimit", now.memory_limit.map_or(f64::INFINITY, |bytes| bytes as f64).into()),
        ("Timeout", now.timeout.map_or(f64::INFINITY, |timeout| timeout.as_secs_f64()).into()),
        (
            "Fallback",
            FALLBACKS
                .iter()
                .find(|(_, mode)| *mode == now.fallback)
                .map_or("", |(name, _)| name)
                .into(),
        ),
        ("Threads", threads::count().into()),
    ]
}

/// A positive number, with `None` for `Inf`.
fn limit(call: &mut Call, what: &str) -> Result<Option<f64>> {
    match call.number(1, what)? {
        f64::INFINITY => Ok(None),
        value if value > 0.0 => Ok(Some(value)),
        _ => fail!(Argument, "{what} must be positive, or Inf for none."),
    }
}

/// Replies with the setting as it was before, or with all of them.
fn config(call: &mut Call) -> Replies {
    call.expect(0..=2)?;
    if call.arguments.is_empty() {
        return Ok(vec![Reply::Struct(all_settings())]);
    }
    let given = call.required_text(0, "the setting's name")?;
    let Some((name, before)) =
        all_settings().into_iter().find(|(name, _)| name.eq_ignore_ascii_case(&given))
    else {
        fail!(
            Argument,
            "{} is not a setting. They are 'MemoryLimit', 'Timeout', 'Fallback' and 'Threads'.",
            quoted(&given)
        )
    };
    let mut now = settings::current();
    match name {
        _ if call.arguments.len() == 1 => {}
        "MemoryLimit" => now.memory_limit = limit(call, name)?.map(|bytes| bytes as usize),
        "Timeout" => {
            now.timeout =
                limit(call, name)?.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        }
        "Threads" => match call.count(1, name, 1)? {
            count @ ..=threads::MAX_THREADS => now.threads = Some(count),
            count => fail!(Limit, "Threads is at most {}, not {count}.", threads::MAX_THREADS),
        },
        _ => match FALLBACKS
            .iter()
            .find(|(mode, _)| call.text(1).is_some_and(|text| text.eq_ignore_ascii_case(mode)))
        {
            Some(&(_, mode)) => now.fallback = mode,
            None => fail!(Argument, "Fallback is 'warn', 'error' or 'quiet'."),
        },
    }
    settings::change(|settings| *settings = now);
    Ok(vec![before])
}

/// Asks leave to run a function on the host.
fn fallback(call: &mut Call) -> Replies {
    static WARNED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let name = call.required_text(0, "the function's name")?;
    match settings::current().fallback {
        Fallback::Error => fail!(
            Unsupported,
            "{name}: this does not run on the device, and 'Fallback' is 'error'. Call it on gather(G)."
        ),
        Fallback::Warn if WARNED.lock().insert(name.clone()) => {
            let advice = "warpmex.config('Fallback', 'quiet') silences this.";
            console::warn(
                "warpmex:fallback",
                format!(
                    "{name} runs on the host, so its arrays are copied there and back. {advice}"
                ),
            );
        }
        _ => {}
    }
    HOST_FALLBACKS.add(1);
    Ok(Vec::new())
}
