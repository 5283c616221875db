//! Writes `docs/functions.md`.

use crate::functions::{self, Function, Home, Place};

const HEADING: &str = "\
# Functions

`make generated` writes this page from the table of functions. `help @warpArray/NAME` and
`help warpmex.NAME` give the calling forms. [C](c.md#any-function-by-name) and [plugins](plugins.md) call
them by the same names, wherever they need no host.

| Where | Functions |
|---|---|
";

fn listed(chosen: impl Fn(&Function) -> bool) -> String {
    let names = functions::all()
        .iter()
        .filter(|function| function.home != Home::Private && chosen(function));
    names.map(|function| format!("`{}`", function.name)).collect::<Vec<_>>().join(", ")
}

pub fn page() -> String {
    let rows = [
        (
            Place::Fused,
            "On the device, element by element. These fuse, and work inside your own functions",
        ),
        (Place::Device, "On the device"),
        (Place::Query, "Answered with no kernel"),
        (Place::Host, "By fallback: gather, call the host, upload"),
        (Place::Gathered, "Gather their arguments, with no warning"),
        (Place::Interpreter, "In M alone"),
    ];
    let mut page = HEADING.to_owned();
    for (place, label) in rows {
        let names = listed(|function| function.place == place && function.home != Home::Package);
        page += &format!("| {label} | {names} |\n");
    }
    page += &format!(
        "| In the package, as `warpmex.NAME` | {} |\n",
        listed(|function| function.home == Home::Package)
    );
    page += "\nThese run on the device, but fall back in some forms.\n\n| Function | Falls back for |\n|---|---|\n";
    for function in functions::all() {
        if let Place::Partly(forms) = function.place {
            page += &format!("| `{}` | {forms} |\n", function.name);
        }
    }
    page
}
