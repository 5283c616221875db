//! A plugin that uses each part of the API, for `tests/octave/suite/test_plugins.m`.

use warpmex::plugin::anyhow::{Context, bail};
use warpmex::plugin::*;

static HEAVY: Kernel =
    Kernel::with_options(include_str!("../../data/heavy.cu"), "heavy", &["--maxrregcount=128"]);

static TWO: Kernel = Kernel::new("__global__ void two(bool* x) { *(char*)x = 2; }", "two");

warpmex::mex_function!(probe);

fn copy<T: Element>(input: Input) -> Result<Output> {
    input.get::<View<T>>().map(|view| Output::array(view.shape, view.data.to_vec()))
}

fn echo(input: Input) -> Result<Output> {
    match input.class() {
        "char" => input.get::<String>().map(Into::into),
        "warpArray" => input.get::<DeviceArray>().map(Into::into),
        "struct" if input.shape() == [1, 1] => {
            let fields = input
                .get::<Fields>()?
                .iter()
                .map(|(name, value)| Ok((name, echo(value)?)))
                .collect::<Result<Vec<_>>>()?;
            Ok(Output::record(fields))
        }
        "cell" | "struct" => Ok(Output::cell(
            input.get::<Vec<Input>>()?.into_iter().map(echo).collect::<Result<Vec<_>>>()?,
        )),
        "logical" => copy::<bool>(input),
        "int16" => copy::<i16>(input),
        "uint64" => copy::<u64>(input),
        "complex double" => copy::<Complex64>(input),
        "complex single" => copy::<Complex32>(input),
        _ => copy::<f64>(input),
    }
}

fn probe(call: &Call) -> Result<Vec<Output>> {
    Ok(match call.input::<String>(0)?.as_str() {
        "echo" => call.inputs()[1..].iter().copied().map(echo).collect::<Result<_>>()?,
        "scalars" => {
            let options: Fields = call.input(1)?;
            let count: usize = options.get("count")?;
            vec![vec![options.get::<f64>("gain")?; count].into(), options.get::<bool>("on")?.into()]
        }
        "engine" => {
            let x: DeviceArray = call.input(1)?;
            let shifted = DeviceArray::apply("plus", &[&x, &DeviceArray::new(&[1, 1], &[1.0])?])?;
            let squares = DeviceArray::map("@(x) x * x", &[&shifted])?;
            vec![squares.reduce("sum", Dimension::All)?.to_vec::<f64>()?.into(), squares.into()]
        }
        "call" => {
            let (name, x): (String, DeviceArray) = (call.input(1)?, call.input(2)?);
            let product = DeviceArray::call("mtimes", &[(&x).into(), (&x).into()])?;
            let arguments = [(&product).into(), 2.0.into(), "descend".into()];
            DeviceArray::call_for(2, &name, &arguments)?.into_iter().map(Into::into).collect()
        }
        "bytes" => {
            let mut mask = DeviceArray::zeros::<bool>(&[1, 2])?;
            // SAFETY: it stays inside the array. It stores a 2 on purpose, which `to_vec` mends.
            unsafe { TWO.launch_unchecked(1, &[(&mut mask).into()]) }?;
            vec![mask.to_vec::<bool>()?.into_iter().map(u8::from).collect::<Vec<_>>().into()]
        }
        "heavy" => {
            let (original, block): (DeviceArray, usize) = (call.input(1)?, call.input(2)?);
            let (mut x, count) = (original.share()?, original.count());
            let launch = if block == 0 {
                count.into()
            } else {
                Launch::forced([count.div_ceil(block), 1, 1], [block, 1, 1])
            };
            // SAFETY: the kernel stops at `count`, which both arrays have.
            unsafe {
                HEAVY.launch_unchecked(launch, &[(&original).into(), count.into(), 0.into()])?;
                HEAVY.launch_unchecked(launch, &[(&mut x).into(), count.into(), 0.into()])?;
            }
            vec![x.into(), original.into(), (HEAVY.explain(launch)?.registers as f64).into()]
        }
        "talk" => {
            call.print("100% ");
            call.warn("probe:careful", "50%d");
            call.print("done\n");
            vec![DeviceArray::zeros::<f64>(&[2, 2])?.into()]
        }
        "spin" => loop {
            call.check_interrupt()?;
        },
        "own" => Err(Error::new("probe:own", "100%s wrong")).context("while probing")?,
        "panic" => vec![[1.0][call.inputs().len()].into()],
        "shape" => vec![Output::array(&[2, 2], vec![1.0])],
        "field" => vec![Output::record([("a b", 1.0.into())])],
        other => bail!("no such probe as {other}"),
    })
}
