//! The M code that forwards a call to the MEX file. `front/mex/requests.rs` explains `words`.
//!
//! It is written flat, since each further call of an M function would cost a third as much again.

use crate::error::Helper;
use crate::functions::{Function, Home, Place};
use crate::types::Dialect;

/// A function without its help.
pub struct Code {
    pub signature: String,
    pub body: String,
}

/// The constructor's work, on Octave without the cost of calling it.
pub fn wrap(host: Dialect, handle: &str, words: &str, array: &str) -> String {
    match host {
        Dialect::Matlab => format!("{array} = warpArray('handle', {handle}, {words});"),
        _ => format!(
            "guard = onCleanup(@() warpmex({handle})); \
             {array} = class(struct('handle', {{{handle}, 1:{words}, 0, 0, 0, 0, 0, 0}}, 'guard', @() guard), 'warpArray');"
        ),
    }
}

/// Makes `result` an object, or finishes what the library has left undone.
fn finish(host: Dialect, name: &str, arguments: &str) -> String {
    format!(
        "    if words > 1
        {}
    elseif words > 0
        result = complex(result);
    elseif words < 0
        result = declined__(warpArray(), words, '{name}', {arguments});
    end
",
        wrap(host, "result", "words", "result")
    )
}

/// Calls with `a` and `b`, either of which may be on the host.
fn call_with_two(name: &str) -> String {
    let call = |operands: &str| format!("[result, words] = warpmex('{name}', {operands});");
    format!(
        "    switch class(b)
        case 'warpArray'
            switch class(a)
                case 'warpArray'
                    {}
                otherwise
                    {}
            end
        otherwise
            {}
    end
",
        call("a(1).handle, b(1).handle"),
        call("a, b(1).handle"),
        call("a(1).handle, b")
    )
}

/// The parameters and the call of a function of two operands, or of two or more.
fn binary(function: &Function) -> (&'static str, String) {
    let name = function.name;
    if *function.inputs.end() == 2 {
        return ("a, b", call_with_two(name));
    }
    let chain = format!(
        "    if nargin > 2
        result = {name}({name}(a, b), varargin{{:}});
        return
    end
"
    );
    ("a, b, varargin", chain + &call_with_two(name))
}

fn longer_form(function: &Function, parameters: &str) -> String {
    let (name, most) = (function.name, function.inputs.end());
    format!(
        "    if nargin > {most}
        result = invoke('{name}', {parameters}, varargin{{:}});
        return
    end
"
    )
}

fn elementwise(host: Dialect, function: &Function) -> Code {
    let name = function.name;
    let (parameters, call) = match function.inputs.clone().into_inner() {
        (1, 1) => ("a", format!("    [result, words] = warpmex('{name}', a(1).handle);\n")),
        (2, _) => binary(function),
        _ => (
            "varargin",
            format!(
                "    operands = handles_of(varargin);\n    [result, words] = warpmex('{name}', operands{{:}});\n"
            ),
        ),
    };
    let (rest, longer) = match function.has_longer_form {
        true => (", varargin", longer_form(function, parameters)),
        false => ("", String::new()),
    };
    Code {
        signature: format!("result = {name}({parameters}{rest})"),
        body: format!("{longer}{call}    {}\n", wrap(host, "result", "words", "result")),
    }
}

/// The usual call, with one array first and one result, skips the general route.
fn general(host: Dialect, name: &str) -> Code {
    let body = format!(
        "    if nargout > 1 || (nargin > 1 && any(cellfun('isclass', varargin, 'warpArray')))
        [result, varargout{{1:nargout - 1}}] = invoke('{name}', a, varargin{{:}});
        return
    end
    [result, words] = warpmex('{name}', a(1).handle, varargin{{:}});
{}",
        finish(host, name, "a, varargin{:}")
    );
    Code { signature: format!("[result, varargout] = {name}(a, varargin)"), body }
}

pub fn code(host: Dialect, function: &Function) -> Code {
    let name = function.name;
    let code = |signature: &str, body: &str| Code {
        signature: signature.replace("NAME", name),
        body: format!("    {}\n", body.replace("NAME", name)),
    };
    let any = "varargout = NAME(varargin)";
    match (function.home, function.place) {
        (Home::Package, _) => match function.outputs {
            0 => code("NAME(varargin)", "invoke__(warpArray(), 'NAME', varargin{:});"),
            1 => code(
                "result = NAME(varargin)",
                "result = invoke__(warpArray(), 'NAME', varargin{:});",
            ),
            _ => code(
                any,
                "[varargout{1:max(nargout, 1)}] = invoke__(warpArray(), 'NAME', varargin{:});",
            ),
        },
        _ if function.otherwise == Some(Helper::Interpreter) && host == Dialect::Octave => {
            code(any, "[varargout{1:max(nargout, 1)}] = unless_users_own('NAME', varargin{:});")
        }
        (Home::Operator, _) => {
            let (parameters, call) = binary(function);
            Code {
                signature: format!("result = {name}({parameters})"),
                body: call + &finish(host, name, "a, b"),
            }
        }
        (_, Place::Fused)
            if function.outputs > 1
                || function.inputs == (1..=3)
                || function.otherwise.is_some() =>
        {
            general(host, name)
        }
        (_, Place::Fused) => elementwise(host, function),
        (_, Place::Query | Place::Gathered) if function.inputs == (1..=1) => {
            code("answer = NAME(a)", "answer = warpmex('NAME', a(1).handle);")
        }
        // In `[a, b] = NAME(G){:}`, Octave asks the function itself for two results.
        (_, Place::Gathered) if name.ends_with("2cell") => {
            code(any, "values = gathered(varargin);\n    varargout = {NAME(values{:})};")
        }
        (_, Place::Gathered) => {
            code(any, "values = gathered(varargin);\n    [varargout{1:nargout}] = NAME(values{:});")
        }
        (_, Place::Host) => code(
            any,
            "invoke('fallback', 'NAME');\n    [varargout{1:max(nargout, 1)}] = on_host('NAME', varargin{:});",
        ),
        _ => general(host, name),
    }
}

/// A way from the package to the MEX file: `private/invoke.m` written out, since each call costs
/// as much as a small kernel. `leading` go before the operands, and are on the host.
pub fn gateway(host: Dialect, name: &str, parameters: &str, prologue: &str, leading: &str) -> Code {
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
        if words > 2
            {}
        elseif words
            result = warpArray('handle', result, words);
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
    Code {
        signature: format!("[result, varargout] = {name}(~, command, {parameters}varargin)"),
        body,
    }
}

/// `gpuArray.NAME` for MATLAB, which does not call a function to index its result.
pub fn packaged_constructor(function: &Function) -> Code {
    let name = function.name;
    let call = match name {
        "colon" => "colon(warpArray(varargin{1}), varargin{2:end})".into(),
        _ => format!("invoke__(warpArray(), '{name}', varargin{{:}})"),
    };
    Code { signature: format!("made = {name}(varargin)"), body: format!("    made = {call};\n") }
}

/// Lets a host constructor take `'gpuArray'`. As a method of the built-in classes it shadows
/// nothing, so `builtin` reaches the original and no warning is printed.
pub fn compatible_constructor(name: &str) -> Code {
    let body = format!(
        "    if nargin > 0 && strcmp(varargin{{end}}, 'gpuArray')
        varargout = {{invoke__(warpArray(), '{name}', varargin{{1:end - 1}})}};
    else
        [varargout{{1:nargout}}] = builtin('{name}', varargin{{:}});
    end
"
    );
    Code { signature: format!("varargout = {name}(varargin)"), body }
}
