//! Writes the `warpArray` methods that only forward, from the tables that declare them.

use std::collections::BTreeMap;

use crate::functions::{self, QUERIES};
use crate::ops::OPERATIONS;
use crate::types::{Class, Dialect};

/// Functions that gather their arguments, run on the host and upload their results.
pub(super) const ON_HOST: &str = include_str!("../../../matlab/on_host.txt");
/// Functions that show or convert values, and so gather their arguments as a matter of course.
pub(super) const GATHERING: &str = include_str!("../../../matlab/gathering.txt");

const CONSTRUCTORS: &str = "zeros ones eye rand randn randi true false nan inf NaN Inf";

pub(super) fn names(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace)
}

fn method(signature: &str, name: &str, help: &str, body: &str) -> String {
    let help = help.replace('\n', "\n%   ");
    format!("function {signature}\n% {}  {help}\n{body}end\n", name.to_uppercase())
}

/// The constructor's work, on Octave without the cost of calling it.
fn wrap(host: Dialect, handle: &str, words: &str, array: &str) -> String {
    match host {
        Dialect::Matlab => format!("{array} = warpArray('handle', {handle}, {words});"),
        _ => format!(
            "{array} = class(struct('handle', {{{handle}, 1:{words}, 0, 0, 0, 0, 0, 0}}, 'guard', onCleanup(@() warpmex({handle}))), 'warpArray');"
        ),
    }
}

/// The usual call, with one array first and one result, skips the general route.
fn command(host: Dialect, name: &str, help: &str) -> String {
    let body = format!(
        "    if nargout > 1 || (nargin > 1 && any(cellfun('isclass', varargin, 'warpArray')))
        [result, varargout{{1:nargout - 1}}] = invoke('{name}', a, varargin{{:}});
        return
    end
    [words, result] = warpmex(1, '{name}', a(1).handle, varargin{{:}});
    if words
        {}
    end
",
        wrap(host, "result", "words", "result")
    );
    method(&format!("[result, varargout] = {name}(a, varargin)"), name, help, &body)
}

/// Operators are written flat, since each further call would cost a third as much again.
fn elementwise(host: Dialect, name: &str, summary: &str, arities: &[usize]) -> String {
    let upper = name.to_uppercase();
    let forms: Vec<String> =
        arities.iter().map(|&arity| format!("C = {upper}({})", ["A", "A, B"][arity - 1])).collect();
    let help = format!(
        "{summary}, element by element.\n{} is fused into the kernel that needs it.",
        forms.join(" or ")
    );
    let call = |operands: &str| format!("[handle, words] = warpmex('{name}', {operands});");
    let (parameters, body) = match arities {
        [1] => ("a", call("a(1).handle")),
        [2] => (
            "a, b",
            format!(
                "switch class(b)
        case 'warpArray'
            switch class(a)
                case 'warpArray'
                    {}
                otherwise
                    {}
            end
        otherwise
            {}
    end",
                call("a(1).handle, b(1).handle"),
                call("a, b(1).handle"),
                call("a(1).handle, b")
            ),
        ),
        _ => ("varargin", format!("operands = handles_of(varargin);\n    {}", call("operands{:}"))),
    };
    let body = format!("    {body}\n    {}\n", wrap(host, "handle", "words", "c"));
    method(&format!("c = {name}({parameters})"), name, &help, &body)
}

/// A way from the package to the MEX file: `private/invoke.m` written out, since each call costs
/// as much as a small kernel. `leading` go before the operands, and are on the host.
fn gateway(host: Dialect, name: &str, parameters: &str, prologue: &str, leading: &str) -> String {
    let body = format!(
        "{prologue}    operands = varargin;
    for k = 1:numel(varargin)
        switch class(varargin{{k}})
            case 'warpArray'
                operands{{k}} = varargin{{k}}(1).handle;
        end
    end
    if nargout == 1
        [words, result] = warpmex(1, command, {leading}operands{{:}});
        if words
            {}
        end
        return
    end
    [words, results{{1:nargout}}] = warpmex(nargout, command, {leading}operands{{:}});
    for k = 1:nargout
        if words(k)
            results{{k}} = warpArray('handle', results{{k}}, words(k));
        end
    end
    if nargout > 0
        [result, varargout] = deal(results{{1}}, results(2:end));
    end
",
        wrap(host, "result", "words", "result")
    );
    method(
        &format!("[result, varargout] = {name}(~, command, {parameters}varargin)"),
        name,
        "Private, and may change in any release.",
        &body,
    )
}

/// The text of each method, by name. A handwritten method of the same name takes its place.
fn methods(host: Dialect) -> BTreeMap<&'static str, String> {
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
        methods
            .insert(operation.name, elementwise(host, operation.name, operation.summary, &arities));
    }
    for query in QUERIES {
        let (name, body) =
            (query.name, format!("    answer = warpmex('{}', a(1).handle);\n", query.name));
        methods.insert(
            name,
            method(&format!("answer = {name}(a)"), name, &format!("{}.", query.summary), &body),
        );
    }
    for (name, help) in functions::all().filter_map(|command| Some((command.name, command.help?))) {
        // In MATLAB the constructors are static, in the class's own file.
        if host != Dialect::Matlab || !names(CONSTRUCTORS).any(|constructor| constructor == name) {
            methods.insert(name, command(host, name, help));
        }
    }
    methods.insert("invoke__", gateway(host, "invoke__", "", "", ""));
    let listed = "    if ~iscell(launch)\n        launch = {launch};\n    end\n";
    methods.insert(
        "launch__",
        gateway(host, "launch__", "kernel, launch, ", listed, "kernel, numel(launch), launch{:}, "),
    );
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

/// MATLAB's class, with its constructors: `zeros(n, 'warpArray')` calls a static method there, and
/// `zeros(n, 'like', G)` calls `zerosLike`.
fn matlab_class() -> String {
    let each = |signature: &str, call: &str| -> String {
        let text = format!(
            "        function made = {signature}\n            made = invoke__({call});\n        end\n\n"
        );
        names(CONSTRUCTORS).map(|name| text.replace("NAME", name)).collect()
    };
    include_str!("../../../matlab/hosts/matlab/@warpArray/warpArray.m")
        .replace(
            "        % LIKE_METHODS\n",
            &each("NAMELike(array, varargin)", "array, 'NAME', varargin{:}, 'like', array"),
        )
        .replace(
            "        % STATIC_METHODS\n",
            &each("NAME(varargin)", "warpArray(), 'NAME', varargin{:}"),
        )
}

/// Each generated file, by its path in a host's layout.
pub fn files(for_matlab: bool) -> Vec<(String, String)> {
    let host = if for_matlab { Dialect::Matlab } else { Dialect::Octave };
    let mut files: Vec<_> = methods(host)
        .into_iter()
        .map(|(name, text)| (format!("@warpArray/{name}.m"), text))
        .collect();
    // On Windows, `NaN.m` and `nan.m` are one file.
    let constructors =
        names(CONSTRUCTORS).filter(|name| !for_matlab || *name == name.to_lowercase());
    for name in constructors {
        let classes = Class::ALL.map(Class::name).into_iter().chain(["char"]);
        files.extend(
            classes
                .map(|class| (format!("compat/@{class}/{name}.m"), compatible_constructor(name))),
        );
    }
    files.extend(for_matlab.then(|| ("@warpArray/warpArray.m".into(), matlab_class())));
    files
}
