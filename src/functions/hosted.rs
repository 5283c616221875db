//! The functions that the host runs, and the leave to fall back to it.

use std::collections::BTreeSet;

use parking_lot::Mutex;

use super::{Call, Function, MANY, Place, Replies};
use crate::engine::Array;
use crate::error::{Helper, Result, decline, error, fail};
use crate::runtime::counters::HOST_FALLBACKS;
use crate::runtime::settings::{self, Fallback};
use crate::runtime::{console, profile};

/// They have no kernel yet.
const BY_FALLBACK: &str = "\
    airy besselh betainc blkdiag dawson deconv ellipke erfi expint hankel hess intersect isna \
    isprime issorted lcm legendre linsolve logm nchoosek nextpow2 normest nth_element null orth \
    primes roots schur setdiff setxor sqrtm toeplitz union vander vech";

/// They are compiled, or soon call what is, and would misread an object.
const COMPILED: &str = "\
    bwareaopen bwconncomp bwdist bwfill bwlabel bwlabeln cl2bp conndef convhulln glpk \
    graycomatrix hough_line imreconstruct intlut iptcheckconn medfilt1 remez rotate_scale sosfilt \
    svmpredict svmtrain sylvester upfirdn watershed";

/// Their M code needs host arrays at some step, as for complex numbers that it later writes over.
/// A user's own function of such a name is left alone.
const NEEDING_THE_HOST: &str = "\
    bilinear butter cheby1 cheby2 cmdscale delaunay delaunayn edge ellip entropyfilt fht \
    fillmissing fspecial fwht gevcdf gevinv gevlike gevpdf griddata griddata3 griddatan ifht ifwht \
    imattributes imextendedmax imextendedmin imfill imfindcircles imhmax imhmin imimposemin \
    immaximas imregionalmax imregionalmin marcumq ordfilt2 ordfiltn otf2psf primitive qtdecomp \
    randsample rangefilt raylinv sos2ss squareform ss2tf ss2zp stdfilt tf2sos tf2ss tf2zp ultrwin \
    voronoin zp2ss zp2tf";

/// They switch on a value or on its class, which for an object silently matches nothing.
const SWITCHING: &str = "\
    bone cp2tform deconvwnr gallery gammaincinv hadamard imnoise imsharpen ind2gray iptnum2ordinal \
    perms ranks rmmissing standardizeMissing stft tukeywin wconv wiener2";

/// They count on losing an imaginary part that is all zero. Only the native value can see, at no
/// cost to other code, that its caller is the host's.
const NARROWING: &str = "\
    ar_psd cplxreal cpsd csd dftmtx ellipord evfit freqz idct idct2 impz interp pburg phantom \
    psf2otf pyulear residue residued residuez specgram tfe upsample xcorr2";

/// They show, convert or store values.
const GATHERING: &str = "\
    area assert audiowrite bar barh char contour contourf csvwrite dec2bin dec2hex disp dlmwrite \
    errorbar fdisp fprintf fwrite hist image imagesc imshow imwrite int2str line loglog mat2cell \
    mat2str mesh num2cell num2hex num2str pcolor plot plot3 polar printf quiver rat rats scatter \
    scatter3 semilogx semilogy sparse sprintf stairs stem surf";

pub(super) const FUNCTIONS: &[Function] = &[
    in_m(
        "isa",
        "Test for a class or a category.\n\
         The class is 'warpArray'. The categories 'numeric', 'float' and 'integer' go by the elements.\n\
         Under WARPMEX.COMPAT it is also a 'gpuArray'.\n\n\
         See also underlyingType.",
    ),
    in_m("display", "Shows the size, the class and the values."),
    in_m("subsindex", "Lets a warpArray index a host array."),
    in_m("common_size", "Expands scalars to the one size of the other arguments."),
    Function::private("fallback", 1..=1, |call| {
        allow_fallback(&call.required_text(0, "the function's name")?, "").map(|()| Vec::new())
    }),
    // A function's name and its arguments, where the host has no such function to hand them to.
    Function::private("alone", 1..=MANY, |call| {
        let function = super::find(&call.required_text(0, "the function's name")?)?;
        function.call_alone(call.session, &call.arguments[1..], call.wanted).map_err(|error| {
            match error.helper {
                Some(Helper::Host) => error!(
                    Unsupported,
                    "{}: this does not run on the device {}.", function.name, error.message
                ),
                _ => error,
            }
        })
    }),
    Function::private("subscripting", 1..=1, |call| {
        notice_download(
            &call.array(0)?,
            "indexing a host array with a warpArray",
            "Make that array a warpArray too.",
        );
        Ok(Vec::new())
    }),
];

