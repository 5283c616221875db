//! Compiles the C shim, the only code that calls the host.

fn main() -> anyhow::Result<()> {
    for file in ["shim", "values", "host"] {
        println!("cargo:rerun-if-changed=mex/{file}.c\ncargo:rerun-if-changed=mex/{file}.h");
    }
    if std::env::var_os("CARGO_FEATURE_ENGINE").is_none() {
        return Ok(());
    }
    cc::Build::new()
        .files(["mex/shim.c", "mex/values.c", "mex/host.c"])
        // Host errors are C++ exceptions that unwind through the shim.
        .flag_if_supported("-fexceptions")
        .link_lib_modifier("+whole-archive")
        .link_lib_modifier("+export-symbols")
        .try_compile("warpmex_shim")?;
    if std::env::var("CARGO_CFG_TARGET_OS")? == "linux" {
        // Octave can unload even a locked MEX file, under our running threads.
        println!("cargo:rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
    Ok(())
}
