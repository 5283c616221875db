//! Users' CUDA kernels. A kernel is no array, so each front end has its own way to hold one.

use std::sync::Arc;

use super::Reply;
use super::Value;
use super::{Call, Function, MANY, Replies};
use crate::engine::{Geometry, Recipe, UserKernel};
use crate::error::{Result, fail};

pub(super) const FUNCTIONS: &[Function] = &[
    Function::private("kernel", 3..=MANY, compile),
    Function::private("launch", 2..=MANY, |call| launch(call, false)),
    Function::private("feval", 2..=MANY, |call| launch(call, true)),
    Function::private("constant", 3..=3, |call| {
        let (kernel, name) = (kernel(call)?, call.required_text(1, "the constant's name")?);
        let values = call.numeric_array(2, "the value")?;
        call.engine()?.set_constant(&kernel, &name, &values).map(|()| Vec::new())
    }),
    Function::private("explainKernel", 1..=MANY, |call| {
        call.name = "explain";
        let kernel = kernel(call)?;
        let geometry = (call.arguments.len() > 1).then(|| geometry(call)).transpose()?;
        Ok(vec![
            call.engine()?.explain_kernel(&kernel, geometry.map(|(geometry, _)| geometry))?.into(),
        ])
    }),
];

/// The arguments are the source, the name, the prototype or `[]`, and NVRTC's options.
fn compile(call: &mut Call) -> Replies {
    let recipe = Recipe {
        source: call.required_text(0, "the source")?,
        name: call.required_text(1, "the kernel's name")?,
        prototype: call.text(2),
        options: (3..call.arguments.len())
            .map(|index| call.required_text(index, "each option"))
            .collect::<Result<_>>()?,
    };
    let engine = call.engine()?;
    let kernel = engine.compile_kernel(recipe)?;
    let texts = |texts: Vec<String>| Reply::Cell(texts.into_iter().map(Reply::Text).collect());
    let mut fields = vec![
        ("Name", kernel.name.as_str().into()),
        ("EntryPoint", kernel.entry.as_str().into()),
        ("NumRegisters", kernel.explanation().registers.into()),
        ("MaxThreadsPerBlock", engine.largest_block(&kernel).into()),
        (
            "ArgumentNames",
            texts(kernel.parameters.iter().map(|parameter| parameter.name.clone()).collect()),
        ),
        ("ArgumentTypes", texts(kernel.parameters.iter().map(ToString::to_string).collect())),
    ];
    fields.push(("Private", Reply::handle(call.session.handles.add_kernel(kernel))));
    Ok(vec![Reply::Struct(fields)])
}

fn kernel(call: &Call) -> Result<Arc<UserKernel>> {
    match call.arguments.first() {
        Some(Value::Kernel(kernel)) => Ok(kernel.clone()),
        Some(Value::Stale(handle)) => call.session.handles.kernel(*handle),
        _ => fail!(Argument, "the first argument must come from warpmex.kernel."),
    }
}

fn three(call: &mut Call, index: usize, what: &str) -> Result<[usize; 3]> {
    match call.counts(index, what, 0)?[..] {
        [x] => Ok([x, 1, 1]),
        [x, y] => Ok([x, y, 1]),
        [x, y, z] => Ok([x, y, z]),
        _ => fail!(Argument, "{what} has one to three numbers."),
    }
}

/// After the kernel comes a count, and that many of: the extent, the block, the shared bytes and
/// those for each thread. Returns the index of what follows too.
fn geometry(call: &mut Call) -> Result<(Geometry, usize)> {
    let given = call.count(1, "the description", 0)?;
    if !(1..=4).contains(&given) {
        fail!(
            Argument,
            "the launch is a number of threads, or {{grid, block}}, or {{grid, block, sharedBytes}}."
        );
    }
    let forced = given > 1 && !call.arguments.get(3).is_some_and(Value::is_placeholder);
    let mut bytes = |part: usize| {
        if given > part { call.count(2 + part, "the shared memory", 0) } else { Ok(0) }
    };
    let geometry = Geometry {
        shared_bytes: bytes(2)?,
        shared_per_thread: bytes(3)?,
        extent: three(call, 2, if forced { "the grid" } else { "the number of threads" })?,
        block: forced.then(|| three(call, 3, "the block")).transpose()?,
    };
    Ok((geometry, 2 + given))
}

fn launch(call: &mut Call, always_on_device: bool) -> Replies {
    let kernel = kernel(call)?;
    call.engine()?.require_gpu()?;
    let named = |error: crate::error::Error| error.within(&kernel.name);
    let (geometry, first) = geometry(call)?;
    let written = kernel.parameters.iter().filter(|parameter| parameter.written).count();
    if call.wanted > written {
        fail!(
            Argument,
            "'{}' has {written} outputs, one for each pointer that is not const, not {}.",
            kernel.name,
            call.wanted
        );
    }
    let mut arrays = Vec::new();
    for (place, index) in (first..call.arguments.len()).enumerate() {
        let label = || {
            kernel
                .parameters
                .get(place)
                .map_or("an argument".into(), |parameter| parameter.label(place))
        };
        arrays
            .push(call.numeric_array(index, "it").map_err(|error| named(error.within(&label())))?);
    }
    let outputs = call.engine()?.launch(&kernel, &geometry, &arrays, false).map_err(named)?;
    let on_device = always_on_device || call.arguments[first..].iter().any(Value::is_device);
    Ok(outputs.into_iter().map(if on_device { Reply::Device } else { Reply::Host }).collect())
}
