//! Writes the `warpArray` methods that only forward, from the tables that declare them.

use std::collections::BTreeMap;

use super::commands::{self, QUERIES};
use crate::ops::OPERATIONS;
use crate::types::Class;

/// Functions that gather their arguments, run on the host and upload their results.
pub(super) const ON_HOST: &str = include_str!("../../matlab/on_host.txt");
/// Functions that show or convert values, and so gather their arguments as a matter of course.
pub(super) const GATHERING: &str = include_str!("../../matlab/gathering.txt");

pub(super) fn names(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

fn method(signature: &str, name: &str, help: &str, body: &str) -> String {
    let help = help.replace('\n', "\n%   ");
    format!("function {signature}\n% {}  {help}\n{body}end\n", name.to_uppercase())
}

/// The constructor's work, without the cost of calling it.
fn wrap(indent: &str, handle: &str, array: &str) -> String {
    format!(
        "{indent}g = onCleanup(@() warpmex({handle}));\n\
         {indent}{array} = class(struct('handle', {handle}, 'guard', {{g, g, g, g, g, g, g, g}}), 'warpArray');\n"
    )
}

/// The usual call, with one array first and one result, skips the general route.
fn command(name: &str, help: &str) -> String {
    let body = format!(
        "    if nargout > 1 || any(cellfun('isclass', varargin, 'warpArray'))
        [result, varargout{{1:nargout - 1}}] = invoke('{name}', a, varargin{{:}});
        return
    end
    [on_device, result] = warpmex(1, '{name}', a(1).handle, varargin{{:}});
    if on_device
{}    end
",
        wrap("        ", "result", "result")
    );
    method(&format!("[result, varargout] = {name}(a, varargin)"), name, help, &body)
}

/// Operators are written flat, since each further call would cost a third as much again.
fn elementwise(name: &str, summary: &str, arities: &[usize]) -> String {
    let upper = name.to_uppercase();
    let forms: Vec<String> =
        arities.iter().map(|&arity| format!("C = {upper}({})", ["A", "A, B"][arity - 1])).collect();
    let help = format!(
        "{summary}, element by element.\n{} is fused into the kernel that needs it.",
        forms.join(" or ")
    );
    let unwrap = |from: &str, to: &str| {
        format!(
            "    if strcmp(class({from}), 'warpArray')\n        {to} = {from}(1).handle;\n    else\n        {to} = {from};\n    end\n"
        )
    };
    let (parameters, body) = match arities {
        [1] => ("a", format!("    handle = warpmex('{name}', a(1).handle);\n")),
        [2] => (
            "a, b",
            format!(
                "{}{}    handle = warpmex('{name}', x, y);\n",
                unwrap("a", "x"),
                unwrap("b", "y")
            ),
        ),
        _ => (
            "varargin",
            format!(
                "    operands = handles_of(varargin);\n    handle = warpmex('{name}', operands{{:}});\n"
            ),
        ),
    };
    method(
        &format!("c = {name}({parameters})"),
        name,
        &help,
        &(body + &wrap("    ", "handle", "c")),
    )
}

/// The text of each method, by name. A handwritten method of the same name takes its place.
fn methods() -> BTreeMap<&'static str, String> {
    let mut methods = BTreeMap::new();
    let forwarding = |name: &str, help: &str, body: String| {
        method(&format!("varargout = {name}(varargin)"), name, help, &body)
    };
    for name in names(ON_HOST) {
        let body =
            format!("    [varargout{{1:max(nargout, 1)}}] = on_host('{name}', varargin{{:}});\n");
        methods.insert(name, forwarding(name, "Runs on the host: its arrays are gathered, and its results uploaded.\nSee also warpmex.config.", body));
    }
    for name in names(GATHERING) {
        let body = format!(
            "    values = gathered(varargin);\n    [varargout{{1:nargout}}] = {name}(values{{:}});\n"
        );
        methods.insert(
            name,
            forwarding(name, "Gathers its arrays, then works as for host arrays.", body),
        );
    }
    for operation in OPERATIONS {
        let arities: Vec<usize> = OPERATIONS
            .iter()
            .filter(|other| other.name == operation.name)
            .map(|other| other.arity)
            .collect();
        methods.insert(operation.name, elementwise(operation.name, operation.summary, &arities));
    }
    for query in QUERIES {
        let (name, body) =
            (query.name, format!("    answer = warpmex('{}', a(1).handle);\n", query.name));
        methods.insert(
            name,
            method(&format!("answer = {name}(a)"), name, &format!("{}.", query.summary), &body),
        );
    }
    for (name, help) in commands::all().filter_map(|command| Some((command.name, command.help?))) {
        methods.insert(name, command(name, help));
    }
    methods
}

/// Lets a host constructor take `'gpuArray'`. As a method of the built-in classes it shadows
/// nothing, so `builtin` reaches the original and no warning is printed.
fn compatible_constructor(name: &str) -> String {
    let body = format!(
        "    if nargin > 0 && strcmp(varargin{{end}}, 'gpuArray')
        varargout = {{invoke__(warpArray(), '{name}', varargin{{1:end - 1}})}};
    else
        [varargout{{1:nargout}}] = builtin('{name}', varargin{{:}});
    end
"
    );
    method(
        &format!("varargout = {name}(varargin)"),
        name,
        "As the host's, but with 'gpuArray' last the array is made on the device.",
        &body,
    )
}

/// Each generated file, by its path in the build.
pub fn files() -> Vec<(String, String)> {
    const CONSTRUCTORS: &str = "zeros ones eye rand randn randi true false nan NaN inf Inf";
    let mut files: Vec<_> =
        methods().into_iter().map(|(name, text)| (format!("@warpArray/{name}.m"), text)).collect();
    for class in Class::ALL.map(Class::name).into_iter().chain(["char"]) {
        files.extend(
            names(CONSTRUCTORS)
                .map(|name| (format!("compat/@{class}/{name}.m"), compatible_constructor(name))),
        );
    }
    files
}