const fn in_m(name: &'static str, help: &'static str) -> Function {
    Function::new(name, 0..=MANY, help, |_| decline(Helper::Interpreter, ""))
        .outputs(MANY)
        .place(Place::Interpreter)
}

pub(super) fn functions() -> impl Iterator<Item = Function> {
    fn on_host(call: &mut Call) -> Replies {
        let mut names = SWITCHING.split(' ').chain(NARROWING.split(' '));
        let runs_as_written = call.session.is_native && names.any(|name| name == call.name);
        decline(if runs_as_written { Helper::Interpreter } else { Helper::Host }, "")
    }
    let entries = |names: &'static str, place: Place, help: &'static str| {
        let entry =
            move |name| Function::new(name, 0..=MANY, help, on_host).outputs(MANY).place(place);
        names.split_whitespace().map(entry)
    };
    let falling_back = "Runs on the host: its arrays are gathered, and its results uploaded.\nSee also warpmex.config.";
    let switching = "The host's own function. With the M class it runs on the host.";
    let gathering = "Gathers its arrays, then works as for host arrays.";
    entries(BY_FALLBACK, Place::Host, falling_back)
        .chain(entries(COMPILED, Place::Host, falling_back))
        .chain(entries(NEEDING_THE_HOST, Place::Host, falling_back).map(Function::or_hosts_code))
        .chain(entries(SWITCHING, Place::HostForObjects, switching))
        .chain(entries(NARROWING, Place::HostForObjects, switching))
        .chain(entries(GATHERING, Place::Gathered, gathering))
}

/// Whether to warn of this, which is so only the first time.
fn is_news(subject: &str) -> bool {
    static WARNED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    WARNED.lock().insert(subject.into())
}

fn warn(message: &str) {
    console::warn(
        "warpmex:fallback",
        format!("{message} warpmex.config('Fallback', 'quiet') silences this."),
    );
}

/// Warns of a download that the user's code does not show. It has no other way, so it is never an error.
pub(super) fn notice_download(array: &Array, cause: &str, advice: &str) {
    const WORTH_A_WARNING: usize = 1 << 16;
    if array.count() <= 1 {
        return;
    }
    profile::note_fallback(cause, "it needs the values on the host");
    let is_wanted = match settings::current().fallback {
        Fallback::Error => true,
        Fallback::Warn => array.count() >= WORTH_A_WARNING,
        Fallback::Quiet => false,
    };
    if is_wanted && is_news(cause) {
        warn(&format!("{cause} copies its {} elements to the host. {advice}", array.count()));
    }
}

/// Obeys `'Fallback'` before a function runs on the host. `form` is empty, or says for what it does.
pub fn allow_fallback(name: &str, form: &str) -> Result<()> {
    let name = if name == "replace" { "subsasgn" } else { name };
    let space = if form.is_empty() { "" } else { " " };
    match settings::current().fallback {
        Fallback::Error => fail!(
            Unsupported,
            "{name}: this does not run on the device{space}{form}, and 'Fallback' is 'error'. Call it on gather(G)."
        ),
        Fallback::Warn if is_news(name) => {
            warn(&format!(
                "{name} runs on the host{space}{form}, so its arrays are copied there and back."
            ));
        }
        _ => {}
    }
    HOST_FALLBACKS.add(1);
    profile::note_fallback(name, if form.is_empty() { "it has no kernel" } else { form });
    Ok(())
}
