//! What a launch is called in messages. Most are never shown, so the text is made late.

use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Label {
    /// Those in a kernel of ours, in order. Empty names are helpers that the user did not call.
    Operations(Arc<[&'static str]>),
    Text(String),
}

impl Default for Label {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        const SHOWN: usize = 12;
        let all = match self {
            Self::Text(text) => return formatter.write_str(text),
            Self::Operations(all) => all,
        };
        let mut names: Vec<&str> = Vec::new();
        for name in all.iter().filter(|name| !name.is_empty()) {
            if !names.contains(name) {
                names.push(name);
            }
        }
        match names.len() {
            0 => formatter.write_str("copy"),
            1..=SHOWN => formatter.write_str(&names.join(", ")),
            count => write!(formatter, "..., {}", names[count - SHOWN..].join(", ")),
        }
    }
}
