//! `z = blend(x, y, weight)` mixes two single arrays on the GPU, with a kernel of its own.

use warpmex::plugin::{Call, DeviceArray, Kernel, Output, Result, anyhow::ensure};

static BLEND: Kernel = Kernel::new(include_str!("blend.cu"), "blend");

warpmex::mex_function!(blend);

fn blend(call: &Call) -> Result<Vec<Output>> {
    let (mut x, y): (DeviceArray, DeviceArray) = (call.input(0)?, call.input(1)?);
    let weight: f64 = call.input(2)?;
    ensure!(x.shape() == y.shape(), "the sizes {:?} and {:?} differ.", x.shape(), y.shape());
    if !(0.0..=1.0).contains(&weight) {
        call.warn("blend:weight", format!("a weight of {weight} extrapolates."));
    }
    // SAFETY: the kernel reaches its arrays through warpmex::Array, which checks each index.
    unsafe { BLEND.launch_unchecked(x.count(), &[(&mut x).into(), (&y).into(), weight.into()]) }?;
    Ok(vec![x.into()])
}
