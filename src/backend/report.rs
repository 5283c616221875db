//! Turns what programs report into output and errors.

use super::Step;
use crate::error::{Error, Result};
use crate::ir::{Piece, Site};
use crate::runtime::console::{self, Argument, HostCall};
use crate::types::Scalar;

/// The most `fprintf` and `disp` calls that one evaluation shows.
pub const MAX_PRINTED: usize = 1000;

/// One report from a program.
pub struct Event {
    pub step: usize,
    /// The position, unless it came from combining elements.
    pub element: Option<usize>,
    pub site: Site,
    pub values: Vec<u64>,
}

#[derive(Default)]
pub struct Outcome {
    /// In element order. A back end may stop collecting after `MAX_PRINTED + 1`.
    pub printed: Vec<Event>,
    /// The error of the first element that raised one.
    pub failure: Option<Event>,
}

impl Event {
    fn arguments(&self) -> Vec<Argument> {
        let mut values = self.values.iter().copied();
        let mut fill = |piece: &Piece| match piece {
            Piece::Text(text) => Argument::Text(text.clone()),
            Piece::Value(dtype) => Argument::Value(Scalar::from_parts(*dtype, &mut values)),
        };
        self.site.pieces.iter().map(&mut fill).collect()
    }

    fn queue(&self) {
        if let Some(function) = self.site.formatter {
            console::queue_call(HostCall { function, arguments: self.arguments() });
        }
    }

    fn text(&self) -> String {
        let show = |argument| match argument {
            Argument::Text(text) => text,
            Argument::Value(value) => value.to_string(),
        };
        let separator = if self.site.formatter.is_some() { " " } else { "" };
        self.arguments().into_iter().map(show).collect::<Vec<_>>().join(separator)
    }
}

impl Outcome {
    pub(super) fn deliver(self, steps: &[Step]) -> Result<()> {
        // The host would have stopped at the failure, so later elements print nothing.
        let last = self.failure.as_ref().and_then(|failure| failure.element);
        let mut printed =
            self.printed.iter().take_while(|event| last.is_none() || event.element <= last);
        printed.by_ref().take(MAX_PRINTED).for_each(Event::queue);
        if printed.next().is_some() {
            console::warn(
                "warpmex:limit",
                format!("only the first {MAX_PRINTED} outputs of the function are shown."),
            );
        }
        let Some((failure, kind)) =
            self.failure.and_then(|event| event.site.error.map(|kind| (event, kind)))
        else {
            return Ok(());
        };
        failure.queue();
        let place = match (failure.element, &steps[failure.step]) {
            (Some(position), Step::Stream(stream)) => {
                let element =
                    stream.numbering.as_ref().map_or(position, |layout| layout.index(position));
                format!("First at element {} of {}.", element + 1, steps[failure.step].label())
            }
            _ => format!("In the operator of {}.", steps[failure.step].label()),
        };
        Err(Error::new(kind, format!("{}\n{place}", failure.text())))
    }
}
