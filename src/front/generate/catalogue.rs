//! Writes `docs/functions.md` from the tables that declare the functions.

use std::collections::BTreeSet;

use super::methods::{GATHERING, ON_HOST, names};
use crate::functions::{self, QUERIES};
use crate::ops::OPERATIONS;

const THROUGH_INDEXING: &str = include_str!("../../../matlab/through_indexing.txt");

/// `handwritten` has the name and the text of each method that is not generated.
pub fn page(handwritten: &[(String, String)]) -> String {
    let public = |partly: bool| {
        let listed = |name: &str| !name.ends_with("__");
        handwritten
            .iter()
            .filter(move |(name, text)| listed(name) && text.contains("on_host(") == partly)
            .map(|(name, _)| name.as_str())
    };
    let forwarded = functions::all()
        .filter(|command| command.help.is_some())
        .map(|command| -> &str { command.name });
    let rows: [(&str, BTreeSet<&str>); 6] = [
        (
            "On the device, element by element. These fuse, and work inside your own functions",
            OPERATIONS.iter().map(|op| op.name).collect(),
        ),
        ("On the device", forwarded.chain(public(false)).chain(names(THROUGH_INDEXING)).collect()),
        (
            "On the device, but some forms fall back; `help @warpArray/NAME` says which",
            public(true).collect(),
        ),
        ("Answered with no kernel", QUERIES.iter().map(|query| query.name).collect()),
        ("By fallback: gather, call the host, upload", names(ON_HOST).collect()),
        ("Gather their arguments, with no warning", names(GATHERING).collect()),
    ];
    let row = |(place, names): (&str, BTreeSet<&str>)| {
        format!("| {place} | `{}` |\n", Vec::from_iter(names).join("`, `"))
    };
    let heading = "# Functions of a warpArray\n\n`make generated` writes this page from the code.\n\n| Where | Functions |\n|---|---|\n";
    [heading.to_owned()].into_iter().chain(rows.map(row)).collect()
}
