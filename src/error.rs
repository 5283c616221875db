//! Errors, each with the identifier that the host sees.

use std::fmt;

/// The kinds of error. Their numbers and identifiers never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(i32)]
pub enum ErrorKind {
    Argument = 1,
    Size = 2,
    Type = 3,
    Index = 4,
    Domain = 5,
    Unsupported = 6,
    Compile = 7,
    Limit = 8,
    OutOfMemory = 9,
    OutOfResources = 10,
    Timeout = 11,
    Device = 12,
    NeedsGpu = 13,
    Stale = 14,
    Internal = 15,
    /// Ctrl-C. The shim hands it back to the host as a real interrupt.
    Interrupted = 16,
}

impl ErrorKind {
    /// In the order of their numbers.
    pub const ALL: [Self; 16] = [
        Self::Argument,
        Self::Size,
        Self::Type,
        Self::Index,
        Self::Domain,
        Self::Unsupported,
        Self::Compile,
        Self::Limit,
        Self::OutOfMemory,
        Self::OutOfResources,
        Self::Timeout,
        Self::Device,
        Self::NeedsGpu,
        Self::Stale,
        Self::Internal,
        Self::Interrupted,
    ];

    pub fn identifier(self) -> &'static str {
        match self {
            Self::Argument => "warpmex:argument",
            Self::Size => "warpmex:size",
            Self::Type => "warpmex:type",
            Self::Index => "warpmex:index",
            Self::Domain => "warpmex:domain",
            Self::Unsupported => "warpmex:unsupported",
            Self::Compile => "warpmex:compile",
            Self::Limit => "warpmex:limit",
            Self::OutOfMemory => "warpmex:outOfMemory",
            Self::OutOfResources => "warpmex:outOfResources",
            Self::Timeout => "warpmex:timeout",
            Self::Device => "warpmex:device",
            Self::NeedsGpu => "warpmex:needsGpu",
            Self::Stale => "warpmex:stale",
            Self::Internal => "warpmex:internal",
            Self::Interrupted => "warpmex:interrupted",
        }
    }
}

/// Who can do a form of a function that the library leaves alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Helper {
    /// The host's function of the same name, on gathered arrays.
    Host,
    /// M code of ours, which can call the user's functions.
    Interpreter,
}

/// A failure, told in at most five lines.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    pub kind: ErrorKind,
    pub message: String,
    /// With a helper, the message only names the form, as "for a singular matrix" does.
    pub helper: Option<Helper>,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), helper: None }
    }

    /// Names the operation that failed.
    pub fn within(self, operation: &str) -> Self {
        Self { message: format!("{operation}: {}", self.message), ..self }
    }
}

/// Leaves a form of a function to a helper. A front end that has none raises `unsupported`.
pub fn decline<T>(helper: Helper, form: &str) -> Result<T> {
    Err(Error { helper: Some(helper), ..Error::new(ErrorKind::Unsupported, form) })
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Makes an [`Error`] from a kind and a format.
macro_rules! error {
    ($kind:ident, $($format:tt)+) => {
        $crate::error::Error::new($crate::error::ErrorKind::$kind, format!($($format)+))
    };
}

/// Returns an [`Error`] made from a kind and a format.
macro_rules! fail {
    ($($error:tt)+) => { return Err($crate::error::error!($($error)+)) };
}

pub(crate) use {error, fail};

/// Quotes a user's text for a message: on one line, and short.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    let shown: String =
        text.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
    let ellipsis = if text.chars().nth(SHOWN).is_some() { "..." } else { "" };
    format!("'{shown}{ellipsis}'")
}
