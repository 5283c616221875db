//! `warpmex.profile`, and its report.

use std::fmt::Write;

use super::{Call, Function, Home, Replies, Reply};
use crate::runtime::console;
use crate::runtime::profile::{self, Line, Place};

/// The lines of the printed report.
const REPORTED: usize = 30;

pub(super) const FUNCTIONS: &[Function] = &[Function::new(
    "profile",
    0..=1,
    "Finds where a program's time, launches and copies go, line by line.\n\
     WARPMEX.PROFILE('on') starts afresh, ('off') stops, and ('report') prints the dearest lines.\n\
     P = WARPMEX.PROFILE() has a struct for each line of your files, with File, Line, Launches,\n\
     DeviceTime and HostTime in seconds, Compilations, UploadedBytes, DownloadedBytes,\n\
     CopiedBytes and Fallbacks, which has a Name and a Reason for each.\n\
     Pending work is charged to the line that needs its value. Each launch is waited for meanwhile.\n\n\
     Example:\n\
     \x20 warpmex.profile('on');\n\
     \x20 total = sum(warpArray(1:100).^2);\n\
     \x20 warpmex.profile('off');\n\
     \x20 warpmex.profile('report')\n\n\
     See also warpmex.timeit, warpmex.stats.",
    run,
)
.home(Home::Package)];

#[derive(Clone, Copy)]
enum Action {
    List,
    Switch(bool),
    Report,
}

fn run(call: &mut Call) -> Replies {
    let actions =
        [("on", Action::Switch(true)), ("off", Action::Switch(false)), ("report", Action::Report)];
    let action = if call.arguments.is_empty() {
        Action::List
    } else {
        call.choice(0, "the action", &actions)?
    };
    match action {
        Action::List => {}
        Action::Switch(on) => {
            call.session.finish()?;
            profile::switch(on);
        }
        Action::Report => console::print(&report()),
    }
    Ok(vec![Reply::Cell(profile::lines().into_iter().map(record).collect())])
}

fn device_seconds(line: &Line) -> f64 {
    line.counts.kernel_nanoseconds as f64 * 1e-9
}

fn record(((file, number), line): (Place, Line)) -> Reply {
    let fallback = |(name, reason): &(String, String)| {
        Reply::Struct(vec![("Name", name.as_str().into()), ("Reason", reason.as_str().into())])
    };
    Reply::Struct(vec![
        ("File", Reply::Text(file)),
        ("Line", number.into()),
        ("Launches", line.counts.launches.into()),
        ("DeviceTime", device_seconds(&line).into()),
        ("HostTime", line.host_time().as_secs_f64().into()),
        ("Compilations", line.counts.compilations.into()),
        ("UploadedBytes", line.counts.uploaded_bytes.into()),
        ("DownloadedBytes", line.counts.downloaded_bytes.into()),
        ("CopiedBytes", line.counts.copied_bytes.into()),
        ("Fallbacks", Reply::Cell(line.fallbacks.iter().map(fallback).collect())),
    ])
}

fn report() -> String {
    let seconds = |line: &Line| device_seconds(line) + line.host_time().as_secs_f64();
    let mut lines: Vec<_> = profile::lines().into_iter().collect();
    if lines.is_empty() {
        return "Nothing was recorded. Start with warpmex.profile('on').\n".into();
    }
    lines.sort_by(|a, b| seconds(&b.1).total_cmp(&seconds(&a.1)));
    let mut text =
        "device ms   host ms  launches  compiled     up MB   down MB copied MB  line\n".to_owned();
    for ((file, number), line) in lines.iter().take(REPORTED) {
        let counts = line.counts;
        let [up, down, copied] =
            [counts.uploaded_bytes, counts.downloaded_bytes, counts.copied_bytes]
                .map(|bytes| bytes as f64 * 1e-6);
        let place = match std::path::Path::new(file).file_name() {
            Some(name) => format!("{}:{number}", name.display()),
            None => "the prompt".into(),
        };
        let [device, host] =
            [device_seconds(line), line.host_time().as_secs_f64()].map(|seconds| seconds * 1e3);
        let (launches, compiled) = (counts.launches, counts.compilations);
        _ = writeln!(
            text,
            "{device:9.3} {host:9.3} {launches:9} {compiled:9} {up:9.3} {down:9.3} {copied:9.3}  {place}"
        );
        for (name, reason) in &line.fallbacks {
            _ = writeln!(text, "{:71}{name} ran on the host: {reason}", "");
        }
    }
    if lines.len() > REPORTED {
        _ = writeln!(text, "warpmex.profile() has {} more lines.", lines.len() - REPORTED);
    }
    text
}
